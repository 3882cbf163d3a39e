"""One thread pool for all block-wise NumPy work."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

from threadpoolctl import threadpool_limits

from workbench.core.progress import Progress, become_a_worker, give_way, has_window

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = min(8, os.cpu_count() or 1)


def pool() -> ThreadPoolExecutor:
    return _pool(has_window())


@cache
def _pool(_has_window: bool) -> ThreadPoolExecutor:
    """One of each kind, since a thread cannot take back a priority that it gave up."""
    # Blocks are the unit of parallel work; BLAS's own threads would only fight them for the cores.
    threadpool_limits(1, user_api="blas")
    return ThreadPoolExecutor(THREADS, "blocks", become_a_worker)


def _politely(work: Callable[[Item], Result], item: Item) -> Result:
    give_way()
    return work(item)


def stream(work: Callable[[Item], Result], items: Sequence[Item], progress: Progress) -> Iterator[Result]:
    """Yield `work(item)` for each item, in order.

    Only a few items are queued at a time, so cancelling is prompt and other callers get their turn.
    """
    progress.check()
    threads = pool()
    # A block that waited for further blocks could wait for ever, with every thread taken.
    if len(items) == 1 or threading.current_thread().name.startswith("blocks"):
        yield from map(work, items)
        return
    queued: deque[Future[Result]] = deque()
    try:
        for item in items:
            queued.append(threads.submit(_politely, work, item))
            if len(queued) > 2 * THREADS:
                yield queued.popleft().result()
                progress.check()
        while queued:
            yield queued.popleft().result()
            progress.check()
    finally:
        wait([future for future in queued if not future.cancel()])


def gather(work: Callable[[Item], Result], items: Sequence[Item], progress: Progress) -> list[Result]:
    return list(stream(work, items, progress))
