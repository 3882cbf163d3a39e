"""A recipe timed three ways: by itself, through the window, and through the command line."""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.screen import Watch, window_on
from tests.benchmarks.timing import Time, timed
from tests.driver import wait, wait_until
from tests.helpers import execute
from workbench.core.parallel import pool
from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.data.loading import Kept
from workbench.desk.contents import Contents
from workbench.desk.history import State
from workbench.desk.saved.writing import save
from workbench.desk.snapshot import Snapshot
from workbench.workspace.lens import Lens
from workbench.workspace.outcome import Outcome
from workbench.workspace.work import Work

# A child's own high-water mark; the one that its parent is told includes the parent's.
_COMMAND = """
import re, sys
from workbench.__main__ import start
start()
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], file=sys.stderr)
"""


def ours_timed(recipe):
    """The time and the run. The window and the command line must give the same result."""
    seconds, run = timed(partial(execute, recipe))
    if "--quick" in sys.argv:
        return Time(seconds), run
    outcome = Outcome.of(run, recipe.parameters, Progress())
    snapshot = Snapshot(Work(Kept(recipe.data), ReadOptions(), recipe), None, Lens())
    contents = Contents(State(snapshot), {recipe.result_key: outcome})
    return Time(seconds, (*_in_the_window(contents, outcome), *_by_command(contents))), run


def _in_the_window(contents, outcome):
    with window_on() as app:
        with Watch() as watch:
            app.desk.take(Contents(contents.state, {}), None)
            app.settle()
            wait_until(pool().submit(int).done)  # for very many points to be placed
            wait(0.001)
        app.workspace.outcome()
        app.settle_fully()
        assert not list(app.workspace.outcome().differences(outcome))
    return f"{watch.seconds:.2f} s", watch.pause


def _by_command(contents):
    with tempfile.TemporaryDirectory() as folder:
        save(path := Path(folder, "case.workbench"), contents, Progress())
        started = time.perf_counter()
        ended = subprocess.run(
            [sys.executable, "-c", _COMMAND, "run", path], capture_output=True, text=True, check=True
        )
        seconds = time.perf_counter() - started
    assert not any("differs" in note for note in json.loads(ended.stdout)["notes"])
    return f"{seconds:.2f} s", f"{int(ended.stderr) / 1024:,.0f} MiB"
