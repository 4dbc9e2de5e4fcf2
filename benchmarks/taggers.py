"""Polyseme and its peers behind one interface, for benchmarks/tagging.py."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from books import SENTENCE
from plumbing import (
    POLYSEME,
    Command,
    Usage,
    measure,
    median_of,
    peer_python,
    run,
    write_lines,
    write_texts,
)

from polyseme import Document, Mention, Tagger, wordnet
from polyseme.lexicon.forms import look_up
from polyseme.tagging.threads import usable_cores
from polyseme.text.passages import sentences

# Later NLTKs cannot read the tagger in conda-forge's nltk_data.
PEERS = {
    "nltk-tagged": ["nltk==3.8.1"],
    "nltk": ["nltk>=3.10"],
    "pywsd": ["pywsd==1.2.5", "nltk==3.8.1"],
}
# Those without requirements run in our own environment.
ENCODERS = {"minilm": [], "roberta": ["torch==2.13.0", "transformers>=5"]}
SCRIPTS = Path(__file__).with_name("peers")
_LETTERS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r", None: None}


class Timing(NamedTuple):
    """Seconds for the work, and for starting where that is not left out by the system itself."""

    work: float
    start_up: float = 0


class Ours:
    def __init__(self, model: str, work: Path) -> None:
        self.name, self.model = named_model(model)
        self.work = work

    @cached_property
    def pipe(self) -> Callable[[Iterable[Document]], Iterator[list[Mention]]]:
        return Tagger(self.model).pipe

    def command(self, texts: list[str], format: str = "jsonl") -> Command:
        """A command that tags these texts."""
        path = write_texts(self.work / "documents.jsonl", texts)
        return [*POLYSEME, "tag", path, "--model", self.model, "--format", format]

    def timed(self, texts: list[str]) -> Timing:
        start_up = cold_start(self).seconds
        return Timing(measure(self.command(texts)).seconds - start_up, start_up)


class BareEncoder:
    """An encoder that tags nothing, so it only has a speed."""

    def __init__(self, name: str, work: Path, cache: Path) -> None:
        self.name, self.work, self.cache = name, work, cache

    def timed(self, texts: list[str]) -> Timing:
        needs = ENCODERS[self.name]
        python = peer_python(self.name, needs, self.cache) if needs else sys.executable
        path = write_texts(self.work / "documents.jsonl", texts)
        return Timing(float(run([python, SCRIPTS / f"{self.name}.py", path, str(usable_cores())])))


class Peer:
    """A Lesk tagger in its own venv. It is handed sentences, as its own documentation does."""

    def __init__(self, name: str, work: Path, cache: Path) -> None:
        self.name, self.work, self.cache = name, work, cache

    @cached_property
    def python(self) -> Path:
        return peer_python(self.name, PEERS[self.name], self.cache)

    def pipe(self, documents: Iterable[Document]) -> Iterator[list[Mention]]:
        cut = [(document, list(_questions(document))) for document in documents]
        command = self._command(question for _, pieces in cut for _, question in pieces)
        answers = map(json.loads, run(command).splitlines())
        for document, pieces in cut:
            lemmas = {(span.start, span.end): span.lemma for span in document.targets or ()}
            found = {}
            for offset, _ in pieces:
                for start, end, synset in next(answers):
                    place = offset + start, offset + end
                    found[place] = _mention(document.text, *place, lemmas.get(place), synset)
            yield [found[span.start, span.end] for span in document.targets or ()] or [
                *found.values()
            ]

    def command(self, texts: list[str]) -> Command:
        return self._command(q for text in texts for _, q in _questions(Document("", text)))

    def timed(self, texts: list[str]) -> Timing:
        python, _, *arguments = self.command(texts)
        return Timing(float(run([python, SCRIPTS / "lesk_speed.py", *arguments])))

    def _command(self, questions: Iterable[dict]) -> Command:
        path = write_lines(self.work / f"{self.name}.jsonl", questions)
        return [self.python, SCRIPTS / "lesk_peer.py", self.name, path]


System = Ours | Peer | BareEncoder


@cache
def cold_start(system: Ours | Peer) -> Usage:
    """The median run on one sentence. Peers take seconds, beside which the noise is small."""
    return median_of(5 if isinstance(system, Ours) else 1, system.command([SENTENCE]))


def named_model(model: str) -> tuple[str, str]:
    """A model's name in a table, and what to load.

    >>> named_model("base=new/base"), named_model("hood:window=5")
    (('base', 'new/base'), ('hood:window=5', 'hood:window=5'))
    """
    name, _, folder = model.partition("=")
    return (name, folder) if folder and ":" not in name else (model, model)


def _questions(document: Document) -> Iterator[tuple[int, dict]]:
    """Each sentence's offset, and its line for lesk_peer.py."""
    for sentence in sentences(document.text):
        start, end = sentence.starts[0], sentence.ends[-1]
        question = {"text": document.text[start:end]}
        if document.targets is not None:
            question["targets"] = [
                (span.start - start, span.end - start, span.lemma, _LETTERS[span.pos])
                for span in document.targets
                if start <= span.start < end
            ]
        yield start, question


def _mention(text: str, start: int, end: int, lemma: str | None, synset: str | None) -> Mention:
    """A peer names a synset; it is credited with the written word's sense in that synset."""
    sense = synset and wordnet().sense(synset)
    if sense:
        forms = look_up(wordnet(), lemma or text[start:end])
        forms.sort(key=lambda form: form.lemma != lemma)
        sense = next((form for form in forms if form.synset == sense.synset), sense)
    return Mention(text[start:end], start, end, lemma or "", None, sense, None, ())
