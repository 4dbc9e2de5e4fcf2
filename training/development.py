"""Scores on the development sets, and calibration on them."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from polyseme.methods.neural import features
from training.dataset import PARTS, Dataset
from training.encoding import encode_targets
from training.scorer import Scorer, best, choice_losses, total

# The share of words with a listed sense that may be called unlisted.
FALSE_UNLISTED = 0.003


@torch.no_grad()
def report(scorer: Scorer, dataset: Dataset, contexts: np.ndarray) -> str:
    """Accuracy with the lemma given, on senses without a count, and among all outcomes."""
    scorer.eval()
    parts = []
    for number, name in list(enumerate(PARTS))[1:]:
        targets = np.flatnonzero(dataset["part"] == number)
        batch = dataset.batch(targets)
        senses, others, *_ = scorer(torch.from_numpy(contexts[targets]).float(), batch)
        right = best(senses, batch, batch.right)
        given = (right >= best(senses, batch, batch.same_lemma)).float()
        other, outcome = others.masked_fill(~batch.open, -1e4).max(1)
        top = best(senses, batch, torch.ones_like(batch.right))
        raw = torch.where(other > top, outcome == batch.outcomes, right >= top).float()
        rare = batch.exact & (best(batch.facts[:, features.FACTS], batch, batch.right) == 0)
        loss = choice_losses(senses, others, batch)[1][batch.exact].mean()
        shares = [given[batch.exact], given[rare], raw[batch.exact], raw[batch.outcomes >= 0]]
        parts.append(
            "{} {:.1%} (loss {:.3f}, rare {:.1%}, raw {:.1%}, senseless {:.1%})".format(
                name, shares[0].mean(), loss, *(share.mean() for share in shares[1:])
            )
        )
    return "\n  ".join(parts)


def calibrate_to(encoder: Path, scorer: Scorer, dataset: Dataset) -> np.ndarray:
    """Calibrate the head to the int8 encoder in a folder. Gives the contexts that it read."""
    contexts = encode_targets(encoder, dataset, np.flatnonzero(dataset.of_passages("part")))
    calibrate(scorer, dataset, contexts)
    print(f"{encoder.name}, in int8:\n ", report(scorer, dataset, contexts), flush=True)
    return contexts


def calibrate(scorer: Scorer, dataset: Dataset, contexts: np.ndarray) -> None:
    """Fit the weights of context and prior, and the biases of the other outcomes."""
    scorer.eval().requires_grad_(False)
    targets = np.flatnonzero(dataset["part"] > 0)
    batch = dataset.batch(targets)
    # The sets count alike: users' text is no more like SemCor than semeval2007 is.
    parts = dataset["part"][targets]
    shares = torch.tensor(1 / np.bincount(parts)[parts])
    head = scorer.head
    scores = []
    head.outcome_bias.zero_()
    for weights in torch.eye(2):
        head.calibration.copy_(weights)
        with torch.no_grad():
            scores.append(scorer(torch.from_numpy(contexts[targets]).float(), batch)[:2])
    (fit, others), (prior, _) = scores
    weights, bias = torch.ones(2, requires_grad=True), torch.zeros(4, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights, bias], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        senses = weights[0] * fit + weights[1] * prior
        among_all, among_lemma = choice_losses(senses, weights[0] * others + bias, batch)
        mean = ((among_all + among_lemma * batch.exact) * shares).sum()
        mean.backward()
        return mean

    optimiser.step(loss)
    head.calibration.copy_(weights.detach())
    head.outcome_bias.copy_(bias.detach())
    # These sets mark no unlisted meanings, so that bias is set by what false alarms may cost.
    senses = head.calibration[0] * fit + head.calibration[1] * prior
    unlisted = head.calibration[0] * others[:, features.UNLISTED]
    margins = (total(senses, batch, batch.same_lemma) - unlisted)[batch.exact]
    head.outcome_bias[features.UNLISTED] = margins.quantile(FALSE_UNLISTED)
