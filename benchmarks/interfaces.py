"""interfaces.py FEATURE INTERFACE MODEL FOLDER SIZE...: one row of benchmarks/features.py.

Prints the seconds and the CPU seconds for each size. Imports are late, so that the process's
memory is that of one interface.
"""

import json
import sys
import tempfile
import time
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from clocks import clocks
from plumbing import POLYSEME, measure

import polyseme

WORD = "time"  # to choose for, to induce, to train on and to list the meanings of
FIRST_TEXT = "A first answer loads the model."
QUERIES = (
    "a fall from the sea wall, a letter declaring love, debts of a proud family, an evening of "
    "music, officers of the navy, a walk in the rain, persuaded to break an engagement, a sick "
    "child, the captain of a ship, money left in a will"
).split(", ")


class Inputs:
    """The files of one size."""

    def __init__(self, folder: Path) -> None:
        self.books, self.index = folder / "books", folder / "index"
        self.documents, self.targets, self.labelled = (
            folder / f"{name}.jsonl" for name in ("documents", "targets", "labelled")
        )

    def texts(self) -> list[str]:
        return [path.read_text("utf-8") for path in sorted(self.books.iterdir())]


class Interface:
    """It has a method for each feature that it offers, which runs that once inside `timed`."""

    def __init__(self, model: str, glossary: Path | None, stack: ExitStack) -> None:
        self.model, self.glossary, self.stack = model, glossary, stack
        self.options = ["--model", model, *(["--glossary", glossary] if glossary else [])]
        self.times: list[list[float]] = []

    @contextmanager
    def timed(self, calls: int = 1) -> Iterator[None]:
        cpu, start = clocks()[1], time.perf_counter()  # reading other processes' clocks is slow
        yield
        self.times.append([(time.perf_counter() - start) / calls, (clocks()[1] - cpu) / calls])

    def new_folder(self) -> Path:
        return Path(self.stack.enter_context(tempfile.TemporaryDirectory()), "new")


class Library(Interface):
    @cached_property
    def tagger(self) -> "polyseme.Tagger":
        tagger = polyseme.Tagger(self.model, self.glossary)
        tagger.tag(FIRST_TEXT)
        return tagger

    def tag(self, inputs: Inputs) -> None:
        tagger, texts = self.tagger, inputs.texts()
        with self.timed():
            use_up(tagger.pipe(texts))

    def choose(self, inputs: Inputs) -> None:
        tagger, asked = self.tagger, records(inputs.targets)
        with self.timed():
            use_up(tagger.choose(line["text"], **line["targets"][0]) for line in asked)

    def induce(self, inputs: Inputs) -> None:
        induce, texts = polyseme.induce, inputs.texts()
        with self.timed():
            induce(WORD, texts, model=self.model)

    def train(self, inputs: Inputs) -> None:
        from polyseme.tagging.training import train

        with self.timed():
            train([inputs.labelled], self.new_folder(), model=self.model)

    def index(self, inputs: Inputs) -> None:
        index = polyseme.Index(inputs.index, self.model)
        with self.timed():
            index.add_files(inputs.documents)

    def search(self, inputs: Inputs) -> None:
        index = polyseme.Index(inputs.index)
        index.search(FIRST_TEXT)
        with self.timed(len(QUERIES)):
            use_up(map(index.search, QUERIES))

    def meanings(self, inputs: Inputs) -> None:
        index = polyseme.Index(inputs.index)
        index.meanings("word")
        with self.timed():
            index.meanings(WORD)


class CommandLine(Interface):
    def _run(self, *arguments: str | Path) -> None:
        self.times.append(list(measure([*POLYSEME, *arguments])[:2]))

    def tag(self, inputs: Inputs) -> None:
        self._run("tag", inputs.books, "--format", "jsonl", *self.options)

    def choose(self, inputs: Inputs) -> None:
        self._run("tag", inputs.targets, "--format", "jsonl", *self.options)

    def induce(self, inputs: Inputs) -> None:
        self._run("induce", WORD, inputs.books, *self.options)

    def train(self, inputs: Inputs) -> None:
        self._run("train", inputs.labelled, "-o", self.new_folder(), *self.options)

    def index(self, inputs: Inputs) -> None:
        self._run("index", self.new_folder(), inputs.documents, *self.options)

    def search(self, inputs: Inputs) -> None:
        self._run("search", inputs.index, QUERIES[0])

    def meanings(self, inputs: Inputs) -> None:
        self._run("meanings", inputs.index, WORD)


