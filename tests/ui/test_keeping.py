import shutil

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.driver import Driver, wait_until
from tests.helpers import CASES, rewritten
from workbench.data.samples import SAMPLES
from workbench.desk.lessons import LESSONS
from workbench.ui import backups

Key, CONTROL, Answer = Qt.Key, Qt.KeyboardModifier.ControlModifier, QMessageBox.StandardButton


def answer(app, button):
    app.click(app.dialog(QMessageBox).button(button), settle=False)
    wait_until(lambda: not isinstance(QApplication.activeModalWidget(), QMessageBox))


def test_a_workspace_opens_elsewhere_at_the_same_step_and_view(app, tmp_path):
    own = shutil.copy(SAMPLES["iris"].path, tmp_path / "flowers.csv")
    app.open(own)
    app.set_k(4)
    app.press(Key.Key_Left)
    app.show_view("Quality")
    app.workspace.select(np.arange(150) < 7)
    app.settle()
    before = app.player.index, app.sentence
    app.press(Key.Key_S, CONTROL, settle=False)
    app.name_the_file(tmp_path / "work")
    assert app.workspace.remark == "Saved work.workbench"
    assert not app.desk.has_unsaved_work
    own.unlink()

    other = Driver(tmp_path / "elsewhere" / "settings.ini", tmp_path / "work.workbench")
    other.settle_fully()
    assert ((other.player.index, other.sentence), other.view.title) == (before, "Quality")
    assert (other.workspace.lens.selection.count, other.workspace.trouble) == (7, None)
    assert other.control("Data").currentText() == "flowers.csv"
    assert other.window.windowTitle().startswith("work –")
    other.close()


def test_closing_asks_about_unsaved_work(app, tmp_path):
    app.set_k(4)
    app.press(Key.Key_Q, CONTROL, settle=False)
    answer(app, Answer.Cancel)
    app.activate()
    app.press(Key.Key_Q, CONTROL, settle=False)
    answer(app, Answer.Save)
    app.name_the_file(tmp_path / "last.workbench", settle=False)
    wait_until(lambda: not app.window.isVisible())
    assert (tmp_path / "last.workbench").exists()


def test_a_failed_save_keeps_the_window_open(app, tmp_path):
    (folder := tmp_path / "gone").mkdir()
    app.desk.save(folder / "work.workbench")
    app.settle()
    app.set_k(4)
    shutil.rmtree(folder)
    app.press(Key.Key_Q, CONTROL, settle=False)
    answer(app, Answer.Save)
    app.settle()
    assert app.window.isVisible()
    assert "work.workbench cannot be written" in app.workspace.trouble.message


def test_only_looking_is_not_asked_about(app):
    app.choose("Data", "Iris")
    app.choose("Method", "Decision tree (CART)")
    app.show_view("Scores")
    app.press(Key.Key_Q, CONTROL, settle=False)
    assert not app.window.isVisible()


def test_opening_a_lesson_asks_before_it_replaces_slides(app):
    app.add_slide("Mine")
    app.window.keeper.open(LESSONS["neighbours"])
    answer(app, Answer.Cancel)
    assert [slide.title for slide in app.desk.deck.slides] == ["Mine"]
    app.window.keeper.open(LESSONS["neighbours"])
    answer(app, Answer.Discard)
    app.settle()
    assert len(app.desk.deck.slides) == 12
    app.activate()
    app.press(Key.Key_N, CONTROL)
    assert (app.desk.deck.slides, app.desk.origin, app.workspace.recipe.method.id) == ((), None, "kmeans")


def test_work_is_offered_back_after_a_crash(app, tmp_path, monkeypatch):
    monkeypatch.setattr(backups, "BACKUP_SECONDS", 0.01)
    app.desk.save(tmp_path / "week 1.2.workbench")
    app.choose("Data", "Painted")
    app.drag(app.view.scatter, QPointF(100, 100), QPointF(300, 200))
    rows = app.workspace.recipe.data.rows
    wait_until(lambda: app.window.backups._backed_up == app.desk.state.key)
    wait_until(lambda: not app.workspace.crew.progress("backup"))

    beside = Driver(tmp_path / "settings.ini")
    assert beside.workspace.trouble is None, "a window that is still open has lost nothing"
    beside.close()

    (after := tmp_path / "after" / "backups").mkdir(parents=True)
    for name in ("*.workbench", "*.path"):
        shutil.copy(next(tmp_path.glob(f"backups/{name}")), after)
    again = Driver(after.parent / "settings.ini")
    again.click("Bring it back")
    assert again.workspace.recipe.data.rows == rows > 0
    assert again.window.windowTitle().startswith("week 1.2 • –")
    again.close()
    assert not list(after.iterdir())


def test_a_replay_that_differs_is_reported(app, tmp_path):
    def spoil(index):
        index["now"]["run"]["outcome"]["figures"]["distortion"] = 150

    app.window.files.open(rewritten(CASES / "version-1.workbench", tmp_path, spoil))
    wait_until(lambda: app.workspace.trouble)
    assert "differs from the one that was saved: distortion was 150 and is" in app.window.model.notice.message.text()


def test_a_damaged_file_leaves_the_work_alone(app, tmp_path):
    (cut := tmp_path / "cut.workbench").write_bytes((CASES / "version-1.workbench").read_bytes()[:900])
    run = app.workspace.run
    app.window.files.open(cut)
    app.settle()
    assert "damaged, cut short" in app.window.data.notice.message.text()
    assert app.workspace.run is run
