"""`base` and `fast`, which learn from what `large` says of plain text."""

import shutil
from copy import deepcopy
from functools import partial
from pathlib import Path

import numpy as np
import torch

from polyseme.encoder.weights import write_senses
from polyseme.methods.neural.manifest import write_manifest
from training import convolution, development, encoding, export, large
from training.convolution_graph import write_convolutions
from training.dataset import Dataset
from training.distilling import Course, distil
from training.runs import Run, once
from training.scorer import Scorer
from training.sense_table import FrozenTable, NarrowTable, all_vectors
from training.sources import Source
from training.supervised import Supervised
from training.teaching import Teacher, Topics
from training.unlabelled import excerpts

BASE = Course(
    lesson_visits=1,
    label_visits={Source.SEMCOR: 0.6, Source.GLOSSES: 0.3, Source.EXAMPLES: 0.6},
    encoder_rate=2.5e-4,
    head_rate=4e-4,
    table_rate=0,
    passage_weight=4,
    piece_weight=0.25,
)
FAST = Course(
    lesson_visits=3,
    label_visits={Source.SEMCOR: 2, Source.GLOSSES: 1, Source.EXAMPLES: 1.5},
    encoder_rate=2.5e-3,
    head_rate=1.5e-3,
    table_rate=0.08,
    passage_weight=2,
    piece_weight=0.5,
)
FAST_HIDDEN, FAST_SENSE_WIDTH = 256, 96
# Of each of a target's vectors. An untrained encoder cannot be asked.
_FAST_SPREADS = torch.tensor([1, 1, 0.35, 0.06, 0.04])[:, None].expand(-1, convolution.WIDTH)
_FAST_LEVELS = 15  # five bits shrink by half in the wheel, and seldom change an answer
_EXCERPTS_A_FILE = 100
_DEFINITIONS_SAMPLED = slice(None, None, 4)


def make_base(run: Run, first: Supervised, folder: Path) -> None:
    lessons, topics = _lessons(run, first), Topics(first.definitions)
    torch.manual_seed(run.seed)
    bert, scorer = deepcopy((first.bert, first.scorer))
    scorer.table = FrozenTable(first.scorer.table)
    distil(bert, scorer, first.dataset, lessons, topics, BASE, run.work / "base.pt")
    export.write_minilm(bert, folder)
    write_senses(all_vectors(first.scorer.table).numpy(), folder)
    _complete(scorer, first, first.scorer.table.lone_vectors(), folder)


def make_fast(run: Run, first: Supervised, folder: Path) -> None:
    lessons, topics = _lessons(run, first), Topics(first.definitions)
    torch.manual_seed(run.seed)
    encoder = convolution.Convolutions(first.bert.words)
    queries = torch.from_numpy(lessons["queries"][:50_000]).float()
    table = NarrowTable(FrozenTable(first.scorer.table).vectors, queries, FAST_SENSE_WIDTH)
    scorer = Scorer(table, torch.stack([_FAST_SPREADS, -_FAST_SPREADS]), FAST_HIDDEN)
    distil(encoder, scorer, first.dataset, lessons, topics, FAST, run.work / "fast.pt")
    folder.mkdir(parents=True, exist_ok=True)
    write_convolutions(encoder, folder / "encoder.onnx")
    shutil.copyfile(first.stock / "tokenizer.json", folder / "tokenizer.json")
    write_senses(all_vectors(table).numpy(), folder, _FAST_LEVELS)
    _complete(scorer, first, first.scorer.table.lone_vectors() @ table.of_vectors, folder)


def _lessons(run: Run, first: Supervised) -> Dataset:
    def write(folder: Path) -> None:
        texts = excerpts(run.corpora, run.data)
        encoder, _, scorer, _ = large.first_round(run, first)
        teacher = Teacher(encoder, scorer, first.stock, Topics(first.definitions))
        for number, start in enumerate(range(0, len(texts), _EXCERPTS_A_FILE)):
            some = texts[start : start + _EXCERPTS_A_FILE]
            once(folder / f"{number:02}.npz", partial(teacher.write_lessons, some))

    return Dataset.load(*sorted(once(run.work / "lessons", write).glob("??.npz")))


def _complete(scorer: Scorer, first: Supervised, lone_vectors: torch.Tensor, folder: Path) -> None:
    """Add the head, and the map from the student's reading of a definition to a sense vector."""
    development.calibrate_to(folder, scorer, first.dataset)
    export.write_head(scorer.head, folder / "head.onnx")
    read = encoding.encode_definitions(folder, _DEFINITIONS_SAMPLED).astype(float)
    read = read.reshape(len(read), -1)
    centred, wanted = read - read.mean(0), lone_vectors[_DEFINITIONS_SAMPLED].double().numpy()
    spread = centred.T @ centred
    spread[np.diag_indices_from(spread)] += 1e-3 * spread.diagonal().mean()
    weights = np.linalg.solve(spread, centred.T @ wanted)
    offset = wanted.mean(0) - read.mean(0) @ weights
    np.save(folder / "definition_map.npy", np.vstack([weights, offset]).astype(np.float32))
    write_manifest(folder)
