"""Several passages' targets in one row, so that NumPy can work on them all at once."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from polyseme.encoder.groups import Groups, Ints, integers
from polyseme.lexicon.candidates import Candidates, Target
from polyseme.text.passages import Passage

Item = TypeVar("Item")
Question = tuple[Passage, Sequence[Target]]


class Batch:
    """Targets, tokens and candidates are each numbered on from one passage to the next. As in
    an `Encoding`'s bounds, a passage's end takes a token's number too."""

    def __init__(self, questions: Iterable[Question]) -> None:
        self.questions = list(questions)
        self.passages = [passage for passage, _ in self.questions]
        self.first_tokens = [0, *accumulate(len(passage.words) + 1 for passage in self.passages)]
        self.targets = list(chain.from_iterable(targets for _, targets in self.questions))
        self.by_passage = Groups([len(targets) for _, targets in self.questions])

        tokens, candidates, spans, splits = list(zip(*self.targets, strict=True)) or [()] * 4
        self.candidates: Sequence[Candidates] = candidates
        self.is_given = np.frombuffer(bytes(map(bool, spans)), bool)
        self.is_split = np.frombuffer(bytes(splits), bool)
        self.listed = list(map(attrgetter("senses"), candidates))
        self.senses = Groups(map(len, self.listed))

        self.words = Groups(map(len, tokens))
        shifts = np.array(self.first_tokens)[self.by_passage.owners[self.words.owners]]
        self.tokens: Ints = integers(chain.from_iterable(tokens)) + shifts
        self.heads: Ints = self.tokens[self.words.firsts]  # each target's first token

    @cached_property
    def cases(self) -> NDArray[np.uint8]:
        """The Case of each target's first token."""
        every = b"\0".join([bytes(passage.cases) for passage in self.passages])
        return np.frombuffer(every, np.uint8)[self.heads]

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """Each sentence's first token and its end."""
        return [
            (shift + first, shift + end)
            for passage, shift in zip(self.passages, self.first_tokens, strict=False)
            for first, end in pairwise(passage.sentences)
        ]

    def each(
        self, change: Callable[[Passage, Sequence[Target], Item], Item], items: Iterable[Item]
    ) -> list[Item]:
        """Change an item for each passage, in view of that passage and its targets."""
        return [change(*asked, item) for asked, item in zip(self.questions, items, strict=True)]

    def slices(self) -> Iterable[tuple[slice, slice]]:
        """For each passage, the places of its targets and those of its candidates."""
        targets = self.by_passage.bounds
        edges = targets.tolist(), self.senses.bounds[targets].tolist()
        return zip(*(map(slice, each, each[1:]) for each in edges), strict=True)
