"""The methods that need no training, on ALL. `methods.py` takes its rows from here.

Run by itself, it times the Lesk methods beside NLTK's and pywsd's, on ALL's targets:

    NLTK_DATA=... python benchmarks/methods_knowledge.py DATA [--peers nltk] [--cache FOLDER]
"""

import argparse
import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from methods_row import Row, measure_f1
from plumbing import (
    DEFAULT_CACHE,
    POLYSEME,
    Command,
    hardware,
    markdown_table,
    measure,
    write_lines,
)
from taggers import Peer

from polyseme import Document, Span, Tagger
from polyseme.corpora.labelled import read_labelled
from polyseme.evaluation.answers import instances_of

ALL = "senses/raganato/ALL"
# The paper's own figure, and whether it is comparable.
PAPERS = {
    "first-sense": ("", "the baseline"),
    "lesk": ("50 to 70%", "no: a few brief trials, with other dictionaries"),
    "extended-lesk": ("none", "the survey gives no figure; NLTK's `lesk` has about 44 on ALL"),
    "expanded-lesk": ("53%", "no: one word, with Longman's 13 senses"),
    "annealing": ("47%", "no: 67 sentences, with Longman's senses"),
    "hood": ("none", "Voorhees measured only retrieval"),
    "distance": ("56%", "no: 319 words in ten news articles, with an early WordNet"),
    "density": ("none", "the survey gives no figure"),
    "walker": ("none", "the survey gives no figure"),
    "pagerank": ("67.3 (UKB)", "yes; UKB is the authors' program, and its graph differs"),
}
FUNCTIONS = {"nltk": ["lesk"], "pywsd": ["original_lesk", "adapted_lesk"]}
RUNS = 3  # the quickest counts


def rows(data: Path) -> Iterator[Row]:
    documents = list(read_labelled(data / ALL))
    for name, paper in PAPERS.items():
        # The first run pays for what the method loads and looks up, so its speed is the one shown.
        f1, speed = measure_f1(Tagger(name, threads=1), documents)
        raw, _ = measure_f1(Tagger(name, threads=1), documents, raw=True)
        yield Row(name, "", "ALL", f"{f1}; raw text {raw.split()[-1]}", speed, *paper)
        if name != "first-sense":
            tagger = Tagger(f"{name}:frequencies=no", threads=1)
            yield Row(name, "no frequencies", "ALL", measure_f1(tagger, documents)[0], "")


class Timing(NamedTuple):
    """CPU seconds: to start, to answer every target, and to answer them all once more."""

    start_up: float
    first: float
    second: float


class PeerFunction(Peer):
    """One of a peer's Lesk functions, which times itself."""

    def __init__(self, name: str, function: str, work: Path, cache: Path) -> None:
        super().__init__(name, work, cache)
        self.function, self._times = function, work / "times.json"

    def timed(self, documents: list[Document]) -> tuple[Timing, str]:
        f1, _ = measure_f1(self, documents)
        return Timing(*json.loads(self._times.read_text())), f1

    def _command(self, questions: Iterable[dict]) -> Command:
        return [*super()._command(questions), self.function, self._times]


def time_ours(model: str, documents: list[Document], work: Path) -> tuple[Timing, str]:
    """The command, with its reading and writing, on one target, on all, and on all twice."""

    def seconds(asked: list[Document]) -> float:
        fields = "start", "end", "lemma", "pos"
        lines = (
            {"text": d.text, "targets": [{f: getattr(t, f) for f in fields} for t in d.targets]}
            for d in asked
        )
        path = write_lines(work / "documents.jsonl", lines)
        command = [*POLYSEME, "tag", path, "--model", model, "--format", "jsonl", "--threads", "1"]
        return min(measure(command).cpu_seconds for _ in range(RUNS))

    one = Document("", "a river bank", targets=(Span(8, 12, "bank", "noun"),))
    start_up, once, twice = seconds([one]), seconds(documents), seconds(2 * documents)
    return Timing(start_up, once - start_up, twice - once), measure_f1(Tagger(model), documents)[0]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--corpus", default=ALL, help="a folder under DATA")
    parser.add_argument("--peers", nargs="*", choices=FUNCTIONS, default=list(FUNCTIONS))
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for the peers' venvs")
    options = parser.parse_args()
    documents = list(read_labelled(options.data / options.corpus))
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        timed = {f"`{m}`": time_ours(m, documents, work) for m in ("lesk", "extended-lesk")}
        for name in options.peers:
            runs = range(1 if name == "pywsd" else RUNS)  # a run of pywsd's is long
            for function in FUNCTIONS[name]:
                peer = PeerFunction(name, function, work, options.cache)
                timed[f"{name} `{function}`"] = min(peer.timed(documents) for _ in runs)
    table = [
        [name, f1.split()[-1], *(f"{s:.2f}" for s in (timing.start_up + timing.first, *timing))]
        for name, (timing, f1) in timed.items()
    ]
    print(f"{len(instances_of(documents)):,} targets; CPU seconds on {hardware()}\n")
    print(markdown_table(["", "F1", "in all", "start-up", "the targets", "the same again"], table))


if __name__ == "__main__":
    main()
