"""The baseline: a word's commonest sense, whatever the context."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap

import numpy as np

from polyseme.lexicon.candidates import CACHED_FORMS, Candidates, Target
from polyseme.methods.abstention import by_rule
from polyseme.methods.batch import Batch
from polyseme.methods.method import Scores
from polyseme.methods.work import Work
from polyseme.text.passages import Passage


class FirstSense:
    """Scores a sense by its corpus count. Of a lemma's senses, the first listed always leads."""

    batch_tokens = 2000

    def work(self, batch: Batch) -> Work[list[Scores]]:
        """It is all Python, so other threads would be no help."""
        return Work(lambda: None, lambda _: list(starmap(self.score, batch.questions)))

    def score(self, passage: Passage, targets: Sequence[Target]) -> Scores:
        weights = np.frombuffer(b"".join([_weights(t.candidates) for t in targets]), np.float32)

        def evidence(target: int, candidate: int) -> list[str]:
            sense = targets[target].candidates.senses[candidate]
            return [f"sense {sense.number} of the word, with a corpus count of {sense.count}"]

        return by_rule(passage, targets, np.log(weights), evidence)


@lru_cache(CACHED_FORMS)
def _weights(candidates: Candidates) -> bytes:
    weights, ceiling = array("f"), np.inf
    for sense in candidates.senses:
        ceiling = sense.frequency if sense.number == 1 else min(sense.frequency, 0.99 * ceiling)
        weights.append(ceiling)
    return weights.tobytes()
