"""Fit the weights of the rankers' parts, on the development collections alone.

    python benchmarks/search_tuning.py DATA [--rankers hybrid off uses] [--rounds 2]
    python benchmarks/search_tuning.py DATA --rankers hybrid --model NAME [--write]

`off` is the default ranker without senses and uses, and is fitted in just the same way. Each
round runs the queries once, and then climbs a smooth form of MAP over BM25's MAP.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from model_settings import add_model_options, weights_key, write_section
from scipy.optimize import minimize
from search import DEVELOPMENT, Collection, common_options

from polyseme.evaluation.runs import run_queries
from polyseme.evaluation.search import score_run
from polyseme.search.rankers import hybrid, uses

# The last is the part that keeps its weight, and so sets the scale.
RANKERS = {
    "hybrid": (hybrid.rank, hybrid.WEIGHTS, "uses"),
    "off": (hybrid.rank, hybrid.WEIGHTS_WITHOUT_SENSES, "passage"),
    "uses": (uses.rank, uses.WEIGHTS, "uses"),
}
KEPT = 200  # documents for each query
SMOOTHNESS = 0.15  # of the spread of a query's best scores
LEAST_WEIGHT = 0.01


class Table(NamedTuple):
    """`parts[query, document, part]` at weight 1. `worth` is what a relevant document adds to the
    mean ratio at a precision of 1."""

    parts: np.ndarray
    is_there: np.ndarray
    is_relevant: np.ndarray
    worth: np.ndarray


def tabulate(collection: Collection, baseline: float, rank, weights: dict[str, float]) -> Table:
    shape, snapshot = (len(collection.queries), KEPT), collection.view.snapshot
    flags = np.zeros(shape, bool), np.zeros(shape, bool)
    table = Table(np.zeros((*shape, len(weights)), np.float32), *flags, np.zeros(shape[0]))
    for at, (id, query) in enumerate(collection.queries):
        best, grades = rank(snapshot, query, KEPT, weights).best(KEPT), collection.judgments[id]
        if not (count := len(best.rows)):
            continue
        table.parts[at, :count] = np.transpose([best.parts[n] / w for n, w in weights.items()])
        table.is_there[at, :count] = True
        table.is_relevant[at, :count] = [grades.get(d, 0) > 0 for d in snapshot.ids(best.rows)]
        relevant = max(sum(grade > 0 for grade in grades.values()), 1)
        table.worth[at] = 1 / (relevant * shape[0] * baseline * len(DEVELOPMENT))
    return table


def fitted(table: Table, start: np.ndarray) -> tuple[np.ndarray, float]:
    """Ranks are sums of sigmoids, which makes average precision differentiable."""
    queries, places = np.nonzero(table.is_relevant)
    best = table.parts[table.is_there[:, 99], :100]
    spread = np.cov((best - best.mean(axis=1, keepdims=True)).reshape(-1, len(start)).T)
    there, relevant = table.is_there[queries], table.is_relevant[queries]
    gaps = table.parts[queries] - table.parts[queries, places, None]
    worth, scales = table.worth[queries].astype(np.float32), np.sqrt(spread.diagonal())

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled / scales
        width = np.sqrt(weights @ spread @ weights)
        sharp = (weights / (2 * SMOOTHNESS * width)).astype(np.float32)
        above = (np.tanh(gaps.reshape(-1, len(sharp)) @ sharp).reshape(there.shape) + 1) / 2 * there
        ranks, hits = above.sum(axis=1) + 0.5, (above * relevant).sum(axis=1) + 0.5
        slopes = above * (1 - above) * (relevant - (hits / ranks)[:, None])
        slopes *= (worth / ranks)[:, None]
        gradient = slopes.ravel() @ gaps.reshape(-1, len(sharp)) / (SMOOTHNESS * width)
        gradient = gradient - (gradient @ weights) * (spread @ weights) / width**2
        return -float(worth @ (hits / ranks)), -gradient / scales

    start = start * scales / np.linalg.norm(start * scales)
    found = minimize(loss, start, jac=True, bounds=[(0, None)] * len(start), tol=1e-6)
    return found.x / scales, -found.fun


def main() -> None:
    parser = add_model_options(common_options(__doc__))
    parser.add_argument("--rankers", nargs="+", choices=RANKERS, default=list(RANKERS))
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    indexes = options.indexes / weights_key(options.model)
    collections = [Collection(name, options.data, indexes, options.model) for name in DEVELOPMENT]
    baselines = [
        score_run(run_queries(c.view, c.queries, "bm25", KEPT), c.judgments).means["map"]
        for c in collections
    ]
    for name in options.rankers:
        rank, weights, unit = RANKERS[name]
        for _ in range(options.rounds):
            tables = map(partial(tabulate, rank=rank, weights=weights), collections, baselines)
            table = Table(*map(np.concatenate, zip(*tables, strict=True)))
            values, ratio = fitted(table, np.array(list(weights.values())))
            values *= weights[unit] / values[list(weights).index(unit)]
            values = np.maximum(values, LEAST_WEIGHT)
            weights = dict(zip(weights, values.round(2).tolist(), strict=True))
            print(f"{name}: smooth ratio {ratio:.3f}: {weights}", flush=True)
        if options.write and name == "hybrid":
            write_section(options.model, name, weights)


if __name__ == "__main__":
    main()
