"""How a bare encoder is timed: tokenising and encoding, without loading, in the faster of two
ways to use the cores."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

WINDOW = 126  # word pieces, which is about the length of our own passages
BATCH = 16

Encode = Callable[[np.ndarray, np.ndarray], object]  # of ids, and their mask


def print_seconds(
    path: str,
    cores: str,
    pieces_of: Callable[[str], list[int]],
    encoder_on: Callable[[int], Encode],
    marks: tuple[int, int, int],
) -> None:
    """`encoder_on` takes a number of threads. `marks` are the first, last and padding ids."""
    with Path(path).open(encoding="utf-8") as lines:
        # Line ends would be word pieces of their own, which our models never read.
        texts = [" ".join(json.loads(line)["text"].split()) for line in lines]
    first, last, padding = marks

    def seconds(workers: int, threads: int, batch: int) -> float:
        encoder = encoder_on(threads)

        def encode(windows: list[list[int]]) -> None:
            ids = np.array([w + [padding] * (len(windows[-1]) - len(w)) for w in windows], np.int64)
            encoder(ids, (ids != padding).astype(np.int64))

        encode([[first, *pieces_of("The first call is slow."), last]])
        start, windows = time.perf_counter(), []
        for ids in map(pieces_of, texts):
            windows += [[first, *ids[at : at + WINDOW], last] for at in range(0, len(ids), WINDOW)]
        windows.sort(key=len)  # so that hardly any padding is needed
        batches = (windows[at : at + batch] for at in range(0, len(windows), batch))
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(encode, batches))
        return time.perf_counter() - start

    print(min(seconds(int(cores), 1, batch=1), seconds(1, int(cores), BATCH)))
