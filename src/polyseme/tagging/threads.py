"""Running the model on every core while results still come in order."""

import gc
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from threadpoolctl import ThreadpoolController

from polyseme.methods.work import Work

if TYPE_CHECKING:
    from contextlib import _GeneratorContextManager as Held

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond this, the Python around the model is what limits speed.
_MOST_THREADS = 8

_YOUNG_OBJECTS = 100_000  # between two runs of the cycle collector
_TURN = 0.0003  # seconds for which a thread may keep the GIL from another


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """`map` on threads, reading only a few items ahead. An error in `items` is raised in its
    turn, after the results before it."""
    return _mapped(work, items, threads if threads > 1 else 0)


def results_of(works: Iterable[Work[Result]], helpers: int) -> Iterator[Result]:
    """The result of each work in order, with its heavy part done on one of `helpers` other
    threads, if there are any."""
    for work, done in _mapped(lambda work: (work, work.heavy()), works, helpers):
        yield work.finish(done)


def _mapped(
    work: Callable[[Item], Result], items: Iterable[Item], helpers: int
) -> Iterator[Result]:
    with one_blas_thread(), _tuned_interpreter():
        yield from _pooled(work, iter(items), helpers) if helpers else map(work, items)


def _pooled(
    work: Callable[[Item], Result], items: Iterator[Item], threads: int
) -> Iterator[Result]:
    # The first answer does not wait for more input, and a lone item needs no pool.
    yield from map(work, islice(items, 1))
    second = list(islice(items, 1))
    if not second:
        return
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for future in _submitted(pool, work, chain(second, items)):
            pending.append(future)
            while len(pending) > 4 * threads or (pending and pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _shared(setting: Callable[[], Iterator[None]]) -> "Callable[[], Held[None]]":
    """A context manager for a setting of the whole process, which its first holder makes and
    its last one undoes."""
    lock, undo, holders = threading.RLock(), ExitStack(), 0

    @contextmanager
    def held() -> Iterator[None]:
        nonlocal holders
        with lock:
            if not holders:
                undo.enter_context(contextmanager(setting)())
            holders += 1
        try:
            yield
        finally:
            with lock:
                holders -= 1
                if not holders:
                    undo.close()

    return held


@_shared
def one_blas_thread() -> Iterator[None]:
    """After each product, NumPy's own threads spin on the cores that the model needs. Their
    number also changes a result's last bits."""
    with _blas().limit(limits=1):
        yield


@_shared
def _tuned_interpreter() -> Iterator[None]:
    """Results hold no cycles, and at Python's own rate the collector takes a third of a run. At
    its own 5 ms a turn, the model's threads wait for the GIL while cores stand idle."""
    (young, *older), turn = gc.get_threshold(), sys.getswitchinterval()
    gc.set_threshold(young and max(young, _YOUNG_OBJECTS))
    sys.setswitchinterval(min(turn, _TURN))
    yield
    gc.set_threshold(young, *older)
    sys.setswitchinterval(turn)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def _submitted(
    pool: ThreadPoolExecutor, work: Callable[[Item], Result], items: Iterator[Item]
) -> Iterator[Future[Result]]:
    try:
        for item in items:
            yield pool.submit(work, item)
    except Exception as error:
        failed: Future[Result] = Future()
        failed.set_exception(error)
        yield failed
