"""`polyseme tag`."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from polyseme.cli import options
from polyseme.cli.messages import Progress
from polyseme.cli.results import format_for, results, write
from polyseme.errors import InputError
from polyseme.text.documents import Document
from polyseme.text.readers import read_documents
from polyseme.text.sources import encodable

if TYPE_CHECKING:
    from polyseme.output.tagged import Tagged
    from polyseme.tagging.mention import Mention
    from polyseme.tagging.tagger import Tagger


def command(
    sources: options.Sources = None,
    text: Annotated[
        list[str] | None, Option("--text", "-t", metavar="TEXT", help="Tag this text.")
    ] = None,
    model: options.Model = "base",
    glossary: options.GlossaryFile = None,
    output: options.Output = None,
    format: Annotated[
        Literal["table", "jsonl", "csv", "conllu", "html", "parquet"] | None,
        Option(help="What to write. If not given, what `-o`'s suffix names, or else a table."),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Say what decided each answer, where the method can.")
    ] = False,
    least_sure: Annotated[
        int | None,
        Option(min=1, metavar="N", help="List only the N occurrences most worth labelling next."),
    ] = None,
    word: Annotated[
        list[str] | None,
        Option(
            "--word", metavar="WORD", help="With --least-sure, only this word. May be repeated."
        ),
    ] = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    input_format: options.InputFormat = None,
    threads: options.Threads = None,
    ray: options.Ray = None,
    quiet: options.Quiet = False,
) -> None:
    """Say which meaning each word of a text has."""
    from polyseme.output.csv import render_examples
    from polyseme.output.formats import FORMATS
    from polyseme.output.table import render_table
    from polyseme.output.terminal import Look
    from polyseme.tagging.least_sure import least_sure as find_least_sure

    if word and not least_sure:
        raise InputError("--word only narrows --least-sure; add --least-sure N")
    if ray and least_sure:
        raise InputError("--least-sure runs in one process; leave --ray out")
    texts = text or []
    sources = _checked(sources or [], has_text=bool(texts))
    chosen = format or format_for(output, [*FORMATS, "parquet"])
    if chosen == "parquet" and output is None:
        raise InputError("Parquet is not text; name a file to write with -o")

    def documents() -> Iterator[Document]:
        for number, given in enumerate(texts, 1):
            yield Document(str(number), encodable(given))
        yield from read_documents(sources, text_field, id_field, format=input_format)

    unit = "documents" if least_sure else "mentions"
    # Results that scroll past are their own progress.
    with (
        results(output, [*sources, *filter(None, [glossary])]) as stream,
        Progress(unit, quiet=quiet or (stream.isatty() and not least_sure)) as progress,
        _tagger(model, glossary, threads, explain, ray) as tagger,
    ):
        tagged: Tagged
        if least_sure:
            tagged = find_least_sure(tagger, progress.track(documents()), least_sure, word or ())
            if not tagged:
                warnings.warn("none of the words occurs in the text", stacklevel=1)
        else:
            tagged = _counted(tagger.stream(documents()), progress)
        if least_sure and chosen == "csv":
            write(stream, render_examples(tagged))
        elif chosen == "parquet":
            from polyseme.output.parquet import write_parquet

            write_parquet(tagged, stream.buffer)
        elif chosen == "table":
            write(stream, render_table(tagged, Look.of(stream), bool(sources) or len(texts) > 1))
        else:
            write(stream, FORMATS[chosen](tagged))


@contextmanager
def _tagger(
    model: str, glossary: Path | None, threads: int | None, explain: bool, ray: str | None
) -> Iterator["Tagger"]:
    if ray is None:
        from polyseme.tagging.tagger import Tagger

        yield Tagger(model, glossary, threads=threads, explain=explain)
    else:
        from polyseme.integrations.ray import RayTagger, connect

        tagger = RayTagger(model, glossary, workers=threads, explain=explain)
        with connect(ray, threads):
            yield tagger


def _checked(sources: list[str], has_text: bool) -> list[str]:
    """Find a misspelt name now, and not after the files before it are tagged."""
    if not sources and not has_text:
        if sys.stdin.isatty():
            raise InputError('nothing to tag; name a file or a folder, or give --text "some text"')
        return ["-"]
    for source in sources:
        if source != "-" and not Path(source).exists():
            remedy = "to tag a text itself, put --text before it" if " " in source else "check it"
            raise InputError(f"{source}: no file or folder has this name; {remedy}")
    return sources


def _counted(tagged: "Tagged", progress: Progress) -> "Tagged":
    from polyseme.output.tagged import batches

    def counted(batch: list["Mention"]) -> list["Mention"]:
        progress.advance(len(batch))
        return batch

    for document, mentions in tagged:
        progress.place = document.id
        yield document, chain.from_iterable(map(counted, batches(mentions)))
