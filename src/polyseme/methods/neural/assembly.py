"""The `large` model's folder, made once from what ships and a pretrained encoder."""

import json
import shutil
import warnings
from collections import deque
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from filelock import FileLock, Timeout

from polyseme.errors import ModelError
from polyseme.lexicon.cache import cache_folder
from polyseme.methods.arrays import read_arrays
from polyseme.methods.neural.manifest import MANIFEST, checksum, verify, write_manifest
from polyseme.methods.neural.model import SECOND, NeuralModel

ADAPTERS, PRETRAINED, WEIGHTS = "adapters.npz", "pretrained.json", "encoder.weights"
SENSE_CHANGES = "sense_changes.npz"  # what its sense vectors add to base's; smaller than they are
CHECKPOINT, TOKENIZER = "model.safetensors", "tokenizer.json"
_QUIET_SECONDS = 3  # a process that only loads the model has the lock for less


def assembled(base: Path, parts: Path, encoder: Path | None) -> NeuralModel:
    """The model in the user's cache, which is made if it is missing or damaged. `encoder` is a
    folder with the pretrained encoder, to use instead of the hub."""
    version = "".join(f"{checksum(folder / MANIFEST):08x}" for folder in (base, parts))
    folder = cache_folder() / f"{parts.name}-{version}"
    with _locked(folder.with_suffix(".lock"), parts.name):
        with suppress(ModelError):
            return NeuralModel(folder)
        verify(base)
        verify(parts)
        source = _pretrained(parts, encoder)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            new = shutil.copytree(base, Path(scratch, "model"), copy_function=shutil.copyfile)
            _fill(new / SECOND, base, parts, source)
            write_manifest(new)
            shutil.rmtree(folder, ignore_errors=True)
            new.rename(folder)
        return NeuralModel(folder)


def _locked(path: Path, model: str) -> AbstractContextManager[object]:
    lock = FileLock(path)
    try:
        return lock.acquire(timeout=_QUIET_SECONDS)
    except Timeout:
        warnings.warn(f"waiting for another process, which is setting up {model}", stacklevel=1)
    return lock.acquire()


def _fill(folder: Path, base: Path, parts: Path, source: Path) -> None:
    from polyseme.encoder import weights

    folder.mkdir()
    shutil.copyfile(source / TOKENIZER, folder / TOKENIZER)
    for name in "encoder.onnx", "head.onnx":
        shutil.copyfile(parts / name, folder / name)
    changes = read_arrays(parts / SENSE_CHANGES)
    vectors = changes["steps"] * changes["scales"][:, None]
    vectors += np.load(base / "senses.npy") * np.load(base / "scales.npy")[:, None]
    weights.write_senses(vectors, folder)
    arrays = weights.adapted(weights.pretrained(source / CHECKPOINT), read_arrays(parts / ADAPTERS))
    deque(weights.written(weights.in_int8(arrays), folder / WEIGHTS), maxlen=0)


def _pretrained(parts: Path, given: Path | None) -> Path:
    """The folder of the very encoder that the adapters were trained on."""
    wanted = json.loads((parts / PRETRAINED).read_bytes())
    remedy = (
        f"put {CHECKPOINT} and {TOKENIZER} of {wanted['name']} in a folder, "
        f"and use --model {parts.name}:encoder=FOLDER"
    )
    folder = given
    if folder is None:
        from huggingface_hub import snapshot_download

        try:
            folder = Path(
                snapshot_download(
                    wanted["name"],
                    revision=wanted["revision"],
                    allow_patterns=list(wanted["files"]),
                    token=False,
                )
            )
        except Exception as error:  # the hub's and its HTTP client's errors share no base class
            cause = " ".join(str(error).split())[:160]
            raise ModelError(
                f"cannot download {wanted['name']} ({cause}); try again with a network, or {remedy}"
            ) from error
    for name, expected in wanted["files"].items():
        if not (folder / name).is_file() or checksum(folder / name) != expected:
            raise ModelError(f"{folder / name}: is missing or another model's; {remedy}")
    return folder
