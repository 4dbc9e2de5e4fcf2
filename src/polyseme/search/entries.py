"""From what the tagger read in a document to its rows in the columns."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import chain

import numpy as np

from polyseme.encoder.encoder import Encoding
from polyseme.encoder.groups import integers
from polyseme.methods.neural.uses import unit
from polyseme.search import codes
from polyseme.search.columns import (
    PASSAGE,
    PASSAGE_COLUMNS,
    SENSES_KEPT,
    SPAN,
    WORD_COLUMNS,
    Array,
    row_types,
)
from polyseme.search.terms import Terms, searched_tokens, sense_number
from polyseme.tagging.mention import RANKED, Mention
from polyseme.tagging.tagger import Reading
from polyseme.text.passages import Passage

Entry = dict[str, Array]

_NO_SENSES = [0] * SENSES_KEPT
_KEPT_BYTES = SENSES_KEPT * RANKED.size


def entry_of(
    readings: Iterable[tuple[Reading, Encoding]], codebook: codes.Codebook, terms: Terms
) -> Entry:
    """The passage and word columns of one document."""
    parts = [_passage_entry(*reading, codebook, terms) for reading in readings]
    if len(parts) == 1:
        return parts[0]
    kinds = row_types(codebook.width)
    return {
        name: np.concatenate([np.zeros(0, kinds[name]), *(part[name] for part in parts)])
        for name in PASSAGE_COLUMNS + WORD_COLUMNS
    }


def term_columns(words: Iterable[str], terms: Terms) -> Entry:
    """The columns that depend on the stemmer, for these folded words."""
    pairs = integers(chain.from_iterable(map(terms, words))).reshape(-1, 2)
    return {"stems": pairs[:, 0], "forms": pairs[:, 1].astype(np.uint16)}


def mentions_by_token(passage: Passage, mentions: list[Mention]) -> dict[int, Mention]:
    """Each word of a multiword has the multiword's mention."""
    found = {}
    for mention in mentions:
        for start, end in mention.parts or ((mention.start, mention.end),):
            for at in range(bisect_left(passage.starts, start), bisect_left(passage.starts, end)):
                found[at] = mention
    return found


def _passage_entry(
    reading: Reading, encoding: Encoding, codebook: codes.Codebook, terms: Terms
) -> Entry:
    passage = reading.passage
    tokens = searched_tokens(passage)
    mentions = mentions_by_token(passage, reading.mentions)
    starts, ends = passage.starts, passage.ends
    vector = unit(encoding.passage_vector)
    scale = np.abs(vector).max() / 127
    senses = integers(chain.from_iterable(map(_packed, map(mentions.get, tokens))))
    return {
        "passages": np.array([(passage.start, passage.end, len(tokens), scale)], PASSAGE),
        "vectors": np.rint(vector / scale).astype(np.int8)[None],
        "signs": codes.signs(vector)[None],
        **term_columns([passage.words[at] for at in tokens], terms),
        "spans": np.array([(starts[at], min(ends[at] - starts[at], 255)) for at in tokens], SPAN),
        "senses": senses.astype(np.uint32).reshape(-1, SENSES_KEPT),
        "codes": codes.encode(codebook.uses(encoding, tokens)),
    }


def _packed(mention: Mention | None) -> list[int]:
    if mention is None:
        return _NO_SENSES
    packed = [
        sense_number(mention.listed[at]) << 8 | int(confidence * 255 + 0.5)
        for at, confidence in RANKED.iter_unpack(mention.ranked[:_KEPT_BYTES])
    ]
    return packed + _NO_SENSES[len(packed) :]
