"""Finding the words and multiwords of a passage, each with every sense that it may have."""

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count, pairwise
from operator import itemgetter
from typing import NamedTuple

from polyseme.lexicon.forms import base_forms, look_up, senses_of
from polyseme.lexicon.function_words import (
    ACRONYMS,
    CLAUSE_OPENERS,
    CONNECTIVES,
    DETERMINERS,
    FUNCTION_WORDS,
    PARTICLES,
    PRONOUNS,
)
from polyseme.lexicon.language import FOREIGN_WORDS, is_foreign
from polyseme.lexicon.overlay import Overlay, OwnSenses
from polyseme.lexicon.sense import Inventory, Sense
from polyseme.text.documents import Pos, Span
from polyseme.text.passages import Case, Passage
from polyseme.text.tokens import spelling

CACHED_FORMS = 20_000
LONGEST_WORD = 64
LONGEST_OBJECT = 4  # tokens between a verb and its particle

_SHORTENED = itemgetter(slice(LONGEST_WORD))
_NO_WORDS: frozenset[str] = frozenset()
_new = tuple.__new__  # makes a named tuple in half the time that its class takes


@dataclass(frozen=True, slots=True, eq=False)
class Candidates:
    """The senses that a written form may have. Occurrences of a form share one, so a method
    can cache by it.

    A glossary's senses come first. Where there are any, `beneath` holds what the form would
    have without that glossary, and `is_cased` says that some depend on the form's capitals.
    """

    form: str
    senses: tuple[Sense, ...]
    beneath: "Candidates | None" = None
    is_cased: bool = False


class Target(NamedTuple):
    """Tokens of a passage that may have a sense. `span` is set where the user asked for them.

    A multiword that was found, not asked for, overlaps the targets of its own words; a method
    rejects it by choosing none of its senses.
    """

    tokens: tuple[int, ...]
    candidates: Candidates
    span: Span | None = None
    split: bool = False


@dataclass(slots=True, eq=False)
class _Form:
    """What holds for a written word, or the start of a multiword, wherever it stands."""

    bases: list[tuple[str, Pos | None]]
    candidates: Candidates
    followers: frozenset[str]
    spellings: tuple[str, ...] = ()  # of its bases
    is_word: bool = False
    may_be_word: bool = False  # by its capitals, or in a glossary
    is_strange: bool = False  # unknown, or another language's function word


