"""Fit the rule by which `polyseme induce` merges groups, for polyseme/induction/uses.py.

    python benchmarks/induction_rule.py DATA NLTK_DATA [--model NAME] [--write] [--every N]

Each word is merged by the rule so far, and the weights are moved so that merging would stop where
the adjusted Rand index is highest. With --left-out, each Wikipedia word is then scored by a rule
fitted without it.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from induction_words import SENSEVAL, masc, senseval, unlabelled_sets, wikipedia
from merging_rule import Word, mean_scores
from model_settings import add_model_options, weights_key, write_section
from plumbing import DEFAULT_CACHE, markdown_table
from scipy.optimize import minimize
from scipy.special import expit

from polyseme import Document
from polyseme.evaluation.clusters import agreement
from polyseme.evaluation.induction import labelled_words
from polyseme.induction.merging import Rule, merges
from polyseme.induction.uses import RULE, rule_for
from polyseme.tagging.models import load_model

WEIGHTS = {
    "MASC": 0.7,
    "Senseval": 1.5,
    "homonyms": 0.3,
    "skewed": 0.2,
    "disguised": 0.3,
    "one sense of several": 0.2,
    "plain": 0.35,
}
WIKIPEDIA_WEIGHT = 0.12  # for each of its words
WIKIPEDIA_SAMPLES = (0.45, 150), (0.45, 300), (0.6, 450), (0.6, 600), (0.8, 800), (1, 1100)
# Weights that start at 0 stay there. WordNet's views count only by a gap: their likeness is high
# wherever WordNet lists one sense, and would hide a sense that it lacks.
START = RULE._replace(between=(0, 0, 4, 1, 6), gap=(0, -4, 0, -5, 0), share=-0.5, bias=-3.5)
LAST_STEPS = 10
ROUNDS = 2
SOFTNESS = 0.1  # how far from 0 a score leaves the stop in doubt
PULL = 0.0002  # towards START


def encoded(documents: list[Document], model: str, cache: Path, every: int = 1) -> Iterator[Word]:
    cache.mkdir(parents=True, exist_ok=True)
    for word in labelled_words(documents, model=model, threads=1)[::every]:
        path = cache / f"{word.name}.npz"
        if not path.exists():
            np.savez(path, *word.sample.uses().views)
        with np.load(path) as views:
            yield Word(np.unique(word.senses, return_inverse=True)[1], list(views.values()))


def encoded_corpora(options: argparse.Namespace) -> dict[str, list[Word]]:
    data, model = options.data, options.model
    cache = options.cache / weights_key(model)
    corpora = {"MASC": masc(data), **unlabelled_sets(data, options.nltk_data)}
    corpora |= {name: senseval(data, name) for name in SENSEVAL}
    words = {n: list(encoded(own, model, cache / n, options.every)) for n, own in corpora.items()}
    return words | {n: list(encoded(own, model, cache / "wikipedia")) for n, own in wikipedia(data)}


def word_sets(words: dict[str, list[Word]]) -> dict[str, list[Word]]:
    chance = np.random.default_rng(0)

    def some(word: Word, counts: list[int]) -> Word:
        return word.take(chance.permutation(len(word.senses))[: chance.choice(counts)])

    def skewed(word: Word) -> Word:
        sizes = np.bincount(word.senses)
        kept = np.where(sizes == sizes.max(), 1, chance.choice([6, 12, 24]) / sizes)
        return word.take(chance.random(len(word.senses)) < kept[word.senses])

    def commonest(word: Word) -> Word:
        return word.take(word.senses == np.bincount(word.senses).argmax())

    sets = {
        "MASC": [word for word in words["MASC"] if word.senses.any()],
        "Senseval": [word for name in SENSEVAL for word in words[name] if word.senses.any()],
        "homonyms": [some(word, [20, 60, 150, 250]) for word in words["homonyms"] * 2],
        "skewed": list(map(skewed, words["homonyms"])),
        "disguised": [some(word, [60, 150, 250]) for word in words["disguised"] * 2],
        "one sense of several": list(map(commonest, words["homonyms"])),
        "plain": [some(word, [20, 60, 160]) for word in words["plain"] * 2],
    }
    for name in sorted(words.keys() - sets.keys() - SENSEVAL.keys()):
        (word,) = words[name]
        counts = (min(int(part * len(word.senses)), most) for part, most in WIKIPEDIA_SAMPLES)
        sets[name] = [some(word, [count]) for count in counts]
    return sets


def last_merges(word: Word, rule: Rule) -> tuple[np.ndarray, list[float]]:
    """The features of each merge, and the index of stopping before each and after all."""
    steps = list(merges(word.views, rule))[-LAST_STEPS:]
    steps = steps[:1] * (LAST_STEPS - len(steps)) + steps
    stops = *(step.labels for step in steps), np.zeros_like(word.senses)
    features = np.array([[*step.features[step.scores.argmax()], 1] for step in steps])
    return features, [agreement(word.senses, labels).adjusted_rand for labels in stops]


def improved(sets: dict[str, list[Word]], rule: Rule) -> Rule:
    found = [
        (*last_merges(word, rule), WEIGHTS.get(name, WIKIPEDIA_WEIGHT) / len(words))
        for name, words in sets.items()
        for word in words
    ]
    features, indexes, weights = map(np.array, zip(*found, strict=True))
    start = np.array([*START.between, *START.gap, START.share, START.bias])
    is_used = start != 0

    def loss(slopes: np.ndarray) -> float:
        reached = expit(features[..., is_used] @ slopes / SOFTNESS).cumprod(axis=1)
        expected = indexes[:, 0] + np.sum(reached * np.diff(indexes), axis=1)
        return PULL * np.sum((slopes - start[is_used]) ** 2) - weights @ expected

    best = np.zeros_like(start)
    best[is_used] = minimize(loss, start[is_used]).x.round(2)
    *slopes, share, bias = best.tolist()
    views = len(rule.mix)
    return Rule(rule.mix, tuple(slopes[:views]), tuple(slopes[views:]), share, bias)


def fit(sets: dict[str, list[Word]]) -> Rule:
    rule = START
    for _ in range(ROUNDS):
        rule = improved(sets, rule)
    return rule


def left_out(sets: dict[str, list[Word]], name: str) -> str:
    others = {other: sets[other] for other in sets if other != name}
    return "" if name in WEIGHTS else next(mean_scores({name: sets[name]}, fit(others)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE / "induction")
    parser.add_argument("--every", type=int, default=1, help="of the other words, take each Nth")
    parser.add_argument("--left-out", action="store_true")
    add_model_options(parser)
    options = parser.parse_args()
    sets = word_sets(encoded_corpora(options))
    rule = fit(sets)
    print(rule, end="\n\n", flush=True)
    rules = {"in use": rule_for(load_model(options.model)), "fitted": rule}
    rows = {name: list(mean_scores(sets, each)) for name, each in rules.items()}
    if options.left_out:
        rows["left out"] = [left_out(sets, name) for name in sets]
    print(markdown_table(["ARI", *sets], [[name, *scores] for name, scores in rows.items()]))
    if options.write:
        write_section(options.model, "induce", rule._asdict())


if __name__ == "__main__":
    main()
