"""A bi-encoder: the vector of a word in its context against a vector for each sense."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.encoder.encoder import Encoding, Floats
from polyseme.errors import ModelError
from polyseme.lexicon.candidates import Target
from polyseme.lexicon.sense import Sense
from polyseme.methods.batch import Batch
from polyseme.methods.method import Method, Scores, innermost
from polyseme.methods.neural.corrections import corrected
from polyseme.methods.neural.definitions import definition_passage, definition_vectors
from polyseme.methods.neural.manifest import verify
from polyseme.methods.neural.network import Network
from polyseme.methods.neural.uses import Columns
from polyseme.text.passages import Passage

SECOND = "second"  # the folder of a second network, which only `large` has
_BATCH_TOKENS = 1000
_SHARES = 0.25, 0.75  # of the first head's log-odds and the second's

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # `map`, or one on threads


class NeuralModel:
    """The Method in a model folder; docs/models.md describes its files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        files = verify(folder)
        self._first = Network(folder, self._defined)
        self._second = None
        if f"{SECOND}/head.onnx" in files:
            self._second = Network(folder / SECOND, self._defined)
        self.encoder, self.sense_vectors = self._first.encoder, self._first.sense_vectors
        self.batch_tokens = _BATCH_TOKENS if self.encoder.joins_passages else 0

    def definition_vector(self, words: Sequence[str], definition: str) -> Floats:
        """The vector of a sense that WordNet lacks, from its words and its definition."""
        passage, word_tokens = definition_passage(words, definition)
        return self.defined_by(self.encoder.encode(passage), word_tokens)

    def defined_by(self, encoding: Encoding, word_tokens: int) -> Floats:
        """`definition_vector` for an encoded `definition_passage`."""
        read = definition_vectors(encoding, word_tokens)
        return np.asarray(read.ravel() @ self._definition_map[:-1] + self._definition_map[-1])

    def score(self, passage: Passage, targets: Sequence[Target]) -> Scores:
        return self.score_batch(Batch([(passage, targets)]))[0]

    def score_batch(self, batch: Batch) -> list[Scores]:
        encoding = self.encoder.encode_all(batch.passages)
        if not batch.targets:
            nothing = np.zeros(0, np.float32)
            return [
                Scores(nothing, nothing, nothing, e) for e in encoding.apart(batch.first_tokens)
            ]
        answer = self._first.answer(batch, encoding)
        scores = answer.scores
        if self._second:
            encoding = self._second.encoder.encode_all(batch.passages)
            second = self._second.answer(batch, encoding).scores
            blended = {
                name: _SHARES[0] * getattr(scores, name) + _SHARES[1] * getattr(second, name)
                for name in ("senses", "none", "skip")
            }
            scores = replace(scores, **blended)
        return list(answer.apart(corrected(batch, scores)))

    def read(
        self, passage: Passage, targets: Sequence[Target], encoding: Encoding
    ) -> tuple[Scores, Floats]:
        """The scores of one or more targets, and the place of each among the sense vectors."""
        answer = self._first.answer(Batch([(passage, targets)]), encoding)
        return next(answer.apart(answer.scores)), answer.queries

    @cached_property
    def columns(self) -> Columns:
        """The layout of what `Scores.vectors` gives."""
        inputs, sense_width = self._definition_map.shape
        return Columns.of(sense_width, inputs // 2)

    @cached_property
    def _definition_map(self) -> Floats:
        return np.asarray(np.load(self.folder / "definition_map.npy"), np.float32)

    def _defined(self, sense: Sense) -> Floats:
        return self.definition_vector([sense.word, *sense.synonyms], sense.definition)


def neural_part(method: Method) -> NeuralModel:
    """The model itself or, of a trained one, the neural model that it carries."""
    model = innermost(method)
    if not isinstance(model, NeuralModel):
        raise ModelError("this needs a model with an encoder; use --model base")
    return model
