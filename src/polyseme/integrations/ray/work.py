"""What a worker does with documents, and the bytes in which its answers come back."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import orjson

from polyseme.lexicon.candidates import CACHED_FORMS
from polyseme.lexicon.sense import Inventory, Sense
from polyseme.search.analyser import Analyser
from polyseme.search.columns import PASSAGE_COLUMNS, WORD_COLUMNS, row_types
from polyseme.search.entries import Entry
from polyseme.tagging.mention import Mention, ranked_mention
from polyseme.tagging.tagger import Tagger
from polyseme.text.documents import Document

Answer = dict[str, bytes]
Work = Callable[[list[Document]], Iterator[Answer]]
# Mentions of one form share their tuple of senses. By its `id`: those senses' ids as JSON, and
# the tuple itself, which keeps that `id` from being used again.
Named = dict[int, tuple[str, Sequence[Sense]]]


def tagging(model: str | None, glossary: str | None, explain: bool, folder: Path) -> Work:
    """Tag with the built-in `model` or else the one in `folder`, which also has the glossary."""
    tagger = Tagger(
        model or folder / "model",
        folder / glossary if glossary else None,
        threads=1,
        explain=explain,
    )

    def work(documents: list[Document]) -> Iterator[Answer]:
        named: Named = {}
        for _, mentions in tagger.stream(documents):
            yield {"mentions": orjson.dumps([_packed(mention, named) for mention in mentions])}

    return work


def _packed(m: Mention, named: Named) -> tuple[object, ...]:
    if id(m.listed) not in named:
        ids = [sense.synset if sense.in_glossary else sense.key for sense in m.listed]
        named[id(m.listed)] = orjson.dumps(ids).decode(), m.listed
    ids_text, senseless = named[id(m.listed)][0], 0 if m.sense else m.confidence
    return m.start, m.end, m.lemma, m.pos, ids_text, m.ranked.hex(), senseless, m.parts, m.evidence


def mention_reader(inventory: Inventory) -> Callable[[Answer, str], Iterator[Mention]]:
    """What gives the mentions in an answer, given that and its document's text."""

    @lru_cache(CACHED_FORMS)
    def listed(ids: str) -> tuple[Sense, ...]:
        return tuple(map(inventory.sense, orjson.loads(ids)))

    def mentions_in(answer: Answer, text: str) -> Iterator[Mention]:
        for packed in orjson.loads(answer["mentions"]):
            start, end, lemma, pos, ids, ranked, senseless, parts, evidence = packed
            place, parts = (text[start:end], start, end), tuple(map(tuple, parts)) if parts else ()
            if not ranked:
                yield Mention(*place, lemma, pos, None, senseless, (), parts)
                continue
            mention = ranked_mention(*place, listed(ids), bytes.fromhex(ranked), senseless, parts)
            mention.evidence = tuple(evidence)
            yield mention

    return mentions_in


def analysing(build: Path) -> Work:
    """Read documents for an index, with a copy of the parts of its build."""
    analyser = Analyser(build, threads=1)
    kinds = row_types(analyser.codebook.width)
    return lambda documents: (
        {name: np.asarray(rows, kinds[name].base).tobytes() for name, rows in entry.items()}
        for _, entry in analyser.entries(documents)
    )


def entry_in(answer: Answer, width: int) -> Entry:
    kinds = row_types(width)
    return {n: np.frombuffer(answer[n], kinds[n]) for n in PASSAGE_COLUMNS + WORD_COLUMNS}
