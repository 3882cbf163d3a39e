"""What happens to an error that nobody expected: it is logged and shown, and the work stays open."""

import logging
import platform
import traceback
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication

from workbench import __version__
from workbench.core.memory import NO_MEMORY
from workbench.workspace.trouble import Trouble
from workbench.workspace.workspace import Workspace

LARGEST_LOG = 2**20


class Faults:
    def __init__(self, workspace: Workspace, log: Path) -> None:
        self._workspace, self._log = workspace, log
        self._seen: set[str] = set()
        self._shown_for: object = None

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """An error in painting comes again with every frame, so each is shown only once until the next edit."""
        details = "".join(traceback.format_exception(error))
        is_new = details not in self._seen
        self._seen.add(details)
        details = (
            f"Stepwise Workbench {__version__}, Python {platform.python_version()}, {platform.platform()}\n{details}"
        )
        if is_new:
            self._write(details)
        if is_new or (not self._workspace.trouble and self._workspace.recipe is not self._shown_for):
            self._shown_for = self._workspace.recipe
            cause = NO_MEMORY if isinstance(error, MemoryError) else f"Something went wrong ({kind.__name__})."
            copy = "Copy the details", partial(self._copy, f"{details}\nLogged in {self._log}")
            # Not at once: the error may have come from the middle of painting.
            QTimer.singleShot(
                0, partial(self._workspace.complain, Trouble("model", f"{cause} Your work is still here.", (copy,)))
            )

    def _write(self, details: str) -> None:
        with suppress(OSError):
            self._log.parent.mkdir(0o700, parents=True, exist_ok=True)
            handler = RotatingFileHandler(self._log, "a", LARGEST_LOG, 1, "utf-8", errors="replace")
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            handler.emit(logging.makeLogRecord({"msg": details}))
            handler.close()

    def _copy(self, details: str) -> None:
        QGuiApplication.clipboard().setText(details)
        self._workspace.say("Copied the details")
