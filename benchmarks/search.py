"""The quality of search, beside bm25s and Ide dec-hi on tf-idf.

    pip install bm25s PyStemmer
    python benchmarks/search.py DATA [--parts ranking feedback meanings] [--collections cacm med]
    python benchmarks/search.py DATA --models fast base [--collections cacm med]

DATA holds retrieval/NAME in BEIR's layout, and induction/ambient. Indexes are made once, under
--indexes. With --models, each model builds new ones instead, and its indexing is timed.
Settings were chosen on the development collections alone.
"""

import argparse
import csv
import sys
import tempfile
import time
from collections import defaultdict
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from books import count_words
from plumbing import DEFAULT_CACHE, hardware, markdown_table
from search_peers import Bm25s, TfIdf
from taggers import named_model

from polyseme import Document, Index
from polyseme.corpora.judgments import read_judgments
from polyseme.corpora.topics import read_topics
from polyseme.evaluation.runs import DEPTH, after_feedback, first_seen, run_queries
from polyseme.evaluation.search import for_queries, residual, score_run, significance
from polyseme.search.engine import searched_text
from polyseme.search.rankers import hybrid
from polyseme.text.readers import read_documents

DEVELOPMENT = ["cacm", "cranfield", "npl", "dbpedia_titles"]
HELD_OUT = ["cisi", "med", "time", "scifact"]
JUDGED = 15


class Collection:
    """Its index is made in the folder `indexes`, unless it is there."""

    def __init__(self, name: str, data: Path, indexes: Path, model: str | None = None) -> None:
        self.name, self._folder = name, data / "retrieval" / name
        topics = read_topics(self._folder / "queries.jsonl")
        self.judgments = for_queries(read_judgments(self._folder / "qrels/test.tsv"), list(topics))
        self.topics = {id: topics[id] for id in self.judgments}
        self.index, self.seconds_to_index = Index(indexes / name, model), None
        if len(self.index) != len(self.texts):
            start = time.perf_counter()
            self.index.add_files(self._folder / "corpus.jsonl")
            self.seconds_to_index = time.perf_counter() - start
        self.view = self.index.view()

    @cached_property
    def texts(self) -> dict[str, str]:
        return {d.id: searched_text(d) for d in read_documents(self._folder / "corpus.jsonl")}

    @cached_property
    def queries(self) -> list:
        return [(id, self.view.query(text)) for id, text in self.topics.items()]


def ranking(collection: Collection) -> dict[str, float]:
    off = partial(hybrid.rank, weights=hybrid.WEIGHTS_WITHOUT_SENSES)
    rankers = {name: name for name in ("bm25", "uses", "hybrid")} | {"off": off}
    runs = {n: run_queries(collection.view, collection.queries, r) for n, r in rankers.items()}
    runs["bm25s"] = Bm25s(collection.texts).run(collection.topics)
    scored = {name: score_run(run, collection.judgments) for name, run in runs.items()}
    map_of = {name: own.means["map"] for name, own in scored.items()}
    return {
        "MAP, bm25s": map_of["bm25s"],
        "MAP, hybrid": map_of["hybrid"],
        **{f"{name} / bm25s": map_of[name] / map_of["bm25s"] for name in rankers},
        "hybrid / off": map_of["hybrid"] / map_of["off"],
        "p, hybrid and off": significance(*(scored[n].values["map"] for n in ("hybrid", "off"))),
        "nDCG@10, bm25s": scored["bm25s"].means["ndcg_10"],
        "nDCG@10, hybrid": scored["hybrid"].means["ndcg_10"],
    }


def feedback(collection: Collection) -> dict[str, float]:
    view, judgments, plain = collection.view, collection.judgments, TfIdf(collection.texts)

    def precision(run: dict, seen: dict) -> float:
        return residual(run, judgments, seen).means["eleven_point"]

    def ours(seen: dict) -> list:
        return list(after_feedback(view, collection.queries, judgments, seen))

    seen = first_seen(plain.run(collection.topics), JUDGED)
    ide = precision(plain.run(collection.topics, judgments, seen), seen)
    runs, first = ({}, {}), run_queries(view, collection.queries)
    for id, query in ours(seen):
        ranked = view.ranking(query, DEPTH)
        without = ranked.scores - ranked.parts.get("synonyms", 0)
        for run, scores in zip(runs, (ranked.scores, without), strict=True):
            run[id] = dict(zip(view.snapshot.ids(ranked.rows), scores.tolist(), strict=True))
    full, bare = (precision(run, seen) for run in runs)
    own = first_seen(first, JUDGED)
    ide_on_own = precision(plain.run(collection.topics, judgments, own), own)
    on_own = precision(run_queries(view, ours(own)), own)
    return {
        "Ide dec-hi": ide,
        "ours": full,
        "ours / Ide": full / ide,
        "ours / no synonyms": full / bare,
        "ours / no feedback": full / precision(first, seen),
        "on our first 15: ours / Ide": on_own / ide_on_own,
        "each on its own 15: ours / Ide": on_own / ide,
    }


