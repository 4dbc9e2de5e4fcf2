"""The `fast` model's encoder: gated convolutions (Dauphin et al.) over a vector for each piece."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.bert import in_bfloat16

WIDTH = 128
DILATIONS = (1, 2, 1, 4)


class Convolutions(nn.Module):
    """It gives three states, as Bert does: the first layer's, the last one's, and one that
    imitates MiniLM's, for search."""

    def __init__(self, pretrained_words: Tensor) -> None:
        super().__init__()
        self.pretrained = (pretrained_words - pretrained_words.mean(0)) / pretrained_words.std()
        # Through this, a piece that the lessons lack still gets a vector. It ships as a table.
        self.convert = nn.Sequential(
            nn.Linear(pretrained_words.shape[1], 512), nn.GELU(), nn.Linear(512, WIDTH)
        )
        self.own = nn.Parameter(torch.zeros(len(pretrained_words), WIDTH))
        self.gates = nn.ModuleList(nn.Linear(3 * WIDTH, 2 * WIDTH) for _ in DILATIONS)
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in DILATIONS)
        self.topic = nn.Linear(2 * WIDTH, WIDTH)

    def words(self, ids: Tensor) -> Tensor:
        vectors = self.convert(self.pretrained[ids]) + self.own.index_select(0, ids)
        return functional.layer_norm(vectors, [WIDTH])

    def forward(self, ids: Tensor) -> Tensor:
        """[passage, piece] ids, padded with 0, to [passage, piece, kept layer, width] states."""
        distinct, places = ids.unique(return_inverse=True)
        is_piece = (ids != 0)[..., None]
        with in_bfloat16():
            x = words = functional.embedding(places, self.words(distinct))
            layers = []
            for gate, norm, step in zip(self.gates, self.norms, DILATIONS, strict=True):
                padded = functional.pad(x * is_piece, (0, 0, step, step))
                around = [padded[:, at : at + ids.shape[1]] for at in (0, step, 2 * step)]
                value, opening = gate(torch.cat(around, 2)).chunk(2, 2)
                x = norm(x + value * functional.relu(opening))
                layers.append(x)
            topic = self.topic(torch.cat([words, x], 2))
        return torch.stack([layers[0], x, topic.float()], 2)
