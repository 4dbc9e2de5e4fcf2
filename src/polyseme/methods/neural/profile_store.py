"""The profiles of a large glossary, kept in the cache so that each entry is encoded once."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

import numpy as np

from polyseme.encoder.encoder import Floats
from polyseme.lexicon.cache import cache_folder
from polyseme.lexicon.glossary import Entry
from polyseme.methods.neural.manifest import MANIFEST, checksum
from polyseme.methods.neural.model import Mapper, NeuralModel
from polyseme.methods.neural.profiles import Profiler

FEW_TEXTS = 100  # so many are encoded at once, and leave nothing in the cache
_VERSION = 2  # of what a profile holds
_BATCH = 500


def profile_table(model: NeuralModel, entries: Sequence[Entry], mapper: Mapper) -> Floats:
    """A row for each entry."""
    profiler = Profiler(model)
    table = np.empty((len(entries), model.columns.topic.stop), np.float32)
    if sum(1 + len(entry.examples) for entry in entries) <= FEW_TEXTS:
        table[:] = list(mapper(profiler.profile, entries))
        return table
    path = cache_folder() / f"profiles-{_VERSION}-{checksum(model.folder / MANIFEST):08x}.sqlite"
    keys = list(map(_key, entries))
    missing = []
    for row, kept in enumerate(_read(path, keys)):
        if kept and len(kept) == table[row].nbytes:
            table[row] = np.frombuffer(kept, np.float32)
        else:
            missing.append(row)
    made = zip(missing, mapper(profiler.profile, (entries[row] for row in missing)), strict=True)
    while batch := list(islice(made, _BATCH)):
        for row, profile in batch:
            table[row] = profile
        _write(path, [(keys[row], profile.tobytes()) for row, profile in batch])
    return table


def _key(entry: Entry) -> bytes:
    content = entry.word, entry.sense, entry.definition, entry.examples, entry.clues, entry.pos
    return hashlib.blake2b(ascii(content).encode(), digest_size=16).digest()


def _read(path: Path, keys: list[bytes]) -> Iterator[bytes | None]:
    for first in range(0, len(keys), _BATCH):
        some, found = keys[first : first + _BATCH], {}
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as db:
            marks = ",".join("?" * len(some))
            found = dict(db.execute(f"SELECT * FROM profiles WHERE key IN ({marks})", some))
        yield from map(found.get, some)


def _write(path: Path, rows: list[tuple[bytes, bytes]]) -> None:
    try:
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS profiles (key BLOB PRIMARY KEY, profile BLOB)")
            db.executemany("INSERT OR REPLACE INTO profiles VALUES (?,?)", rows)
    except sqlite3.OperationalError:
        pass  # a full disk or a busy file costs only time
    except sqlite3.DatabaseError:
        path.unlink(missing_ok=True)
