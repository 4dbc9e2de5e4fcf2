"""Cutting a text into sentences, and packing those into passages that are read as a whole."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import compress, count
from operator import itemgetter
from typing import NamedTuple

from polyseme.text.tokens import TOKEN, fold, fold_all

PASSAGE_TOKENS = 112
LONGEST_SENTENCE = 128

_ENDERS = frozenset(".!?…。")
_CLOSERS = frozenset(["'", '"', "''", "’", "”", ")", "]"])
_OPENERS = frozenset(['"', "'", ":", "(", "["])
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof st jr sr vs gen gov sen rep rev lt col sgt capt mt ft inc corp co ltd "
    "jan feb aug sept oct nov dec approx dept vol pp eq cf al etc".split()
)


class Case(IntEnum):
    """What a token's capitals say about it."""

    LOWER = 0
    CAPITALISED = 1
    UPPER = 2
    SENTENCE_INITIAL = 3
    UNKNOWN = 4  # in a headline, or in text that is all in one case


@dataclass(frozen=True, slots=True)
class Passage:
    """A few neighbouring sentences, as parallel lists with an entry for each token.

    `text` is the whole document's, which the offsets point into. `words` are folded.
    `sentences` holds each sentence's first token and, last, the number of tokens.
    """

    text: str
    words: list[str]
    starts: list[int]
    ends: list[int]
    cases: list[Case]
    sentences: list[int]

    @property
    def start(self) -> int:
        return self.starts[0]

    @property
    def end(self) -> int:
        return self.ends[-1]


class Sentence(NamedTuple):
    """Tokens as they are written, and their offsets."""

    tokens: list[str]
    starts: list[int]
    ends: list[int]


def sentences(text: str) -> Iterator[Sentence]:
    """The sentences of a text. A run without an end is cut at LONGEST_SENTENCE tokens."""
    tokens, starts, ends = sentence = Sentence([], [], [])
    ended = False
    previous, previous_end = "", 0
    for match in TOKEN.finditer(text):
        token = match[0]
        start, end = match.span()
        if tokens and (
            (ended and start > previous_end and token not in _ENDERS)
            or (start - previous_end > 1 and _BLANK_LINE.search(text, previous_end, start))
            or len(tokens) == LONGEST_SENTENCE
        ):
            yield sentence
            tokens, starts, ends = sentence = Sentence([], [], [])
            ended = False
        if token in _ENDERS:
            is_initial = len(previous) == 1 and previous.isupper() and previous != "I"
            ended = token != "." or not (is_initial or previous.lower() in ABBREVIATIONS)
        elif ended and token not in _CLOSERS:
            ended = False
        tokens.append(token)
        starts.append(start)
        ends.append(end)
        previous, previous_end = token, end
    if tokens:
        yield sentence


def passages(text: str, size: int = PASSAGE_TOKENS) -> Iterator[Passage]:
    """Cut `text` into passages of whole sentences, of about `size` tokens."""
    for group in _packed(sentences(text), size):
        has_capitals = not text[group[0].starts[0] : group[-1].ends[-1]].islower()
        words, starts, ends, cases, bounds = [], [], [], [], [0]
        for sentence in group:
            words += fold_all(sentence.tokens)
            starts += sentence.starts
            ends += sentence.ends
            cases += _cases(sentence.tokens, has_capitals)
            bounds.append(len(words))
        yield Passage(text, words, starts, ends, cases, bounds)


def _packed(stream: Iterable[Sentence], size: int) -> Iterator[list[Sentence]]:
    full: list[Sentence] = []
    filling: list[Sentence] = []
    length = 0
    for sentence in stream:
        if length + len(sentence.tokens) > size and length > size // 3:
            if full:
                yield full
            full, filling, length = filling, [], 0
        filling.append(sentence)
        length += len(sentence.tokens)
    # A short last passage would have no context, so it joins the one before.
    groups = [full + filling] if length <= size // 2 else [full, filling]
    yield from filter(None, groups)


def _cases(tokens: list[str], has_capitals: bool) -> list[Case]:
    capitalised = list(compress(count(), map(str.isupper, map(itemgetter(0), tokens))))
    if not has_capitals or (len(capitalised) > 1 and _is_headline(tokens, len(capitalised))):
        return [Case.UNKNOWN] * len(tokens)
    cases = [Case.LOWER] * len(tokens)
    for at in capitalised:
        if len(tokens[at]) > 1 and tokens[at].isupper():
            cases[at] = Case.UPPER
        else:
            cases[at] = Case.SENTENCE_INITIAL if _is_initial(tokens, at) else Case.CAPITALISED
    return cases


def _is_headline(tokens: list[str], capitalised: int) -> bool:
    lower = list(filter(str.islower, tokens))
    return capitalised > 2 * len(lower) + 1 and all(len(token) <= 3 for token in lower)


def _is_initial(tokens: list[str], at: int) -> bool:
    """Whether only marks stand between it and the sentence's start, or an opening mark."""
    while at and not tokens[at - 1][0].isalnum():
        at -= 1
        if fold(tokens[at]) in _OPENERS:
            return True
    return not at
