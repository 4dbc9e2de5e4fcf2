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

    def pooled(self, tokens: Ints, groups: Groups) -> Floats:
        """`word_vectors` for groups whose tokens are in one array."""
        pieces, words = pieces_of(self.bounds, tokens, groups)
        vectors = self.states.take(pieces[words.firsts], axis=0)
        long = np.flatnonzero(words.sizes > 1)
        long = long[np.argsort(-words.sizes[long])]  # those with a further piece come first
        sums, firsts, sizes = vectors[long], words.firsts[long], words.sizes[long]
        for step in range(1, sizes.max(initial=0)):
            unfinished = np.count_nonzero(sizes > step)
            sums[:unfinished] += self.states[pieces[firsts[:unfinished] + step]]
        vectors[long] = sums / sizes.astype(np.float32)[:, None, None]
        return vectors

    def apart(self, first_tokens: Sequence[int]) -> list["Encoding"]:
        """Where it is of several passages, each one's own encoding."""
        edges = passage_edges(self.bounds, first_tokens).tolist()
        return [
            Encoding(self.states[start:stop], self.bounds[first:end] - start)
            for (start, stop), (first, end) in zip(
                pairwise(edges), pairwise(first_tokens), strict=True
            )
        ]


def pieces_of(bounds: Ints, tokens: Ints, words: Groups) -> tuple[Ints, Groups]:
    """The pieces of some tokens, and the groups that they form where the tokens form `words`."""
    own = Groups(bounds[tokens + 1] - bounds[tokens])
    edges = own.bounds[words.bounds]
    return own.counting_from(bounds[tokens]), Groups(edges[1:] - edges[:-1])


def passage_edges(bounds: Ints, first_tokens: Sequence[int]) -> Ints:
    """Each passage's opening piece and, last, the number of pieces."""
    return np.append(bounds[first_tokens[:-1]] - 1, bounds[-1] + 1)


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
        ids, bounds = self.cut([passage])
        return Encoding(self.states(ids), bounds)

    def cut(self, passages: Sequence[Passage]) -> tuple[Ints, Ints]:
        """The ids of the passages' pieces, and the bounds of each passage's tokens in turn."""
        # A transformer's int8 takes its scales from the whole input, so in a batch a passage's
        # vectors would depend on its neighbours.
        assert self.joins_passages or len(passages) == 1
        ids, bounds = self.pieces.of(*passages)
        return integers(ids), integers(bounds)

    def states(self, ids: Ints) -> Floats:
        return np.asarray(self._graph.run(None, {"ids": ids[None]})[0])
