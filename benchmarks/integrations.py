"""The speed of one Ray worker as a share of one thread's, and the stand-ins for NLTK and pywsd
beside the real packages.

    python benchmarks/integrations.py DATA [--parts ray shapes]

DATA holds train/semcor, and NLTK_DATA must name NLTK's data. Timings need a quiet machine.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from books import books, count_words, in_documents
from clocks import clocks
from plumbing import DEFAULT_CACHE, hardware, markdown_table, peer_python, run, write_texts
from taggers import PEERS, SCRIPTS

from polyseme import Tagger
from polyseme.corpora.labelled import read_labelled
from polyseme.text.passages import passages, sentences

STAND_INS = {"nltk": "nltk.wsd", "pywsd": "pywsd"}

Figures = Iterator[tuple[str, str, str]]  # the measure, its target, and what was measured


def taken(results: Iterable[object]) -> np.ndarray:
    start = clocks()
    for _ in results:
        pass
    return clocks() - start


def shares(name: str, ratios: Iterable[float]) -> Figures:
    for clock, ratio in zip(["the clock", "all processes' CPU time"], ratios, strict=True):
        yield f"{name}, by {clock}", "≥ 0.85" * (clock == "the clock"), f"{ratio:.2f}"


def ray(options: argparse.Namespace) -> Figures:
    from polyseme.integrations.ray import RayTagger, connect

    texts = list(in_documents(books(options.words)))
    tagger = Tagger(threads=1)
    tagger.tag(texts[0])
    library = taken(tagger.pipe(texts))
    start = clocks()
    with connect("local", 1):
        joined = clocks()
        # Some more work keeps the worker alive until its CPU time has been read.
        results = RayTagger(workers=1).pipe(texts + texts[:60])
        next(results)
        begun, rest = clocks(), taken(islice(results, len(texts) - 1))
        taken(results)
    words = count_words(texts)
    yield f"one thread's words a second, on {words:,} words", "", f"{words / library[0]:,.0f}"
    yield "seconds to start Ray", "", f"{(joined - start)[0]:.1f}"
    # The first batch is done by the time its first answer comes, so its time is moved over.
    batch = library * first_batch_share(texts)
    yield "seconds to start a worker", "", f"{(begun - joined - batch)[0]:.1f}"
    yield from shares("one running worker", (library - batch) / rest)
    yield from shares("the same with its start", library / (begun - joined + rest))


def first_batch_share(texts: list[str]) -> float:
    from polyseme.integrations.ray.mapping import BATCH

    ends = np.cumsum(list(map(len, texts)))
    return float(ends[np.searchsorted(ends, BATCH)] / ends[-1])


def shapes(options: argparse.Namespace) -> Figures:
    with tempfile.TemporaryDirectory() as work:
        path = write_texts(Path(work, "texts.jsonl"), short_texts(options.data))
        script = SCRIPTS / "call_shapes.py"
        for name, module in STAND_INS.items():
            python = peer_python(name, PEERS[name], options.cache)
            theirs = json.loads(run([python, script, module, path]))
            ours = json.loads(run([sys.executable, script, f"polyseme.integrations.{name}", path]))
            for kind, cases in theirs.items():
                different = [case for case in cases if cases[case] != ours[kind][case]]
                for case in different:
                    print(case, cases[case], ours[kind][case], sep="\n  ", file=sys.stderr)
                if cases:
                    same = len(cases) - len(different)
                    yield f"{kind} equal to {name}'s", "", f"{same} of {len(cases)}"


def short_texts(data: Path) -> Iterator[str]:
    """The first two sentences of each passage in SemCor's first 20,000 words."""
    words = 0
    for document in read_labelled(data / "train/semcor"):
        for passage in passages(document.text, 240):
            text = document.text[passage.start : passage.end]
            yield text[: list(sentences(text))[:2][-1].ends[-1]]
            if (words := words + count_words([text])) >= 20_000:
                return


PARTS = {"ray": ray, "shapes": shapes}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--words", type=int, default=200_000, help="for Ray")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for the peers' venvs")
    options = parser.parse_args()
    rows = [row for part in options.parts for row in PARTS[part](options)]
    print(hardware(), markdown_table(["measure", "target", "measured"], rows), sep="\n\n")


if __name__ == "__main__":
    main()
