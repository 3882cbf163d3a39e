"""In a program of their own, since pytest-qt takes over the handling of errors, and a cap on memory is for life."""

import os
import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest
from shiboken6 import Shiboken

from workbench import ui
from workbench.ui.guard import CALLED_BY_QT, Guarded

PROGRAM = """
import os, resource, sys
from pathlib import Path
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication
from tests.driver import Driver, wait_until
from workbench.data.generators import GENERATORS, Generated, Making
from workbench.ui.application import fit_for_threads
from workbench.ui.faults import Faults

fail = lambda *_: 1 / 0
application, folder = QApplication([]), Path(sys.argv[1])
with fit_for_threads():
    app = Driver(folder / "settings.ini")
    sys.excepthook = Faults(app.workspace, folder / "logs" / "workbench.log").report
    try:
%s
        app.workspace.choose_method(app.workspace.methods["kmeans"])
        app.set_k(4)
        app.desk.save(folder / "still.workbench")
        app.settle()
    except BaseException as error:
        print("FAILED", repr(error))
    app.close()
"""
SHOW = """
        wait_until(lambda: app.workspace.trouble)
        print(app.window.model.notice.message.text())
"""


def printed_by(steps, folder):
    command = [sys.executable, "-c", PROGRAM % steps, folder]
    ended = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=os.environ | {"PYTHONUTF8": "1"}, check=True
    )
    assert "FAILED" not in ended.stdout
    assert (folder / "still.workbench").exists(), "the work goes on"
    return ended.stdout


@pytest.mark.parametrize(
    "cause",
    [
        "app.view.plot.draw = fail; app.view.plot.redraw()",
        "app.show_view('Columns'); app.view.findChild(Tiles).draw_tile = fail; app.window.resize(999, 700)",
        "app.view.plot.click = fail; app.click(app.view.plot, QPointF(9, 9))",
        "app.present(); app.view.plot.draw = fail; app.view.plot.redraw(); app.settle(); app.projector.close()",
        "app.view.plot.box.sigXRangeChanged.connect(fail); app.drag(app.view.plot, QPointF(9, 9), QPointF(70, 70))",
        "app.workspace.crew.start('sweep', fail, print, print)",
    ],
    ids=["painting a plot", "painting tiles", "a click", "the projector", "a signal", "a worker"],
)
def test_an_unexpected_error_is_logged_and_can_be_copied(tmp_path, cause):
    steps = f"""
        from workbench.ui.items.tiles import Tiles
        {cause}{SHOW}
        app.activate()
        app.click("Copy the details")
        print(application.clipboard().text())
        application.clipboard().clear()
    """
    printed = printed_by(steps, tmp_path)
    assert "Something went wrong (ZeroDivisionError). Your work is still here." in printed
    assert "ZeroDivisionError: division by zero" in printed
    assert (tmp_path / "logs" / "workbench.log").read_text(encoding="utf-8").count("ZeroDivisionError: ") in (1, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="it caps memory as Linux does")
def test_a_run_too_large_for_the_memory_is_refused_and_the_work_survives(tmp_path):
    steps = f"""
        app.open(Generated(GENERATORS["blobs"], Making(rows=20_000)))
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**30,) * 2)
        app.choose("Method", "k-medoids", settle=False){SHOW}
    """
    assert "memory" in printed_by(steps, tmp_path)


def test_every_class_that_qt_calls_into_is_guarded():
    modules = [import_module(each.name) for each in pkgutil.walk_packages(ui.__path__, "workbench.ui.")]
    classes = {each for module in modules for each in vars(module).values() if isinstance(each, type)}
    own = [each for each in classes if each.__module__.startswith("workbench.") and issubclass(each, Shiboken.Object)]
    called = [each for each in own if any(map(CALLED_BY_QT.fullmatch, vars(each)))]
    assert len(called) > 20
    assert [each for each in called if not issubclass(each, Guarded)] == []