class CandidateFinder:
    """Turns passages into targets, against one inventory."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self._form = lru_cache(CACHED_FORMS)(self._read_form)
        self._longer = lru_cache(CACHED_FORMS // 2)(self._read_longer)
        self._phrase = lru_cache(CACHED_FORMS // 4)(self._read_phrase)
        self._asked = lru_cache(CACHED_FORMS // 4)(self._read_asked)
        self._as_written = lru_cache(CACHED_FORMS // 4)(_as_written)

    def find(self, passage: Passage) -> list[Target]:
        """Every target of a passage, by first token. A word that the inventory lacks is a
        target without candidates."""
        words = passage.words
        forms = list(map(self._form, map(_SHORTENED, words)))
        before_particles = {
            at
            for particle in compress(count(), map(PARTICLES.__contains__, words))
            for at in range(max(particle - LONGEST_OBJECT - 1, 0), particle - 1)
            if words[particle] in forms[at].followers
        }
        targets: list[Target] = []
        for first, end in pairwise(passage.sentences):
            if _is_foreign(passage, forms, first, end):
                warnings.warn("sentences that are not in English get no senses", stacklevel=1)
                continue
            for at in range(first, end):
                form = forms[at]
                if form.is_word or (form.may_be_word and self._is_word_here(passage, at, form)):
                    targets.append(_new(Target, ((at,), form.candidates, None, False)))
                if at + 1 == end:
                    break
                if words[at + 1] == "-":
                    targets += self._closed_up(passage, at) if at + 2 < end else ()
                    targets += self._multiwords(passage, forms, at, end)
                elif not form.followers.isdisjoint(forms[at + 1].spellings):
                    targets += self._multiwords(passage, forms, at, end)
                if at in before_particles:
                    targets += self._split_verb(words, form, at, end)
        return list(self._by_case(passage, targets)) if self.inventory.is_glossary else targets

    def given(self, passage: Passage, span: Span) -> Target:
        """The target for a span that the user chose, narrowed to its lemma and pos."""
        parts = span.parts or ((span.start, span.end),)
        tokens = tuple(
            at
            for start, end in parts
            for at in range(bisect_right(passage.ends, start), bisect_left(passage.starts, end))
        )
        written = " ".join(passage.text[start:end][: 4 * LONGEST_WORD] for start, end in parts)
        candidates = self._asked(written if tokens else "", span.lemma, span.pos)
        if len(tokens) == 1 and span.lemma is None and span.pos is None:
            word, case = passage.words[tokens[0]], passage.cases[tokens[0]]
            is_acronym = word in ACRONYMS and case is Case.UPPER
            if word in FUNCTION_WORDS and not (is_acronym or candidates.beneath):
                candidates = Candidates(word, ())
        nearest = min(bisect_right(passage.ends, span.start), len(passage.words) - 1)
        return Target(tokens or (nearest,), candidates, span, split=len(parts) > 1)

    def _is_word_here(self, passage: Passage, at: int, form: _Form) -> bool:
        """Whether a function word, letter or number is an acronym or a glossary's word here:
        "the US", "the OR"."""
        candidates = form.candidates
        if candidates.form in ACRONYMS and passage.cases[at] is Case.UPPER:
            return True
        if not candidates.beneath:
            return False
        if not candidates.is_cased:
            return any(s.in_glossary and s.lemma == candidates.form for s in candidates.senses)
        if passage.words[at] in FUNCTION_WORDS and passage.cases[at] >= Case.SENTENCE_INITIAL:
            return False
        written = passage.text[passage.starts[at] : passage.ends[at]]
        return self._as_written(candidates, written).beneath is not None

    def _by_case(self, passage: Passage, targets: list[Target]) -> Iterator[Target]:
        for target in targets:
            if target.candidates.is_cased:
                start, end = passage.starts[target.tokens[0]], passage.ends[target.tokens[-1]]
                candidates = self._as_written(target.candidates, passage.text[start:end])
                if candidates.senses or len(target.tokens) == 1:
                    yield target._replace(candidates=candidates)
            else:
                yield target

    def _multiwords(
        self, passage: Passage, forms: Sequence[_Form], first: int, end: int
    ) -> Iterator[Target]:
        words, start = passage.words, forms[first]
        for at in range(first + 1, end):
            if words[at] == "-" and passage.starts[at] == passage.ends[at - 1]:
                continue
            if start.followers.isdisjoint(forms[at].spellings):
                return
            start = self._longer(start, forms[at])
            if start.candidates.senses and not _heads_a_clause(words, first, at, start.candidates):
                yield Target(tuple(range(first, at + 1)), start.candidates)

    def _closed_up(self, passage: Passage, at: int) -> Iterator[Target]:
        """A hyphen inside a word that the inventory spells without one: "co-operate"."""
        head, _, tail = passage.words[at : at + 3]
        if passage.ends[at] == passage.starts[at + 1] and head.isalpha() and tail.isalpha():
            candidates = self._form((head + tail)[:LONGEST_WORD]).candidates
            if candidates.senses and tail not in self.inventory.followers(head):
                yield Target((at, at + 1, at + 2), candidates)

    def _split_verb(self, words: list[str], form: _Form, verb: int, end: int) -> Iterator[Target]:
        """A verb, a short object, then its particle: "looked the word up"."""
        for at in range(verb + 1, min(end, verb + LONGEST_OBJECT + 2)):
            word = words[at]
            if word in PARTICLES:
                following = words[at + 1] if at + 1 < end else "."
                takes_object = following in DETERMINERS or following in PRONOUNS
                if word in ("in", "on", "about", "through", "across"):
                    takes_object |= following.isalnum() and following not in CONNECTIVES
                elif word in ("away", "back", "apart", "aside", "together", "forward"):
                    takes_object = False
                if at > verb + 1 and word in form.followers and not takes_object:
                    paths = tuple((f"{b} {word}", "verb") for b, p in form.bases if p != "noun")
                    candidates = self._phrase(f"{words[verb]} {word}", paths)
                    if candidates.senses:
                        yield Target((verb, at), candidates, split=True)
                return
            if word in CONNECTIVES or not word[-1].isalnum():
                return

    def _read_form(self, word: str) -> _Form:
        bases = base_forms(self.inventory, word)
        candidates = _layered(self.inventory, word, lambda layer: senses_of(layer, bases))
        senses = candidates.senses
        is_word = (
            len(word) > 1
            and word not in FUNCTION_WORDS
            and (word.isalpha() or (bool(senses) and any(map(str.isalpha, word))))
        )
        may_be_word = word in ACRONYMS or candidates.beneath is not None
        is_strange = (is_word and not senses) or word in FOREIGN_WORDS
        spellings = tuple(dict(bases))
        followers = self._followers(spellings)
        return _Form(bases, candidates, followers, spellings, is_word, may_be_word, is_strange)

    def _read_longer(self, start: _Form, word: _Form) -> _Form:
        # At most one word of a multiword is inflected, and that settles its part of speech.
        paths = [
            (f"{path} {base}", path_pos or pos)
            for base, pos in word.bases
            if base in start.followers
            for path, path_pos in start.bases
            if not (path_pos and pos) and base in self.inventory.followers(path)
        ]
        written = f"{start.candidates.form} {word.candidates.form}"
        return _Form(paths, self._read_phrase(written, paths), self._followers(dict(paths)))

    def _followers(self, spellings: Iterable[str]) -> frozenset[str]:
        found = list(filter(None, map(self.inventory.followers, spellings)))
        return found[0] if len(found) == 1 else _NO_WORDS.union(*found) or _NO_WORDS

    def _read_phrase(self, written: str, paths: Sequence[tuple[str, Pos | None]]) -> Candidates:
        return _layered(self.inventory, written, lambda layer: senses_of(layer, list(paths)))

    def _read_asked(self, written: str, lemma: str | None, pos: Pos | None) -> Candidates:
        return candidates_of(self.inventory, written, lemma, pos)


def _is_foreign(passage: Passage, forms: list[_Form], first: int, end: int) -> bool:
    strange = [at for at in range(first, end) if forms[at].is_strange]
    if len(strange) < 2 and not (strange and passage.words[strange[0]] in FOREIGN_WORDS):
        return False
    unknown = sum(
        passage.cases[at] in (Case.LOWER, Case.UNKNOWN)
        for at in strange
        if forms[at].is_word and not forms[at].candidates.senses
    )
    return is_foreign(passage.words[first:end], unknown)


def _heads_a_clause(words: list[str], first: int, last: int, candidates: Candidates) -> bool:
    """Whether an adverb's last word is really a noun with a clause: "struck by the way he ran"."""
    return (
        0 < first < last - 1 < len(words) - 2
        and words[last + 1] in CLAUSE_OPENERS
        and words[last - 1] in DETERMINERS
        and words[first - 1].isalpha()
        and words[first - 1] not in FUNCTION_WORDS
        and all(sense.pos == "adv" and not sense.in_glossary for sense in candidates.senses)
    )


