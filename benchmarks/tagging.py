"""Accuracy, speed, start-up and memory of tagging, for several models beside their peers.

    python benchmarks/tagging.py DATA [--models fast base] [--parts accuracy speed] [--json FILE]

DATA holds senses/raganato/ALL and senses/ALLamended. NLTK_DATA must name NLTK's data, for the
peers and for the books that are timed. Timings need a quiet machine.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

from books import books, count_words, in_documents
from plumbing import DEFAULT_CACHE, CommandFailed, hardware, measure
from taggers import ENCODERS, PEERS, BareEncoder, Ours, Peer, System, cold_start
from tagging_table import Figures, goal_of, table

from polyseme import Document, Span
from polyseme.corpora.labelled import read_labelled
from polyseme.corpora.raganato import read_keys
from polyseme.evaluation.answers import answer, instances_of
from polyseme.evaluation.senses import score
from polyseme.output.formats import FORMATS
from polyseme.tagging.threads import usable_cores

CASES = Path(__file__).parents[1] / "tests" / "data" / "user-cases.jsonl"

Measured = Iterator[tuple[str, float | None]]  # under the names in tagging_table.ROWS


def accuracy(system: Ours | Peer, options: argparse.Namespace) -> Measured:
    original, amended = (
        list(read_labelled(options.data / "senses" / name))[: options.documents]
        for name in ("raganato/ALL", "ALLamended")
    )
    instances = instances_of(original)
    answers = list(answer(system, original + amended))  # together, as a peer is slow to start
    given = score(instances, answers[: len(instances)])[0]
    raw = score(instances, list(answer(system, original, raw=True)))[0]
    yield "f1", 100 * given.f1
    yield "f1_margin", 50 * (given.f1_high - given.f1_low)
    yield "f1_raw", 100 * raw.f1
    yield "calibration", given.calibration_error
    yield "calibration_raw", raw.calibration_error
    yield "f1_amended", 100 * score(instances_of(amended), answers[len(instances) :])[0].f1
    unseen = read_keys(options.data / "senses/raganato/ALL/ALL-no-semcor.gold.key.txt")
    pairs = [pair for pair in zip(instances, answers, strict=False) if pair[0].id in unseen]
    yield "f1_unseen", 100 * score(*zip(*pairs, strict=True))[0].f1


def cases(system: Ours | Peer, options: argparse.Namespace) -> Measured:
    listed = [json.loads(line) for line in CASES.read_text().splitlines()]
    spans = [
        Span(case["start"], case["end"], senses=tuple(case["expected"] or ())) for case in listed
    ]
    documents = [Document("", c["text"], targets=(s,)) for c, s in zip(listed, spans, strict=True)]
    yield "cases", score(spans, list(answer(system, documents, raw=True)))[0].recall * len(spans)


def speed(system: System, options: argparse.Namespace) -> Measured:
    """A peer reads the same text as the model that it is the rival of."""
    texts = documents_of(int(goal_of(system.name).speed_words * options.scale))
    words, (seconds, start_up) = count_words(texts), system.timed(texts)
    yield "speed_words", words
    if seconds > start_up / 5:  # or the noise in starting would outweigh it
        yield "speed", words / seconds
    if start_up:
        yield "speed_with_start", words / (seconds + start_up)


def start(system: Ours | Peer, options: argparse.Namespace) -> Measured:
    yield "start", cold_start(system).seconds
    yield "sentence_mb", cold_start(system).peak_mb


def memory(system: Ours, options: argparse.Namespace) -> Measured:
    texts = documents_of(int(goal_of(system.name).memory_words * options.scale))
    yield "memory_words", count_words(texts)
    yield "many_mb", measure(system.command(texts)).peak_mb
    whole = ["\n\n".join(texts)]
    yield "one_mb", max(measure(system.command(whole, f)).peak_mb for f in options.formats)


# What each part applies to, and how many systems may run at once.
PARTS = {
    "accuracy": (accuracy, Ours | Peer, usable_cores()),
    "cases": (cases, Ours | Peer, usable_cores()),
    "speed": (speed, System, 1),
    "start": (start, Ours | Peer, 1),
    "memory": (memory, Ours, 1),
}


@cache
def documents_of(words: int) -> list[str]:
    return list(in_documents(books(words)))


def run_part(part: str, options: argparse.Namespace, system: System) -> dict[str, float]:
    try:
        found = {name: f for name, f in PARTS[part][0](system, options) if f is not None}
    except CommandFailed as error:
        print(f"{system.name}: {part} failed: {error}", file=sys.stderr)
        return {}
    print(system.name, *(f"{name} {f:.6g}" for name, f in found.items()), sep="; ", file=sys.stderr)
    return found


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, peers = parser.add_argument, [*PEERS, *ENCODERS]
    add("data", type=Path)
    models = ["fast", "base", "large", "first-sense"]
    add("--models", nargs="*", default=models, help="names, or NAME=FOLDER to try one out")
    add("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    add("--peers", nargs="*", choices=peers, default=peers, help="none, if left empty")
    add("--json", type=Path, help="add the figures to this file's, and show them all")
    add("--cache", type=Path, default=DEFAULT_CACHE, help="where the peers' venvs are kept")
    add("--documents", type=int, help="score only this many of ALL's documents")
    add("--scale", type=float, default=1, help="times the usual words, for speed and memory")
    add("--formats", nargs="+", choices=FORMATS, default=["jsonl"], help="for the long document")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    figures: Figures = defaultdict(dict)
    if options.json and options.json.exists():
        figures.update(json.loads(options.json.read_text())["figures"])
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        systems = [
            *(Ours(model, work) for model in options.models),
            *((Peer if p in PEERS else BareEncoder)(p, work, options.cache) for p in options.peers),
        ]
        for part in options.parts:
            _, kinds, at_once = PARTS[part]
            # The peers go first, since they take longest.
            chosen = [system for system in reversed(systems) if isinstance(system, kinds)]
            with ThreadPoolExecutor(at_once) as pool:
                results = pool.map(partial(run_part, part, options), chosen)
                for system, found in reversed(list(zip(chosen, results, strict=True))):
                    figures[system.name] |= found
            if options.json:
                saved = {"hardware": hardware(), "figures": figures}
                options.json.write_text(json.dumps(saved, indent=1) + "\n")
    print(hardware(), table(figures), sep="\n\n")


if __name__ == "__main__":
    main()