class Http(Interface):
    """One client, which asks one thing after another."""

    def tag(self, inputs: Inputs) -> None:
        self._post({"text": text} for text in inputs.texts())

    def choose(self, inputs: Inputs) -> None:
        self._post(records(inputs.targets))

    def search(self, inputs: Inputs) -> None:
        asked = [(f"/api/search?q={quote(query)}", None) for query in (FIRST_TEXT, *QUERIES)]
        self._ask([inputs.index], asked, len(QUERIES))

    def meanings(self, inputs: Inputs) -> None:
        self._ask([inputs.index], [(f"/api/meanings?word={w}", None) for w in ("word", WORD)])

    def _post(self, bodies: Iterable[dict]) -> None:
        self._ask(self.options, [("/api/tag", body) for body in ({"text": FIRST_TEXT}, *bodies)])

    def _ask(self, options: list, asked: list[tuple[str, dict | None]], calls: int = 1) -> None:
        """The first request is not timed."""
        from serving import fetch, serving

        with serving(*options) as server, server.connect() as connection:
            fetch(connection, *asked[0])
            with self.timed(calls):
                statuses = {fetch(connection, *request)[0] for request in asked[1:]}
        assert statuses == {200}, statuses


class Spacy(Interface):
    """A blank pipeline, whose tokenizer is timed too."""

    def tag(self, inputs: Inputs) -> None:
        import spacy

        nlp, texts = spacy.blank("en"), inputs.texts()
        glossary = self.glossary and str(self.glossary)
        nlp.add_pipe("polyseme", config={"model": self.model, "glossary": glossary})
        nlp.max_length = max(len(text) for text in (*texts, FIRST_TEXT))
        nlp(FIRST_TEXT)
        with self.timed():
            use_up(nlp.pipe(texts))


class Ray(Interface):
    """On a Ray that is running already. Each call starts its own workers."""

    def __init__(self, model: str, glossary: Path | None, stack: ExitStack) -> None:
        from polyseme.integrations.ray import connect

        super().__init__(model, glossary, stack)
        stack.enter_context(connect("local"))

    def tag(self, inputs: Inputs) -> None:
        self._pipe(inputs.documents)  # since one long document would go to one worker

    def choose(self, inputs: Inputs) -> None:
        self._pipe(inputs.targets)

    def index(self, inputs: Inputs) -> None:
        from polyseme.integrations.ray import analyse

        index = polyseme.Index(self.new_folder(), self.model)
        with self.timed():
            index.add_files(inputs.documents, analyse=analyse)

    def _pipe(self, path: Path) -> None:
        from polyseme.integrations.ray import RayTagger
        from polyseme.text.readers import read_documents

        tagger = RayTagger(self.model, self.glossary)
        with self.timed():
            use_up(tagger.pipe(read_documents([path])))


_INTERFACES = {"library": Library, "command": CommandLine, "HTTP": Http, "spaCy": Spacy, "Ray": Ray}
_METHODS = {"glossary": "tag"}
FEATURES = {
    feature: {
        n: kind for n, kind in _INTERFACES.items() if hasattr(kind, _METHODS.get(feature, feature))
    }
    for feature in "tag glossary choose induce train index search meanings".split()
}


def use_up(results: Iterable[object]) -> None:
    deque(results, maxlen=0)


def records(path: Path) -> list[dict]:
    return list(map(json.loads, path.read_text().splitlines()))


def main(feature: str, interface: str, model: str, work: str, *sizes: str) -> None:
    warnings.simplefilter("ignore", UserWarning)  # such as that a sentence is too little to induce
    glossary = Path(work, "glossary.csv") if feature == "glossary" else None
    with ExitStack() as stack:
        through = FEATURES[feature][interface](model, glossary, stack)
        for size in sizes:
            getattr(through, _METHODS.get(feature, feature))(Inputs(Path(work, size)))
    print(json.dumps(through.times))


if __name__ == "__main__":
    main(*sys.argv[1:])
