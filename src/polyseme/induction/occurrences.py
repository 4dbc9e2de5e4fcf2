"""Finding a word in a corpus, in any of its forms."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.lexicon.candidates import LONGEST_WORD
from polyseme.lexicon.examples import occurrences
from polyseme.lexicon.glossary import Entry
from polyseme.text.documents import Document, Span
from polyseme.text.passages import Passage, passages
from polyseme.text.tokens import TOKEN, fold, spelling

_AT_BLANK_LINES = re.compile(r"(\n\r?\n)")  # the parts add up to the text


class Occurrence(NamedTuple):
    """One use of a word: its tokens in a passage of a document. `span` is the target that
    names it, where the document has targets."""

    document: Document
    passage: Passage
    tokens: tuple[int, ...]
    span: Span | None = None

    @property
    def start(self) -> int:
        return self.span.start if self.span else self.passage.starts[self.tokens[0]]

    @property
    def end(self) -> int:
        return self.span.end if self.span else self.passage.ends[self.tokens[-1]]

    @property
    def sentence(self) -> range:
        """The tokens of its sentence."""
        bounds = self.passage.sentences
        first, last = bisect_right(bounds, self.tokens[0]), bisect_left(bounds, self.tokens[-1] + 1)
        return range(bounds[first - 1], bounds[last])

    def around(self, reach: int, within: range | None = None) -> list[int]:
        """The `reach` tokens on each side, as far as `within` or else the passage goes."""
        within = within or range(len(self.passage.words))
        first, end = self.tokens[0] - reach, self.tokens[-1] + reach + 1
        near = range(max(first, within.start), min(end, within.stop))
        return [at for at in near if at not in self.tokens]


class WordMatcher:
    """Finds one word or multiword, inflected or not. As in a glossary, capitals matter only in
    an abbreviation: "IT" is not "it"."""

    def __init__(self, word: str) -> None:
        if not any(map(str.isalnum, word)) or len(word) > LONGEST_WORD:
            raise InputError(f"{word!r:.70} is no word; name the word whose senses you want")
        self._parts = spelling(word).split()
        self._cased = Entry(word, "").cased_tokens
        self._may_start = lru_cache(50_000)(
            lambda token: any(occurrences(self._parts[:1], [fold(token)]))
        )
        self._may_hold = lru_cache(100_000)(
            lambda written: any(map(self._may_start, TOKEN.findall(written)))
        )

    def find(self, passage: Passage) -> list[tuple[int, ...]]:
        """The tokens of each occurrence."""
        found: list[tuple[int, ...]] = []
        if any(map(self._may_start, passage.words)):
            for first, last in occurrences(self._parts, passage.words):
                written = passage.text[passage.starts[first] : passage.ends[last]]
                if all(t in written for t in self._cased) and not (found and first in found[-1]):
                    found.append(tuple(range(first, last + 1)))
        return found

    def may_be_in(self, text: str) -> bool:
        """A test that is far cheaper than cutting the text into passages."""
        return any(map(self._may_hold, text.split()))

    def names(self, span: Span, text: str) -> bool:
        """Whether a target is this word, by its lemma or as it is written."""
        written = " ".join(text[a:b] for a, b in span.parts or [(span.start, span.end)])
        forms = (spelling(form).split() for form in (span.lemma or "", written))
        return any((0, len(words) - 1) in occurrences(self._parts, words) for words in forms)


def find_occurrences(word: str, documents: Iterable[Document]) -> Iterator[Occurrence]:
    """Each occurrence of `word`, in order. In a document with targets, only those count."""
    matcher = WordMatcher(word)
    for document in documents:
        if document.targets is not None:
            spans = [span for span in document.targets if matcher.names(span, document.text)]
            yield from occurrences_at(document, spans)
        else:
            for passage in _passages_that_may_hold(matcher, document.text):
                for tokens in matcher.find(passage):
                    yield Occurrence(document, passage, tokens)


def _passages_that_may_hold(matcher: WordMatcher, text: str) -> Iterator[Passage]:
    """Most of a long text lacks the word, and is passed over up to the next blank line."""
    offset = 0
    for block in _AT_BLANK_LINES.split(text):
        for passage in paragraphs(block) if matcher.may_be_in(block) else ():
            starts, ends = ([at + offset for at in own] for own in (passage.starts, passage.ends))
            yield replace(passage, text=text, starts=starts, ends=ends)
        offset += len(block)


def occurrences_at(document: Document, spans: Iterable[Span]) -> Iterator[Occurrence]:
    """An occurrence for each span that holds a token, in the order of the text."""
    waiting = sorted(spans, key=lambda span: span.start, reverse=True)
    for passage in paragraphs(document.text) if waiting else ():
        while waiting and waiting[-1].start < passage.end:
            span = waiting.pop()
            first = bisect_right(passage.ends, span.start)
            if tokens := tuple(range(first, bisect_left(passage.starts, span.end))):
                yield Occurrence(document, passage, tokens, span)
        if not waiting:
            return


def paragraphs(text: str) -> Iterator[Passage]:
    """Passages, cut wherever a sentence ends a line. In a file of one example a line, the
    neighbours are about something else and would blur the senses."""
    for passage in passages(text):
        starts, ends, bounds = passage.starts, passage.ends, passage.sentences
        cuts = [at for at in bounds[1:-1] if "\n" in text[ends[at - 1] : starts[at]]]
        for a, b in pairwise([0, *cuts, bounds[-1]]):
            own = [at - a for at in bounds if a <= at <= b]
            yield Passage(text, passage.words[a:b], starts[a:b], ends[a:b], passage.cases[a:b], own)
