"""A hidden Markov model trained by Collins's averaged perceptron, as in Ciaramita and Altun's
(2006) supersense tagger: a sentence's senses are chosen together, by Viterbi's algorithm.

Our states are senses. Each feature is weighed both with the sense and with its supersense, which
all words share, and a transition goes from one target's supersense to the next one's. A sense
starts from the logarithm of its frequency.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from polyseme.lexicon.candidates import Target
from polyseme.lexicon.sense import Inventory
from polyseme.methods.learner import State, TrainingData, Verdict
from polyseme.methods.method import Floats
from polyseme.methods.supervised.classes import classes
from polyseme.methods.supervised.context import Context
from polyseme.methods.supervised.features import NEARBY, Codes, describe, encode, features_of
from polyseme.methods.supervised.frequencies import Frequencies, verdict_on
from polyseme.methods.supervised.words import BySentence, Judge, Word, Words, lead, strongest

LEAST_PASSES, MOST_PASSES = 3, 30
ENOUGH_SENTENCES = 10_000  # over all passes
STEP = 0.05
_SLOT_BITS = 23  # weights are found by hashing, in a table of this many bits
_ODD = np.uint64(0x9E3779B97F4A7C15)

Slots = NDArray[np.uint64]


class Step(NamedTuple):
    """A target in a chain. `senses` and `kinds` name each of its states, as codes."""

    features: Codes
    senses: Codes
    kinds: Codes
    start: Floats


class PerceptronHmm(BySentence):
    """Answers for the words that had examples."""

    def __init__(self, weights: Floats, frequencies: Frequencies, inventory: Inventory) -> None:
        self.weights, self.frequencies = weights, frequencies
        self._words = Words(inventory)

    @classmethod
    def fit(cls, data: TrainingData) -> Self:
        frequencies = Frequencies.counted(data.lessons, Words(data.inventory))
        model = cls(np.zeros(1 << _SLOT_BITS, np.float32), frequencies, data.inventory)
        chains = list(model._labelled_chains(data))
        timed = np.zeros_like(model.weights)  # each change times when it came, for the average
        passes = np.clip(ENOUGH_SENTENCES // len(chains), LEAST_PASSES, MOST_PASSES)
        order = np.random.default_rng(0).permutation(passes * len(chains)) % len(chains)
        for time, number in enumerate(order.tolist()):
            steps, right = chains[number]
            for slots, sign in _corrections(steps, right, model.best_path(steps)):
                np.add.at(model.weights, slots, np.float32(sign * STEP))
                np.add.at(timed, slots, np.float32(sign * STEP * time / len(order)))
        model.weights = (model.weights - timed).astype(np.float16).astype(np.float32)
        return model

    def state(self) -> State:
        slots = np.flatnonzero(self.weights).astype(np.uint32)
        weights = self.weights[slots].astype(np.float16)
        return {"slots": slots, "weights": weights, "frequencies": self.frequencies.counts}

    @classmethod
    def restore(cls, state: State, inventory: Inventory) -> Self:
        weights = np.zeros(1 << _SLOT_BITS, np.float32)
        weights[state["slots"]] = state["weights"]
        return cls(weights, Frequencies(state["frequencies"]), inventory)

    def _judge_of(self, context: Context, targets: list[Target]) -> Judge:
        """A sense's score is that of the best path through it. The paths go through each other
        target's likeliest word."""
        step_of = cache(partial(self._step, context))
        chain = {}
        for at, target in enumerate(targets):
            word = self._words.likeliest(context, target)
            if word and context.is_unit(target) and word in self.frequencies:
                chain[at] = step_of(target, word)
        steps = list(chain.values())
        forward = dict(zip(chain, self._best_scores(steps), strict=True))
        backward = dict(zip(reversed(chain), self._best_scores(steps[::-1], True), strict=True))

        def judge(target: Target, word: Word) -> Verdict | None:
            if word not in self.frequencies:
                return None
            at, step = targets.index(target), step_of(target, word)
            before = max((other for other in chain if other < at), default=None)
            after = min((other for other in chain if other > at), default=None)
            paths = np.zeros(len(step.start), np.float32)
            if before is not None:
                paths += (forward[before][:, None] + self._moves(chain[before], step)).max(axis=0)
            if after is not None:
                paths += (self._moves(step, chain[after]) + backward[after]).max(axis=1)
            emitted = self._emitted(step)

            def evidence(state: int) -> list[str]:
                phrases = [*map(describe, _features(context, target)), "the senses beside it"]
                found = strongest(phrases, lead(np.vstack([emitted, paths]), state))
                return [*found, self.frequencies.evidence(word, state)]

            return verdict_on(word, step.start + emitted.sum(axis=0) + paths, evidence)

        return judge

    def _labelled_chains(self, data: TrainingData) -> Iterator[tuple[list[Step], list[int]]]:
        for lesson in data.lessons:
            context = Context(lesson.passage)
            chains: dict[range, tuple[list[Step], list[int]]] = {}
            for target, word, label in self._words.labelled(lesson):
                steps, right = chains.setdefault(context.sentence(target.tokens[0]), ([], []))
                steps.append(self._step(context, target, word, label))
                right.append(self.frequencies.labels(word).index(label))
            yield from chains.values()

    def _step(self, context: Context, target: Target, word: Word, label: str | None = None) -> Step:
        outcomes = self.frequencies.outcomes(word)
        return Step(
            encode(_features(context, target)),
            encode((1, f"{word.name} {sense and sense.key}") for sense in outcomes),
            encode((2, classes(sense)[-1] if sense else word.name) for sense in outcomes),
            np.log(self.frequencies.shares(word, without=label)),
        )

    def _emitted(self, step: Step) -> Floats:
        """The weight of each feature in each state."""
        own, shared = _slots(step.features, step.senses), _slots(step.features, step.kinds)
        return np.asarray(self.weights[own] + self.weights[shared])

    def _moves(self, before: Step, after: Step) -> Floats:
        return self.weights[transitions(before.kinds, after.kinds)]

    def _best_scores(self, steps: Sequence[Step], backward: bool = False) -> list[Floats]:
        """For each state of each step, the score of the best path that ends in it."""
        best: list[Floats] = []
        for at, step in enumerate(steps):
            scores = step.start + self._emitted(step).sum(axis=0)
            if at:
                last = steps[at - 1]
                moves = self._moves(step, last).T if backward else self._moves(last, step)
                scores += (best[-1][:, None] + moves).max(axis=0)
            best.append(scores)
        return best

    def best_path(self, steps: Sequence[Step]) -> list[int]:
        best = self._best_scores(steps)
        path = [int(best[-1].argmax())]
        for at in reversed(range(len(steps) - 1)):
            moves = self._moves(steps[at], steps[at + 1])[:, path[-1]]
            path.append(int((best[at] + moves).argmax()))
        return path[::-1]


