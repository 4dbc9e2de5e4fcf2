"""Work in two parts, so that other threads do only what needs no GIL.

Threads that take turns with the GIL lose more in the changes than a quick model needs in all.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")
Later = TypeVar("Later")


@dataclass(frozen=True, slots=True)
class Work(Generic[Result]):
    """`heavy` may run on any thread. `finish` takes what that gave, on the thread that asked.

    >>> Work(lambda: 6, lambda six: six + 1).then(str).result()
    '7'
    """

    heavy: Callable[[], Any]
    finish: Callable[[Any], Result]

    def then(self, step: Callable[[Result], Later]) -> "Work[Later]":
        return Work(self.heavy, lambda done: step(self.finish(done)))

    def result(self) -> Result:
        """Do it all on this thread."""
        return self.finish(self.heavy())
