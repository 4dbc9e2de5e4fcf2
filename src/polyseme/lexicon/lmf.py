"""A wordnet in the Global WordNet Association's WN-LMF, such as Open English WordNet."""

import hashlib
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from polyseme.errors import ModelError
from polyseme.lexicon.cache import cache_folder
from polyseme.lexicon.database import Database, SenseRecord, SynsetRecord, write_database
from polyseme.lexicon.lmf_xml import LmfEntry, LmfSense, LmfWordnet, read_lmf
from polyseme.lexicon.sense import Sense
from polyseme.lexicon.wordnet import wordnet
from polyseme.text.documents import Pos
from polyseme.text.sources import unreadable

_COMPILED = 3  # the version of what is cached


class OtherWordnet(Database):
    """A compiled WN-LMF file, which knows those of its synsets that WordNet 3.0 has too."""

    def __reduce__(self) -> tuple[Any, ...]:
        return OtherWordnet, (self.path,)

    @cached_property
    def twins(self) -> dict[int, int]:
        """For a synset's row, the row of the same meaning in WordNet 3.0."""
        return dict(self._query("SELECT * FROM twins"))

    def irregular(self, spelling: str) -> Sequence[tuple[str, Pos]]:
        return [*super().irregular(spelling), *wordnet().irregular(spelling)]

    def _with_id(self, id: str) -> Iterator[Sense]:
        yield from self._first_words("name = ?", id)  # its ids may have capitals
        yield from super()._with_id(id)


def open_lmf(path: Path) -> OtherWordnet:
    """The inventory in a WN-LMF file. It is compiled on first use, and then kept in the cache."""
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(path, error) from None
    compiled = cache_folder() / f"wordnet-{_COMPILED}-{digest[:32]}.sqlite"
    with suppress(ModelError):
        return OtherWordnet(compiled)
    unfinished = compiled.with_suffix(f".{os.urandom(6).hex()}.partial")
    try:
        _compile(read_lmf(path), unfinished)
        unfinished.replace(compiled)
    finally:
        unfinished.unlink(missing_ok=True)
    return OtherWordnet(compiled)


def _compile(lmf: LmfWordnet, path: Path) -> None:
    rows = {id: row for row, id in enumerate(lmf.synsets)}
    members: dict[str, list[tuple[LmfEntry, LmfSense]]] = defaultdict(list)
    for entry in lmf.entries:
        for sense in entry.senses:
            members[sense.synset].append((entry, sense))
            rows[sense.id] = rows[sense.synset]

    def linked(relations: list[tuple[str, str]]) -> dict[str, list[int]]:
        targets = defaultdict(list)
        for name, target in relations:
            if target in rows:
                targets[name].append(rows[target])
        return targets

    synsets, counts = [], {}
    twins: dict[int, int] = {}
    for id, synset in lmf.synsets.items():
        own = members[id]
        examples = [*synset.examples, *(text for _, sense in own for text in sense.examples)]
        synsets.append(
            SynsetRecord(
                name=id,
                pos=own[0][0].pos if own else synset.pos or "noun",
                offset=None,
                supersense=synset.supersense,
                definition=synset.definition,
                examples=examples,
                words=[entry.word for entry, _ in own],
                relations=linked(synset.relations),
            )
        )
        for entry, sense in own:
            if twin := _twin(entry, sense, synset.definition):
                twins.setdefault(rows[id], twin.row)
                counts[sense.id] = twin.count

    senses = []
    numbers: dict[tuple[str, Pos], int] = defaultdict(int)
    for entry in lmf.entries:
        lemma = entry.word.lower().replace(" ", "_")
        for sense in sorted(entry.senses, key=lambda sense: sense.number):
            row = rows[sense.synset]
            numbers[lemma, synsets[row].pos] += 1
            count = counts.get(sense.id, 0) if sense.count is None else sense.count
            number, relations = numbers[lemma, synsets[row].pos], linked(sense.relations)
            senses.append(SenseRecord(sense.id, lemma, entry.word, number, count, row, relations))
    forms = [(form, entry.word, entry.pos) for entry in lmf.entries for form in entry.forms]
    write_database(path, synsets, senses, forms)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE twins (row INTEGER PRIMARY KEY, twin INT)")
        db.executemany("INSERT INTO twins VALUES (?,?)", twins.items())


def _twin(entry: LmfEntry, sense: LmfSense, definition: str) -> Sense | None:
    """The word's sense in WordNet 3.0 that has the same key or the same definition."""
    listed = [s for s in wordnet().entries(entry.spelling) if s.pos == entry.pos]
    same_key = (s for s in listed if s.key == sense.key)
    return next(same_key, None) or next((s for s in listed if s.definition == definition), None)