def _features(context: Context, target: Target) -> list[tuple[int, str]]:
    return [feature for feature in features_of(context, target) if feature[0] != NEARBY]


def _slots(rows: Codes, columns: Codes) -> Slots:
    pairs = (rows.astype(np.uint64)[:, None] << np.uint64(32) | columns) * _ODD
    return np.asarray((pairs ^ pairs >> np.uint64(32)) * _ODD >> np.uint64(64 - _SLOT_BITS))


def transitions(before: Codes, after: Codes) -> Slots:
    """The places of the weights for going from each of some kinds to each of others."""
    return _slots(~before, after)


def _corrections(
    steps: Sequence[Step], right: Sequence[int], chosen: Sequence[int]
) -> Iterator[tuple[Slots, int]]:
    """Where two paths differ, the weights on the right one with 1 and on the other with -1."""
    for at, step in enumerate(steps):
        is_wrong = right[at] != chosen[at]
        for path, sign in (right, 1), (chosen, -1):
            state = [path[at]]
            if is_wrong:
                yield _slots(step.features, np.append(step.senses[state], step.kinds[state])), sign
            if at and (is_wrong or right[at - 1] != chosen[at - 1]):
                yield transitions(steps[at - 1].kinds[[path[at - 1]]], step.kinds[state]), sign
