"""Starting and ending the program."""

import gc
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import PlatformDirs
from PySide6.QtCore import QEvent, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.core.errors import Refusal
from workbench.core.memory import hand_back_freed_memory
from workbench.core.parallel import pool
from workbench.core.progress import window_first
from workbench.core.reading import ReadOptions
from workbench.data.loading import Source
from workbench.desk.desk import Desk
from workbench.desk.lessons import Lesson
from workbench.ui.faults import Faults
from workbench.ui.guard import Guarded
from workbench.ui.window import NAME, Window

PROGRAM = "stepwise-workbench"
COLLECT_MILLISECONDS = 500
ROUNDS_TO_A_FULL_PASS = 8
IDLE_SECONDS = 0.15  # of the processor's time, from one round to the next


@contextmanager
def fit_for_threads() -> Iterator[None]:
    """Set up the interpreter so that workers can neither crash nor stall the GUI thread."""
    interval = sys.getswitchinterval()
    # A worker busy in Python code would otherwise hold each of the GUI's calls into Qt for 5 ms.
    sys.setswitchinterval(0.0005)
    # A collection that began in a worker would destroy Qt objects there, which crashes.
    gc.disable()
    gc.freeze()
    clock, collector = QTimer(interval=COLLECT_MILLISECONDS), Collector()
    clock.timeout.connect(collector.collect)
    clock.timeout.connect(collector.tidy_when_idle)
    clock.start()
    try:
        with window_first():
            yield
    finally:
        clock.stop()
        gc.unfreeze()
        gc.enable()
        sys.setswitchinterval(interval)


class Collector:
    """Frees cycles, which closed views and finished exports leave, in pauses too short to notice."""

    def __init__(self) -> None:
        self._modules, self._rounds = len(sys.modules), 0
        self._worked, self._was_busy = 0.0, False

    def tidy_when_idle(self) -> None:
        before, self._worked = self._worked, time.process_time()
        is_busy = self._worked - before > IDLE_SECONDS
        if self._was_busy and not is_busy:
            pool().submit(hand_back_freed_memory)
        self._was_busy = is_busy

    def collect(self) -> None:
        if (made := gc.get_count()[0]) < 2000:
            return
        self._rounds += 1
        if made > 100_000 or len(sys.modules) > self._modules + 20:
            # A library or a long run's steps, which would slow every later pass. Steps form no cycles.
            gc.freeze()
            self._modules = len(sys.modules)
        else:
            gc.collect(1 if self._rounds % ROUNDS_TO_A_FULL_PASS else 2)


class Application(Guarded, QApplication):
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        """macOS hands over a double-clicked file in an event, not as an argument."""
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def show_refusal(refusal: Refusal) -> None:
    """For a program that has no console to print it on."""
    _application = QApplication.instance() or QApplication([])
    box = QMessageBox(QMessageBox.Icon.Warning, NAME, str(refusal))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


def run_application(source: Source | Lesson | None, options: ReadOptions) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise Refusal("There is no display for the window. Without one, use workbench run or workbench describe.")
    application = Application(sys.argv)  # macOS repeats as file events any arguments that Qt has not been told of
    application.setApplicationName(NAME)
    application.setDesktopFileName(PROGRAM)
    with fit_for_threads():
        desk = Desk()
        desk.begin(source, options)
        folders = PlatformDirs(PROGRAM, appauthor=False)
        window = Window(desk, QSettings(PROGRAM, "workbench"), folders.user_data_path / "backups")
        sys.excepthook = Faults(desk.workspace, folders.user_log_path / "workbench.log").report
        application.file_opened.connect(window.files.open)
        signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
        window.show()
        return application.exec()
