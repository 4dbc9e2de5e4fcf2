"""A wordnet compiled into one read-only, memory-mapped SQLite file."""

import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from polyseme.errors import InputError, ModelError
from polyseme.lexicon.listings import Listings, write_listings
from polyseme.lexicon.sense import Gloss, Sense
from polyseme.text.documents import PARTS_OF_SPEECH, Pos
from polyseme.text.tokens import spelling as spelling_of

WORDNET_NAME = "wordnet-3.0.sqlite"

# With auto_vacuum, SQLite finds a place in a blob without reading all the pages before it.
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE synsets (row INTEGER PRIMARY KEY, name TEXT, pos INT, offset INT, supersense TEXT,
                      definition TEXT, examples TEXT, words TEXT, relations TEXT);
CREATE TABLE senses (key TEXT PRIMARY KEY, spelling TEXT, row INT, relations TEXT) WITHOUT ROWID;
CREATE TABLE irregular (spelling TEXT, base TEXT, pos INT,
                        PRIMARY KEY (spelling, base, pos)) WITHOUT ROWID;
CREATE INDEX synset_names ON synsets (name);
CREATE INDEX synset_offsets ON synsets (offset);
"""
_CACHED_SPELLINGS = 20_000
_LONGEST_SPELLING = 256  # no longer one is listed, and the cache must not keep whole texts
_POS_LETTERS = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}
_OFFSET_ID = re.compile(r"(?:wn:)?(?:(\d{1,8})-?([nvasr])|([nvasr])(\d{8}))")
_NUMBERED_ID = re.compile(r"(.+)[.#]([nvasr])[.#](\d{1,3})")
_NO_WORDS: frozenset[str] = frozenset()

Relations = Mapping[str, Sequence[int]]
_Listing = tuple[tuple[Sense, ...], frozenset[str]]


class SynsetRecord(NamedTuple):
    """A synset to compile. Relations point at other synsets' places in the same list."""

    name: str
    pos: Pos
    offset: int | None
    supersense: str
    definition: str
    examples: Sequence[str]
    words: Sequence[str]
    relations: Relations


class SenseRecord(NamedTuple):
    """A sense to compile, with the relations that hold for this word alone."""

    key: str
    lemma: str
    word: str
    number: int
    corpus_count: int
    row: int
    relations: Relations


def write_database(
    path: Path,
    synsets: Sequence[SynsetRecord],
    senses: Sequence[SenseRecord],
    irregular: Iterable[tuple[str, str, Pos]],
) -> None:
    """Compile a wordnet into a new file. `irregular` holds (form, base form, pos)."""
    pos_number = PARTS_OF_SPEECH.index
    spellings = {lemma: spelling_of(lemma) for lemma in {sense.lemma for sense in senses}}
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA journal_mode = OFF;" + _SCHEMA)
        db.executemany(
            "INSERT INTO synsets VALUES (?,?,?,?,?,?,?,?,?)",
            (
                (row, s.name, pos_number(s.pos), s.offset, s.supersense, s.definition)
                + (_pack(s.examples), _pack(s.words), _pack(s.relations))
                for row, s in enumerate(synsets)
            ),
        )
        db.executemany(
            "INSERT INTO senses VALUES (?,?,?,?)",
            ((s.key, spellings[s.lemma], s.row, _pack(s.relations)) for s in senses),
        )
        write_listings(db, _listings(synsets, senses, spellings))
        db.executemany(
            "INSERT OR IGNORE INTO irregular VALUES (?,?,?)",
            ((spelling_of(f), spelling_of(base), pos_number(pos)) for f, base, pos in irregular),
        )
        db.commit()
        db.execute("VACUUM")


def _listings(
    synsets: Sequence[SynsetRecord], senses: Sequence[SenseRecord], spellings: Mapping[str, str]
) -> dict[str, object]:
    """Each spelling's senses and followers, which one look-up then gives."""
    listed, followers = defaultdict(list), defaultdict(set)
    for s in senses:
        synset = synsets[s.row]
        place = PARTS_OF_SPEECH.index(synset.pos), s.lemma, s.number
        facts = s.corpus_count, "instance_hypernym" in synset.relations, s.row
        listed[spellings[s.lemma]].append((*place, s.key, s.word, synset.name, *facts))
    for words in map(str.split, spellings.values()):
        for length in range(1, len(words)):
            followers[" ".join(words[:length])].add(words[length])
    every = sorted(listed.keys() | followers.keys())
    return {spelling: (sorted(listed[spelling]), sorted(followers[spelling])) for spelling in every}


def _pack(value: object) -> str:
    return orjson.dumps(value).decode()


