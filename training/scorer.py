"""The head that scores candidates, and the losses that train it."""

from contextlib import nullcontext

import torch
from torch import Tensor, nn
from torch.nn import functional

from polyseme.methods.neural import features
from polyseme.text.passages import Case
from training.bert import drop, in_bfloat16
from training.dataset import Batch
from training.sense_table import WIDTH
from training.sources import Source

_NEVER = -1e4
_IS_UNCOUNTED = features.FACTS + 4
# At full strength the sentence's and the passage's means let the head memorise documents.
CONTEXT_WEIGHTS = torch.tensor([1, 1, 1, 0.4, 0.2])
CASELESS_SHARE = 0.12


class Head(nn.Module):
    """What head.onnx holds. There are `axes` if its encoder also read the definitions."""

    def __init__(self, sample: Tensor, axes: Tensor | None, hidden: int, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", sample.mean(0))
        self.read = nn.Linear(self.mean.numel(), hidden + width)
        variance = (sample - self.mean).square().mean(0)
        if axes is not None:
            # The direct path starts as the similarity of the context's text to the definition's.
            start = torch.cat([axes * weight for weight in (0, 0.1, 0.3, 0.25, 0.25)], 1)
            self.read.weight.data[hidden:] = start
            variance = variance.mean(1, keepdim=True)
        self.register_buffer("scale", CONTEXT_WEIGHTS[:, None] / variance.sqrt())
        self.shape = nn.Embedding(features.SHAPES, hidden)
        nn.init.normal_(self.shape.weight, std=0.3)
        self.query = nn.Linear(hidden, width)
        self.classes = nn.Linear(hidden, 8)  # four parts of speech, four other outcomes
        self.prior_facts = nn.Linear(features.FACT_COLUMNS - features.FACTS, 32)
        self.prior_shape = nn.Embedding(features.SHAPES * 4, 32)
        nn.init.normal_(self.prior_shape.weight, std=0.1)
        self.prior = nn.Linear(32, len(Source))
        self.frequency = nn.Parameter(torch.tensor([0.5, 0.3, 0.0]))
        self.rank = nn.Parameter(torch.tensor(0.5))
        # Weights of the context and the prior, fitted last, on text that training never saw.
        self.calibration = nn.Parameter(torch.ones(2), requires_grad=False)
        self.outcome_bias = nn.Parameter(torch.zeros(4), requires_grad=False)

    def forward(
        self,
        contexts: Tensor,
        shapes: Tensor,
        owners: Tensor,
        facts: Tensor,
        vectors: Tensor,
        sources: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        x = drop(((contexts - self.mean) * self.scale).flatten(1), 0.2, self.training)
        with in_bfloat16() if torch.is_grad_enabled() else nullcontext():
            read = self.read(x)
        hidden, direct = read.float().split(self.query.weight.shape[::-1], 1)
        hidden = drop(functional.gelu(hidden + self.shape(shapes)), 0.2, self.training)
        queries = (self.query(hidden) + direct) * WIDTH**-0.5
        classes = self.classes(hidden)
        pos = facts[:, features.POS].long()
        fit = (queries.index_select(0, owners) * vectors).sum(1)
        fit = fit + classes.flatten().index_select(0, owners * 8 + pos)

        prior = self.prior_facts(facts[:, features.FACTS :])
        prior = self.prior(functional.relu(prior + self.prior_shape(shapes[owners] * 4 + pos)))
        log_share = facts[:, features.FACTS + 1]
        rank = self.rank * facts[:, features.RANK] * facts[:, _IS_UNCOUNTED]
        if sources is None:
            prior = prior[:, Source.SEMCOR] + log_share * self.frequency[Source.SEMCOR] - rank
        else:
            # WordNet orders senses by their SemCor counts, so there the order tells the answer.
            is_fair = sources == Source.GLOSSES
            prior = prior + log_share[:, None] * self.frequency
            prior = prior.gather(1, sources[owners, None])[:, 0] - rank * is_fair[owners]
        senses = self.calibration[0] * fit + self.calibration[1] * prior
        return senses, self.calibration[0] * classes[:, 4:] + self.outcome_bias, queries


class Scorer(nn.Module):
    def __init__(self, table: nn.Module, sample: Tensor, hidden: int = 512) -> None:
        super().__init__()
        self.table = table
        self.head = Head(sample, table.axes, hidden, table.width)

    def forward(self, contexts: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        rows, places = batch.facts[:, features.ROW].long().unique(return_inverse=True)
        vectors = self.table(rows).index_select(0, places)
        shapes = batch.shapes
        if self.training:
            caseless = shapes - shapes % len(Case) + Case.UNKNOWN
            shapes = torch.where(torch.rand(len(shapes)) < CASELESS_SHARE, caseless, shapes)
        scores = self.head(contexts, shapes, batch.owners, batch.facts, vectors, batch.sources)
        return *scores, vectors

    def loss(self, contexts: Tensor, batch: Batch) -> Tensor:
        senses, others, queries, vectors = self(contexts, batch)
        among_all, among_lemma = choice_losses(senses, others, batch)
        # Without the right lemma's right senses, the answer is "unlisted".
        wrong = total(senses, batch, batch.same_lemma & ~batch.right)
        without = functional.softplus(wrong - others[:, features.UNLISTED])
        mixed = 0.5 * among_all + (0.7 * among_lemma + 0.02 * without) * batch.exact
        return mixed.mean() + 0.25 * _contrast(queries, vectors, batch) / len(others)


def choice_losses(senses: Tensor, others: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """For each target, the loss among all that raw text offers, and among its lemma's senses."""
    right = total(senses, batch, batch.right)
    outcome = others.gather(1, batch.outcomes.clamp(min=0)[:, None])[:, 0]
    among_all = _everything(senses, others, batch) - torch.where(batch.outcomes < 0, right, outcome)
    return among_all, total(senses, batch, batch.same_lemma) - right


def log_chances(senses: Tensor, others: Tensor, batch: Batch) -> Tensor:
    """Of each candidate, and then of each open outcome."""
    everything = _everything(senses, others, batch)
    return torch.cat(
        [senses - everything[batch.owners], (others - everything[:, None])[batch.open]]
    )


def _everything(senses: Tensor, others: Tensor, batch: Batch) -> Tensor:
    return torch.logaddexp(
        total(senses, batch, torch.ones_like(batch.right)),
        others.masked_fill(~batch.open, _NEVER).logsumexp(1),
    )


def best(senses: Tensor, batch: Batch, among: Tensor) -> Tensor:
    """Each target's top score among the marked candidates."""
    top = senses.new_full(batch.shapes.shape, _NEVER)
    return top.scatter_reduce(0, batch.owners, senses.masked_fill(~among, _NEVER), "amax")


def total(senses: Tensor, batch: Batch, among: Tensor) -> Tensor:
    """Each target's log-sum-exp over the marked candidates."""
    top = best(senses.detach(), batch, among)
    terms = (senses - top[batch.owners]).masked_fill(~among, -30).exp()
    return top + torch.zeros_like(top).index_add(0, batch.owners, terms).log()


def _contrast(queries: Tensor, vectors: Tensor, batch: Batch) -> Tensor:
    """Each sure answer against the others in the batch: it gives scores an absolute scale, and
    lets words with one sense teach the space."""
    answers = torch.bincount(batch.owners[batch.right], minlength=len(queries))
    sure = torch.nonzero(batch.right & (batch.exact & (answers == 1))[batch.owners])[:, 0]
    rows = batch.facts[sure, features.ROW]
    scores = queries[batch.owners[sure]] @ vectors[sure].T
    scores = scores.masked_fill((rows[:, None] == rows).fill_diagonal_(False), _NEVER)
    return functional.cross_entropy(scores, torch.arange(len(sure)), reduction="sum")
