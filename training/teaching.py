"""What `large` says of plain text, for the smaller models to learn."""

import random
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from polyseme.encoder.encoder import Encoder
from polyseme.lexicon.candidates import CandidateFinder, Candidates
from polyseme.lexicon.wordnet import wordnet
from polyseme.methods.batch import Batch
from polyseme.methods.neural import features
from polyseme.text.passages import passages
from training.convolution import WIDTH
from training.dataset import Columns, Dataset
from training.labelling import Answer
from training.scorer import Scorer
from training.sources import Source, Text

PASSAGE_SIZES = (112,) * 6 + (56, 24)


class Topics:
    """Takes MiniLM's vectors to the axes on which WordNet's definitions differ most."""

    def __init__(self, definitions: np.ndarray) -> None:
        vectors = definitions[:, 0].astype(np.float32)
        axes = np.linalg.eigh(np.cov(vectors.T))[1][:, -WIDTH:]
        self._centre, self._axes = torch.from_numpy(vectors.mean(0)), torch.tensor(axes).float()

    def __call__(self, vectors: Tensor) -> Tensor:
        return (vectors - self._centre) @ self._axes


class Teacher:
    """`stock` is the pretrained MiniLM. The students keep its vectors, for search."""

    def __init__(self, encoder: Path, scorer: Scorer, stock: Path, topics: Topics) -> None:
        self._encoder, self._scorer, self._stock = Encoder(encoder), scorer.eval(), Encoder(stock)
        self._finder = CandidateFinder(wordnet())
        self._facts: dict[Candidates, bytes] = {}
        self._topics = topics

    def write_lessons(self, texts: Iterable[str], path: Path) -> None:
        """A dataset in the students' pieces, with the teacher's `senses`, `others` and `queries`,
        and the stock encoder's `passage_vectors` and, in fewer axes, `piece_vectors`."""
        warnings.simplefilter("ignore")
        columns, contexts, passage_vectors, piece_vectors = Columns(), [], [], []
        for plain in texts:
            text = Text(plain, [], Source.SEMCOR)
            for passage in passages(plain, random.Random(plain).choice(PASSAGE_SIZES)):
                targets = [t for t in self._finder.find(passage) if t.candidates.senses]
                if not targets:
                    continue
                answers = [Answer(t, [False] * len(t.candidates.senses)) for t in targets]
                columns.add(text, passage, answers, self._stock.pieces.of(passage), self._facts)
                encoding = self._encoder.encode(passage)
                wanted = features.gathering(Batch([(passage, targets)]), encoding.bounds)
                read, _ = features.gather(encoding.states, wanted)
                contexts.append(read.astype(np.float16))
                stock = self._stock.encode(passage)
                passage_vectors.append(stock.passage_vector)
                piece_vectors.append(self._topics(torch.from_numpy(stock.states[:, -1])))
        dataset = Dataset(columns.arrays())
        taught = self._scores(dataset, np.concatenate(contexts)) | {
            "passage_vectors": np.array(passage_vectors),
            "piece_vectors": np.concatenate(piece_vectors),
        }
        np.savez(path, **dataset.columns, **{n: a.astype(np.float16) for n, a in taught.items()})

    @torch.no_grad()
    def _scores(self, dataset: Dataset, contexts: np.ndarray) -> dict[str, np.ndarray]:
        parts = [
            self._scorer(torch.from_numpy(contexts[targets]).float(), dataset.batch(targets))[:3]
            for targets in np.array_split(np.arange(len(contexts)), len(contexts) // 1024 + 1)
        ]
        joined = (torch.cat(part).numpy() for part in zip(*parts, strict=True))
        return dict(zip(("senses", "others", "queries"), joined, strict=True))
