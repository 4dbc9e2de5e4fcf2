"""What a ranker is asked: the query's words with their uses and senses, and its conditions."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import tantivy

from polyseme.encoder.encoder import Floats
from polyseme.errors import InputError
from polyseme.methods.neural.settings import section_of
from polyseme.methods.neural.uses import unit
from polyseme.search import engine
from polyseme.search.columns import Array
from polyseme.search.entries import mentions_by_token
from polyseme.search.snapshot import Snapshot
from polyseme.search.terms import forms_of, searched_tokens
from polyseme.tagging.mention import Candidate
from polyseme.text.passages import Case
from polyseme.text.sources import encodable

if TYPE_CHECKING:
    from polyseme.search.analyser import Analyser

LONGEST_QUERY = 10_000  # characters
# Beside more words than these, a quoted phrase is required only if some document has it; and
# then not at all, since the marks are a pasted text's.
SENTENCE_WORDS, PROSE_WORDS = 6, 12
_QUOTED = re.compile(r'["“„]([^"“”„]*)["”“]')


class Word(NamedTuple):
    """One stem of a query. `use` is a unit vector. A word that feedback added has no `text`;
    `place` is then one of its rows in the word columns."""

    text: str
    stem: int
    forms: Sequence[int]
    weight: float
    use: Floats
    senses: tuple[Candidate, ...] = ()
    is_name: bool = False  # written with a capital, or missing from the dictionary
    place: int | None = None
    strength: float = 1.0  # the length of its vector before that was a unit, beside the others'

    @property
    def likely(self) -> list[Candidate]:
        return [candidate for candidate in self.senses if candidate.confidence >= engine.LIKELY]


@dataclass(frozen=True, slots=True)
class Query:
    """`vector` is the whole text's. `allowed` says for each document whether it is there and
    meets the `conditions`. `judged` is set once a user's feedback has refined the query, and
    `relevant` then holds the rows of the documents that the user called so. `weights` are those of
    the default ranker that the index's model has of its own."""

    text: str
    words: tuple[Word, ...]
    vector: Floats
    allowed: Array
    weights: Mapping[str, float]
    conditions: tuple[tantivy.Query, ...] = ()
    judged: bool = False
    relevant: tuple[int, ...] = ()

    def requiring(self, snapshot: Snapshot, condition: tantivy.Query) -> "Query":
        meets = np.zeros_like(self.allowed)
        meets[snapshot.rows(condition)] = True
        return replace(self, allowed=self.allowed & meets, conditions=(*self.conditions, condition))

    def among(self, snapshot: Snapshot, rows: Array) -> "Query":
        """The query for these documents alone."""
        keys = snapshot.columns["documents"]["key"][rows].tolist()
        return self.requiring(snapshot, engine.with_keys(keys))

    def without(self, snapshot: Snapshot, rows: Array) -> "Query":
        """The query for all but these documents."""
        if not len(rows):
            return self
        allowed = self.allowed.copy()
        allowed[rows] = False
        condition = engine.without_keys(snapshot.columns["documents"]["key"][rows].tolist())
        return replace(self, allowed=allowed, conditions=(*self.conditions, condition))

    def without_senses(self) -> "Query":
        return replace(self, words=tuple(word._replace(senses=()) for word in self.words))


def read_query(snapshot: Snapshot, analyser: "Analyser", text: str) -> Query:
    """Any string is a query. Its quoted phrases are required."""
    if not isinstance(text, str):
        raise InputError(f"a query must be a string, not {type(text).__name__}")
    if len(text) > LONGEST_QUERY:
        warnings.warn(f"only a query's first {LONGEST_QUERY:,} characters count", stacklevel=2)
    text = encodable(text[:LONGEST_QUERY])
    words: dict[int, Word] = {}
    vector = np.zeros(analyser.codebook.width, np.float32)
    for reading, encoding in analyser.readings(text):
        passage = reading.passage
        tokens = searched_tokens(passage)
        mentions = mentions_by_token(passage, reading.mentions)
        vector += unit(encoding.passage_vector) * len(passage.words)
        uses = analyser.codebook.uses(encoding, tokens)
        lengths = np.linalg.norm(uses, axis=1)
        strengths = (lengths / lengths.max(initial=1e-9)).tolist()
        for at, use, strength in zip(tokens, unit(uses), strengths, strict=True):
            term = analyser.terms(passage.words[at])
            stem, forms = term.stem, forms_of(passage.words[at], term)
            if seen := words.get(stem):
                mean = unit(seen.use * seen.weight + use)
                words[stem] = seen._replace(
                    weight=seen.weight + 1, use=mean, forms=[*seen.forms, *forms]
                )
                continue
            senses = mentions[at].candidates if at in mentions else ()
            is_name = not senses or passage.cases[at] in (Case.CAPITALISED, Case.UPPER)
            written = text[passage.starts[at] : passage.ends[at]]
            words[stem] = Word(written, stem, forms, 1.0, use, senses, is_name, None, strength)
    weights = section_of(analyser.tagger.method, "hybrid")
    query = Query(text, tuple(words.values()), unit(vector), snapshot.live, weights)
    # Stop words alone, as in "to be or not to be", can only be looked for as they stand.
    is_sentence = len(_QUOTED.sub(" ", text).split()) > SENTENCE_WORDS
    for phrase in _phrases(text) or ([] if words else [text]):
        if condition := engine.with_phrase(phrase):
            narrowed = query.requiring(snapshot, condition)
            query = query if is_sentence and not narrowed.allowed.any() else narrowed
    return query


def filtered(snapshot: Snapshot, query: Query, where: Mapping[str, object]) -> Query:
    """Require each field to have its value or, given a list, one of its values."""
    for field, wanted in where.items():
        if snapshot.size and not snapshot.frequency("values", engine.field_digest(field)):
            raise InputError(f"no document has the field {field!r}; check its name")
        values = wanted if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
        query = query.requiring(snapshot, engine.with_value(field, values))
    return query


def _phrases(text: str) -> list[str]:
    if len(_QUOTED.sub(" ", text).split()) > PROSE_WORDS:
        return []
    return [phrase for phrase in _QUOTED.findall(text) if any(map(str.isalnum, phrase))]
