"""Fit the scale by which a glossary's senses are scored, for polyseme/methods/neural/profiles.py.

    python benchmarks/own_senses_fit.py DATA [--model NAME] [--write]

It makes small glossaries for coarsewsd-10's training half, for Senseval-3's lexical sample, and
for one name that stands for all of the former's words. The weights make the right sense likely.
`handicap` and `even` are then set so that about WRONGLY_NONE of the uses of a glossary's own
senses get none, whether it has definitions or examples.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from induction_words import senseval
from model_settings import add_model_options, weights_key, write_section
from own_senses import DEFINITIONS, label, marked
from plumbing import DEFAULT_CACHE, markdown_table
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logsumexp, softmax

from polyseme import Document
from polyseme.corpora.labelled import read_labelled
from polyseme.evaluation.senses import calibration_error
from polyseme.lexicon.glossary import Entry, Glossary
from polyseme.methods.arrays import read_arrays
from polyseme.methods.neural.own_senses import LONE, ORDER, SEVERAL, log_shares
from polyseme.methods.neural.profiles import DEFINITION, SLOPE, Profiler, Scale, profiles
from polyseme.tagging.models import load_model

WRONGLY_NONE = 0.03
SHARPNESS = 1.6  # on the fitted weights, since "none of these" takes a share of each confidence
NAME = "orion"
# Each set's weight, the most uses of a sense that are read, and the draws of examples.
SETS = {"Wikipedia": (0.6, 120, 12), "Senseval": (0.25, 15, 3), "name": (0.15, 20, 3)}
KINDS = {"definition": (True, 0), "1": (False, 1), "3": (False, 3), "both": (True, 3)}
LEAST_USES = 6
PARTS = ("query", "leaning", "topic")


class Word(NamedTuple):
    """Senses are numbered commonest first. `counts` are from before any use was left out."""

    uses: np.ndarray
    senses: np.ndarray
    counts: np.ndarray
    definitions: np.ndarray


class Trial(NamedTuple):
    """One glossary. `parts[use, sense]` has what each field of a Scale multiplies."""

    parts: np.ndarray
    right: np.ndarray
    worth: np.ndarray

    def fits(self, scale: Scale, listed: np.ndarray | slice = slice(None)) -> np.ndarray:
        fits = self.parts[:, listed] @ np.array(scale, np.float32)
        return fits + by_order(fits.shape[1])


@cache
def by_order(senses: int) -> np.ndarray:
    return np.array(log_shares([Entry("", "")] * senses, ORDER))


def example(word: str, document: Document) -> str:
    text = marked(document)
    return re.sub(document.targets[0].lemma, NAME, text) if word == NAME else text


def read_word(profiler: Profiler, word: str, documents: list[Document], most: int) -> Word:
    by_sense = defaultdict(list)
    for document in random.Random(0).sample(documents, len(documents)):
        by_sense[label(document)].append(document)
    names = [name for name in by_sense if len(by_sense[name]) >= LEAST_USES]
    names.sort(key=lambda name: -len(by_sense[name]))
    found = [(at, d) for at, name in enumerate(names) for d in by_sense[name][:most]]
    uses = [profiler.use(Entry(word, ""), example(word, document)) for _, document in found]
    defined = {e.sense: replace(e, word=word) for e in Glossary.load(DEFINITIONS)}
    definitions = [profiler.description(defined[n], False).vector for n in names if n in defined]
    counts = [most if word == NAME else len(by_sense[name]) for name in names]
    return Word(*map(np.array, (uses, [at for at, _ in found], counts, definitions)))


def words_of(name: str, options: argparse.Namespace, profiler: Profiler) -> Iterator[Word]:
    folder = options.cache / weights_key(options.model) / name
    folder.mkdir(parents=True, exist_ok=True)
    files = sorted(options.data.glob("senses/coarsewsd-10/*/train.data.txt"))
    documents = (
        senseval(options.data, "senseval3-lexical-sample")
        if name == "Senseval"
        else [document for file in files for document in read_labelled(file)]
    )
    by_word = defaultdict(list)
    for document in documents:
        by_word[NAME if name == "name" else document.targets[0].lemma].append(document)
    for word, own in by_word.items():
        if not (path := folder / f"{word}.npz").exists():
            np.savez(path, **read_word(profiler, word, own, SETS[name][1])._asdict())
        if len((read := Word(**read_arrays(path))).counts) > 1:
            yield read


def trial(profiler: Profiler, word: Word, is_defined: bool, examples: int, seed: int) -> Trial:
    chance, described = np.random.default_rng(seed), DEFINITION * is_defined
    members = (np.flatnonzero(word.senses == sense) for sense in range(len(word.counts)))
    drawn = np.array([chance.permutation(places)[:examples] for places in members])
    sums = word.uses[drawn].sum(axis=1) + (described * word.definitions if is_defined else 0)
    rest = np.setdiff1d(np.arange(len(word.senses)), drawn)
    units = map(Scale._make, np.eye(len(Scale._fields)))
    rows = np.stack([profiles(profiler.columns, u, sums, examples, described) for u in units], -1)
    right = word.senses[rest]
    worth = (word.counts / np.bincount(right))[right] / word.counts.sum()
    return Trial(np.tensordot(word.uses[rest], rows, (1, 1)), right, worth)


def choices(trials: list[Trial], scale: Scale) -> tuple[float, float]:
    """The share of right choices among the senses, and the mean loss."""
    each = []
    for one in trials:
        logs = log_softmax(one.fits(scale), axis=1)
        is_right, of_right = logs.argmax(axis=1) == one.right, logs[range(len(logs)), one.right]
        each.append([one.worth @ is_right, -one.worth @ of_right])
    return tuple(np.mean(each, axis=0))


def odds(trials: list[Trial], scale: Scale) -> tuple[np.ndarray, np.ndarray]:
    """With each sense left out in turn: the log-odds of a sense, for its uses and the others'."""
    own, others = [], []
    for one in trials:
        for left_out in (senses := np.arange(one.parts.shape[1])):
            fits = logsumexp(one.fits(scale, senses != left_out), axis=1)
            found = SLOPE * fits + (LONE if len(senses) == 2 else SEVERAL)
            own.append(found[one.right != left_out])
            others.append(found[one.right == left_out])
    return np.concatenate(own), np.concatenate(others)


