"""Check that a wheel holds what users need, and nothing else: check_wheel.py WHEEL."""

import sys
from fnmatch import filter as matching
from pathlib import Path
from zipfile import ZipFile

LARGEST = 100_000_000
NEEDED = [
    "polyseme/py.typed",
    "polyseme/lexicon/wordnet-3.0.sqlite",
    "polyseme/lexicon/wordnet-3.0.LICENSE",
    "polyseme/methods/neural/gathering.onnx",
    "polyseme/models/fast/encoder.onnx",
    "polyseme/models/base/model.json",
    "polyseme/models/base/encoder.onnx",
    "polyseme/models/large/adapters.npz",
    "polyseme/models/large/sense_changes.npz",
    "polyseme/web/static/index.html",
    "*.dist-info/licenses/LICENSE",
    "*.dist-info/licenses/NOTICE",
]

wheel = Path(sys.argv[1])
names, size = ZipFile(wheel).namelist(), wheel.stat().st_size
faults = [f"lacks {pattern}" for pattern in NEEDED if not matching(names, pattern)]
faults += [f"holds {name}" for name in names if not name.startswith(("polyseme/", "polyseme-"))]
faults += [f"is over {LARGEST:,} bytes"] * (size > LARGEST)
print(f"{wheel.name}: {len(names)} files, {size / 1e6:.1f} MB")
sys.exit(f"{wheel.name} {', '.join(faults)}" if faults else 0)
