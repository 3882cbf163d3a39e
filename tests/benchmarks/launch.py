"""From starting a program to seeing its plot, on an otherwise empty X display such as Xvfb's."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtWidgets import QApplication

from tests.benchmarks.timing import resident_mebibytes

BARE = [sys.executable, "-c", "import PySide6, pyqtgraph as pg; plot = pg.plot([1, 2, 3]); pg.exec()"]
PATCH = 300, 200, 160, 160  # of the display, which lies within the plot of either window


def _wait_for(has_marks):
    deadline = time.monotonic() + 20
    while (np.ptp(np.frombuffer(_patch(), np.uint32)) > 0) != has_marks:
        assert time.monotonic() < deadline, "the display did not change"
        time.sleep(0.01)


def _patch():
    image = QApplication.primaryScreen().grabWindow(0, *PATCH).toImage()
    return bytes(image.constBits())


@contextmanager
def _started(command):
    _wait_for(has_marks=False)
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        with subprocess.Popen(command, env=os.environ | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}) as child:
            try:
                _wait_for(has_marks=True)
                yield time.perf_counter() - started, child.pid
            finally:
                child.kill()


def _seconds(command):
    with _started(command) as (seconds, _):
        return seconds


def launch(command):
    if not shutil.which(command[0]) or not os.environ.get("DISPLAY"):
        return "needs an X display, and the program built", ""
    _ = QApplication.instance() or QApplication([])
    ours, bare = np.median([(_seconds(command), _seconds(BARE)) for _ in range(9)], axis=0)
    with _started(command) as (_, process):
        time.sleep(5)
        memory = resident_mebibytes(process)
    return f"{ours:.2f} s to data on screen, {ours / bare:.1f}× a bare pyqtgraph window; {memory:.0f} MiB when idle", ""
