"""The one protocol that every disambiguator implements."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import TYPE_CHECKING, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from polyseme.lexicon.candidates import Target
from polyseme.methods.batch import Batch
from polyseme.methods.work import Work
from polyseme.text.passages import Passage

if TYPE_CHECKING:
    from polyseme.encoder.encoder import Encoding

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Scores:
    """Log-odds for a passage; the tagger turns each target's into probabilities that sum to 1.

    `senses` has a score for each candidate of each target, in order. The other two have one
    for each target, and -inf rules the outcome out. `none` is for a word or name whose meaning
    is not listed. `skip` is for what is no unit of meaning here: a function word, or a
    multiword whose words merely stand together.

    `evidence(target, candidate)` takes places in the targets and in that target's candidates,
    and says in short phrases what spoke for that sense, strongest first.

    `vectors(places)` gives a neural model's vector for each of those targets' uses; see
    `polyseme.methods.neural.uses`.
    """

    senses: Floats
    none: Floats
    skip: Floats
    encoding: "Encoding | None" = None
    evidence: Callable[[int, int], Sequence[str]] | None = None
    vectors: Callable[[Sequence[int]], Floats] | None = None


class Method(Protocol):
    """A way to score candidates. Several threads may call it at once.

    A quick method may also have `work(batch)`, a `Work` for the same scores of each passage, and
    `batch_tokens`, for about how many tokens it would like at once.
    """

    def score(self, passage: Passage, targets: Sequence[Target]) -> Scores:
        """Score the targets of a passage. There may be none, and some have no candidates."""


def batch_tokens(method: Method) -> int:
    """0 for a method that takes one passage at a time."""
    return getattr(method, "batch_tokens", 0)


def work_of(method: Method, batch: Batch) -> Work[list[Scores]]:
    """The work of scoring each passage."""
    if hasattr(method, "work"):
        return cast("Work[list[Scores]]", method.work(batch))
    return Work(lambda: list(starmap(method.score, batch.questions)), list)


def innermost(method: Method) -> Method:
    """The method itself or, under any glossary and training, the one that it falls back on."""
    while hasattr(method, "fallback"):
        method = method.fallback
    return method
