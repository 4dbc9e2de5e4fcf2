"""Timing work that is spread over processes."""

import time
from contextlib import suppress

import numpy as np
import psutil


def clocks() -> np.ndarray:
    """The time, and the CPU time of this process and of all that it has started."""
    own = psutil.Process()
    used = time.process_time() + sum(own.cpu_times()[2:4])
    for child in own.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            used += sum(child.cpu_times()[:4])
    return np.array([time.perf_counter(), used])
