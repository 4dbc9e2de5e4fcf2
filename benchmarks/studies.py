"""The five studies on the five classic collections, for docs/studies.md.

    python benchmarks/studies.py DATA --reuters NLTK_DATA/corpora/reuters [--write]
    python benchmarks/studies.py DATA --timing

A study whose CSV is in the cache is not run again. With --write, the page's tables and plots are
replaced. --timing runs the studies of Cranfield afresh, and only times them.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from plumbing import (
    DEFAULT_CACHE,
    DOCS,
    POLYSEME,
    Command,
    hardware,
    markdown_table,
    measure,
    put_in_page,
    run,
)
from studies_additions import additions
from studies_page import COLLECTIONS, Results, charts, tables

from polyseme.cli.study_options import read_testbed
from polyseme.studies.charts import picture


def commands(name: str, options: argparse.Namespace) -> dict[str, Command]:
    """Each study's arguments for one collection, which is indexed if it has not been."""
    source, index = options.data / "retrieval" / name, options.indexes / name
    if not index.exists():
        run([*POLYSEME, "index", index, source / "corpus.jsonl"])
    judged = [index, "--queries", source / "queries.jsonl", "--qrels", source / "qrels/test.tsv"]
    return {
        "feedback": [*judged, "--model", options.cache / "rocchio"],
        **dict.fromkeys(["mismatch", "rankers", "pseudo-words"], judged),
    }


def jobs(options: argparse.Namespace) -> Iterator[tuple[str, str, Command]]:
    if not (options.cache / "rocchio").exists():
        method = ["--method", "rocchio", "--model", "first-sense", "--folds", "0"]
        run([*POLYSEME, "train", options.semcor, "-o", options.cache / "rocchio", *method])
    for name in ["cranfield"] if options.timing else COLLECTIONS:
        yield from ((name, *job) for job in commands(name, options).items())
    yield "semcor", "known-item", [options.semcor]
    if options.reuters:
        documents = options.cache / "reuters.jsonl"
        documents.write_text("".join(reuters_lines(options.reuters)))
        yield "reuters", "pseudo-words", [documents, "--subjects", "codes"]


def reuters_lines(folder: Path) -> Iterator[str]:
    for name, *codes in map(str.split, (folder / "cats.txt").read_text().splitlines()):
        text = (folder / name).read_text("latin-1")
        yield json.dumps({"id": name, "text": text, "codes": codes}) + "\n"


def with_additions(name: str, options: argparse.Namespace) -> Path:
    if not (path := options.cache / name / "additions.csv").exists():
        index, _, queries, _, judgments = commands(name, options)["rankers"]
        path.write_text(additions(read_testbed(index, queries, judgments, None)).csv())
    return path


def write(results: Results) -> None:
    for name, table in tables(results).items():
        put_in_page("studies.md", name, table)
    (DOCS / "images").mkdir(exist_ok=True)
    for name, own in charts(results).items():
        (DOCS / "images" / f"study-{name}.png").write_bytes(picture(own))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--reuters", type=Path, help="NLTK's copy of Reuters-21578, unzipped")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE / "studies")
    parser.add_argument("--indexes", type=Path, help="a folder with an index for each collection")
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--timing", action="store_true")
    options = parser.parse_args()
    options.indexes = options.indexes or options.cache / "indexes"
    options.semcor = options.data / "train" / "semcor"
    options.cache.mkdir(parents=True, exist_ok=True)
    results, times = Results(), []
    for name, study, arguments in jobs(options):
        folder = options.cache / ("timing" if options.timing else name)
        if options.timing or not (folder / f"{study}.csv").exists():
            used = measure([*POLYSEME, "study", study, *arguments, "-o", folder])
            times.append([f"`{study}`", name, *(f"{number:,.0f}" for number in used)])
            print(*times[-1], file=sys.stderr)
        results.read(name, folder / f"{study}.csv")
    for name in [] if options.timing else COLLECTIONS:
        results.read(name, with_additions(name, options))
    print(hardware())
    print(markdown_table(["study", "on", "seconds", "CPU seconds", "peak MB"], times))
    if options.write:
        write(results)
    elif not options.timing:
        print(*tables(results).values(), sep="\n\n")


if __name__ == "__main__":
    main()
