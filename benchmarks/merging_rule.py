"""Fitting a merging rule by logistic regression, and scoring one, on words with known senses.

The regression learns whether two groups mostly have the same sense, from the merges that the rule
before it would weigh.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from polyseme.evaluation.clusters import agreement
from polyseme.induction.merging import Rule, merge_senses, merges

LIKELIEST_PAIRS = 6
ROUNDS = 2


class Word(NamedTuple):
    senses: np.ndarray
    views: Sequence[np.ndarray]

    def take(self, places: np.ndarray) -> "Word":
        return Word(self.senses[places], [view[places] for view in self.views])


def lessons(word: Word, rule: Rule) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For the likeliest pairs at each step: features, the right answer, and how much it matters."""
    for step in merges(word.views, rule):
        table = np.zeros((step.labels.max() + 1, word.senses.max() + 1))
        np.add.at(table, (step.labels, word.senses), 1)
        top = np.argsort(-step.scores)[:LIKELIEST_PAIRS]
        first, second = table.argmax(axis=1)[step.pairs[top]].T
        shares = table.sum(axis=1)[step.pairs[top]].min(axis=1) / table.sum()
        yield step.features[top], first == second, np.sqrt(shares) / len(top)


def fit(sets: dict[str, list[Word]], mix: tuple[float, ...]) -> Rule:
    views = len(mix)
    rule = Rule(mix, (0,) * views, (-1,) * views, 0, 0)
    for _ in range(ROUNDS):
        found = [each for own in sets.values() for word in own for each in lessons(word, rule)]
        features, same, weights = map(np.concatenate, zip(*found, strict=True))
        scaler = StandardScaler().fit(features)
        model = LogisticRegression(max_iter=500).fit(scaler.transform(features), same, weights)
        slopes = model.coef_[0] / scaler.scale_
        bias = round(float(model.intercept_[0] - slopes @ scaler.mean_), 2)
        slopes = tuple(slopes.round(2).tolist())
        rule = Rule(mix, slopes[:views], slopes[views:-1], slopes[-1], bias)
    return rule


def mean_scores(sets: dict[str, list[Word]], rule: Rule) -> Iterator[str]:
    """The adjusted Rand index. Where there is one sense, it is 1 if one is found, and else 0."""
    for words in sets.values():
        scores = [agreement(w.senses, merge_senses(w.views, rule)).adjusted_rand for w in words]
        yield f"{np.mean(scores):.2f}"
