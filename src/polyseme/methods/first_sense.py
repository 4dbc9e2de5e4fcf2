"""The baseline: a word's commonest sense, whatever the context."""

from collections.abc import Sequence

import numpy as np

from polyseme.lexicon.candidates import Target
from polyseme.methods.abstention import by_rule
from polyseme.methods.method import Scores
from polyseme.text.passages import Passage


class FirstSense:
    """Scores a sense by its corpus count. Of a lemma's senses, the first listed always leads."""

    def score(self, passage: Passage, targets: Sequence[Target]) -> Scores:
        weights = []
        for target in targets:
            ceiling = np.inf
            for sense in target.candidates.senses:
                weight = sense.frequency
                ceiling = weight if sense.number == 1 else min(weight, 0.99 * ceiling)
                weights.append(ceiling)

        def evidence(target: int, candidate: int) -> list[str]:
            sense = targets[target].candidates.senses[candidate]
            return [f"sense {sense.number} of the word, with a corpus count of {sense.count}"]

        return by_rule(passage, targets, np.log(np.array(weights, np.float32)), evidence)
