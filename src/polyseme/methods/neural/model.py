"""A bi-encoder: the vector of a word in its context against a vector for each sense."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from polyseme.encoder.encoder import Encoder, Encoding, Floats
from polyseme.encoder.onnx import open_graph
from polyseme.errors import ModelError
from polyseme.lexicon.candidates import CACHED_FORMS, Candidates, Target
from polyseme.lexicon.sense import Sense
from polyseme.methods.batch import Batch
from polyseme.methods.method import Method, Scores, innermost
from polyseme.methods.neural import features
from polyseme.methods.neural.corrections import corrected
from polyseme.methods.neural.definitions import definition_passage, definition_vectors
from polyseme.methods.neural.manifest import verify
from polyseme.methods.neural.uses import Columns, Reading
from polyseme.text.passages import Passage

SECOND = "second"  # the folder of a second encoder and head, which only `large` has
_BATCH_TOKENS = 1000
_SHARES = 0.25, 0.75  # of the first head's log-odds and the second's

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # `map`, or one on threads


class _Heard(NamedTuple):
    """What a head was told about a batch, and what it answered."""

    contexts: Floats
    vectors: Floats
    queries: Floats
    scores: Scores


class NeuralModel:
    """The Method in a model folder; docs/models.md describes its files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        files = verify(folder)
        self.encoder = Encoder(folder)
        self.batch_tokens = _BATCH_TOKENS if self.encoder.joins_passages else 0
        self._head = open_graph(folder / "head.onnx")
        self._second = None
        if f"{SECOND}/head.onnx" in files:
            self._second = Encoder(folder / SECOND), open_graph(folder / SECOND / "head.onnx")
        self._vectors = np.asarray(np.load(folder / "senses.npy", mmap_mode="r"))
        self._scales = np.load(folder / "scales.npy")
        self._facts = lru_cache(CACHED_FORMS)(features.sense_facts)
        self._other_vectors = lru_cache(CACHED_FORMS)(self._read_other_vectors)

    def sense_vectors(self, rows: Sequence[int] | np.ndarray) -> Floats:
        """The vectors of WordNet's synsets, by `Sense.row`."""
        vectors = self._vectors.take(rows, axis=0).astype(np.float32)
        vectors *= self._scales[rows, None]
        return np.asarray(vectors)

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
        heard = self._ask(self._head, batch, encoding)
        scores = heard.scores
        if self._second:
            encoder, head = self._second
            second = self._ask(head, batch, encoder.encode_all(batch.passages)).scores
            blended = {
                name: _SHARES[0] * getattr(scores, name) + _SHARES[1] * getattr(second, name)
                for name in ("senses", "none", "skip")
            }
            scores = replace(scores, **blended)
        return list(_apart(batch, encoding, heard, corrected(batch, scores)))

    def read(
        self, passage: Passage, targets: Sequence[Target], encoding: Encoding
    ) -> tuple[Scores, Floats]:
        """The scores of one or more targets, and the place of each among the sense vectors."""
        batch = Batch([(passage, targets)])
        heard = self._ask(self._head, batch, encoding)
        return next(_apart(batch, encoding, heard, heard.scores)), heard.queries

    def _ask(self, head: Any, batch: Batch, encoding: Encoding) -> _Heard:
        facts = features.facts_table(map(self._facts, batch.candidates))
        rows = facts[:, features.ROW].astype(np.int64)
        if rows.min(initial=0) >= 0:
            vectors = self.sense_vectors(rows)
        else:
            vectors = np.concatenate(list(map(self._other_vectors, batch.candidates)))
        contexts = features.contexts(batch, encoding)
        senses, others, queries = head.run(
            ["senses", "others", "queries"],
            {
                "contexts": contexts,
                "shapes": features.shapes(batch),
                "owners": batch.senses.owners,
                "facts": facts,
                "vectors": vectors,
            },
        )
        others = np.where(features.open_outcomes(batch), others, -np.inf).T
        none = np.logaddexp(others[features.NAME], others[features.UNLISTED])
        skip = np.maximum(others[features.FUNCTION_WORD], others[features.APART])
        return _Heard(contexts, vectors, queries, Scores(senses, none, skip))

    @cached_property
    def columns(self) -> Columns:
        """The layout of what `Scores.vectors` gives."""
        inputs, sense_width = self._definition_map.shape
        return Columns.of(sense_width, inputs // 2)

    @cached_property
    def _definition_map(self) -> Floats:
        return np.asarray(np.load(self.folder / "definition_map.npy"), np.float32)

    def _read_other_vectors(self, candidates: Candidates) -> Floats:
        vectors = np.array(list(map(self._vector_of, candidates.senses)), np.float32)
        return vectors.reshape(-1, self._vectors.shape[1])

    def _vector_of(self, sense: Sense) -> Floats:
        """Another wordnet's sense takes the trained vector of its twin, if it has one."""
        twins = getattr(sense.inventory, "twins", {})
        row = sense.row if sense.in_wordnet else twins.get(sense.row)
        if row is None:
            return self.definition_vector([sense.word, *sense.synonyms], sense.definition)
        return np.asarray(self.sense_vectors([row])[0])


def _apart(batch: Batch, encoding: Encoding, heard: _Heard, scores: Scores) -> Iterator[Scores]:
    """Each passage's share of a batch's scores."""
    each = zip(batch.questions, encoding.apart(batch.first_tokens), batch.slices(), strict=True)
    for question, own, (targets, senses) in each:
        of_targets = heard.contexts[targets], heard.queries[targets]
        reading = Reading(
            *question, own, *of_targets, heard.vectors[senses], heard.scores.senses[senses]
        )
        yield Scores(
            scores.senses[senses],
            scores.none[targets],
            scores.skip[targets],
            own,
            None,
            reading.uses,
        )


def neural_part(method: Method) -> NeuralModel:
    """The model itself or, of a trained one, the neural model that it carries."""
    model = innermost(method)
    if not isinstance(model, NeuralModel):
        raise ModelError("this needs a model with an encoder; use --model base")
    return model
