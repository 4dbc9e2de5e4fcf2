"""What the default learner knows of one word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from polyseme.lexicon.candidates import Candidates
from polyseme.lexicon.glossary import Entry, Glossary
from polyseme.lexicon.sense import Sense
from polyseme.methods.clues import favour
from polyseme.methods.method import Floats
from polyseme.methods.neural.own_senses import AGAINST_KEPT, against_unlisted, is_apart, log_shares
from polyseme.methods.neural.profiles import Profiler, odds_of_own, profiles
from polyseme.methods.neural.regression import FLOOR, corrected, corrections
from polyseme.methods.neural.uses import ONE
from polyseme.text.documents import Pos

NONE = ""  # the key of "none of these"
_TRUST = 0.85  # in the profiles, since the regression reads the same examples
_OWN_VARIANCE, _LISTED_VARIANCE = 3.0, 8.0
# What a corpus's example is worth in a profile beside a glossary's. Corrections are seldom typical.
_CORRECTION = 0.25
_SURE = -0.1
_NEVER = -1e4


class Question(NamedTuple):
    """A target: its vector, the fallback's scores with that for "none of these" last, and the
    clues that its sentence has for each candidate."""

    candidates: Candidates
    use: Floats
    scores: Floats
    clues: Mapping[int, Sequence[str]]


class Example(NamedTuple):
    question: Question
    right: frozenset[str]
    in_glossary: bool


@dataclass(slots=True)
class WordModel:
    """`profiles` has a row for each of `own`, the word's senses in the training's glossary.
    `weights` has one for each of `labels`, or none if nothing needed correcting. With `pos`, the
    word's other parts of speech are left alone."""

    lemma: str
    pos: Pos | None
    labels: list[str]
    own: list[str]
    profiles: Floats
    weights: Floats

    @classmethod
    def fit(
        cls,
        lemma: str,
        pos: Pos | None,
        examples: Sequence[Example],
        glossary: Glossary,
        profiler: Profiler,
    ) -> "WordModel":
        offered = {example.question.candidates for example in examples}
        senses = {s.key: s for c in offered for s in c.senses if s.lemma == lemma}
        # An earlier training's own senses count as listed ones, so that what it learned stays.
        own = sorted(k for k in senses if getattr(senses[k].inventory, "glossary", 0) is glossary)
        entries = [glossary.entries[senses[key].row] for key in own]
        labels = sorted({key for example in examples for key in example.right})
        keys = {key: at for at, key in enumerate(dict.fromkeys([*labels, *sorted(senses), NONE]))}
        uses = np.array([example.question.use for example in examples], np.float32)
        right = np.array([[key in example.right for key in keys] for example in examples])
        in_glossary = np.array([example.in_glossary for example in examples])
        compared = uses[:, : profiler.columns.topic.stop]
        table = np.zeros((len(own), compared.shape[1]), np.float32)
        fits = np.zeros((len(uses), len(own)), np.float32)
        for at, (entry, share) in enumerate(zip(entries, log_shares(entries), strict=True)):
            marks = right[:, keys[entry.sense]]
            table[at], fits[:, at] = _own_profile(entry, compared, marks, in_glossary, profiler)
            table[at, ONE] += share
            fits[:, at] += share
        model = cls(lemma, pos, labels, own, table, np.zeros((0, uses.shape[1] + 1), np.float32))
        starts = np.full(right.shape, _NEVER, np.float32)
        for row, example, fit in zip(starts, examples, fits, strict=True):
            _, names, scores = model._start(example.question, fit)
            row[[keys[name] for name in names]] = scores
        if np.where(right, starts, _NEVER).max(axis=1).min() < _SURE:
            variance = _OWN_VARIANCE if own else _LISTED_VARIANCE
            model.weights = corrections(uses, starts, right, variance).astype(np.float16)
        return model

    def judge(self, question: Question) -> tuple[list[int], Floats] | None:
        """The places in `question.scores` that it has a view of, and their log-probabilities."""
        if not any(map(self._covers, question.candidates.senses)):
            return None
        use = question.use.astype(np.float32)
        places, names, scores = self._start(question, self.profiles @ use[: self.profiles.shape[1]])
        if len(self.weights):
            learned = [at for at, name in enumerate(names) if name in self.labels]
            rows = [self.labels.index(names[at]) for at in learned]
            scores[learned] = corrected(scores[learned], use, self.weights[rows])
        return places, _normalised(scores)

    def _start(self, question: Question, fits: Floats) -> tuple[list[int], list[str], Floats]:
        """The outcomes' places and keys, and their log-probabilities before the regression."""
        senses = question.candidates.senses
        listed = [(at, sense) for at, sense in enumerate(senses) if self._covers(sense)]
        own = [sense for _, sense in listed if sense.key in self.own]
        listed = [
            (at, sense)
            for at, sense in sorted(listed, key=lambda pair: pair[1].key not in self.own)
            if sense in own or sense.key in self.labels or not (own and is_apart(sense, own))
        ]
        places, names = [at for at, _ in listed], [sense.key for _, sense in listed]
        if senses[0].in_glossary or NONE in self.labels:
            places, names = [*places, len(senses)], [*names, NONE]
        scores = np.maximum(question.scores[places], _NEVER)
        if count := len(own):
            fits = fits[[self.own.index(sense.key) for sense in own]]
            is_alone = len(listed) == count
            prior = against_unlisted(question.candidates, count) if is_alone else AGAINST_KEPT
            odds = prior + odds_of_own(np.logaddexp.reduce(fits))
            scores[:count] = _normalised(_TRUST * fits) + odds
            scores[count:] = _normalised(scores[count:])
        scores = _normalised(scores)
        clues = {places.index(at): found for at, found in question.clues.items() if at in places}
        favour(scores, 0.0, clues)
        floors = [FLOOR if name in self.labels else _NEVER for name in names]
        return places, names, np.maximum(scores, floors)

    def _covers(self, sense: Sense) -> bool:
        return sense.lemma == self.lemma and self.pos in (None, sense.pos)


def _own_profile(
    entry: Entry, uses: Floats, right: np.ndarray, in_glossary: np.ndarray, profiler: Profiler
) -> tuple[Floats, Floats]:
    """A sense's profile; and each example's fit to it, as if it were no part of it."""
    if not right.any():
        profile = profiler.profile(entry)
        return profile, uses @ profile
    vector, described = profiler.description(entry, has_examples=True)
    in_corpus = _CORRECTION if entry.definition or entry.examples else 1
    worth = np.where(in_glossary[right], 1, in_corpus).astype(np.float32)
    own, count = uses[right], worth.sum()
    total = (worth @ own + described * vector)[None]
    profiled = partial(profiles, profiler.columns, profiler.scale)
    (profile,) = profiled(total, count, described)
    fits = uses @ profile
    if len(own) > 1 or described:
        without = profiled(total - worth[:, None] * own, count - worth, described)
        fits[right] = np.einsum("ij,ij->i", without, own)
    return profile, fits


def _normalised(scores: Floats) -> Floats:
    return np.asarray(scores - np.logaddexp.reduce(scores))
