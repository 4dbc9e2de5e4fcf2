"""The two stages: the head on cached vectors, then head and encoder together."""

import time
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from training.bert import Bert
from training.dataset import Dataset
from training.scorer import Scorer
from training.sources import Source

Step = TypeVar("Step")

HEAD_EPOCHS = 2
HEAD_BATCH = 1024
PIECES_A_BATCH = 1024
# How often fine-tuning sees a passage of each source; SemCor's verbs-only files, a third of that.
VISITS = {Source.SEMCOR: 3.0, Source.GLOSSES: 1.0, Source.EXAMPLES: 1.5}
# Search uses the encoder's passage vectors, so they are held close to the pretrained ones.
PASSAGE_VECTOR_WEIGHT = 4.0
SECONDS_BETWEEN_CHECKPOINTS = 180


def fit_head(scorer: Scorer, dataset: Dataset, contexts: np.ndarray, checkpoint: Path) -> None:
    random = np.random.default_rng(torch.initial_seed())
    training = np.flatnonzero(dataset["part"] == 0)
    order = np.concatenate([random.permutation(training) for _ in range(HEAD_EPOCHS)])

    def loss(targets: np.ndarray) -> Tensor:
        return scorer.loss(torch.from_numpy(contexts[targets]).float(), dataset.batch(targets))

    batches = np.array_split(order, len(order) // HEAD_BATCH)
    descend({scorer: 1.5e-3}, scorer, 0.2, loss, batches, checkpoint)


def fine_tune(
    bert: Bert, scorer: Scorer, dataset: Dataset, contexts: np.ndarray, checkpoint: Path
) -> None:
    def loss(passages: np.ndarray) -> Tensor:
        targets, vectors = dataset.contexts(passages, bert(dataset.ids(passages)))
        pretrained = torch.from_numpy(contexts[targets, -1]).float()
        drift = 1 - torch.cosine_similarity(vectors[:, -1], pretrained).mean()
        return scorer.loss(vectors, dataset.batch(targets)) + PASSAGE_VECTOR_WEIGHT * drift

    batches = passage_batches(dataset, VISITS)
    descend({scorer: 3e-4, bert: 1.5e-4}, scorer, 0.1, loss, batches, checkpoint)


class Round(NamedTuple):
    visits: dict[Source, float]
    encoder_rate: float
    head_rate: float
    table_rate: float


def adapt(bert: Bert, scorer: Scorer, dataset: Dataset, plan: Round, checkpoint: Path) -> None:
    """The head and the encoder's adapters, together."""

    def loss(passages: np.ndarray) -> Tensor:
        targets, vectors = dataset.contexts(passages, bert(dataset.ids(passages)))
        return scorer.loss(vectors, dataset.batch(targets))

    rates = {scorer: plan.head_rate, bert: plan.encoder_rate}
    descend(rates, scorer, plan.table_rate, loss, passage_batches(dataset, plan.visits), checkpoint)


def passage_batches(
    dataset: Dataset, by_source: dict[Source, float], size: int = PIECES_A_BATCH
) -> list[np.ndarray]:
    """Passages of like length, about `size` pieces at a time, in random order."""
    random = np.random.default_rng(torch.initial_seed())
    sources, lengths = dataset.of_passages("source"), dataset["id_count"]
    visits = np.array([by_source[source] for source in Source])[sources]
    _, owners = dataset.members("target", np.arange(len(lengths)))
    is_sparse = dataset["exact"].any() & (np.bincount(owners, dataset["exact"]) < lengths / 5)
    visits = np.where((sources == Source.SEMCOR) & is_sparse, visits / 3, visits)
    visits *= dataset.of_passages("part") == 0
    batches = []
    for visit in range(int(np.ceil(visits.max()))):
        passages = np.flatnonzero(random.random(len(visits)) < visits - visit)
        passages = passages[np.argsort(lengths[passages] + 3 * random.random(len(passages)))]
        numbers = np.cumsum(lengths[passages]) // size
        batches += np.split(passages, np.flatnonzero(np.diff(numbers)) + 1)
    return [batches[at] for at in random.permutation(len(batches))]


def interleaved(lists: Iterable[list[Step]]) -> list[Step]:
    """Each list, spread evenly over the whole."""
    placed = [((at + 0.5) / len(steps), step) for steps in lists for at, step in enumerate(steps)]
    return [step for _, step in sorted(placed, key=itemgetter(0))]


def descend(
    rates: dict[nn.Module, float],
    scorer: Scorer,
    table_rate: float,
    loss_of: Callable[[Step], Tensor],
    batches: Sequence[Step],
    checkpoint: Path,
) -> None:
    """AdamW with a warm-up and a linear decay, going on from the checkpoint if there is one."""
    model = nn.ModuleList(rates).train()
    groups = [{"params": module.parameters()} for module in rates]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        torch.set_rng_state(saved["random"])
        done = saved["done"]
    saved_at, losses = time.monotonic(), []
    for step in range(done, len(batches)):
        share = min((step + 1) / (0.04 * len(batches)), 1 - step / len(batches))
        for group, rate in zip(optimiser.param_groups, rates.values(), strict=True):
            group["lr"] = rate * share
        loss = loss_of(batches[step])
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        scorer.table.step(table_rate * share)
        losses.append(loss.item())
        if time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS or step + 1 == len(batches):
            print(f"step {step + 1} of {len(batches)}: loss {np.mean(losses):.3f}", flush=True)
            state = {"model": model.state_dict(), "optimiser": optimiser.state_dict()}
            unfinished = checkpoint.with_suffix(".partial")
            torch.save(state | {"random": torch.get_rng_state(), "done": step + 1}, unfinished)
            unfinished.replace(checkpoint)
            saved_at, losses = time.monotonic(), []
