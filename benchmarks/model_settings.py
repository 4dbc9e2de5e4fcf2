"""What the scripts share that fit a section of a model's settings.json."""

import argparse
import json
from collections.abc import Mapping

from polyseme.methods.neural.manifest import checksum, write_manifest
from polyseme.methods.neural.settings import SETTINGS
from polyseme.tagging.models import load_model


def add_model_options(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("--model", default="base", help="`fast`, `base` or a folder")
    parser.add_argument("--write", action="store_true", help=f"save the fit in its {SETTINGS}")
    return parser


def weights_key(model: str) -> str:
    """A name for a cache of what the model makes of a text, whatever its settings are."""
    folder = load_model(model).folder
    return "".join(f"{checksum(folder / name):08x}" for name in ("encoder.onnx", "head.onnx"))


def write_section(model: str, name: str, values: Mapping[str, object]) -> None:
    loaded = load_model(model)
    sections = sorted({**loaded.settings, name: values}.items())
    lines = ",\n".join(f'  "{key}": {json.dumps(section)}' for key, section in sections)
    (loaded.folder / SETTINGS).write_text(f"{{\n{lines}\n}}\n")
    write_manifest(loaded.folder)