def meanings(data: Path) -> None:
    """An index of each query's 100 results. One in no meaning is a group of its own."""
    from sklearn.metrics import adjusted_rand_score

    def rows(name: str) -> list[list[str]]:
        with (data / "induction/ambient" / name).open(encoding="utf-8", errors="replace") as file:
            return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]

    labels, results = {id: topic for topic, id in rows("STRel.txt")}, defaultdict(list)
    for id, _, title, snippet in rows("results.txt"):
        results[id.partition(".")[0]].append(Document(id, snippet, title))
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        index = Index(folder)
        for topic, word in rows("topics.txt"):
            index.add(results[topic])
            found = {id: m.id for m in reversed(index.meanings(word)) for id in m.documents}
            ids = [document.id for document in results[topic] if document.id in labels]
            given, right = [found.get(id, id) for id in ids], [labels[id] for id in ids]
            covered = np.mean([id in found for id in ids])
            counts = len(set(found.values())), len(set(right))
            figures.append((adjusted_rand_score(right, given), covered, *counts))
            index.remove(document.id for document in results[topic])
    header = ["adjusted Rand index", "results in a meaning", "meanings", "labelled meanings"]
    print(markdown_table(header, [[f"{value:.3f}" for value in np.mean(figures, axis=0)]]))


def model_row(given: str, options: argparse.Namespace) -> list[str]:
    """The default ranker beside bm25s. Indexing includes loading the model and making the index."""
    (label, model), ratios, words, seconds = named_model(given), [], 0, 0.0
    for name in options.collections:
        with tempfile.TemporaryDirectory() as folder:
            own = Collection(name, options.data, Path(folder), model)
            runs = run_queries(own.view, own.queries), Bm25s(own.texts).run(own.topics)
            ours, theirs = (score_run(run, own.judgments).means["map"] for run in runs)
        print(f"{label}: {name}: MAP {ours:.4f}, bm25s {theirs:.4f}", file=sys.stderr)
        ratios.append(ours / theirs)
        words, seconds = words + count_words(own.texts.values()), seconds + own.seconds_to_index
    shown = (f"{ratio:.3f}" for ratio in (*ratios, np.mean(ratios)))
    return [f"`{label}`", *shown, f"{words / seconds:,.0f}"]


def show(figures: dict[str, dict[str, float]]) -> None:
    header = list(next(iter(figures.values())))
    rows = [[name, *(f"{value:.3f}" for value in own.values())] for name, own in figures.items()]
    groups = {"development": DEVELOPMENT, "held out": HELD_OUT, "all": DEVELOPMENT + HELD_OUT}
    for group, names in groups.items():
        if figures.keys() >= set(names):
            means = {column: np.mean([figures[n][column] for n in names]) for column in header}
            rows.append([f"mean, {group}", *(f"{m:.3f}" * (" / " in c) for c, m in means.items())])
    print(markdown_table(["", *header], rows), end="\n\n", flush=True)


def common_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--indexes", type=Path, default=DEFAULT_CACHE / "indexes")
    return parser


def main() -> None:
    parser, parts = common_options(__doc__), ["ranking", "feedback", "meanings"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--collections", nargs="+", default=DEVELOPMENT + HELD_OUT)
    parser.add_argument("--models", nargs="+", help="names, or NAME=FOLDER; in place of --parts")
    options = parser.parse_args()
    if options.models:
        header = ["MAP / bm25s", *options.collections, "mean", "words indexed a second"]
        rows = [model_row(model, options) for model in options.models]
        print(hardware(), markdown_table(header, rows), sep="\n\n")
        return
    for part in ranking, feedback:
        if part.__name__ in options.parts:
            show(
                {
                    name: part(Collection(name, options.data, options.indexes))
                    for name in options.collections
                }
            )
    if "meanings" in options.parts:
        meanings(options.data)


if __name__ == "__main__":
    main()
