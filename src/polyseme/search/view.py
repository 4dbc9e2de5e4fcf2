"""Searching one commit of an index."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from polyseme.errors import InputError
from polyseme.search.analyser import Analyser
from polyseme.search.columns import Array
from polyseme.search.feedback import refined
from polyseme.search.literals import with_literals
from polyseme.search.query import Query, filtered, read_query
from polyseme.search.rankers import DEFAULT, load_ranker
from polyseme.search.ranking import Ranker, Ranking
from polyseme.search.snapshot import Snapshot
from polyseme.tagging.threads import one_blas_thread

if TYPE_CHECKING:
    from polyseme.search.grouping import Grouping

Ids = str | Iterable[str]


class View:
    """A snapshot with the model that made it. Later commits do not change it."""

    def __init__(self, snapshot: Snapshot, analyser: Analyser) -> None:
        self.snapshot, self.analyser = snapshot, analyser

        @lru_cache(32)
        def grouping(word: str) -> "Grouping":
            # Clustering loads SciPy, which a plain search does without.
            from polyseme.search.grouping import Grouping
            from polyseme.search.occurrences import Occurrences

            found = Occurrences(snapshot, analyser.terms, word)
            alone = read_query(snapshot, analyser, found.word).vector
            return Grouping(found, analyser.tagger, alone)

        self.grouping = grouping

    @one_blas_thread()
    def query(
        self,
        text: str,
        senses: Mapping[str, str] | None = None,
        where: Mapping[str, object] | None = None,
    ) -> Query:
        query = filtered(self.snapshot, read_query(self.snapshot, self.analyser, text), where or {})
        for word, id in (senses or {}).items():
            from polyseme.search.pinning import pinned

            query = pinned(query, self.grouping(word), self.analyser.tagger.inventory, id)
        return query

    @one_blas_thread()
    def refined(self, query: Query, relevant: Ids, irrelevant: Ids, ranker: str = DEFAULT) -> Query:
        """The query after feedback. It no longer finds the documents that are `irrelevant`."""
        good, bad = self.rows(relevant), self.rows(irrelevant)
        if len(both := np.intersect1d(good, bad)):
            id = self.snapshot.ids(both)[0]
            raise InputError(f"{id!r} is called both relevant and irrelevant; choose one")
        if not len(good) and not len(bad):
            return query
        first = bad
        if len(bad) > 1:
            ranked = self.ranking(query.among(self.snapshot, bad), 1, ranker).rows
            first = ranked if len(ranked) else bad[:1]
        moved = refined(self.snapshot, self.analyser.tagger.inventory, query, good, first)
        return moved.without(self.snapshot, bad)

    @one_blas_thread()
    def ranking(self, query: Query, count: int, ranker: str | Ranker = DEFAULT) -> Ranking:
        """The best `count` documents, in order."""
        rank = load_ranker(ranker) if isinstance(ranker, str) else ranker
        if count < 0:
            raise InputError(f"k must be 0 or more, not {count}")
        count = min(count, self.snapshot.size)
        if not (query.words or query.conditions or query.judged) or not query.allowed.any():
            return Ranking(np.zeros(0, np.int64), {}, query)
        ranking = rank(self.snapshot, query, count)
        return with_literals(self.snapshot, ranking, count).best(count)

    def scores(self, query: Query, count: int, ranker: str | Ranker = DEFAULT) -> dict[str, float]:
        """The ids and scores of `ranking`."""
        ranking = self.ranking(query, count, ranker)
        return dict(zip(self.snapshot.ids(ranking.rows), ranking.scores.tolist(), strict=True))

    def rows(self, ids: Ids) -> Array:
        return np.array(list(map(self.snapshot.row_of, listed(ids))), np.int64)


def listed(ids: Ids) -> list[str]:
    """One id or several, each once."""
    return [ids] if isinstance(ids, str) else list(dict.fromkeys(map(str, ids)))
