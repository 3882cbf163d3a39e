import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMenu, QSpinBox

from tests.driver import LEFT
from tests.helpers import recipe, table
from workbench.core.reading import ReadOptions
from workbench.data.painting import PLAIN_CANVAS
from workbench.desk import history
from workbench.desk.snapshot import Snapshot
from workbench.ui.controls import Slider
from workbench.workspace.work import Work

CTRL = Qt.KeyboardModifier.ControlModifier


def undo(app):
    app.press(Qt.Key.Key_Z, CTRL)


def redo(app):
    app.press(Qt.Key.Key_Z, CTRL | Qt.KeyboardModifier.ShiftModifier)


def test_every_kind_of_edit_is_undone_and_redone_in_order(app):
    def state():
        app.wait_for_a_tick()
        return app.workspace.source, app.workspace.run.recipe.run_key, app.control("Method").currentText()

    states = [state()]
    for edit in (
        lambda: app.type_into(app.control("Clusters, k", QSpinBox), "5"),
        lambda: app.press(Qt.Key.Key_A),
        lambda: app.tick_feature("body_mass_g"),
        lambda: app.choose("Scaling", "None"),
        lambda: app.choose("Data", "Stopping cars"),
        lambda: app.choose("Method", "Gradient descent"),
        lambda: app.type_into(app.control("Rate, η", QLineEdit), "0.5"),
    ):
        edit()
        states.append(state())
        assert states[-1] != states[-2]
    for move, expected in ((undo, [*states[-2::-1], states[0]]), (redo, [*states[1:], states[-1]])):
        for each in expected:
            move(app)
            assert state() == each


def test_a_drag_counts_once_and_a_new_edit_ends_the_redoing(app):
    slider, seen = app.control("Clusters, k", Slider), set()
    QTest.mousePress(slider, LEFT, pos=slider.rect().center())
    for x in (40, 90, 140):
        QTest.mouseMove(slider, QPointF(x, 8).toPoint())
        app.wait_for_a_tick()
        seen.add(app.workspace.recipe.parameters.k)
    QTest.mouseRelease(slider, LEFT)
    assert len(seen) == 3
    undo(app)
    assert app.workspace.recipe.parameters.k == 3
    app.choose("Scaling", "None")
    redo(app)
    assert (app.workspace.recipe.parameters.k, app.workspace.recipe.preparation.scale) == (3, "none")


def test_an_undone_stroke_leaves_the_painting_too(app):
    app.workspace.paint(app.workspace.paintings[PLAIN_CANVAS])
    app.settle()
    counts = []
    for y in (60, 200):
        app.drag(app.view.plot, QPointF(60, y), QPointF(260, y))
        app.wait_for_a_tick()
        counts.append(app.workspace.recipe.data.rows)
    undo(app)
    assert app.workspace.recipe.data.rows == counts[0] < counts[1]
    assert app.workspace.paintings[PLAIN_CANVAS] is app.workspace.source


def test_the_list_of_earlier_runs_brings_one_back(app):
    app.type_into(app.control("Clusters, k", QSpinBox), "5")
    app.choose("Data", "Stopping cars")
    (menu,) = (each for each in app.window.findChildren(QMenu) if each.title() == "Ear&lier runs")
    menu.aboutToShow.emit()
    assert menu.actions()[0].text() == "k-means on Penguins; Clusters, k: 5"
    menu.actions()[0].trigger()
    app.settle()
    assert (app.workspace.run.recipe.data.name, app.workspace.run.recipe.parameters.k) == ("Penguins", 5)
    undo(app)
    assert app.workspace.recipe.data.name == "Stopping cars"


def test_old_data_is_let_go_beyond_a_budget(monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 2500)
    kept = history.History()
    for _ in range(9):
        kept.record(
            history.State(Snapshot(Work(None, ReadOptions(), recipe("kmeans", table(np.zeros((100, 1))))), None, None))
        )
    assert len(kept.past) == 1 + 2500 // 800
