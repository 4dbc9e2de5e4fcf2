"""The time of queries, and the memory and disk that indexing takes.

    pip install bm25s PyStemmer
    python benchmarks/search_speed.py DATA [--parts queries memory size]

The large collection is the seven collections of whole texts, repeated under new ids until there
are --documents. It is stored by the ordinary writer, from what the model made of each document in
the indexes of benchmarks/search.py, so the model does not read it again. Timings need a quiet
machine.
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import chain, cycle, islice
from pathlib import Path

import numpy as np
from plumbing import POLYSEME, hardware, markdown_table, measure, median_of

from polyseme import Document, Index
from polyseme.corpora.topics import read_topics
from polyseme.search.engine import searched_text
from polyseme.text.readers import read_documents

WHOLE_TEXTS = ["cacm", "cranfield", "npl", "cisi", "med", "time", "scifact"]
QUERIES_EACH = 30

Figures = Iterator[tuple[str, str]]


def large_index(options: argparse.Namespace) -> Index:
    index = Index(options.indexes / f"repeated-{options.documents}")
    if len(index) == options.documents:
        return index
    snapshots = {name: Index(options.indexes / name).view().snapshot for name in WHOLE_TEXTS}
    rows = [(name, row) for name, own in snapshots.items() for row in range(own.size)]
    rows = [rows[at] for at in np.random.default_rng(0).permutation(len(rows))]

    def documents() -> Iterator[Document]:
        for number, (name, row) in enumerate(islice(cycle(rows), options.documents)):
            document = snapshots[name].document(row)
            yield Document(f"{name} {row} {number}", document.text, document.title)

    def analyse(build: Path, new: Iterator[Document]) -> Iterator:
        for document in new:
            name, row, _ = document.id.split()
            yield document, snapshots[name].entry(int(row), int(row) + 1)

    index.add(documents(), analyse=analyse)
    return index


def queries(options: argparse.Namespace, work: Path) -> Figures:
    from search_peers import Bm25s

    index, folder = large_index(options), options.data / "retrieval"
    topics = (read_topics(folder / name / "queries.jsonl").values() for name in WHOLE_TEXTS)
    texts = list(chain.from_iterable(islice(own, QUERIES_EACH) for own in topics))
    yield "documents; words searched", "{documents:,}; {words:,}".format(**index.info())
    for ranker in "hybrid", "uses", "bm25":
        fresh = Index(index.path)
        yield from timed(ranker, lambda text: fresh.search(text, ranker=ranker), texts)  # noqa: B023
    peer = Bm25s({document.id: searched_text(document) for document in index})
    yield from timed("bm25s", lambda text: peer.search(text, 10), texts)
    cold = median_of(3, [*POLYSEME, "search", index.path, texts[0]])
    yield "the command from a cold start, s (CPU s)", f"{cold.seconds:.2f} ({cold.cpu_seconds:.2f})"


def timed(name: str, search: Callable[[str], object], texts: list[str]) -> Figures:
    """Each query is asked once."""
    search("a first query loads the model")
    times = []
    for text in texts:
        start = np.array([time.perf_counter(), time.process_time()])
        search(text)
        times.append([time.perf_counter(), time.process_time()] - start)
    for label, percentile in ("median", 50), ("99th percentile", 99):
        wall, cpu = 1000 * np.percentile(times, percentile, axis=0)
        yield f"{name}: {label} of {len(texts)} queries, ms (CPU ms)", f"{wall:.1f} ({cpu:.1f})"


def memory(options: argparse.Namespace, work: Path) -> Figures:
    """Through the command on a small collection, and for the writer alone on a large one."""
    documents = list(read_documents(options.data / "retrieval/npl/corpus.jsonl"))
    for count in 1000, 10_000:
        source = work / f"{count}.jsonl"
        lines = (json.dumps({"id": d.id, "text": d.text}) + "\n" for d in documents[:count])
        source.write_text("".join(lines))
        usage = measure([*POLYSEME, "index", work / f"{count}.idx", source])
        yield f"index: peak MB, {count:,} documents", f"{usage.peak_mb:.0f}"
    for count in 10_000, 100_000:
        script = _WRITER.format(count=count, old=str(options.indexes / "npl"), work=str(work))
        usage = measure([sys.executable, "-c", script])
        yield f"the writer alone: peak MB, {count:,} documents", f"{usage.peak_mb:.0f}"


_WRITER = """
from polyseme import Document, Index
old = Index({old!r}).view().snapshot
def analyse(build, new):
    return ((d, old.entry(int(d.id) % old.size, int(d.id) % old.size + 1)) for d in new)
documents = (Document(str(n), old.text(n % old.size)) for n in range({count}))
Index({work!r} + "/writer-{count}").add(documents, analyse=analyse)
"""


def size(options: argparse.Namespace, work: Path) -> Figures:
    for name in [*WHOLE_TEXTS, "dbpedia_titles"]:
        index = Index(options.indexes / name)
        text, held = sum(len(searched_text(d).encode()) for d in index), index.info()["bytes"]
        share = held / (8 * text + 1000 * len(index))
        label = f"{name}: MB; times the text; share of 8 times plus 1 KB a document"
        yield label, f"{held / 1e6:.1f}; {held / text:.1f}; {share:.2f}"


PARTS = {part.__name__: part for part in (queries, memory, size)}


def main() -> None:
    from search import common_options

    parser = common_options(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--documents", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [row for part in options.parts for row in PARTS[part](options, Path(folder))]
    print(f"{hardware()}\n\n{markdown_table(['measure', 'figure'], rows)}")


if __name__ == "__main__":
    main()
