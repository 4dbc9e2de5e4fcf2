"""Running the int8 encoder once over the training text and WordNet's definitions."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch

from polyseme.encoder.encoder import Encoder, Encoding
from polyseme.encoder.onnx import open_graph
from polyseme.lexicon.wordnet import wordnet
from polyseme.methods.neural.definitions import definition_passage, definition_vectors
from polyseme.tagging.threads import ordered_map, usable_cores
from training.dataset import Dataset

PIECES_A_CALL = 256


def _encoded(
    folder: Path, lengths: np.ndarray, ids_of: Callable[[np.ndarray], np.ndarray]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Groups of inputs of one length, which need no padding, with their states."""
    graph = open_graph(folder / "encoder.onnx")
    groups = [
        group
        for length in np.unique(lengths)
        for same in [np.flatnonzero(lengths == length)]
        for group in np.array_split(same, -(-len(same) // max(PIECES_A_CALL // length, 1)))
    ]

    def encode(group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        (states,) = graph.run(None, {"ids": ids_of(group)})
        return group, states.reshape(len(group), -1, *states.shape[1:])

    return ordered_map(encode, groups, usable_cores())


def encode_targets(folder: Path, dataset: Dataset, passages: np.ndarray) -> np.ndarray:
    """The contexts of these passages' targets, at their places among all targets."""
    contexts = None
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # the encoder has the cores
    lengths = dataset["id_count"][passages]
    for group, states in _encoded(folder, lengths, lambda g: dataset.ids(passages[g]).numpy()):
        targets, vectors = dataset.contexts(passages[group], torch.from_numpy(states))
        if contexts is None:
            contexts = np.zeros((len(dataset["shape"]), *vectors.shape[1:]), np.float16)
        contexts[targets] = vectors.half().numpy()
    torch.set_num_threads(threads)
    return contexts


def encode_definitions(folder: Path, rows: slice = slice(None)) -> np.ndarray:
    """`definition_vectors` for each of these synsets."""
    pieces = Encoder(folder).pieces
    cut, word_tokens = [], []
    for synset in wordnet().all_synsets()[rows]:
        passage, count = definition_passage(synset.words, synset.definition)
        cut.append(pieces.of(passage))
        word_tokens.append(count)
    lengths = np.array([len(ids) for ids, _ in cut])
    vectors = {}
    for group, states in _encoded(folder, lengths, lambda g: np.array([cut[i][0] for i in g])):
        for row, own in zip(group, states, strict=True):
            encoding = Encoding(own, np.array(cut[row][1]))
            vectors[row] = definition_vectors(encoding, word_tokens[row])
    return np.array([vectors[row] for row in range(len(cut))], np.float16)
