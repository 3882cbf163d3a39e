"""How a worker tells what it is doing, and learns that it should stop."""

import threading

from workbench.core.errors import Cancelled


class Progress:
    def __init__(self) -> None:
        self.activity = ""
        self.fraction: float | None = None
        self._stop = threading.Event()

    def report(self, activity: str, fraction: float | None = None) -> None:
        self.check()
        self.activity, self.fraction = activity, fraction

    def check(self) -> None:
        if self._stop.is_set():
            raise Cancelled

    def cancel(self) -> None:
        self._stop.set()

    def quiet(self) -> "Progress":
        """For a part of the work: it stops with the whole, and its reports are not shown."""
        part = Progress()
        part._stop = self._stop
        return part
