"""The `large` model: adapters on RoBERTa, with a head and sense vectors of its own."""

import json
import shutil
from collections import defaultdict
from contextlib import ExitStack
from copy import deepcopy
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from polyseme.encoder import weights
from polyseme.methods.neural.assembly import (
    ADAPTERS,
    CHECKPOINT,
    PRETRAINED,
    SENSE_CHANGES,
    TOKENIZER,
    WEIGHTS,
)
from polyseme.methods.neural.manifest import checksum, write_manifest
from training import development, encoding, export, fitting
from training.bert import Bert
from training.bert_graph import write_bert
from training.dataset import Dataset
from training.runs import Run, downloaded, once
from training.scorer import Scorer
from training.sense_table import FrozenTable, RereadTable, SenseTable, all_vectors
from training.sources import Source
from training.supervised import Supervised

FIRST_ROUND = fitting.Round(
    visits={Source.SEMCOR: 2, Source.GLOSSES: 1, Source.EXAMPLES: 1},
    encoder_rate=7e-4,
    head_rate=7e-4,
    table_rate=0,
)
SECOND_ROUND = fitting.Round(
    visits={Source.SEMCOR: 2, Source.GLOSSES: 1, Source.EXAMPLES: 2},
    encoder_rate=6e-4,
    head_rate=3e-4,
    table_rate=0.15,
)
RANK = 32
_CHANGE_LEVELS = 5  # few levels keep the wheel small
ENCODER = {
    "name": "FacebookAI/roberta-base",
    "revision": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}


@torch.no_grad()
def unquantised(bert: Bert, dataset: Dataset, passages: np.ndarray) -> tuple[np.ndarray, Tensor]:
    """The targets of passages, and their contexts."""
    bert.eval()
    found = [dataset.contexts(one, bert(dataset.ids(one))) for one in passages[:, None]]
    targets, contexts = zip(*found, strict=True)
    return np.concatenate(targets), torch.cat(contexts)


def smoothing_for(bert: Bert, dataset: Dataset, passages: np.ndarray) -> dict[str, np.ndarray]:
    """Scales that move the outliers of RoBERTa's states into its weights, where int8 copes with
    them (Xiao et al.'s SmoothQuant)."""
    peaks: dict[nn.Module, Tensor] = defaultdict(lambda: torch.tensor(1e-3))

    def watch(dense: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[dense] = peaks[dense].maximum(inputs[0].abs().amax((0, 1)))

    parts = {n: part for n, part in bert.named_modules() if n.endswith((".qkv", ".up"))}
    with ExitStack() as hooks:
        for dense in parts.values():
            hooks.enter_context(dense.register_forward_pre_hook(watch))
        unquantised(bert, dataset, passages)
    return {
        f"{name}.smoothing": (peaks[dense] / dense.weight.abs().amax(0)).sqrt().half().numpy()
        for name, dense in parts.items()
    }


def write_adapted(bert: Bert, dataset: Dataset, folder: Path) -> None:
    """The adapters, and the encoder as a user's machine will make it from them."""
    folder.mkdir(parents=True, exist_ok=True)
    smoothing = smoothing_for(bert, dataset, _sample(dataset))
    adapters = {name: array.astype(np.float16) for name, array in bert.learned()} | smoothing
    np.savez(folder / ADAPTERS, **adapters)
    arrays = weights.adapted(weights.pretrained(bert.folder / CHECKPOINT), adapters)
    write_bert(bert, arrays, folder / "encoder.onnx", WEIGHTS, smoothing)
    shutil.copyfile(bert.folder / TOKENIZER, folder / TOKENIZER)
    files = {name: checksum(bert.folder / name) for name in (CHECKPOINT, TOKENIZER)}
    (folder / PRETRAINED).write_text(json.dumps(ENCODER | {"files": files}, indent=2) + "\n")


def first_round(run: Run, first: Supervised) -> tuple[Path, Bert, Scorer, Dataset]:
    """A new head and adapters, against the first stage's sense vectors. This is the teacher.
    The folder holds its int8 encoder."""
    torch.manual_seed(run.seed)
    bert = Bert(downloaded(**ENCODER), RANK)
    dataset = run.labelled(bert.folder, "roberta")
    scorer = Scorer(
        FrozenTable(first.scorer.table), unquantised(bert, dataset, _sample(dataset))[1]
    )
    fitting.adapt(bert, scorer, dataset, FIRST_ROUND, run.work / "teacher.pt")
    return once(run.work / "teacher", partial(write_adapted, bert, dataset)), bert, scorer, dataset


def make(run: Run, first: Supervised, folder: Path) -> None:
    teacher, bert, scorer, dataset = first_round(run, first)
    definitions = run.cached("roberta-definitions", lambda: encoding.encode_definitions(teacher))
    torch.manual_seed(run.seed)
    scorer.table = RereadTable(deepcopy(first.scorer.table), np.array(definitions))
    fitting.adapt(bert, scorer, dataset, SECOND_ROUND, run.work / "large.pt")

    adapted = run.work / "large"
    write_adapted(bert, dataset, adapted)
    contexts = development.calibrate_to(adapted, scorer, dataset)
    targets, vectors = unquantised(bert, dataset, np.flatnonzero(dataset.of_passages("part")))
    contexts[targets] = vectors.numpy()
    print("before quantising:\n ", development.report(scorer, dataset, contexts))

    export.write_head(scorer.head, adapted / "head.onnx")
    write_changes(scorer.table, first.scorer.table, adapted / SENSE_CHANGES)
    fetched = shutil.ignore_patterns(WEIGHTS, TOKENIZER)
    shutil.copytree(adapted, folder, ignore=fetched, dirs_exist_ok=True)
    write_manifest(folder)


def write_changes(table: RereadTable, shipped: SenseTable, path: Path) -> None:
    changes = all_vectors(table) - FrozenTable(shipped).vectors
    steps, scales = weights.quantise(changes.numpy(), _CHANGE_LEVELS)
    np.savez(path, steps=steps, scales=scales)


def _sample(dataset: Dataset) -> np.ndarray:
    count = len(dataset["id_count"])
    return np.arange(0, count, count // 400)
