"""A written form may be several words: "saw" is a noun and two verbs. A method judges each
word's senses apart, and the part-of-speech tagger weighs the words against each other."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from math import log

import numpy as np

from polyseme.errors import InputError
from polyseme.lexicon.candidates import CACHED_FORMS, Candidates, Target
from polyseme.lexicon.sense import Inventory, Sense
from polyseme.methods.grammar.tags import TAGS
from polyseme.methods.learner import Lesson, Prior, Verdict
from polyseme.methods.method import Floats
from polyseme.methods.supervised.context import Context
from polyseme.text.passages import Case, Passage
from polyseme.text.tokens import spelling

NONE = ""  # the label for "none of these"
MOST_EVIDENCE = 3
_TAGGER_DOUBT = 1e-3
_NAME_IN_LOWER_CASE = 4.0  # log-odds against
_RULED_OUT = 1000  # behind the best score of the fallback


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """One lemma in one part of speech, or in all that a user's senses have. `places` are its
    senses' among a target's candidates."""

    name: str
    senses: tuple[Sense, ...]
    places: tuple[int, ...]


Judge = Callable[[Target, Word], Verdict | None]


class Words:
    """Sorts an inventory's candidates into words."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.among = lru_cache(CACHED_FORMS)(self._read_words)
        self._users_parts = lru_cache(CACHED_FORMS)(self._read_users_parts)

    def name(self, sense: Sense) -> str:
        is_users = self.inventory.is_glossary and sense.pos in self._users_parts(sense.lemma)
        return sense.lemma if is_users else f"{sense.lemma}/{sense.pos}"

    def labelled(self, lesson: Lesson) -> Iterator[tuple[Target, Word, str]]:
        """Each target with its word and the key of its first right sense, or NONE."""
        for target, right in zip(lesson.targets, lesson.right, strict=True):
            for word in self.among(target.candidates):
                if not right:
                    yield target, word, NONE
                elif right[0] in word.places:
                    yield target, word, target.candidates.senses[right[0]].key

    def likeliest(self, context: Context, target: Target) -> Word | None:
        words = self.among(target.candidates)
        shares = _likelihoods(context, target, words)
        return words[shares.index(max(shares))] if words else None

    def verdicts(
        self, context: Context, targets: Sequence[Target], prior: Prior, judge: Judge
    ) -> list[Verdict | None]:
        """For each target, one verdict from those on each word that it may be."""
        verdicts: list[Verdict | None] = []
        end = 0
        for at, target in enumerate(targets):
            start, end = end, end + len(target.candidates.senses)
            judged = {word: judge(target, word) for word in self.among(target.candidates)}
            if not any(judged.values()):
                verdicts.append(None)
                continue
            scores = prior.scores
            before = Verdict(
                scores.senses[start:end], scores.evidence and partial(scores.evidence, at)
            )
            verdict = _joined(judged, _likelihoods(context, target, list(judged)), before)
            if context.passage.cases[target.tokens[0]] is Case.LOWER:
                verdict.senses[[s.is_name for s in target.candidates.senses]] -= _NAME_IN_LOWER_CASE
            verdicts.append(verdict)
        return verdicts

    def _read_words(self, candidates: Candidates) -> list[Word]:
        places = defaultdict(list)
        for place, sense in enumerate(candidates.senses):
            places[self.name(sense)].append(place)
        return [
            Word(name, tuple(candidates.senses[place] for place in own), tuple(own))
            for name, own in places.items()
        ]

    def _read_users_parts(self, lemma: str) -> set[str]:
        own = (s for s in self.inventory.entries(spelling(lemma)) if s.in_glossary)
        return {pos for sense in own for pos in sense.open_pos or [sense.pos]}


class BySentence(ABC):
    """A learner that judges each sentence's targets together."""

    _words: Words

    def judge(
        self, passage: Passage, targets: Sequence[Target], prior: Prior
    ) -> list[Verdict | None]:
        context, sentences = Context(passage), defaultdict(list)
        for target in targets:
            sentences[context.sentence(target.tokens[0])].append(target)
        judges = {sentence: self._judge_of(context, own) for sentence, own in sentences.items()}

        def judge(target: Target, word: Word) -> Verdict | None:
            return judges[context.sentence(target.tokens[0])](target, word)

        return self._words.verdicts(context, targets, prior, judge)

    @abstractmethod
    def _judge_of(self, context: Context, targets: list[Target]) -> Judge:
        """The judge of one sentence's targets."""


