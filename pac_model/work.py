"""Long computations as generators, so that a window can run them in slices and drop them."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import TypeVar, cast

import numpy as np

T = TypeVar("T")
#: Yields between small pieces of work, and returns the result.
Steps = Generator[None, None, T]
#: Is told the share of the work that is done.
Progress = Callable[[float], object]


def finish(steps: Steps[T], cancelled: Event | None = None) -> T:
    while not (cancelled and cancelled.is_set()):
        try:
            next(steps)
        except StopIteration as stop:
            return cast("T", stop.value)
    raise InterruptedError


def in_threads(jobs: Iterable[Steps[T]], worthwhile: bool) -> Iterator[T]:
    """Each job's result, in order. Closing this iterator stops the jobs within one step."""
    if not worthwhile:
        yield from map(finish, jobs)
        return
    # Having freed so large a block, glibc keeps its heap rather than fault it in at each step.
    np.empty(1 << 24, dtype=np.uint8)
    cancelled = Event()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        try:
            yield from pool.map(lambda job: finish(job, cancelled), jobs)
        finally:
            cancelled.set()


def blocks(count: int, size: int) -> list[range]:
    return [range(start, min(start + size, count)) for start in range(0, count, size)]
