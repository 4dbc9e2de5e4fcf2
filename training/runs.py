"""What the stages of training share: folders, pretrained encoders, and resumable steps."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from huggingface_hub import snapshot_download

from polyseme.encoder.pieces import Pieces
from training import sources
from training.dataset import Dataset, write_dataset


class Run(NamedTuple):
    data: Path
    corpora: Path
    work: Path
    seed: int

    def labelled(self, encoder: Path, name: str) -> Dataset:
        """The labelled text, in a pretrained encoder's pieces."""

        def write(path: Path) -> None:
            pieces = Pieces(encoder / "tokenizer.json")
            write_dataset(sources.all_texts(self.data), pieces, self.seed, path)

        return Dataset.load(once(self.work / f"{name}-dataset.npz", write))

    def cached(self, name: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
        path = once(self.work / f"{name}.npy", lambda file: np.save(file, compute()))
        return np.load(path, mmap_mode="r")


def downloaded(name: str, revision: str | None = None) -> Path:
    wanted = ["config.json", "tokenizer.json", "model.safetensors"]
    return Path(snapshot_download(name, revision=revision, allow_patterns=wanted))


def once(path: Path, write: Callable[[Path], object]) -> Path:
    """Make a file or folder, unless an earlier run finished it."""
    if not path.exists():
        print(f"making {path}", flush=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_stem(f"{path.stem}-unfinished")
        write(unfinished)
        unfinished.replace(path)
    return path
