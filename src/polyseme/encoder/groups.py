"""Runs of neighbouring items in a flat array: a word's pieces, or a target's candidates."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]


def integers(values: Iterable[int]) -> Ints:
    return values if isinstance(values, np.ndarray) else np.fromiter(values, np.int64)


class Groups:
    """Group `i` holds the items `bounds[i]:bounds[i + 1]`. `owners` has each item's group.

    >>> Groups([2, 0, 1]).owners
    array([0, 0, 2])
    """

    def __init__(self, sizes: Iterable[int]) -> None:
        self.sizes = integers(sizes)
        self.bounds = np.zeros(len(self.sizes) + 1, np.int64)
        self.sizes.cumsum(out=self.bounds[1:])
        self.firsts = self.bounds[:-1]
        self.owners = np.arange(len(self.sizes)).repeat(self.sizes)

    def counting_from(self, starts: Ints) -> Ints:
        """For each item, its place in its group plus that group's start.

        >>> Groups([2, 0, 1]).counting_from(np.array([10, 20, 30]))
        array([10, 11, 30])
        """
        return np.arange(len(self.owners)) + (starts - self.firsts)[self.owners]
