"""Sharing the cores, so that large requests hold up neither small ones nor each other."""

import asyncio
from collections.abc import AsyncIterator, Callable, Generator, Sequence
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass
from typing import TypeVar

from polyseme.lexicon.candidates import Target
from polyseme.methods.batch import Batch
from polyseme.methods.method import Method, Scores, batch_tokens, work_of
from polyseme.methods.work import Work
from polyseme.tagging.tagger import Tagger
from polyseme.text.passages import Passage

Result = TypeVar("Result")

SMALL = 2500  # bytes of text: some 400 words, or a tenth of a second's work


class Lanes:
    """Two pools of threads, between which the system shares the cores. Small requests have one
    to themselves. In the other, long texts take turns, a passage at a time."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._small, self._large = ThreadPoolExecutor(threads), ThreadPoolExecutor(threads)
        self._streams = 0

    async def run(self, work: Callable[[], Result], is_large: bool = False) -> Result:
        return await asyncio.wrap_future((self._large if is_large else self._small).submit(work))

    async def stream(
        self, tagger: Tagger, write: Callable[[Tagger], Generator[str, None, None]]
    ) -> AsyncIterator[str]:
        """What `write(tagger)` gives, only as fast as it is taken. The work ends when the client
        leaves. A stream that starts when there is no other may use every core."""
        tagger = copy(tagger)
        tagger.method = turns = _InTurns(tagger.method, self._large)
        tagger.threads = 1 if self._streams else self.threads
        pieces, writer = write(tagger), ThreadPoolExecutor(1)
        self._streams += 1
        try:
            while piece := await asyncio.wrap_future(writer.submit(lambda: next(pieces, ""))):
                yield piece
        finally:
            self._streams -= 1
            turns.is_wanted = False
            writer.submit(pieces.close)
            writer.shutdown(wait=False)


@dataclass
class _InTurns:
    """A method that queues in a pool for each passage, or for each batch if it takes those."""

    method: Method
    pool: Executor
    is_wanted: bool = True

    @property
    def batch_tokens(self) -> int:
        return batch_tokens(self.method)

    def score(self, passage: Passage, targets: Sequence[Target]) -> Scores:
        return self.work(Batch([(passage, targets)])).result()[0]

    def work(self, batch: Batch) -> Work[list[Scores]]:
        work = work_of(self.method, batch)
        return Work(lambda: self._in_turn(work.heavy), work.finish)

    def _in_turn(self, heavy: Callable[[], Result]) -> Result:
        if not self.is_wanted:
            raise CancelledError
        return self.pool.submit(heavy).result()
