"""How a worker tells what it is doing, and learns that it should stop."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from workbench.core.errors import Cancelled

# From the start of a burst. A short one is over before waiting pays; a long one might itself be waiting for a worker.
WAITING_SECONDS = 0.008, 0.1


class _Way:
    is_clear, taken_at = threading.Event(), 0.0
    has_window, long_bursts = False, 0


_Way.is_clear.set()


@contextmanager
def right_of_way() -> Iterator[None]:
    """For a burst of work on the GUI thread. Workers wait at their next check, or it would take three times as long."""
    if was_clear := _Way.is_clear.is_set():
        _Way.taken_at = time.monotonic()
        _Way.is_clear.clear()
    try:
        yield
    finally:
        if was_clear:
            _Way.long_bursts += time.monotonic() - _Way.taken_at > WAITING_SECONDS[0]
            _Way.is_clear.set()


def long_bursts() -> int:
    """How many there have been for which workers had to wait."""
    return _Way.long_bursts


def give_way() -> None:
    if not _Way.is_clear.is_set() and threading.current_thread() is not threading.main_thread():
        (earliest, latest), lasted = WAITING_SECONDS, time.monotonic() - _Way.taken_at
        if lasted >= earliest:
            _Way.is_clear.wait(latest - lasted)


@contextmanager
def window_first() -> Iterator[None]:
    """Workers started meanwhile have a lower priority. With no window, that would only slow them."""
    before, _Way.has_window = _Way.has_window, True
    try:
        yield
    finally:
        _Way.has_window = before


def has_window() -> bool:
    return _Way.has_window


def become_a_worker() -> None:
    if has_window() and sys.platform == "linux":  # elsewhere a priority is the whole program's
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), os.getpriority(os.PRIO_PROCESS, os.getpid()) + 8)
    give_way()


class Progress:
    def __init__(self) -> None:
        self.activity = ""
        self.fraction: float | None = None
        self._stop = threading.Event()

    def report(self, activity: str, fraction: float | None = None) -> None:
        self.check()
        self.activity, self.fraction = activity, fraction

    def check(self) -> None:
        give_way()
        if self._stop.is_set():
            raise Cancelled

    def cancel(self) -> None:
        self._stop.set()

    def quiet(self) -> "Progress":
        """For a part of the work: it stops with the whole, and its reports are not shown."""
        part = Progress()
        part._stop = self._stop
        return part
