"""The first stage: MiniLM, a head and the sense vectors, from the labelled text alone."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from training import encoding, fitting
from training.bert import Bert
from training.dataset import Dataset
from training.export import write_minilm
from training.runs import Run, downloaded, once
from training.scorer import Scorer
from training.sense_table import SenseTable

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


class Supervised(NamedTuple):
    """`stock` is the folder of the int8 MiniLM before any training, which read `definitions`."""

    bert: Bert
    scorer: Scorer
    dataset: Dataset
    stock: Path
    definitions: np.ndarray


def train(run: Run) -> Supervised:
    torch.manual_seed(run.seed)
    bert = Bert(downloaded(MINILM))
    stock = once(run.work / "stock", lambda folder: write_minilm(bert, folder))
    dataset = run.labelled(bert.folder, "minilm")
    definitions = run.cached("minilm-definitions", lambda: encoding.encode_definitions(stock))
    passages = np.arange(len(dataset["id_count"]))
    contexts = run.cached("contexts", lambda: encoding.encode_targets(stock, dataset, passages))
    scorer = Scorer(SenseTable(np.array(definitions)), torch.tensor(contexts[::50]).float())
    fitting.fit_head(scorer, dataset, contexts, run.work / "head.pt")
    fitting.fine_tune(bert, scorer, dataset, contexts, run.work / "fine-tuned.pt")
    return Supervised(bert, scorer, dataset, stock, definitions)
