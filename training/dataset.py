"""The labelled passages as flat arrays, and batches of them."""

import warnings
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from polyseme.encoder.pieces import Pieces
from polyseme.lexicon.candidates import Candidates
from polyseme.methods import batch as batches
from polyseme.methods.neural import features
from polyseme.text.passages import Passage
from training.labelling import Answer, Labeller
from training.sources import Text

PARTS = ("train", "semcor", "semeval2007")


class Columns:
    """A dataset as it is collected."""

    def __init__(self) -> None:
        self._columns: dict[str, array] = defaultdict(lambda: array("i"))
        self._facts: list[bytes] = []

    def add(
        self,
        text: Text,
        passage: Passage,
        answers: list[Answer],
        cut: tuple[list[int], list[int]],
        known_facts: dict[Candidates, bytes],
    ) -> None:
        """`cut` is the passage's pieces and their bounds. `known_facts` is a cache."""
        columns, (ids, bounds) = self._columns, cut
        columns["ids"].extend(ids)
        columns["id_count"].append(len(ids))
        columns["target_count"].append(len(answers))
        asked = batches.Batch([(passage, [answer.target for answer in answers])])
        columns["open"].extend(features.open_outcomes(asked).ravel().tolist())
        columns["shape"].extend(features.shapes(asked).tolist())
        numbers = features.sentence_numbers(asked)
        for (target, right, outcome, exact), number in zip(answers, numbers, strict=True):
            senses = target.candidates.senses
            if target.candidates not in known_facts:
                known_facts[target.candidates] = _facts(target.candidates, text.own_counts)
            self._facts.append(known_facts[target.candidates])
            own = [p for t in target.tokens for p in range(bounds[t], bounds[t + 1])]
            lemmas = {(s.lemma, s.pos) for s, ok in zip(senses, right, strict=True) if ok}
            columns["pieces"].extend(own)
            columns["right"].extend(right)
            columns["same_lemma"].extend((s.lemma, s.pos) in lemmas for s in senses)
            for name, value in {
                "piece_count": len(own),
                "candidate_count": len(senses),
                "sentence_start": bounds[passage.sentences[number]],
                "sentence_end": bounds[passage.sentences[number + 1]],
                "outcome": -1 if outcome is None else outcome,
                "exact": exact,
                "source": text.source,
                "part": PARTS.index(text.part),
            }.items():
                columns[name].append(value)

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {name: np.array(column) for name, column in self._columns.items()}
        return arrays | {"facts": features.facts_table(self._facts).copy()}


def write_dataset(texts: Iterable[Text], pieces: Pieces, seed: int, path: Path) -> None:
    labeller, columns = Labeller(seed), Columns()
    plain_facts: dict[Candidates, bytes] = {}
    warnings.simplefilter("ignore")
    for text in texts:
        known_facts = {} if text.own_counts else plain_facts
        for passage, answers in labeller(text):
            columns.add(text, passage, answers, pieces.of(passage), known_facts)
    np.savez(path, **columns.arrays())


def _facts(candidates: Candidates, own_counts: Counter[str] | None) -> bytes:
    """WordNet's counts come from SemCor, so a document's own share would give its answers away."""
    counts = own_counts and [max(s.count - own_counts[s.key], 0) for s in candidates.senses]
    return features.sense_facts(candidates, counts)


class Batch(NamedTuple):
    shapes: Tensor
    sources: Tensor
    outcomes: Tensor
    exact: Tensor
    open: Tensor
    # One entry for each candidate.
    owners: Tensor
    facts: Tensor
    right: Tensor
    same_lemma: Tensor


class Dataset:
    def __init__(self, columns: dict[str, np.ndarray]) -> None:
        self.columns = columns
        self._firsts = {
            name: np.concatenate([[0], np.cumsum(self[f"{name}_count"])])
            for name in ("id", "target", "piece", "candidate")
        }

    @classmethod
    def load(cls, *paths: Path) -> "Dataset":
        files = [np.load(path) for path in paths]
        return cls({name: np.concatenate([file[name] for file in files]) for name in files[0]})

    def __getitem__(self, column: str) -> np.ndarray:
        return self.columns[column]

    def of_passages(self, column: str) -> np.ndarray:
        """A column in which all of a passage's targets agree."""
        return self[column][self._firsts["target"][:-1]]

    def members(self, name: str, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ids or targets of passages, or the pieces or candidates of targets; and for each,
        its place in `groups`."""
        counts = self[f"{name}_count"][groups]
        owners = np.repeat(np.arange(len(groups)), counts)
        shifts = self._firsts[name][groups] - (np.cumsum(counts) - counts)
        return np.arange(len(owners)) + shifts[owners], owners

    def ids(self, passages: np.ndarray) -> Tensor:
        """Padded with 0."""
        lengths = self["id_count"][passages]
        padded = np.zeros((len(passages), lengths.max()), np.int64)
        filled = np.arange(lengths.max()) < lengths[:, None]
        padded[filled] = self["ids"][self.members("id", passages)[0]]
        return torch.from_numpy(padded)

    def contexts(self, passages: np.ndarray, states: Tensor) -> tuple[np.ndarray, Tensor]:
        """The targets of passages, and the contexts of `features.gather`, with gradients."""
        targets, owners = self.members("target", passages)
        pieces, piece_owners = self.members("piece", targets)
        places = owners[piece_owners] * states.shape[1] + self["pieces"][pieces]
        own = states.flatten(0, 1).index_select(0, torch.from_numpy(places))
        words = own.new_zeros(len(targets), *own.shape[1:])
        words = words.index_add(0, torch.from_numpy(piece_owners), own)
        words = words / torch.from_numpy(self["piece_count"][targets])[:, None, None]
        sums = torch.nn.functional.pad(states[:, :, -1].cumsum(1), (0, 0, 1, 0))

        def mean(start: np.ndarray, end: np.ndarray) -> Tensor:
            at = torch.from_numpy(owners * sums.shape[1] + np.stack([start, end]))
            low, high = sums.flatten(0, 1).index_select(0, at.flatten()).chunk(2)
            return (high - low) / torch.from_numpy(end - start)[:, None]

        lengths = self["id_count"][passages][owners]
        sentence = mean(self["sentence_start"][targets], self["sentence_end"][targets])
        around = torch.stack([sentence, mean(0 * lengths, lengths)], 1)
        return targets, torch.cat([words, around], 1)

    def batch(self, targets: np.ndarray) -> Batch:
        candidates, owners = self.members("candidate", targets)
        return Batch(
            *(torch.from_numpy(self[c][targets]).long() for c in ("shape", "source", "outcome")),
            torch.from_numpy(self["exact"][targets]).bool(),
            torch.from_numpy(self["open"].reshape(-1, 4)[targets]).bool(),
            torch.from_numpy(owners),
            torch.from_numpy(self["facts"][candidates]),
            *(torch.from_numpy(self[c][candidates]).bool() for c in ("right", "same_lemma")),
        )
