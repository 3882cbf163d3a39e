"""The jobs under way. Each lane has at most one, and a new job cancels the one before it."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.workspace.job import Job

Result = TypeVar("Result")
Lane = Literal["load", "export", "save", "backup", "run", "sweep", "outcome", "preview"]


class Crew:
    def __init__(self) -> None:
        self._lanes: dict[Lane, tuple[Job[Any], Callable[[Any], None], Callable[[Refusal], None]]] = {}
        self._cancelled: list[Job[Any]] = []

    def start(
        self,
        lane: Lane,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        refused: Callable[[Refusal], None],
    ) -> None:
        """`done` or `refused` is called by `poll`, on its thread, unless the job has been cancelled."""
        self.cancel(lane)
        self._lanes[lane] = Job(work), done, refused

    def progress(self, lane: Lane) -> Progress | None:
        return self._lanes[lane][0].progress if lane in self._lanes else None

    def cancel(self, lane: Lane) -> None:
        if entry := self._lanes.pop(lane, None):
            entry[0].progress.cancel()
            self._cancelled.append(entry[0])

    def poll(self) -> None:
        if self._cancelled:
            self._cancelled = [job for job in self._cancelled if not job.done]
        for lane in list(self._lanes):
            if lane in self._lanes and self._lanes[lane][0].done:
                job, done, refused = self._lanes.pop(lane)
                try:
                    result = job.result()
                except Refusal as refusal:
                    refused(refusal)
                else:
                    done(result)

    def close(self) -> None:
        """What the user asked to have written is allowed to finish."""
        for lane in self._lanes.keys() - {"export", "save"}:
            self.cancel(lane)
        for job in (*self._cancelled, *(job for job, _, _ in self._lanes.values())):
            job.join()
        self._lanes.clear()