def candidates_of(
    inventory: Inventory, written: str, lemma: str | None = None, pos: Pos | None = None
) -> Candidates:
    """The candidates of a word or phrase as it is written, narrowed to a lemma and a pos."""

    def senses(layer: Inventory) -> list[Sense]:
        found = look_up(layer, lemma or written, pos)
        exact = [s for s in found if lemma and s.lemma == lemma.lower().replace(" ", "_")]
        return exact or found

    return _as_written(_layered(inventory, spelling(written), senses), f"{written} {lemma or ''}")


def _layered(
    inventory: Inventory, form: str, senses: Callable[[Inventory], list[Sense]]
) -> Candidates:
    if isinstance(inventory, Overlay):
        return _over(senses(inventory.own), _layered(inventory.base, form, senses))
    return Candidates(form, tuple(senses(inventory)))


def _over(own: Sequence[Sense], beneath: Candidates) -> Candidates:
    if not own:
        return beneath
    glossary = own[0].inventory
    assert isinstance(glossary, OwnSenses)
    is_cased = beneath.is_cased or any(glossary.entry(sense).cased_tokens for sense in own)
    return Candidates(beneath.form, tuple(glossary.joined(own, beneath.senses)), beneath, is_cased)


def _as_written(candidates: Candidates, written: str) -> Candidates:
    """The candidates without the abbreviations whose capitals `written` lacks."""
    if not candidates.is_cased:
        return candidates
    glossary = candidates.senses[0].inventory
    assert isinstance(glossary, OwnSenses) and candidates.beneath
    own = [s for s in candidates.senses if s.inventory is glossary and glossary.fits(s, written)]
    return _over(own, _as_written(candidates.beneath, written))
