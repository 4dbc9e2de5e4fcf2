"""Accuracy, speed and memory of the default induction method.

    python benchmarks/induction.py DATA [--parts coarsewsd semeval speed] [--model NAME]

DATA holds senses/coarsewsd-10 and induction/semeval2010. Timings need a quiet machine.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from plumbing import POLYSEME, hardware, markdown_table, measure

from polyseme import Document
from polyseme.evaluation import induction
from polyseme.induction.inducers import DEFAULT_INDUCER, load_inducer

PARTS = "coarsewsd", "semeval", "speed"
MEASURES = "senses", "groups", "V-measure", "paired F", "geometric mean", "B-cubed", "ARI"
# What inducing is compared with: the same text through the encoder, on as many threads.
ENCODE = """
import sys
from polyseme.tagging.models import load_model
from polyseme.tagging.threads import ordered_map, usable_cores
from polyseme.text.passages import passages
encode = load_model(sys.argv[2]).encoder.encode
with open(sys.argv[1], encoding="utf-8") as texts:
    every = (passage for text in texts for passage in passages(text))
    for _ in ordered_map(encode, every, usable_cores()):
        pass
"""


def accuracy(
    documents: list[Document], model: str, threads: int | None, by_word: bool
) -> Iterator[list[str]]:
    words = induction.labelled_words(documents, model=model, threads=threads)
    inducer = load_inducer(DEFAULT_INDUCER)
    ours, told = [], []
    for word in words:
        word = word._replace(sample=replace(word.sample, uses=cache(word.sample.uses)))
        ours.append(induction.score_word(DEFAULT_INDUCER, inducer, word))
        told.append(induction.score_word(DEFAULT_INDUCER, inducer, word, len(set(word.senses))))
    if by_word:
        yield from (cells(result.word, result) for result in ours)
    for results in (ours, *zip(*map(induction.score_baselines, words), strict=True)):
        yield cells(results[0].system, induction.mean_result(results))
    yield cells("neural, number of senses given", induction.mean_result(told))


def cells(name: str, result: induction.Result) -> list[str]:
    shares = result.v_measure, result.paired_f, result.geometric_mean, result.b_cubed
    figures = result.senses, result.groups, *(100 * share for share in shares)
    return [name, *(f"{figure:.1f}" for figure in figures), f"{result.adjusted_rand:z.3f}"]


def speed(data: Path, model: str, count: int) -> Iterator[list[str]]:
    """On sentences that have "pitcher" once. No word has enough, so they are repeated."""
    paths = sorted((data / "senses/coarsewsd-10/pitcher").glob("*.data.txt"))
    texts = (d.text for path in paths for d in induction.read_induction_corpus(path))
    once = [text for text in texts if text.count("pitcher") == 1]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sentences.txt")
        path.write_text("".join(f"{text}\n" for text in islice(cycle(once), count)), "utf-8")
        encoding = measure([sys.executable, "-c", ENCODE, path, model])
        asked = "induce", "pitcher", path, "--input-format", "lines", "--model", model
        inducing = measure([*POLYSEME, *asked])
    for name, usage in ("encoding", encoding), ("inducing", inducing):
        yield [name, f"{usage.seconds:.1f}", f"{usage.cpu_seconds:.1f}", f"{usage.peak_mb:.0f}"]
    yield ["ratio", *(f"{a / b:.2f}" for a, b in zip(inducing, encoding, strict=True))]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--occurrences", type=int, default=10_000, help="for speed")
    parser.add_argument("--threads", type=int, help="for accuracy")
    parser.add_argument("--model", default="base", help="a name or a folder")
    options = parser.parse_args()
    print(hardware())
    corpora = {
        "coarsewsd": sorted(options.data.glob("senses/coarsewsd-10/*/test.data.txt")),
        "semeval": [options.data / "induction/semeval2010"],
    }
    for part in options.parts:
        if part == "speed":
            header = f"{options.occurrences:,} occurrences", "seconds", "CPU seconds", "peak MB"
            timed = speed(options.data, options.model, options.occurrences)
            table = markdown_table(header, list(timed))
        else:
            documents = [d for path in corpora[part] for d in induction.read_induction_corpus(path)]
            scored = accuracy(documents, options.model, options.threads, part == "coarsewsd")
            table = markdown_table((part, *MEASURES), list(scored))
        print(f"\n{table}", flush=True)


if __name__ == "__main__":
    main()
