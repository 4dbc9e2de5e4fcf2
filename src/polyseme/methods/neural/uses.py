"""The vector of a word's use, by which it is compared with a user's examples and definitions.

Trained models store weights for these columns, so a change here needs a new folder format.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

import numpy as np

from polyseme.encoder.encoder import Encoding, Floats
from polyseme.encoder.groups import Groups
from polyseme.lexicon.candidates import Target
from polyseme.lexicon.function_words import GRAMMAR_WORDS
from polyseme.text.passages import Passage

ONE, UNLISTED = 0, 1  # columns: always 1; and 1 for a word without listed senses

_GRAMMAR_WEIGHT = 0.05
_FOCUS = 8.0  # how much more a piece counts for being like the word
_REACH = 14.0  # pieces
_TEMPERATURE = 2.0
_GRAMMAR_PARTS = np.array([[0.84], [0.38], [0.38]], np.float32)  # word, piece before, piece after


class Columns(NamedTuple):
    """Where the parts of a use's vector are, after the first two columns. Each is 1 long."""

    query: slice  # its place among the sense vectors
    leaning: slice  # the mean of its listed senses' vectors, by their tempered probabilities
    topic: slice  # the words around it, above all those that are related to it
    # Then the word in the last layer; and in the middle one, with the pieces on either side.

    @classmethod
    def of(cls, sense_width: int, encoder_width: int) -> "Columns":
        edges = accumulate([2, sense_width, sense_width, encoder_width])
        return cls(*starmap(slice, pairwise(edges)))


class Reading(NamedTuple):
    """A passage as the encoder and the head saw it. `vectors` has a row for each candidate."""

    passage: Passage
    targets: Sequence[Target]
    encoding: Encoding
    contexts: Floats
    queries: Floats
    vectors: Floats
    senses: Floats

    def uses(self, places: Sequence[int]) -> Floats:
        """A row for each of the targets at these places."""
        at = np.array(places, np.int64)
        states, targets = self.encoding.states, [self.targets[place] for place in places]
        firsts, ends = _edges(self.encoding, targets)
        word = unit(self.contexts[at, 2])
        around = [self.contexts[at, 1], states[firsts - 1, 0], states[ends, 0]]
        grammar = unit(np.stack(around, axis=1)) * _GRAMMAR_PARTS
        topic = topics(self.passage, self.encoding, targets, word)
        leaning = self._leanings(at)
        flags = np.stack([np.ones(len(at)), ~leaning.any(axis=1)], axis=1)
        parts = flags, unit(self.queries[at]), leaning, topic, word, grammar.reshape(len(at), -1)
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def _leanings(self, at: np.ndarray) -> Floats:
        is_own = Groups(len(t.candidates.senses) for t in self.targets).owners == at[:, None]
        rows = np.flatnonzero(is_own.any(axis=0))
        scores = np.where(is_own[:, rows], self.senses[rows], -np.inf)
        weights = np.exp((scores - scores.max(axis=1, keepdims=True, initial=-1e4)) / _TEMPERATURE)
        return unit(weights @ unit(self.vectors[rows]))


def topics(
    passage: Passage, encoding: Encoding, targets: Sequence[Target], words: Floats
) -> Floats:
    """The `topic` of each target, given its unit vector in the last layer."""
    (firsts, ends), sizes = _edges(encoding, targets), np.diff(encoding.bounds)
    pieces = unit(encoding.states[1:-1, -1])
    worth = [
        1.0 if word not in GRAMMAR_WORDS and word.isalpha() else _GRAMMAR_WEIGHT
        for word in passage.words
    ]
    place = np.arange(1, len(pieces) + 1)
    gaps = np.maximum(firsts[:, None] - place, place - ends[:, None] + 1).astype(np.float32)
    # The word's own pieces count only where it stands alone.
    weights = np.exp(_FOCUS * words @ pieces.T - np.where(gaps > 0, gaps / _REACH, 20))
    weights *= np.repeat(np.divide(worth, sizes, dtype=np.float32), sizes)
    return unit(weights @ pieces)


def _edges(encoding: Encoding, targets: Sequence[Target]) -> np.ndarray:
    """Each target's first piece, and then each one's end."""
    return encoding.bounds[[(t.tokens[0], t.tokens[-1] + 1) for t in targets]].T


def unit(vectors: Floats) -> Floats:
    """Vectors of length 1 along the last axis. Zeros stay zeros."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-9)[..., None], np.float32)
