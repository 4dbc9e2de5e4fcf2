"""A hash table of JSON values in an SQLite blob. A look-up is far quicker than a query."""

import sqlite3
import struct
import threading
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any
from zlib import crc32

import orjson

_EDGE, _EDGES = struct.Struct("<I"), struct.Struct("<2I")


def write_listings(db: sqlite3.Connection, values: Mapping[str, object]) -> None:
    buckets: list[dict[str, object]] = [{} for _ in range(2 * len(values) + 1)]
    for key, value in values.items():
        buckets[crc32(key.encode()) % len(buckets)][key] = value
    packed = [orjson.dumps(bucket) if bucket else b"" for bucket in buckets]
    edges = b"".join(map(_EDGE.pack, accumulate(map(len, packed), initial=0)))
    db.execute("CREATE TABLE listings (content BLOB)")
    db.executemany("INSERT INTO listings VALUES (?)", [(edges,), (b"".join(packed),)])


class Listings:
    """What `write_listings` stored. Threads may share it."""

    def __init__(self, db: sqlite3.Connection) -> None:
        with db.blobopen("listings", "content", 1, readonly=True) as edges:
            self._edges = edges.read()
        self._buckets = len(self._edges) // _EDGE.size - 1
        self._blob: Any = db.blobopen("listings", "content", 2, readonly=True)
        self._lock = threading.Lock()

    def get(self, key: str) -> Any:
        return self._bucket(crc32(key.encode(errors="replace")) % self._buckets).get(key)

    def items(self) -> Iterator[tuple[str, Any]]:
        for number in range(self._buckets):
            yield from self._bucket(number).items()

    def _bucket(self, number: int) -> Any:
        start, end = _EDGES.unpack_from(self._edges, number * _EDGE.size)
        if start == end:
            return {}
        with self._lock:
            return orjson.loads(self._blob[start:end])
