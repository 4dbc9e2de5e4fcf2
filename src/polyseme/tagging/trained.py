"""A trained model: a learner's verdicts, with a fallback model for all that it leaves open."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

import numpy as np

from polyseme.lexicon.candidates import Target
from polyseme.lexicon.sense import Inventory
from polyseme.methods.batch import Batch
from polyseme.methods.glossed import inventory_for
from polyseme.methods.learner import Learner, Verdict
from polyseme.methods.method import Floats, Method, Scores, batch_tokens, work_of
from polyseme.methods.work import Work
from polyseme.tagging.lessons import vectors_in
from polyseme.text.passages import Passage


@dataclass(frozen=True, slots=True)
class _Known:
    scores: Scores

    def vectors(self, places: Sequence[int]) -> Floats:
        return vectors_in(self.scores, places)


class Trained:
    """The Method of a fitted learner. `words` are the lemmas that it had examples of."""

    def __init__(self, learner: Learner, fallback: Method, words: Sequence[str] = ()) -> None:
        self.learner, self.fallback, self.words = learner, fallback, words
        self.batch_tokens = batch_tokens(fallback)

    @property
    def inventory(self) -> Inventory:
        return inventory_for(self.fallback)

    def falling_back_on(self, fallback: Method) -> "Trained":
        """The same learner, over a fallback that may have other senses."""
        learner = self.learner.restore(self.learner.state(), inventory_for(fallback))
        return Trained(learner, fallback, self.words)

    def score(self, passage: Passage, targets: Sequence[Target]) -> Scores:
        return self._judged(passage, targets, self.fallback.score(passage, targets))

    def work(self, batch: Batch) -> Work[list[Scores]]:
        return work_of(self.fallback, batch).then(partial(batch.each, self._judged))

    def _judged(self, passage: Passage, targets: Sequence[Target], scores: Scores) -> Scores:
        if not targets:
            return scores
        return combined(targets, scores, self.learner.judge(passage, targets, _Known(scores)))


def combined(
    targets: Sequence[Target], scores: Scores, verdicts: Sequence[Verdict | None]
) -> Scores:
    """The outcomes that a verdict scores share anew what the fallback gave them together."""
    if not any(verdicts):
        return scores
    senses, none = scores.senses.copy(), scores.none.copy()
    firsts = [0, *accumulate(len(target.candidates.senses) for target in targets)]
    for at, verdict in enumerate(verdicts):
        if verdict is None:
            continue
        own, judged = senses[firsts[at] : firsts[at + 1]], ~np.isnan(verdict.senses)
        opinion = verdict.senses[judged]
        before = np.logaddexp.reduce(own[judged], initial=-np.inf)
        after = np.logaddexp.reduce(opinion, initial=-np.inf)
        if verdict.none is not None:
            before, after = np.logaddexp(before, none[at]), np.logaddexp(after, verdict.none)
        if after == -np.inf:
            own[judged], none[at] = -np.inf, np.logaddexp(none[at], before)
            continue
        own[judged] = opinion - after + before
        if verdict.none is not None:
            none[at] = verdict.none - after + before

    def evidence(target: int, candidate: int) -> Sequence[str]:
        verdict = verdicts[target]
        if verdict and not np.isnan(verdict.senses[candidate]):
            return verdict.evidence(candidate) if verdict.evidence else ()
        return scores.evidence(target, candidate) if scores.evidence else ()

    return replace(scores, senses=senses, none=none, evidence=evidence)
