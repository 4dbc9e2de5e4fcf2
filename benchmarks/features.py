"""Every feature through every interface, on a sentence, a book and ten times that.

    python benchmarks/features.py [--model fast] [--sizes sentence book] [--features tag index]

NLTK_DATA must name a folder with corpora/gutenberg. It needs all the extras and a quiet machine;
on a busy one, use --cpu. With --write, the table replaces the model's in docs/speed.md.
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from books import BOOK, BOOK_WORDS, OTHER_BOOKS, SENTENCE, books, count_words, in_documents
from interfaces import FEATURES, WORD, Inputs
from plumbing import (
    POLYSEME,
    CommandFailed,
    hardware,
    markdown_table,
    measure,
    put_in_page,
    run,
    write_lines,
    write_texts,
)

from polyseme import wordnet
from polyseme.lexicon.glossary import Entry, Glossary

SIZES = {
    "sentence": lambda scale: [SENTENCE],
    "book": lambda scale: books(int(BOOK_WORDS * scale), [BOOK]),
    "ten-books": lambda scale: books(int(10 * BOOK_WORDS * scale), OTHER_BOOKS),
}
INTERFACES = list(FEATURES["tag"])
READ_EVERY_WORD = "tag", "glossary", "index"
# On ten books, these would take over a minute to say what the rows beside them say.
BRIEF = {("glossary", "HTTP"), ("glossary", "spaCy"), ("glossary", "Ray"), ("choose", "Ray")}
GLOSSARY_WORDS = (
    "time man day house hand eye head room friend family letter heart mind place word way world "
    "life night door face voice bank sea ship"
).split()
SCRIPT = Path(__file__).with_name("interfaces.py")


def write_inputs(inputs: Inputs, texts: list[str]) -> None:
    inputs.books.mkdir(parents=True)
    for number, text in enumerate(texts):
        (inputs.books / f"{number}.txt").write_text(text, "utf-8")
    write_texts(inputs.documents, in_documents(texts))
    write_lines(inputs.targets, targets_in(texts))


def targets_in(texts: list[str]) -> Iterator[dict]:
    """Each sentence that has WORD, with that as its target."""
    for text in texts:
        for sentence in re.split(r"(?<=[.!?])\s+", text):
            if found := re.search(rf"\b{WORD}\b", sentence):
                yield {"text": sentence, "targets": [{"start": found.start(), "end": found.end()}]}


def write_glossary(path: Path) -> None:
    """Two senses for each of some nouns that novels are full of."""
    senses = ((word, s) for word in GLOSSARY_WORDS for s in wordnet().entries(word)[:2])
    Glossary(Entry(word, f"own-{s.synset}", s.definition) for word, s in senses).save(path)


def prepare(feature: str, inputs: Inputs, model: str) -> None:
    """Make what a feature starts from, unless an earlier row has."""
    if feature in ("search", "meanings") and not inputs.index.exists():
        run([*POLYSEME, "index", inputs.index, inputs.documents, "--model", model])
    if feature == "train" and not inputs.labelled.exists():
        run([*POLYSEME, "tag", inputs.targets, "--model", model, "-o", inputs.labelled])


def row(
    feature: str, interface: str, work: Path, words: dict[str, int], options: argparse.Namespace
) -> list[str]:
    """A process of its own goes through the sizes, which have so many `words`."""
    is_brief = (feature, interface) in BRIEF and not options.all
    sizes = [s for s in options.sizes if not (is_brief and s == "ten-books")] or options.sizes
    for size in sizes:
        prepare(feature, Inputs(work / size), options.model)
    command = [sys.executable, SCRIPT, feature, interface, options.model, work, *sizes]
    try:
        peak = measure(command, work / "times.json").peak_mb
    except CommandFailed as error:
        print(error, file=sys.stderr)
        return [feature, interface, *["failed"] * len(options.sizes), "", ""]
    times = [both[options.cpu] for both in json.loads((work / "times.json").read_text())]
    cells = [*map(shown, times), ""][: len(options.sizes)]
    speed = f"{round(words[sizes[-1]] / times[-1], -2):,.0f}" * (feature in READ_EVERY_WORD)
    return [feature, interface, *cells, speed, f"{peak:,.0f}"]


def shown(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--model", default="fast")
    add("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    add("--features", nargs="+", choices=FEATURES, default=list(FEATURES))
    add("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    add("--scale", type=float, default=1, help="times the usual words in the books")
    add("--all", action="store_true", help="run every row on ten books")
    add("--cpu", action="store_true", help="give all processes' CPU time, and not the clock's")
    add("--write", action="store_true", help="put the table in docs/speed.md")
    options = parser.parse_args()
    options.sizes = [size for size in SIZES if size in options.sizes]
    return options


def main() -> None:
    options, rows, words = parse_options(), [], {}
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        write_glossary(work / "glossary.csv")
        for size in options.sizes:
            write_inputs(Inputs(work / size), texts := SIZES[size](options.scale))
            words[size] = count_words(texts)
        for feature in options.features:
            for interface in filter(options.interfaces.__contains__, FEATURES[feature]):
                rows.append(row(feature, interface, work, words, options))
                print(*filter(None, rows[-1]), sep="; ", file=sys.stderr)
    clock = "CPU time" if options.cpu else "Time by the clock"
    header = ["feature", "through", *(f"{count:,} words" for count in words.values())]
    table = markdown_table([*header, "words a second", "peak MB"], rows)
    print(report := f"{clock}, with `{options.model}`, on {hardware()}.\n\n{table}")
    if options.write:
        put_in_page("speed.md", options.model, report)


if __name__ == "__main__":
    main()
