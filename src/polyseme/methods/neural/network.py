"""An encoder, its head and its sense vectors: the files of one folder."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.encoder.encoder import Encoder, Encoding, Floats
from polyseme.encoder.onnx import damaged, open_graph
from polyseme.lexicon.candidates import CACHED_FORMS, Candidates
from polyseme.lexicon.sense import Sense
from polyseme.methods.batch import Batch
from polyseme.methods.method import Scores
from polyseme.methods.neural import features
from polyseme.methods.neural.uses import Reading
from polyseme.methods.work import Work


class Answer(NamedTuple):
    """What a head was told about a whole batch, and what it made of that."""

    batch: Batch
    encoding: Encoding
    contexts: Floats
    vectors: Floats
    queries: Floats
    scores: Scores

    def apart(self, scores: Scores) -> Iterator[Scores]:
        """Each passage's share of the batch's scores, which may have been corrected."""
        batch = self.batch
        encodings = self.encoding.apart(batch.first_tokens)
        for question, encoding, (at, senses) in zip(
            batch.questions, encodings, batch.slices(), strict=True
        ):
            of_targets = self.contexts[at], self.queries[at]
            of_senses = self.vectors[senses], self.scores.senses[senses]
            uses = Reading(*question, encoding, *of_targets, *of_senses).uses
            yield Scores(
                scores.senses[senses], scores.none[at], scores.skip[at], encoding, vectors=uses
            )


class Network:
    """`defined` gives the vector of a sense for which it has none."""

    def __init__(self, folder: Path, defined: Callable[[Sense], Floats]) -> None:
        self.encoder = Encoder(folder)
        self._head = open_graph(folder / "head.onnx")
        try:
            self._vectors = np.asarray(np.load(folder / "senses.npy", mmap_mode="r"))
            self._scales = np.load(folder / "scales.npy")
        except OSError as error:
            raise damaged(Path(error.filename), error.strerror) from error
        self._defined = defined
        self._facts = lru_cache(CACHED_FORMS)(features.sense_facts)
        self._other_vectors = lru_cache(CACHED_FORMS)(self._read_other_vectors)

    def sense_vectors(self, rows: Sequence[int] | np.ndarray) -> Floats:
        """The vectors of WordNet's synsets, by `Sense.row`."""
        return np.asarray(self._vectors[rows] * self._scales[rows, None], np.float32)

    def work(self, batch: Batch, encoding: Encoding | None = None) -> Work[Answer]:
        """For a batch with one or more targets, which may have been encoded already."""
        ids, bounds = self.encoder.cut(batch.passages)
        facts = features.facts_table(map(self._facts, batch.candidates))
        rows = facts[:, features.ROW].astype(np.int64)
        all_in_wordnet = rows.min(initial=0) >= 0
        wanted = {"steps": self._vectors, "scales": self._scales, "rows": rows}
        wanted |= features.gathering(batch, bounds)
        told = {"shapes": features.shapes(batch), "owners": batch.senses.owners, "facts": facts}

        def run() -> tuple[Floats, ...]:
            states = self.encoder.states(ids) if encoding is None else encoding.states
            contexts, vectors = features.gather(states, wanted)
            if not all_in_wordnet:
                vectors = np.concatenate(list(map(self._other_vectors, batch.candidates)))
            inputs = {"contexts": contexts, "vectors": vectors, **told}
            return (
                states,
                contexts,
                vectors,
                *self._head.run(["queries", "senses", "others"], inputs),
            )

        def finish(outputs: tuple[Floats, ...]) -> Answer:
            states, contexts, vectors, queries, senses, others = outputs
            others = np.where(features.open_outcomes(batch), others, -np.inf).T
            none = np.logaddexp(others[features.NAME], others[features.UNLISTED])
            skip = np.maximum(others[features.FUNCTION_WORD], others[features.APART])
            scores = Scores(senses, none, skip)
            return Answer(batch, Encoding(states, bounds), contexts, vectors, queries, scores)

        return Work(run, finish)

    def _read_other_vectors(self, candidates: Candidates) -> Floats:
        vectors = np.array(list(map(self._vector_of, candidates.senses)), np.float32)
        return vectors.reshape(-1, self._vectors.shape[1])

    def _vector_of(self, sense: Sense) -> Floats:
        """Another wordnet's sense takes the trained vector of its twin, if it has one."""
        twins = getattr(sense.inventory, "twins", {})
        row = sense.row if sense.in_wordnet else twins.get(sense.row)
        return self._defined(sense) if row is None else np.asarray(self.sense_vectors([row])[0])
