"""A vector for every synset: from its definition and its neighbours', plus a learned part that
it shares with its relatives. So a sense that training never saw can still win."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from polyseme.encoder.weights import quantise
from polyseme.lexicon.wordnet import wordnet

WIDTH = 192
RELATIVES = 7
REREAD_AXES = 256
_PARENTS = ("hypernym", "instance_hypernym")
_KIN = ("verb_group", "pertainym", "topic_domain", "derivation", "similar_to", "also_see")
# Chances, in training, that a synset goes without its learned part or its neighbours, as the
# senses of a user's glossary always do.
UNLEARNED, ISOLATED = 0.25, 0.08


class _LearningRows(nn.Module):
    """A learned row for each synset. They are too many for a dense optimiser."""

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.register_buffer("learned", torch.zeros(count, width))
        self.register_buffer("squared_gradients", torch.full((count, 1), 1e-12))

    def _learned(self, used: Tensor) -> Tensor:
        self._used = used, self.learned[used].requires_grad_()
        return self._used[1]

    def step(self, rate: float) -> None:
        """Adagrad on the rows that the last batch used, with one step size a row."""
        used, learned = self._used
        squares = self.squared_gradients[used] + learned.grad.square().mean(1, keepdim=True)
        self.squared_gradients[used] = squares
        # The floor keeps a sense that was merely an unlikely candidate from taking a full step.
        self.learned.index_add_(0, used, learned.grad / (squares.sqrt() + 2e-5), alpha=-rate)


class SenseTable(_LearningRows):
    def __init__(self, definitions: np.ndarray) -> None:
        super().__init__(len(definitions), WIDTH)
        synsets = wordnet().all_synsets()
        vectors = torch.from_numpy(definitions).float()
        self.mean = vectors.mean(0)
        self.spread = (vectors - self.mean).square().mean((0, 2)).sqrt()[:, None]
        vectors = (vectors - self.mean) / self.spread
        self.axes = torch.linalg.eigh(vectors[:, 0].T @ vectors[:, 0])[1][:, -WIDTH:].T
        neighbours = _neighbour_means(synsets, vectors[:, 0].numpy())
        self.inputs = torch.cat([vectors.flatten(1), neighbours], 1)
        self.relatives, self.shares = _relatives(synsets)
        kinds = np.unique([synset.supersense for synset in synsets], return_inverse=True)[1]
        self.supersenses = torch.from_numpy(kinds)

        self.project = nn.Linear(self.inputs.shape[1], WIDTH, bias=False)
        self.project.weight.data = torch.cat([self.axes * w for w in (0.3, 0.1, 0.4)], 1)
        self.supersense = nn.Embedding(int(kinds.max()) + 1, WIDTH)
        nn.init.normal_(self.supersense.weight, std=0.05)

    def forward(self, rows: Tensor) -> Tensor:
        inputs, shares = self.inputs[rows], self.shares[rows]
        supersenses = self.supersense(self.supersenses[rows])
        used, places = self.relatives[rows].unique(return_inverse=True)
        learned = self._learned(used)
        if self.training:
            chance = torch.rand(len(rows), 1)
            shares = shares * (chance > ISOLATED) * (torch.rand(shares.shape) > UNLEARNED)
            supersenses = supersenses * (chance > ISOLATED)
            inputs[chance[:, 0] <= ISOLATED, -self.mean.shape[1] :] = 0
        else:
            shares = shares * (1 - UNLEARNED)
        shared = functional.embedding_bag(places, learned, per_sample_weights=shares, mode="sum")
        return self.project(inputs) + supersenses + shared

    @torch.no_grad()
    def lone_vectors(self) -> Tensor:
        """What each synset's definition alone gives, as it must for a sense of a glossary."""
        own = self.mean.numel()
        return self.inputs[:, :own] @ self.project.weight[:, :own].T


