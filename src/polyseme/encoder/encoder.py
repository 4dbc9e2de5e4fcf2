"""The network that reads a passage, and the vectors that it gives."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from polyseme.encoder.groups import Groups, Ints, integers
from polyseme.encoder.onnx import open_graph
from polyseme.encoder.pieces import Pieces
from polyseme.text.passages import Passage

Floats = NDArray[np.float32]

# In a graph's metadata: it reads passages end to end, each exactly as it would read it alone.
JOINS_PASSAGES = "joins_passages"


@dataclass(frozen=True, slots=True)
class Encoding:
    """`states[piece, layer]` for a low, a middle and the last layer. The pieces of token `i`
    are `bounds[i]:bounds[i + 1]`."""

    states: Floats
    bounds: Ints

    @property
    def passage_vector(self) -> Floats:
        """The mean of the last layer, which is the encoder's sentence embedding. Not normalised."""
        return np.asarray(self.states[:, -1].mean(axis=0))

    def word_vectors(self, spans: Sequence[Sequence[int]]) -> Floats:
        """For each group of tokens, the mean of its pieces in each layer."""
        return self.pooled(integers(chain.from_iterable(spans)), Groups(map(len, spans)))

    def pooled(self, tokens: Ints, words: Groups) -> Floats:
        """`word_vectors` for groups whose tokens are in one array."""
        own = Groups(self.bounds[tokens + 1] - self.bounds[tokens])
        pieces, edges = own.counting_from(self.bounds[tokens]), own.bounds[words.bounds]
        vectors, counts = self.states.take(pieces[edges[:-1]], axis=0), np.diff(edges)
        long = np.flatnonzero(counts > 1)
        long = long[np.argsort(-counts[long])]  # so that those with a further piece come first
        sums, firsts, counts = vectors[long], edges[long], counts[long]
        for step in range(1, counts.max(initial=0)):
            unfinished = np.count_nonzero(counts > step)
            sums[:unfinished] += self.states[pieces[firsts[:unfinished] + step]]
        vectors[long] = sums / counts.astype(np.float32)[:, None, None]
        return vectors

    def mean(self, first: int, end: int) -> Floats:
        """The mean of the last layer over the tokens from `first` up to `end`."""
        return np.asarray(self.means([self.bounds[[first, end]].tolist()])[0])

    def means(self, runs: Sequence[Sequence[int]]) -> Floats:
        """The mean of the last layer over each run of pieces, from its first up to its end."""
        last = self.states[:, -1]
        sums = np.array([np.add.reduce(last[first:end]) for first, end in runs])
        return np.asarray(sums / np.diff(runs).astype(np.float32))

    def edges(self, first_tokens: Sequence[int]) -> list[int]:
        """Of what `encode_all` gave, each passage's first piece and, last, the number of pieces."""
        return [*(self.bounds[first_tokens[:-1]] - 1).tolist(), len(self.states)]

    def apart(self, first_tokens: Sequence[int]) -> list["Encoding"]:
        """Of what `encode_all` gave, each passage's own encoding."""
        runs = zip(pairwise(self.edges(first_tokens)), pairwise(first_tokens), strict=True)
        return [
            Encoding(self.states[start:stop], self.bounds[first:end] - start)
            for (start, stop), (first, end) in runs
        ]


class Encoder:
    """The int8 network in a model's folder. Several threads may call it at once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with ThreadPoolExecutor(1) as pool:  # both are slow to load, and neither holds the GIL
            pieces = pool.submit(Pieces, folder / "tokenizer.json")
            self._graph = open_graph(folder / "encoder.onnx")
        self.pieces = pieces.result()
        self.joins_passages = JOINS_PASSAGES in self._graph.get_modelmeta().custom_metadata_map

    def encode(self, passage: Passage) -> Encoding:
        return self.encode_all([passage])

    def encode_all(self, passages: Sequence[Passage]) -> Encoding:
        """One encoding, whose `bounds` are those of each passage in turn."""
        # A transformer's int8 takes its scales from the whole input, so in a batch a passage's
        # vectors would depend on its neighbours.
        assert self.joins_passages or len(passages) == 1
        ids, bounds = self.pieces.of(*passages)
        (states,) = self._graph.run(None, {"ids": integers(ids)[None]})
        return Encoding(states, integers(bounds))