class Database:
    """The Inventory in a compiled file. Threads may share one."""

    is_glossary = False

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_wordnet = path.name == WORDNET_NAME
        self._lock = threading.Lock()
        self._listing = lru_cache(_CACHED_SPELLINGS)(self._read_listing)
        self._glosses = lru_cache(4096)(self._read_gloss)
        try:
            uri = f"{path.absolute().as_uri()}?immutable=1&mode=ro"
            self._db = sqlite3.connect(uri, uri=True, check_same_thread=False)
            self._db.execute(f"PRAGMA mmap_size = {path.stat().st_size}")
            self._listings = Listings(self._db)
        except (OSError, sqlite3.Error) as error:
            raise self._damaged(error) from error
        self._irregular: dict[str, list[tuple[str, Pos]]] = {}
        for form, base, pos in self._query("SELECT * FROM irregular"):
            self._irregular.setdefault(form, []).append((base, PARTS_OF_SPEECH[pos]))

    def __reduce__(self) -> tuple[Any, ...]:
        return open_database, (self.path,)

    def entries(self, spelling: str) -> Sequence[Sense]:
        return self._listing(spelling[:_LONGEST_SPELLING])[0]

    def followers(self, spelling: str) -> frozenset[str]:
        return self._listing(spelling[:_LONGEST_SPELLING])[1]

    def irregular(self, spelling: str) -> Sequence[tuple[str, Pos]]:
        return self._irregular.get(spelling, ())

    def sense(self, id: str) -> Sense:
        """Find a sense by key (bank%1:17:01::), synset name (bank.n.01), lemma and number
        (bank#n#1) or offset (09213565-n). A synset's id gives the sense of its first word."""
        if id.isprintable():
            for found in self._with_id(id):
                return found
        raise InputError(
            f"no sense has the id {id!r}; give a key (bank%1:17:01::), "
            "a synset name (bank.n.01) or an offset (09213565-n)"
        )

    def gloss(self, sense: Sense) -> Gloss:
        return self._glosses(sense.key)

    def synset_name(self, row: int) -> str:
        return str(self._query("SELECT name FROM synsets WHERE row = ?", row)[0][0])

    def all_senses(self) -> list[Sense]:
        listed = {spelling: self._senses(rows) for spelling, (rows, _) in self._listings.items()}
        senses = (sense for spelling in sorted(listed) for sense in listed[spelling])
        return sorted(senses, key=lambda sense: sense.row)

    def all_synsets(self) -> list[SynsetRecord]:
        """Every synset, at its row, with its words' relations joined to its own."""
        synsets = [
            SynsetRecord(name, PARTS_OF_SPEECH[pos], *row[:3], *map(orjson.loads, row[3:]))
            for _, name, pos, *row in self._query("SELECT * FROM synsets ORDER BY row")
        ]
        for row, own in self._query("SELECT row, relations FROM senses WHERE relations != '{}'"):
            synsets[row] = synsets[row]._replace(
                relations=_joined(synsets[row].relations, orjson.loads(own))
            )
        return synsets

    def _with_id(self, id: str) -> Iterator[Sense]:
        yield from self._with_key(id)
        id = id.strip().lower()
        yield from self._with_key(id)
        yield from self._first_words("name = ?", id)
        if match := _OFFSET_ID.fullmatch(id):
            offset, letter = int(match[1] or match[4]), match[2] or match[3]
            yield from self._first_words("offset = ? AND pos = ?", offset, _POS_LETTERS[letter])
        if match := _NUMBERED_ID.fullmatch(id):
            wanted = match[1], PARTS_OF_SPEECH[_POS_LETTERS[match[2]]]
            listed = [s for s in self.entries(spelling_of(match[1])) if (s.lemma, s.pos) == wanted]
            if ".s." in id:  # as in NLTK, satellites are numbered among themselves
                listed = [s for s in listed if s.synset.split(".")[-2] == "s"]
            yield from (s for number, s in enumerate(listed, 1) if number == int(match[3]))

    def _with_key(self, key: str) -> Iterator[Sense]:
        for (spelling,) in self._query("SELECT spelling FROM senses WHERE key = ?", key):
            yield from (sense for sense in self.entries(spelling) if sense.key == key)

    def _first_words(self, condition: str, *values: object) -> Iterator[Sense]:
        for row, words in self._query(f"SELECT row, words FROM synsets WHERE {condition}", *values):
            for word in orjson.loads(words)[:1]:
                entries = [s for s in self.entries(spelling_of(word)) if s.row == row]
                yield from sorted(entries, key=lambda sense: sense.word != word)

    def _read_gloss(self, key: str) -> Gloss:
        definition, examples, words, supersense, offset, shared, own = self._query(
            "SELECT definition, examples, words, supersense, offset, synsets.relations, "
            "senses.relations FROM senses JOIN synsets USING (row) WHERE key = ?",
            key,
        )[0]
        relations = _NamedRelations(self, shared, own)
        examples, words = tuple(orjson.loads(examples)), tuple(orjson.loads(words))
        return Gloss(definition, examples, words, supersense, offset, relations)

    def _read_listing(self, spelling: str) -> _Listing:
        try:
            if listing := self._listings.get(spelling):
                return tuple(self._senses(listing[0])), frozenset(listing[1]) or _NO_WORDS
        except (sqlite3.Error, ValueError, TypeError, IndexError) as error:
            raise self._damaged(error) from error
        return (), _NO_WORDS

    def _senses(self, rows: list[Any]) -> list[Sense]:
        return [
            Sense(key, lemma, word, PARTS_OF_SPEECH[pos], synset, n, count, is_name, row, self)
            for pos, lemma, n, key, word, synset, count, is_name, row in rows
        ]

    def _query(self, sql: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._db.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._damaged(error) from error

    def _damaged(self, error: Exception) -> ModelError:
        return ModelError(f"{self.path}: cannot read the lexicon ({error}); reinstall polyseme")


class _NamedRelations(Mapping[str, tuple[str, ...]]):
    """Relations whose targets are named on first use: most readers want only a definition."""

    def __init__(self, database: Database, *packed: str) -> None:
        self._database, self._packed = database, packed

    @cached_property
    def _named(self) -> dict[str, tuple[str, ...]]:
        return {
            relation: tuple(map(self._database.synset_name, rows))
            for relation, rows in _joined(*map(orjson.loads, self._packed)).items()
        }

    def __getitem__(self, relation: str) -> tuple[str, ...]:
        return self._named[relation]

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)

    def __repr__(self) -> str:
        return repr(self._named)


@lru_cache(8)
def open_database(path: Path) -> Database:
    """The one shared Database for a file."""
    return Database(path)


def _joined(first: Relations, second: Relations) -> Relations:
    return {
        relation: list(dict.fromkeys([*first.get(relation, ()), *second.get(relation, ())]))
        for relation in {**first, **second}
    }
