"""The default ranker: `uses` and passage vectors, then what the best documents add to them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from polyseme.methods.neural.uses import unit
from polyseme.search.columns import Array
from polyseme.search.evidence import Evidence, summed
from polyseme.search.expansion import Vocabulary
from polyseme.search.pool import Pool, by_vector, by_words, top
from polyseme.search.query import Query, Word
from polyseme.search.ranking import Ranking
from polyseme.search.snapshot import Snapshot

Weights = Mapping[str, float]

# Both are `base`'s, from benchmarks/search_tuning.py. A part that is not named is not computed.
WEIGHTS: Weights = {
    "uses": 0.61,
    "near": 0.07,
    "focus": 0.18,
    "synonyms": 0.46,
    "passage": 1.0,
    "length": 0.18,
    "neighbours": 0.84,
    "feedback words": 1.08,
    "feedback vector": 0.63,
}
WEIGHTS_WITHOUT_SENSES: Weights = {
    "words": 0.56,
    "passage": 1.0,
    "length": 0.12,
    "neighbours": 0.82,
    "feedback words": 0.98,
    "feedback vector": 0.49,
}

_FIRST_DEPTH = 120  # documents from the words, and as many from the passage vectors
_NEIGHBOURS, _COMMON_AMONG, _TAKEN_AS_RELEVANT = 60, 30, 10  # each counts the first round's best
_COMMON_PENALTY = 1.5
_SOFTNESS = 0.17  # a document that scores this much less counts 1/e as much for feedback
_FEEDBACK_WORDS = 20
_NO_NEIGHBOUR = 0.02  # counts like one, so that far documents pass on little


def rank(snapshot: Snapshot, query: Query, count: int, weights: Weights | None = None) -> Ranking:
    """The first round does not depend on `count`, so neither does any document's score."""
    weights = weights or {**WEIGHTS, **query.weights}
    query = query if "uses" in weights else query.without_senses()
    found = _Round(snapshot, query, _candidates(snapshot, query, _FIRST_DEPTH, weights), weights)
    if not len(found.pool):
        return Ranking(found.pool.rows, {}, query)
    scores = Ranking(found.pool.rows, found.parts(found.importances), query).scores
    places = top(scores, _NEIGHBOURS)
    best = found.pool.rows[places]
    if query.relevant:
        relevant = Pool(snapshot, np.array(query.relevant))
        shares = np.ones(len(relevant), np.float32)
    else:
        relevant = Pool(snapshot, best[:_TAKEN_AS_RELEVANT])
        behind = scores.max() - scores[places[:_TAKEN_AS_RELEVANT]]
        shares = np.exp(-behind / _SOFTNESS, dtype=np.float32)
    added = _feedback_words(relevant, shares)
    direction = unit(shares @ snapshot.whitening(relevant.vectors))
    # A word that all the best documents have no longer tells them apart.
    common = found.evidence.words[places[:_COMMON_AMONG]].mean(axis=0)
    importances = found.importances * np.exp(-_COMMON_PENALTY * common)

    if count > _FIRST_DEPTH // 2:
        vector = unit(query.vector + unit(shares @ relevant.vectors))
        wider = replace(query, words=(*query.words, *added), vector=vector)
        rows = np.union1d(found.pool.rows, _candidates(snapshot, wider, count, weights))
        found = _Round(snapshot, query, rows, weights)
    later = {
        "neighbours": summed(found.from_neighbours(best), importances),
        "feedback words": found.bm25(added),
        "feedback vector": found.whitened @ direction,
    }
    parts = found.parts(importances) | {name: weights[name] * later[name] for name in later}
    own = {word.stem for word in query.words}
    words = (*query.words, *(word for word in added if word.stem not in own))
    return Ranking(found.pool.rows, parts, replace(query, words=words))


class _Round:
    """What is known of some documents, in the order of their rows."""

    def __init__(self, snapshot: Snapshot, query: Query, rows: Array, weights: Weights) -> None:
        self.pool, self._query, self._weights = Pool(snapshot, rows), query, weights
        self.evidence = evidence = Evidence(self.pool, query)
        self.importances = evidence.importances if "uses" in weights else evidence.rarities

    def parts(self, importances: Array) -> dict[str, Array]:
        wholes = {name: self._weights[name] * part for name, part in self._wholes.items()}
        return self.evidence.parts(self._weights, importances) | wholes

    @cached_property
    def whitened(self) -> Array:
        has_text = np.bincount(self.pool.passages[1], minlength=len(self.pool)) > 0
        return np.asarray(self.pool.snapshot.whitening(self.pool.vectors) * has_text[:, None])

    def from_neighbours(self, best: Array) -> Array:
        """For each document and word, what it lacks of the word and its neighbours have."""
        own = self.evidence.uses if "uses" in self._weights else self.evidence.words
        places = np.searchsorted(self.pool.rows, best)
        closeness = np.square(np.square((self.whitened @ self.whitened[places].T).clip(0)))
        closeness[places, np.arange(len(places))] = 0
        closeness /= closeness.sum(axis=1, keepdims=True) + _NO_NEIGHBOUR
        return np.asarray(closeness @ own[places] * (1 - own))

    def bm25(self, words: list[Word]) -> Array:
        """A weighted mean, from 0 to 1."""
        weights = self.pool.rarities(words)
        return np.asarray(self.pool.bm25(words) / (weights.sum() or 1))

    @cached_property
    def _wholes(self) -> dict[str, Array]:
        pool = self.pool
        length = pool.lengths / (pool.lengths + pool.snapshot.mean_length)
        return {"passage": pool.closeness(self._query.vector), "length": length}


def _candidates(snapshot: Snapshot, query: Query, depth: int, weights: Weights) -> Array:
    worded = by_words(snapshot, query, depth, synonyms="synonyms" in weights)
    return np.union1d(worded, by_vector(snapshot, query, depth))


def _feedback_words(relevant: Pool, shares: Array) -> list[Word]:
    """Their weights add up to 2, as in a query of two words."""
    words = Vocabulary(relevant, shares).best(_FEEDBACK_WORDS)
    total = sum(word.weight for word in words)
    return [word._replace(weight=2 * word.weight / total) for word in words]