class RereadTable(nn.Module):
    """A trained table that goes on learning, and is also told how a second encoder reads each
    definition. It forgets half of what it learned, so that those readings have work to do."""

    axes, width = None, WIDTH

    def __init__(self, table: SenseTable, definitions: np.ndarray) -> None:
        super().__init__()
        self.table, self.step = table, table.step
        table.learned /= 2
        table.squared_gradients /= 4
        parts = [_whitened(torch.from_numpy(part).float()) for part in definitions.swapaxes(0, 1)]
        synsets = wordnet().all_synsets()
        self.inputs = torch.cat([*parts, *(_neighbour_means(synsets, p.numpy()) for p in parts)], 1)
        self.project = nn.Linear(self.inputs.shape[1], WIDTH, bias=False)
        nn.init.zeros_(self.project.weight)

    def forward(self, rows: Tensor) -> Tensor:
        return self.table(rows) + self.project(self.inputs[rows])


def _whitened(vectors: Tensor) -> Tensor:
    vectors = vectors - vectors.mean(0)
    variances, axes = torch.linalg.eigh(vectors.T @ vectors / len(vectors))
    return vectors @ (axes / variances.sqrt())[:, -REREAD_AXES:]


class FrozenTable(nn.Module):
    """A finished table's vectors as they are shipped, for another model to share."""

    axes, width = None, WIDTH

    def __init__(self, table: SenseTable) -> None:
        super().__init__()
        steps, scales = quantise(all_vectors(table).numpy())
        self.vectors = torch.from_numpy(steps * scales[:, None])

    def forward(self, rows: Tensor) -> Tensor:
        return self.vectors[rows]

    def step(self, rate: float) -> None:
        """They stay as they are."""


class NarrowTable(_LearningRows):
    """A finished table in the few axes that best keep its products with these queries, plus what
    a student learns. `of_queries` and `of_vectors` take each to those axes."""

    axes = None

    def __init__(self, vectors: Tensor, queries: Tensor, width: int) -> None:
        super().__init__(len(vectors), width)
        variances, axes = torch.linalg.eigh(queries.T @ queries / len(queries))
        spread = (variances / variances.mean()).sqrt()
        weighted = vectors @ (axes * spread)
        worth, kept = torch.linalg.eigh(weighted.T @ weighted)
        # Queries and vectors take equal shares of each axis's worth.
        share = (worth[-width:] / worth[-width:].mean()) ** 0.25
        self.of_queries = (axes / spread) @ kept[:, -width:] * share
        self.of_vectors = (axes * spread) @ kept[:, -width:] / share
        self.vectors = vectors @ self.of_vectors

    def forward(self, rows: Tensor) -> Tensor:
        return self.vectors[rows] + self._learned(rows)


@torch.no_grad()
def all_vectors(table: nn.Module) -> Tensor:
    rows = torch.arange(len(wordnet().all_synsets()))
    return torch.cat([table.eval()(some) for some in rows.split(8192)])


def _neighbour_means(synsets: list, vectors: np.ndarray) -> Tensor:
    links = np.array(
        [(row, to) for row, s in enumerate(synsets) for tos in s.relations.values() for to in tos]
    )
    graph = sparse.csr_array((np.ones(len(links), np.float32), links.T), (len(synsets),) * 2)
    graph = (graph + graph.T).sign()
    walk = sparse.diags_array(1 / graph.sum(1).clip(1)) @ graph
    near = walk @ vectors
    return torch.from_numpy(near + 0.7 * (walk @ near)).float()


def _relatives(synsets: list) -> tuple[Tensor, Tensor]:
    """Each synset, its two nearest ancestors and its closest kin, with the share of each."""

    def linked(row: int, relations: tuple[str, ...]) -> list[int]:
        return [to for name in relations for to in synsets[row].relations.get(name, ())]

    rows, shares = [], []
    for row in range(len(synsets)):
        parent = linked(row, _PARENTS)[:1]
        grandparent = linked(parent[0], _PARENTS)[:1] if parent else []
        kin = list(dict.fromkeys(linked(row, _KIN)))[: RELATIVES - 3]
        weights = [1.0] + [0.6] * len(parent) + [0.3] * len(grandparent)
        weights += [0.6 / len(kin) ** 0.5 for _ in kin]
        padding = RELATIVES - len(weights)
        rows.append([row, *parent, *grandparent, *kin] + [row] * padding)
        shares.append(weights + [0.0] * padding)
    return torch.tensor(rows), torch.tensor(shares)
