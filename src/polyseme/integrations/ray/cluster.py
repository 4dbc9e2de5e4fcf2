"""Tagging and indexing with the model on Ray's workers, and all else in this process."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from polyseme.integrations.ray import work
from polyseme.integrations.ray.mapping import mapped
from polyseme.lexicon.glossary import Glossary
from polyseme.methods.method import batch_tokens
from polyseme.search.codes import Codebook
from polyseme.search.entries import Entry
from polyseme.search.recipe import encoder_of
from polyseme.tagging.mention import Mention
from polyseme.tagging.models import is_built_in
from polyseme.tagging.tagger import Tagger, Texts
from polyseme.text.documents import Document, as_document
from polyseme.text.sources import StrPath


class RayTagger(Tagger):
    """A Tagger whose `pipe` and `stream` run on the Ray that this process has joined, in up to
    `workers` processes of one core each."""

    def __init__(
        self,
        model: str | Path = "base",
        glossary: StrPath | Glossary | None = None,
        *,
        workers: int | None = None,
        explain: bool = False,
    ) -> None:
        super().__init__(model, glossary, explain=explain)
        self.model, self.workers = model, workers

    def stream(self, documents: Texts) -> Iterator[tuple[Document, Iterator[Mention]]]:
        mentions_in = work.mention_reader(self.inventory)
        name = str(self.model) if is_built_in(self.model) else None
        files = {} if name else {f"model/{n}": p for n, p in _files(Path(self.model)).items()}
        with TemporaryDirectory() as scratch:
            copy = None if self.glossary is None else self.glossary.copy_into(Path(scratch))
            start = partial(work.tagging, name, copy.name if copy else None, self.explain)
            files |= _files(Path(scratch))
            given, is_quick = map(as_document, documents), batch_tokens(self.method) > 0
            for document, answer in mapped(start, files, given, self.workers, is_quick):
                yield document, mentions_in(answer, document.text)


def analyse(
    build: Path, documents: Iterable[Document], workers: int | None = None
) -> Iterator[tuple[Document, Entry]]:
    """For `Index.add(documents, analyse=analyse)`, `add_files` and `rebuild`."""
    store = ("tantivy", "columns-")
    parts = {name: path for name, path in _files(build).items() if not name.startswith(store)}
    width = Codebook.load(build / "codebook.npz").width
    is_quick = encoder_of(build).joins_passages
    for document, answer in mapped(work.analysing, parts, documents, workers, is_quick):
        yield document, work.entry_in(answer, width)


def _files(folder: Path) -> dict[str, Path]:
    return {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
