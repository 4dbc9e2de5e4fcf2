"""Numbers that are fitted to one model's vectors. They lie in its folder, so a copy has them too.

Each section replaces fields of a feature's defaults, which are `base`'s.
"""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from polyseme.methods.method import Method, innermost

SETTINGS = "settings.json"

Settings = Mapping[str, Mapping[str, Any]]


def read_settings(folder: Path, files: Collection[str]) -> Settings:
    """`files` are those that the folder's manifest vouches for."""
    return json.loads((folder / SETTINGS).read_bytes()) if SETTINGS in files else {}


def section_of(method: Method, name: str) -> Mapping[str, Any]:
    """Empty for a model that keeps the defaults."""
    settings: Settings = getattr(innermost(method), "settings", {})
    return settings.get(name, {})
