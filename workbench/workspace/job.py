"""Work on a plain thread, which the GUI polls. A job must hold no Qt object."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from workbench.core.errors import Cancelled, Refusal
from workbench.core.memory import NO_MEMORY
from workbench.core.progress import Progress, become_a_worker

Result = TypeVar("Result")


def guarded(work: Callable[[Progress], Result], progress: Progress) -> Result:
    try:
        return work(progress)
    except MemoryError:
        raise Refusal(NO_MEMORY) from None


class Job(Generic[Result]):
    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.progress = Progress()
        self._outcome: list[Result] = []
        self._error: Exception = Cancelled()
        self._thread = threading.Thread(target=self._work, args=(work,), name="job")
        self._thread.start()

    def _work(self, work: Callable[[Progress], Result]) -> None:
        try:
            become_a_worker()
            self._outcome.append(guarded(work, self.progress))
        except Cancelled:
            pass
        except Refusal as refusal:
            self._error = refusal.with_traceback(None)  # its frames would keep the work's arrays alive
        except Exception as error:
            self._error = error

    @property
    def done(self) -> bool:
        return not self._thread.is_alive()

    def result(self) -> Result:
        """Waits for the work, and raises what it raised."""
        self.join()
        if not self._outcome:
            raise self._error
        return self._outcome[0]

    def join(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)
