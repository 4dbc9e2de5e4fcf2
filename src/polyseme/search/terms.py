"""The numbers by which an index knows a word and a sense. They are part of its format."""

import zlib
from collections.abc import Callable
from hashlib import blake2b
from typing import NamedTuple

from polyseme.lexicon.forms import base_forms
from polyseme.lexicon.function_words import ACRONYMS, FUNCTION_WORDS
from polyseme.lexicon.sense import Sense
from polyseme.lexicon.wordnet import wordnet
from polyseme.search.stemmers import Stemmer
from polyseme.text.passages import Case, Passage

STOP_WORDS = FUNCTION_WORDS | frozenset(
    "be am is are was were been being have has had having do does did in on by about there "
    "then so such also".split()
)
# Sense numbers start with WordNet's rows; then come another wordnet's, and then a glossary's.
OWN_SENSES, _GLOSSARY_SENSES = 1 << 22, 1 << 23


class Term(NamedTuple):
    """Hashes of a word's stem and of its base form. "Universe" and "universes" share both;
    "university" shares only the stem."""

    stem: int
    form: int


Terms = Callable[[str], Term]  # `term`, with an index's stemmer


def digest(text: str) -> int:
    """A hash of 63 bits, which fits any integer field."""
    data = text.encode(errors="surrogatepass")
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> 1


def term(stemmer: Stemmer, word: str) -> Term:
    """The term of a folded word."""
    lexicon = wordnet()
    bases = [base for base, _ in base_forms(lexicon, word)[1:] if lexicon.entries(base)]
    return Term(digest(stemmer(word)), _form(bases[0] if bases else word))


def forms_of(word: str, own: Term) -> list[int]:
    """The forms that count as this folded word: "ground" is of "grind", and has "grounds"."""
    return [own.form, _form(word)]


def _form(base: str) -> int:
    return digest(base) & 0xFFFF


def searched_tokens(passage: Passage) -> list[int]:
    """The tokens that are indexed: all but marks and stop words."""
    return [
        at
        for at, word in enumerate(passage.words)
        if word[0].isalnum()
        and (word not in STOP_WORDS or (word in ACRONYMS and passage.cases[at] is Case.UPPER))
    ]


def sense_number(sense: Sense) -> int:
    """A number of 24 bits, which synonyms share."""
    if sense.in_wordnet:
        return sense.row
    if sense.in_glossary:
        return _GLOSSARY_SENSES + zlib.crc32(sense.synset.encode()) % _GLOSSARY_SENSES
    return OWN_SENSES + sense.row
