"""The real window at 1280×720, and a watch on its GUI thread."""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.driver import Driver, wait
from workbench.ui.application import fit_for_threads


@contextmanager
def window_on(x=None, y=None):
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _ = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as folder, fit_for_threads():
        app = Driver(Path(folder, "settings.ini"))
        if x is not None:
            names = [f"x{at}" for at in range(x.shape[1])] + ["class"] * (y is not None)
            cells = x if y is None else np.column_stack([x, y])
            np.savetxt(Path(folder, "data.csv"), cells, "%.7g", ",", header=",".join(names), comments="")
            app.open(Path(folder, "data.csv"))
        app.settle_fully()
        wait(0.3)
        yield app
        app.close()


def paint_now(app, widget):
    """With the window's clock stopped, since that would put off a paint that follows a long one."""
    app.window._pacer.stop()
    widget.repaint()
    app.window._pacer.start()


class Watch:
    """A timer that would fire every millisecond notes how long it was kept waiting."""

    def __enter__(self):
        self._beats = [time.perf_counter()]
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self._beats.append(time.perf_counter()))
        self._timer.start()
        return self

    def __exit__(self, *_):
        self._timer.stop()
        self._beats.append(time.perf_counter())
        self.seconds, self.pause = self._beats[-1] - self._beats[0], f"{1000 * np.diff(self._beats).max():.0f} ms"