def key_named(inventory: Inventory, word: str, name: str) -> str:
    """The key of the sense of a spelling that a user's file names by any id; NONE for "none"."""
    senses = inventory.entries(word)
    if not senses:
        raise InputError(f"{word!r} has no senses; give its base form, or add it by --glossary")
    synsets = [s.synset for s in senses if s.key == name]
    synsets += [s.synset for s in senses if name.casefold() in map(str.casefold, (s.key, s.synset))]
    with suppress(InputError):
        synsets.append(inventory.sense(name).synset)
    for sense in (sense for synset in synsets for sense in senses if sense.synset == synset):
        return sense.key
    if name.lower() == "none":
        return NONE
    known = ", ".join(s.synset if s.in_wordnet else s.key for s in senses[:4])
    raise InputError(
        f"{name!r} is no sense of {word!r}; use one such as {known}, or define it by --glossary"
    )


def part(sense: Sense) -> str:
    """What examples of a sense also teach about: WordNet's in its part of speech, or the user's."""
    return sense.pos if sense.in_wordnet else "own"


def commonness(senses: Sequence[Sense]) -> Floats:
    """Each sense's share of its word by the inventory's counts. A user's own senses are equal."""
    weights = np.array([s.count + (1 / s.number if s.in_wordnet else 1) for s in senses])
    return np.asarray(weights / weights.sum(), np.float32)


def strongest(phrases: Sequence[str], weights: Floats) -> list[str]:
    """The few phrases with the largest weights above zero.

    >>> strongest(["a", "b", "c"], np.array([0.5, -1, 2]))
    ['c (+2.00)', 'a (+0.50)']
    """
    best = np.argsort(-weights, kind="stable")[:MOST_EVIDENCE]
    return [f"{phrases[at]} ({weights[at]:+.2f})" for at in best if weights[at] >= 0.005]


def lead(weights: Floats, column: int) -> Floats:
    """For each row, how far this column stands above the mean of the others."""
    others = (weights.sum(axis=1) - weights[:, column]) / max(weights.shape[1] - 1, 1)
    return np.asarray(weights[:, column] - others, np.float32)


def _joined(judged: dict[Word, Verdict | None], shares: list[float], before: Verdict) -> Verdict:
    """A word without a verdict keeps the order that the fallback gave its senses `before`. What
    that ruled out stays so, such as the shrub for "Mr Bush"."""
    scores = np.empty_like(before.senses)
    none = -np.inf
    is_open = before.senses > before.senses.max() - _RULED_OUT
    for (word, verdict), share in zip(judged.items(), shares, strict=True):
        places = list(word.places)
        own = np.where(
            is_open[places], verdict.senses if verdict else before.senses[places], np.nan
        )
        own_none = -np.inf if not verdict or verdict.none is None else verdict.none
        total = np.logaddexp.reduce(own[~np.isnan(own)], initial=own_none)
        shift = log(share) - total if total > -np.inf else 0
        scores[places], none = own + shift, np.logaddexp(none, own_none + shift)

    def evidence(candidate: int) -> Sequence[str]:
        word, verdict = next(pair for pair in judged.items() if candidate in pair[0].places)
        source, place = (verdict, word.places.index(candidate)) if verdict else (before, candidate)
        return source.evidence(place) if source.evidence else ()

    return Verdict(scores, evidence, float(none) if none > -np.inf else None)


def _likelihoods(context: Context, target: Target, words: Sequence[Word]) -> list[float]:
    """The tagger's probability for each part of speech, shared among its lemmas by count."""
    if len(words) < 2:
        return [1.0]
    tagged = dict(zip(TAGS, context.tag_probabilities[target.tokens[0]].tolist(), strict=True))
    tagged["noun"] += tagged["name"]
    parts = [{pos for s in word.senses for pos in s.open_pos or [s.pos]} for word in words]
    counts = [sum(sense.count for sense in word.senses) + 1 for word in words]
    return [
        (sum(tagged[pos] for pos in sorted(own)) + _TAGGER_DOUBT)
        * count
        / sum(rival for other, rival in zip(parts, counts, strict=True) if other == own)
        for own, count in zip(parts, counts, strict=True)
    ]
