"""Reading documents and queries with the model that a build carries."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from pathlib import Path

from polyseme.encoder.encoder import Encoder, Encoding
from polyseme.search.codes import Codebook
from polyseme.search.engine import searched_text
from polyseme.search.entries import Entry, entry_of
from polyseme.search.recipe import RECIPE, Recipe, encoder_of
from polyseme.search.stemmers import stemmer_module
from polyseme.search.terms import Terms, term
from polyseme.tagging.tagger import Reading, Tagger
from polyseme.text.documents import Document

# Given a build's folder and documents, each document with its entry, in any order.
Analyse = Callable[[Path, Iterable[Document]], Iterator[tuple[Document, Entry]]]


class Analyser:
    """It only reads its build's folder, so any process may make one. Threads may share it."""

    def __init__(self, build: Path, threads: int | None = None) -> None:
        self.build, self._threads = build, threads
        self._made = (build / RECIPE).stat().st_mtime_ns
        self.recipe = Recipe.of(build)
        self.codebook = Codebook.load(build / "codebook.npz")
        self.stemmer = stemmer_module(self.recipe.stemmer).load(build / "stemmer")
        self.terms: Terms = lru_cache(30_000)(partial(term, self.stemmer))

    def is_of(self, build: Path) -> bool:
        """False also where the index has been deleted, and another made in its place."""
        return build == self.build and (build / RECIPE).stat().st_mtime_ns == self._made

    @cached_property
    def tagger(self) -> Tagger:
        model = self.build / "model" if (self.build / "model").is_dir() else self.recipe.model
        glossary = self.build / self.recipe.glossary if self.recipe.glossary else None
        return Tagger(model, glossary, threads=self._threads)

    @cached_property
    def _encoder(self) -> Encoder:
        return encoder_of(self.build)

    def entries(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Entry]]:
        """Each document with all that the index keeps of it besides its text: plain arrays."""
        waiting: deque[Document] = deque()

        def texts() -> Iterator[Document]:
            for document in documents:
                waiting.append(document)
                yield Document(document.id, searched_text(document))

        # The tagger batches more freely when it knows that no document must be waited for.
        for _, readings in self.tagger.read([*texts()] if isinstance(documents, list) else texts()):
            entry = entry_of(map(self._encoded, readings), self.codebook, self.terms)
            yield waiting.popleft(), entry

    def readings(self, text: str) -> Iterator[tuple[Reading, Encoding]]:
        for _, readings in self.tagger.read([Document("", text)]):
            yield from map(self._encoded, readings)

    def _encoded(self, reading: Reading) -> tuple[Reading, Encoding]:
        return reading, reading.encoding or self._encoder.encode(reading.passage)