def miscalibration(trials: list[Trial], scale: Scale) -> float:
    confidences, credit = [], []
    for one in trials:
        fits = one.fits(scale)
        listed = expit(SLOPE * logsumexp(fits, axis=1) + SEVERAL)
        confidences.append(listed * softmax(fits, axis=1).max(axis=1))
        credit.append(fits.argmax(axis=1) == one.right)
    return calibration_error(np.concatenate(confidences), np.concatenate(credit))


def fit(sets: dict[str, dict[str, list[Trial]]], start: Scale) -> Scale:
    pooled = {name: [one for own in sets[name].values() for one in own] for name in sets}

    def scaled(values: np.ndarray) -> Scale:
        return start._replace(**dict(zip(PARTS, values.tolist(), strict=True)))

    def loss(values: np.ndarray) -> float:
        return sum(SETS[name][0] * choices(pooled[name], scaled(values))[1] for name in pooled)

    found = minimize(loss, start[: len(PARTS)], method="SLSQP", options={"eps": 0.01}, tol=1e-7)
    scale = scaled((SHARPNESS * found.x).round(1))
    kinds = [sets["Wikipedia"][kind] for kind in ("definition", "3", "both")]
    spare = [np.quantile(odds(trials, scale)[0], WRONGLY_NONE) / SLOPE for trials in kinds]
    changes = np.linalg.lstsq([trials[0].parts[0, 0, len(PARTS) :] for trials in kinds], spare)[0]
    return Scale(*scale[: len(PARTS)], *(scale[len(PARTS) :] - changes).round(1).tolist())


def trial_sets(
    options: argparse.Namespace, profiler: Profiler
) -> dict[str, dict[str, list[Trial]]]:
    sets = {name: defaultdict(list) for name in SETS}
    for name, (_, _, draws) in SETS.items():
        for word in words_of(name, options, profiler):
            for kind, (is_defined, examples) in KINDS.items():
                seeds = range(draws if len(word.definitions) or not is_defined else 0)
                for seed in seeds:
                    sets[name][kind].append(trial(profiler, word, is_defined, examples, seed))
    return sets


def table(sets: dict[str, dict[str, list[Trial]]], scale: Scale) -> str:
    rows = []
    for name, kinds in sets.items():
        for kind, trials in kinds.items():
            (right, _), (own, others) = choices(trials, scale), odds(trials, scale)
            shares = (
                f"{100 * share:.1f}" for share in (right, np.mean(own < 0), np.mean(others < 0))
            )
            rows.append([f"{name}, {kind}", *shares, f"{miscalibration(trials, scale):.3f}"])
    header = ["given", "accuracy", "wrongly none", "rightly none", "calibration error"]
    return markdown_table(header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE / "own-senses")
    options = add_model_options(parser).parse_args()
    profiler = Profiler(load_model(options.model))
    sets = trial_sets(options, profiler)
    scale = fit(sets, Scale())
    for name, each in ("in use", profiler.scale), ("fitted", scale):
        print(f"{name}: {each}\n\n{table(sets, each)}\n")
    if options.write:
        write_section(options.model, "glossary", scale._asdict())


if __name__ == "__main__":
    main()
