"""A bi-encoder: the vector of a word in its context against a vector for each sense."""

from collections.abc import Callable, Iterable, Sequence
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
from polyseme.methods.neural.network import Answer, Network
from polyseme.methods.neural.settings import read_settings
from polyseme.methods.neural.uses import Columns
from polyseme.methods.work import Work
from polyseme.text.passages import Passage

SECOND = "second"  # the folder of a second network, which only `large` has
_BATCH_TOKENS = 1500
_SHARES = 0.25, 0.75  # of the first head's log-odds and the second's

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # `map`, or one on threads


class NeuralModel:
    """The Method in a model folder; docs/models.md describes its files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        files = verify(folder)
        self.settings = read_settings(folder, files)
        folders = [folder, folder / SECOND] if f"{SECOND}/head.onnx" in files else [folder]
        self._networks = [Network(each, self._defined) for each in folders]
        self.encoder = self._networks[0].encoder
        self.sense_vectors = self._networks[0].sense_vectors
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
        return self.work(Batch([(passage, targets)])).result()[0]

    def work(self, batch: Batch) -> Work[list[Scores]]:
        if not batch.targets:
            return self._only_encoding(batch)
        works = [network.work(batch) for network in self._networks]

        def finish(outputs: list[Any]) -> list[Scores]:
            first, *second = (work.finish(own) for work, own in zip(works, outputs, strict=True))
            scores = _blended(first.scores, second[0].scores) if second else first.scores
            return list(first.apart(corrected(batch, scores)))

        return Work(lambda: [work.heavy() for work in works], finish)

    def read(
        self, passage: Passage, targets: Sequence[Target], encoding: Encoding
    ) -> tuple[Scores, Floats]:
        """The scores of one or more targets, and the place of each among the sense vectors."""
        answer = self._networks[0].work(Batch([(passage, targets)]), encoding).result()
        return next(answer.apart(answer.scores)), answer.queries

    def answering(self, batch: Batch) -> Work[Answer]:
        """What the first network makes of a batch with one or more targets, uncorrected."""
        return self._networks[0].work(batch)

    @cached_property
    def columns(self) -> Columns:
        """The layout of what `Scores.vectors` gives."""
        inputs, sense_width = self._definition_map.shape
        return Columns.of(sense_width, inputs // 2)

    @cached_property
    def _definition_map(self) -> Floats:
        return np.asarray(np.load(self.folder / "definition_map.npy"), np.float32)

    def _only_encoding(self, batch: Batch) -> Work[list[Scores]]:
        ids, bounds = self.encoder.cut(batch.passages)
        nothing = np.zeros(0, np.float32)

        def finish(states: Floats) -> list[Scores]:
            encodings = Encoding(states, bounds).apart(batch.first_tokens)
            return [Scores(nothing, nothing, nothing, encoding) for encoding in encodings]

        return Work(lambda: self.encoder.states(ids), finish)

    def _defined(self, sense: Sense) -> Floats:
        return self.definition_vector([sense.word, *sense.synonyms], sense.definition)


def _blended(first: Scores, second: Scores) -> Scores:
    return Scores(
        *(
            _SHARES[0] * getattr(first, name) + _SHARES[1] * getattr(second, name)
            for name in ("senses", "none", "skip")
        )
    )


def neural_part(method: Method) -> NeuralModel:
    """The model itself or, of a trained one, the neural model that it carries."""
    model = innermost(method)
    if not isinstance(model, NeuralModel):
        raise ModelError("this needs a model with an encoder; use --model base")
    return model
