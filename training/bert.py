"""The encoder in PyTorch, for fine-tuning."""

import json
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from polyseme.encoder.weights import Weights, pretrained

DROPOUT = 0.1
# Twice as fast where the processor has it, and far slower where it is emulated.
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


def in_bfloat16() -> torch.autocast:
    return torch.autocast("cpu", enabled=_HAS_BFLOAT16)


class Dense(nn.Module):
    """A linear map. With a rank it is frozen, but for a change of that rank (Hu et al.'s LoRA)."""

    def __init__(self, weight: Tensor, bias: Tensor, rank: int | None) -> None:
        super().__init__()
        self.rank = rank
        if rank is None:
            self.weight, self.bias = nn.Parameter(weight), nn.Parameter(bias)
        else:
            kind = torch.bfloat16 if _HAS_BFLOAT16 else torch.float32
            self.weight, self.bias = weight.to(kind), bias.to(kind)
        if rank:
            self.narrow = nn.Parameter(torch.randn(rank, weight.shape[1]) * weight.shape[1] ** -0.5)
            self.widen = nn.Parameter(torch.zeros(len(weight), rank))

    def forward(self, x: Tensor) -> Tensor:
        y = functional.linear(x, self.weight, self.bias)
        return y + x @ self.narrow.T @ self.widen.T if self.rank else y


class Norm(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, epsilon: float, learns: bool) -> None:
        super().__init__()
        self.weight, self.bias = (nn.Parameter(p) if learns else p for p in (weight, bias))
        self.epsilon = epsilon

    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], self.weight, self.bias, self.epsilon)


class Layer(nn.Module):
    def __init__(
        self, weights: dict[str, Tensor], number: int, config: dict, rank: int | None
    ) -> None:
        super().__init__()
        self.heads, self.dropout = config["num_attention_heads"], DROPOUT * (rank != 0)

        def pair(part: str) -> list[Tensor]:
            return [weights[f"layers.{number}.{part}.{kind}"] for kind in ("weight", "bias")]

        self.qkv, self.mix, self.up, self.down = (
            Dense(*pair(part), rank) for part in ("qkv", "mix", "up", "down")
        )
        self.mix_norm, self.down_norm = (
            Norm(*pair(part), config["layer_norm_eps"], rank is None)
            for part in ("mix_norm", "down_norm")
        )

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.qkv(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        # PyTorch's fused attention takes six times as long to go back through in bfloat16.
        scores = (query * query.shape[-1] ** -0.5) @ key.transpose(2, 3) + mask.to(query.dtype)
        mixed = self.mix((scores.softmax(-1) @ value).transpose(1, 2).flatten(2))
        x = self.mix_norm(x + drop(mixed, self.dropout, self.training))
        hidden = self.down(functional.gelu(self.up(x)))
        return self.down_norm(x + drop(hidden, self.dropout, self.training))


class Bert(nn.Module):
    """A BERT or RoBERTa checkpoint. Its embeddings stay frozen, so rare pieces keep step with
    common ones. With a `rank`, only its upper half learns, through adapters."""

    def __init__(self, folder: Path, rank: int | None = None) -> None:
        super().__init__()
        self.folder = folder
        config = json.loads((folder / "config.json").read_text())
        weights = {
            name: torch.from_numpy(a) for name, a in pretrained(folder / "model.safetensors")
        }
        self.words, self.positions = weights["words"], weights["positions"]
        self.norm = Norm(
            weights["norm.weight"], weights["norm.bias"], config["layer_norm_eps"], False
        )
        count = config["num_hidden_layers"]
        self.layers = nn.ModuleList(
            Layer(weights, number, config, rank and rank * (number >= count // 2))
            for number in range(count)
        )
        self.kept = count - 5, count - 3, count - 1

    def forward(self, ids: Tensor) -> Tensor:
        """[passage, piece] ids, padded with 0, to [passage, piece, kept layer, width] states."""
        x = self.norm(self.words[ids] + self.positions[: ids.shape[1]])
        mask = torch.where(ids == 0, -1e4, 0)[:, None, None]
        mask[..., 0] = 0  # RoBERTa's first piece is its 0
        kept = []
        with in_bfloat16():
            for number, layer in enumerate(self.layers):
                x = layer(x, mask)
                if number in self.kept:
                    kept.append(x)
        return torch.stack(kept, 2)

    def learned(self) -> Weights:
        return [(name, tensor.numpy()) for name, tensor in self.state_dict().items()]


_MASKS: dict[float, Tensor] = {}


def drop(x: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout from a random slice of one long mask: drawing new ones is slow on a CPU."""
    if not (training and rate):
        return x
    if rate not in _MASKS:
        draws = torch.rand(1 << 24, generator=torch.Generator().manual_seed(0))
        _MASKS[rate] = (draws > rate) / (1 - rate)
    start = int(torch.randint(len(_MASKS[rate]) - x.numel(), ()))
    return x * _MASKS[rate][start : start + x.numel()].view(x.shape)
