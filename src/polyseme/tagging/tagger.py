"""The Tagger: documents in, mentions out."""

import time
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from polyseme.errors import InputError
from polyseme.lexicon.candidates import CandidateFinder
from polyseme.lexicon.glossary import Glossary
from polyseme.methods.batch import Batch, Question
from polyseme.methods.glossed import inventory_for, with_glossary
from polyseme.methods.method import Method, Scores, batch_tokens, work_of
from polyseme.methods.work import Work
from polyseme.tagging.choice import choose
from polyseme.tagging.mention import Mention, Mentions
from polyseme.tagging.models import load_model
from polyseme.tagging.threads import ordered_map, results_of, usable_cores
from polyseme.text.documents import Document, Pos, Span, as_document
from polyseme.text.passages import Case, Passage, passages
from polyseme.text.sources import StrPath

if TYPE_CHECKING:
    from polyseme.encoder.encoder import Encoding

Texts = Iterable[str | Document]

_MOST_SPANS = 256  # at a time, which bounds the model's memory
_PATIENCE = 0.05  # seconds; when documents come more slowly, they are not saved up for a batch


class Reading(NamedTuple):
    """A passage with its mentions and, where the model has an encoder, its vectors."""

    passage: Passage
    mentions: list[Mention]
    encoding: "Encoding | None"


class _Part(NamedTuple):
    """A passage of a document, with its targets. A document without any has one part too."""

    document: Document
    question: Question | None
    is_last: bool  # so that a document is done before the next is read


_Done = tuple[_Part, Reading | None]


class Tagger:
    """Tags texts with one model, and a glossary if one is given. Threads may share a Tagger.

    >>> Tagger("first-sense").choose("a river bank", 8, 12).sense.synset
    'bank.n.01'
    """

    def __init__(
        self,
        model: str | Path | Method = "base",
        glossary: StrPath | Glossary | None = None,
        *,
        threads: int | None = None,
        explain: bool = False,
    ) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"threads must be 1 or more, not {threads}")
        self.threads = threads or usable_cores()
        self.glossary = None if glossary is None else Glossary.load(glossary)
        self.method = load_model(model) if isinstance(model, str | Path) else model
        if self.glossary is not None:
            mapper = partial(ordered_map, threads=self.threads)
            self.method = with_glossary(self.method, self.glossary, mapper)
        self.inventory = inventory_for(self.method)
        self.explain = explain
        self._finder = CandidateFinder(self.inventory)

    def tag(self, text: str | Document) -> Mentions:
        """The mentions of one text, in order."""
        (mentions,) = self.pipe([text])
        return mentions

    def pipe(self, texts: Texts) -> Iterator[Mentions]:
        """The mentions of each text, lazily and on every core."""
        if isinstance(texts, str):
            raise InputError("pipe takes several texts; for one, call tag")
        return (Mentions(d.text, list(mentions)) for d, mentions in self.stream(texts))

    def choose(
        self, text: str, start: int, end: int, lemma: str | None = None, pos: Pos | None = None
    ) -> Mention:
        """The mention for `text[start:end]`."""
        return self.tag(Document("", text, targets=(Span(start, end, lemma, pos),)))[0]

    def stream(self, documents: Texts) -> Iterator[tuple[Document, Iterator[Mention]]]:
        """Like `pipe`, for documents too long to hold all their mentions. Use up each
        document's mentions before taking the next document."""
        for document, readings in self.read(documents):
            mentions = chain.from_iterable(reading.mentions for reading in readings)
            if document.targets:
                # They are tagged in the order of the text, and go back in the order given.
                given = _by_start(document.targets)
                placed = dict(zip(given, mentions, strict=True))
                yield document, map(placed.__getitem__, range(len(given)))
            else:
                yield document, mentions

    def read(self, documents: Texts) -> Iterator[tuple[Document, Iterator[Reading]]]:
        """Like `stream`, a passage at a time, with the encoder's vectors."""
        # Beside a model that takes batches, this thread has enough to do for a core of its own.
        is_busy = self.threads == 1 or batch_tokens(self.method) > 0
        results = results_of(map(self._work, self._jobs(documents)), self.threads - is_busy)
        done = chain.from_iterable(results)
        for first in done:
            readings = _readings(chain([first], done))
            yield first[0].document, readings
            deque(readings, maxlen=0)

    def _jobs(self, documents: Texts) -> Iterator[list[_Part]]:
        """As many parts at a time as the method takes. Where reading may mean waiting, the first
        document, and on one thread each, is answered before more is read."""
        job: list[_Part] = []
        size, tokens, began = batch_tokens(self.method), 0, time.monotonic()
        may_wait, patience = not isinstance(documents, Collection), 0.0
        try:
            for part in chain.from_iterable(map(self._parts, map(as_document, documents))):
                job.append(part)
                tokens += len(part.question[0].words) if part.question else 1
                is_due = may_wait and part.is_last and time.monotonic() >= began + patience
                if tokens >= size or is_due:
                    yield job
                    job, tokens, began = [], 0, time.monotonic()
                    if part.is_last and self.threads > 1:
                        patience = _PATIENCE
        except Exception:  # the documents before a faulty one are still answered
            yield job
            raise
        if job:
            yield job

    def _parts(self, document: Document) -> Iterator[_Part]:
        questions: Iterator[Question]
        if document.targets is None:
            questions = ((p, self._finder.find(p)) for p in passages(document.text))
        else:
            questions = (
                (passage, [self._finder.given(passage, span) for span in spans])
                for passage, spans in passages_with(document.text, document.targets)
            )
        for question, following in pairwise(chain([next(questions, None)], questions, [None])):
            yield _Part(document, question, following is None)

    def _work(self, job: list[_Part]) -> Work[list[_Done]]:
        batch = Batch(part.question for part in job if part.question)

        def finish(scores: list[Scores]) -> list[_Done]:
            mentions = choose(batch, scores, self.explain)
            readings = map(Reading, batch.passages, mentions, [each.encoding for each in scores])
            return [(part, next(readings) if part.question else None) for part in job]

        return work_of(self.method, batch).then(finish) if batch.passages else Work(list, finish)


def _readings(done: Iterable[_Done]) -> Iterator[Reading]:
    """Those of the next document."""
    for part, reading in done:
        if reading:
            yield reading
        if part.is_last:
            return


def _by_start(spans: tuple[Span, ...]) -> list[int]:
    return sorted(range(len(spans)), key=lambda at: spans[at].start)


def passages_with(text: str, spans: tuple[Span, ...]) -> Iterator[tuple[Passage, list[Span]]]:
    """Only the passages that hold a span, each with those that start in it."""
    waiting = deque(spans[at] for at in _by_start(spans))
    last = Passage(text, [" "], [0], [0], [Case.UNKNOWN], [0, 1])  # for a text of only spaces
    for last in passages(text):
        if not waiting:
            return
        inside = []
        while waiting and waiting[0].start < last.end:
            inside.append(waiting.popleft())
        yield from _in_batches(last, inside)
    yield from _in_batches(last, list(waiting))


def _in_batches(passage: Passage, spans: list[Span]) -> Iterator[tuple[Passage, list[Span]]]:
    for first in range(0, len(spans), _MOST_SPANS):
        yield passage, spans[first : first + _MOST_SPANS]


@cache
def default_tagger() -> Tagger:
    return Tagger()


def tag(text: str) -> Mentions:
    """The mentions of a text, by the default model."""
    return default_tagger().tag(text)
