"""What benchmarks share: a venv for each peer, a command's time and peak memory, and tables."""

import json
import os
import platform
import re
import resource
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

POLYSEME = [sys.executable, "-m", "polyseme"]
DEFAULT_CACHE = Path.home() / ".cache" / "polyseme-benchmarks"
DOCS = Path(__file__).parents[1] / "docs"

Command = Sequence[str | Path]


class CommandFailed(Exception):
    """A command that ended with an error. The message is the end of what it said."""


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


def run(command: Command) -> str:
    """A command's standard output."""
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise CommandFailed(" ".join(done.stderr.split())[-400:])
    return done.stdout


def measure(command: Command, output: Path | str = os.devnull) -> Usage:
    """Run a command, with its standard output going to `output`."""
    # Through a small go-between, since a process's peak memory starts at its parent's.
    return Usage(*json.loads(run([sys.executable, __file__, output, *command])))


def median_of(runs: int, command: Command) -> Usage:
    """The run with the median time."""
    return sorted(measure(command) for _ in range(runs))[runs // 2]


def peer_python(name: str, requirements: Sequence[str], cache: Path = DEFAULT_CACHE) -> Path:
    """The Python of a venv that holds `requirements`. It is made once, and then reused."""
    venv = cache / name
    python, stamp = venv / "bin" / "python", venv / "requirements.txt"
    wanted = "\n".join(requirements)
    if not stamp.is_file() or stamp.read_text() != wanted:
        print(f"installing {name} in {venv}", file=sys.stderr)
        run([sys.executable, "-m", "venv", "--clear", venv])
        run([python, "-m", "pip", "install", "--quiet", *requirements])
        stamp.write_text(wanted)
    return python


def write_lines(path: Path, records: Iterable[dict]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_texts(path: Path, texts: Iterable[str]) -> Path:
    return write_lines(path, ({"text": text} for text in texts))


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (
        f"{cores} cores of {next(models, platform.machine())}, Python {platform.python_version()}"
    )


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def put_in_page(page: str, mark: str, table: str) -> None:
    """In a page of the docs, replace what stands between <!-- mark --> and <!-- end -->."""
    marked = re.compile(rf"(?<=<!-- {mark} -->\n).*?(?=<!-- end -->)", re.S)
    text = marked.sub(lambda _: f"\n{table}\n\n", (DOCS / page).read_text("utf-8"), count=1)
    (DOCS / page).write_text(text, "utf-8")


def _go_between(output: str, *command: str) -> int:
    with Path(output).open("wb") as stream:
        start = time.perf_counter()
        status = subprocess.call(command, stdout=stream)
        seconds = time.perf_counter() - start
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([seconds, used.ru_utime + used.ru_stime, peak / 1e6]))
    return status


if __name__ == "__main__":
    sys.exit(_go_between(*sys.argv[1:]))
