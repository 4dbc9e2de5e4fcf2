"""Mapping a stream of documents on Ray Data, which schedules, retries and keeps the order."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson
import pyarrow
import ray
import ray.data

import polyseme
from polyseme.errors import PolysemeError
from polyseme.integrations.ray.work import Answer, Work
from polyseme.text.documents import Document, Span
from polyseme.text.sources import encodable

# Sizes in characters. A batch is a task of about a second. Ray Data takes no stream from its
# driver, so documents go in rounds, long enough that starting the workers again costs little.
BATCH = 24_000
_QUICKER = 5  # times as much goes in a batch of a quick model, or Ray's own work would outweigh it
ROUND_FOR_A_WORKER = 8_000_000
LARGEST_ROUND = 256_000_000
_FOR_A_DOCUMENT = 100  # what even an empty one costs
RETRIES = 5  # without a limit, a document that kills each worker would hold the run for ever

Start = Callable[[Path], Work]  # given the folder with a worker's copy of the files


def mapped(
    start: Start,
    files: Mapping[str, Path],
    documents: Iterable[Document],
    workers: int | None,
    is_quick: bool = False,
) -> Iterator[tuple[Document, Answer]]:
    """Each document with its answer, in order. `files` are sent to every worker."""
    if not ray.is_initialized():
        raise PolysemeError("Ray is not running; do this inside `with connect(address):`")
    cpus = workers or max(1, int(ray.cluster_resources().get("CPU", 0)))
    sent, batch = None, BATCH * (_QUICKER if is_quick else 1)
    for batches in _rounds(documents, batch, min(cpus * ROUND_FOR_A_WORKER, LARGEST_ROUND)):
        sent = sent or ray.put({name: path.read_bytes() for name, path in files.items()})
        answers = _answers(batches, (start, [sent], polyseme.__version__), cpus, workers)
        try:
            for table in answers.iter_batches(batch_size=None, batch_format="pyarrow"):
                for row in table.to_pylist():
                    for warning in row["warnings"]:
                        warnings.warn(warning, stacklevel=1)
                    yield from zip(batches[row["number"]], row["answers"], strict=True)
        except ray.exceptions.RayError as error:
            cause = " ".join(str(error).split())[-300:]
            raise PolysemeError(
                f"Ray's workers failed ({cause}); check that each machine has polyseme "
                f"{polyseme.__version__} and enough memory"
            ) from error


def _answers(
    batches: list[list[Document]], arguments: tuple[Any, ...], cpus: int, workers: int | None
) -> Any:
    dataset = ray.data.from_blocks([_table(*numbered) for numbered in enumerate(batches)])
    dataset.context.execution_options.preserve_order = True
    dataset.context.enable_progress_bars = False
    dataset.context.max_consecutive_actor_init_deaths = RETRIES
    pool = ray.data.ActorPoolStrategy(
        min_size=1, initial_size=min(cpus, len(batches)), max_size=workers or len(batches)
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "`ray_remote_args`")  # nothing else limits retries yet
        return dataset.map_batches(
            Worker,
            fn_constructor_args=arguments,
            compute=pool,
            batch_size=None,
            batch_format="pyarrow",
            num_cpus=1,
            max_task_retries=RETRIES,
        )


class Worker:
    """Answers batches. It changes nothing, so a batch that was cut short is simply done again."""

    def __init__(self, start: Start, files: list[Any], version: str) -> None:
        self._start, self._files, self._version = start, files, version

    @cached_property
    def _work(self) -> Work:
        if self._version != polyseme.__version__:
            raise PolysemeError(f"one has polyseme {polyseme.__version__}")
        self._folder = TemporaryDirectory(prefix="polyseme-")
        for name, content in ray.get(self._files)[0].items():
            path = Path(self._folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return self._start(Path(self._folder.name))

    def __call__(self, table: pyarrow.Table) -> pyarrow.Table:
        rows = []
        for row in table.to_pylist():
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                answers = list(self._work([*map(_document, orjson.loads(row["documents"]))]))
            said = sorted({str(w.message) for w in caught if w.category is UserWarning})
            rows.append({"number": row["number"], "answers": answers, "warnings": said})
        return pyarrow.Table.from_pylist(rows)


def _rounds(documents: Iterable[Document], batch: int, most: int) -> Iterator[list[list[Document]]]:
    """Rounds of batches. As in one process, a fault in the input comes after all before it."""
    batches: list[list[Document]] = []
    held, filled = 0, batch
    try:
        for document in documents:
            if filled >= batch:
                batches.append([])
                filled = 0
            batches[-1].append(document)
            size = len(document.title) + len(document.text) + _FOR_A_DOCUMENT
            filled += size
            held += size + len(str(document.metadata))
            if held >= most:
                yield batches
                batches, held, filled = [], 0, batch
    except PolysemeError:
        yield from filter(None, [batches])
        raise
    yield from filter(None, [batches])


def _table(number: int, batch: list[Document]) -> pyarrow.Table:
    documents = [(encodable(d.text), encodable(d.title), d.targets) for d in batch]
    return pyarrow.table({"number": [number], "documents": [orjson.dumps(documents)]})


def _document(fields: list[Any]) -> Document:
    text, title, targets = fields
    spans = (
        Span(t["start"], t["end"], t["lemma"], t["pos"], parts=tuple(map(tuple, t["parts"])))
        for t in targets or ()
    )
    return Document("", text, title, targets=None if targets is None else tuple(spans))
