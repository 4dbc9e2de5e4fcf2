"""Compact codes for the use of a word, and for the vector of a passage."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.encoder.encoder import Encoder, Encoding, Floats
from polyseme.encoder.groups import Groups, integers
from polyseme.lexicon.wordnet import wordnet
from polyseme.search.columns import CODE_BITS, Array
from polyseme.search.terms import searched_tokens
from polyseme.tagging.threads import one_blas_thread
from polyseme.text.passages import passages

_SAMPLED_SYNSETS = range(0, 117_000, 1500)
_SIGNS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) * np.float32(2) - 1
_DECODED = (_SIGNS / CODE_BITS**0.5).astype(np.float32)
# By the number of differing bits: a random plane parts two vectors with a chance of angle / pi.
_COSINES = np.cos(np.arange(CODE_BITS + 1) * np.pi / CODE_BITS).clip(0)


class Codebook(NamedTuple):
    """How one index turns a word's vectors into a use: CODE_BITS values, whose signs it keeps."""

    centre: Floats
    projection: Floats

    @classmethod
    @one_blas_thread()
    def fit(cls, encoder: Encoder) -> "Codebook":
        """From the encoder alone, so that a document's codes never depend on the others."""
        lexicon = wordnet()
        senses = [lexicon.sense(lexicon.synset_name(row)) for row in _SAMPLED_SYNSETS]
        vectors = [
            _last_layer(encoder.encode(passage), searched_tokens(passage))
            for sense in senses
            for passage in passages(sense.definition)
        ]
        centre = np.concatenate(vectors).mean(axis=0)
        random = np.random.default_rng(0).normal(size=(len(centre), CODE_BITS))
        left, _, right = np.linalg.svd(random, full_matrices=False)
        return cls(centre, (left @ right).astype(np.float32))

    @classmethod
    def load(cls, path: Path) -> "Codebook":
        with np.load(path) as arrays:
            return cls(**arrays)

    @property
    def width(self) -> int:
        return len(self.centre)

    def save(self, path: Path) -> None:
        np.savez(path, **self._asdict())

    def uses(self, encoding: Encoding, tokens: Sequence[int]) -> Floats:
        return (_last_layer(encoding, tokens) - self.centre) @ self.projection


def _last_layer(encoding: Encoding, tokens: Sequence[int]) -> Floats:
    last = Encoding(encoding.states[:, -1:], encoding.bounds)
    return last.pooled(integers(tokens), Groups(np.ones(len(tokens), np.int64)))[:, 0]


def encode(uses: Floats) -> Array:
    return np.packbits(uses > 0, axis=-1)


def decode(codes: Array) -> Floats:
    """Unit vectors for stored codes."""
    return np.asarray(_DECODED.take(codes, axis=0).reshape(len(codes), CODE_BITS))


def nearest(codes: Array, firsts: Array, uses: Floats) -> tuple[Array, Array]:
    """Estimates of highest cosines: for each run of codes, which start at `firsts`, with each
    use; and for each code with any use."""
    planes = np.ascontiguousarray(codes.view("<u8").T)
    fewest = np.empty((len(uses), len(firsts)), np.uint8)
    from_any = np.full(len(codes), CODE_BITS // 2, np.uint8)
    for row, bits in zip(fewest, encode(uses).view("<u8"), strict=True):
        differing = np.bitwise_count(planes ^ bits[:, None]).sum(axis=0, dtype=np.uint8)
        np.minimum.reduceat(differing, firsts, out=row)
        np.minimum(from_any, differing, out=from_any)
    return _COSINES.take(fewest.T), _COSINES.take(from_any)


def signs(vector: Floats) -> Array:
    """A vector's signs, 64 to a number."""
    bits = np.zeros(-(-len(vector) // 64) * 64, bool)
    bits[: len(vector)] = vector > 0
    return np.packbits(bits).view("<u8")
