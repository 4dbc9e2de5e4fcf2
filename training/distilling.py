"""Training a student on the teacher's lessons, with the labelled text mixed in."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training import fitting
from training.dataset import Batch, Dataset
from training.scorer import Scorer, log_chances
from training.sense_table import NarrowTable
from training.sources import Source
from training.teaching import Topics

TEMPERATURE = 2.0
PIECES_A_BATCH = 2048


class Course(NamedTuple):
    """How long and how quickly a student learns, and the weight of keeping MiniLM's vectors."""

    lesson_visits: float
    label_visits: dict[Source, float]
    encoder_rate: float
    head_rate: float
    table_rate: float
    passage_weight: float
    piece_weight: float


def distil(
    encoder: nn.Module,
    scorer: Scorer,
    labelled: Dataset,
    lessons: Dataset,
    topics: Topics,
    course: Course,
    checkpoint: Path,
) -> None:
    def loss(step: tuple[Dataset, np.ndarray]) -> Tensor:
        dataset, passages = step
        # Lessons are too many to memorise, so they need no dropout.
        nn.ModuleList([encoder, scorer]).train(dataset is labelled)
        ids = dataset.ids(passages)
        states = encoder(ids)
        targets, contexts = dataset.contexts(passages, states)
        batch = dataset.batch(targets)
        if dataset is labelled:
            return scorer.loss(contexts, batch)
        imitation = _imitation(scorer, contexts, batch, lessons, targets)
        return imitation + _drift(states[:, :, -1], ids != 0, lessons, passages, topics, course)

    plans = (labelled, course.label_visits), (lessons, dict.fromkeys(Source, course.lesson_visits))
    steps = fitting.interleaved(
        [(dataset, batch) for batch in fitting.passage_batches(dataset, visits, PIECES_A_BATCH)]
        for dataset, visits in plans
    )
    rates = {scorer: course.head_rate, encoder: course.encoder_rate}
    fitting.descend(rates, scorer, course.table_rate, loss, steps, checkpoint)


def _imitation(
    scorer: Scorer, contexts: Tensor, batch: Batch, lessons: Dataset, targets: np.ndarray
) -> Tensor:
    """How far the student's chances are from the teacher's, and its queries from the teacher's."""
    senses, others, queries, _ = scorer(contexts, batch)
    own = log_chances(senses / TEMPERATURE, others / TEMPERATURE, batch)
    taught = log_chances(
        _taught(lessons, "senses", lessons.members("candidate", targets)[0]) / TEMPERATURE,
        _taught(lessons, "others", targets) / TEMPERATURE,
        batch,
    )
    divergence = functional.kl_div(own, taught, reduction="sum", log_target=True) / len(targets)
    wanted = _taught(lessons, "queries", targets)
    if isinstance(scorer.table, NarrowTable):
        wanted = wanted @ scorer.table.of_queries
    return TEMPERATURE**2 * divergence + _error(queries, wanted)


def _drift(
    last: Tensor,
    is_piece: Tensor,
    lessons: Dataset,
    passages: np.ndarray,
    topics: Topics,
    course: Course,
) -> Tensor:
    """How far the last layer is from the pretrained MiniLM's."""
    pieces, means = last[is_piece], (last * is_piece[..., None]).sum(1) / is_piece.sum(1)[:, None]
    wanted = _taught(lessons, "passage_vectors", passages)
    if means.shape == wanted.shape:
        pieces = topics(pieces)
    else:
        wanted = topics(wanted)
    of_pieces = _error(
        pieces, _taught(lessons, "piece_vectors", lessons.members("id", passages)[0])
    )
    of_passages = 1 - torch.cosine_similarity(means, wanted).mean()
    return course.passage_weight * of_passages + course.piece_weight * of_pieces


def _taught(lessons: Dataset, column: str, rows: np.ndarray) -> Tensor:
    return torch.from_numpy(lessons[column][rows]).float()


def _error(vectors: Tensor, wanted: Tensor) -> Tensor:
    return functional.mse_loss(vectors, wanted) / wanted.square().mean()
