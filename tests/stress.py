"""A long run of the random user: packaging/run python -m tests.stress [ACTIONS [SEED]]"""

import collections
import faulthandler
import os
import sys
import tempfile
import threading
import traceback
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from tests.benchmarks.timing import resident_mebibytes
from tests.driver import Driver
from tests.ui.random_user import act_at_random
from workbench.ui.application import fit_for_threads

BATCH, BATCHES_A_WINDOW = 250, 20


def main(actions=20_000, seed=0):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    faulthandler.enable()
    _application, faults = QApplication([]), collections.Counter()

    def note(fault):
        if fault not in faults:
            print(fault, flush=True)
        faults[fault] += 1

    sys.excepthook = lambda kind, error, trace: note("".join(traceback.format_exception(error)[-5:]))
    qInstallMessageHandler(lambda kind, where, text: "This plugin" in text or note(text))
    batches = range(actions // BATCH)
    with tempfile.TemporaryDirectory() as folder, fit_for_threads():
        for first in batches[::BATCHES_A_WINDOW]:
            app = Driver(Path(folder, "settings.ini"))
            for batch in batches[first : first + BATCHES_A_WINDOW]:
                try:
                    act_at_random(app, BATCH, [seed, batch], Path(folder), avoided=("Accuracy against shift",))
                except Exception as error:
                    sys.excepthook(None, error, None)
                print(
                    f"{(batch + 1) * BATCH:,} actions: {resident_mebibytes():.0f} MiB, {faults.total()} faults",
                    flush=True,
                )
            app.close()  # in the middle of whatever it was doing
            for thread in (each for each in threading.enumerate()[1:] if "blocks" not in each.name):
                note(f"A thread leaked: {thread.name}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
