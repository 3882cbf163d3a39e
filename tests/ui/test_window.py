import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, QRect, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QScrollBar,
    QSpinBox,
)

from tests.driver import LEFT, PLAIN, Driver, wait_until
from tests.ui.random_user import act_at_random
from workbench.data.samples import SAMPLES
from workbench.methods import METHODS
from workbench.ui.controls import Button
from workbench.ui.items.text_box import TextBox
from workbench.ui.theme import DARK, LIGHT, theme

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
OWN_FILE = "Plants\n\nid;height;soil;grows\n" + "".join(
    f"{at};{at % 9},5;{('clay', 'sand')[at % 2]};{'yes' if at % 9 > 3 else 'no'}\n" for at in range(60)
)


def test_it_opens_on_penguins_and_space_plays_k_means_to_its_end(app):
    assert (app.window.data.source.currentText(), app.window.model.method.currentText()) == ("Penguins", "k-means")
    assert app.window.data.summary.text() == "344 penguins, 2 with gaps (filled in)"
    assert (app.player.index, app.stage.transport.forward.text()) == (0, "Pick a centre")
    app.choose("Speed", "8×")
    app.press(Key.Key_Space)
    assert app.player.playing
    wait_until(lambda: not app.player.playing)
    app.settle_fully()
    assert app.sentence.startswith("Nothing changes any more")
    assert app.stage.live.picture.narration.typeset_formula.endswith("= 160.7")


def test_keys_buttons_and_scrubber_move_the_step_and_its_lit_line(app):
    code, last = app.window.model.code, app.player.count - 1
    for act, index, lit in (
        (lambda: [app.press(Key.Key_Right) for _ in range(3)], 3, "Assign"),
        (lambda: app.click("Step forward"), 4, "Move"),
        (lambda: app.press(Key.Key_Left), 3, "Assign"),
        (lambda: app.click("Last step"), last, "Stop"),
        (lambda: app.click("Step back"), last - 1, "Assign"),
        (lambda: app.press(Key.Key_Home), 0, "Choose"),
        (lambda: app.click("Step"), last // 2, "Move"),
    ):
        act()
        assert app.player.index == index
        assert code.lines[code.lit].text().startswith(lit)
        assert app.stage.transport.counter.text() == f"{index + 1} / {last + 1}"


def test_a_changed_setting_runs_by_itself(app):
    app.press(Key.Key_End)
    app.type_into(app.control("Clusters, k", QSpinBox), "5")
    assert len(app.view.plot.places) == 5
    assert app.player.at_end
    app.press(Key.Key_Space)
    assert app.player.playing


def test_preparation_controls_reach_the_run(app):
    app.choose("Gaps", "Drop rows")
    app.tick_feature("sex")
    app.choose("Scaling", "None")
    assert app.window.data.summary.text() == "344 penguins, 11 with gaps (dropped)"
    assert app.workspace.run.problem.train.x[0].round(3).tolist() == [39.1, 181, 0, 0.707]


def test_a_dropped_file_gives_a_tree(app, tmp_path):
    (tmp_path / "plants.csv").write_text(OWN_FILE)
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / "plants.csv")])
    arguments = Qt.DropAction.CopyAction, dropped, LEFT, PLAIN
    QApplication.sendEvent(app.window.windowHandle(), QDragEnterEvent(QPointF(500, 300), *arguments))
    QApplication.sendEvent(app.window.windowHandle(), QDropEvent(QPointF(500, 300), *arguments))
    app.settle()
    app.choose("Method", "Decision tree (CART)")
    assert app.workspace.recipe.preparation.features == ("height", "soil")
    assert app.view.accuracies.text().split() == ["Training", "100.0%", "Test", "100.0%"]
    assert app.window.windowTitle().startswith("plants.csv")


def test_the_dialog_opens_a_file(app, tmp_path):
    (tmp_path / "plants.csv").write_text(OWN_FILE)
    app.press(Key.Key_O, CONTROL)
    name = app.window.findChild(QFileDialog).findChild(QLineEdit, "fileNameEdit")
    name.setText(str(tmp_path / "plants.csv"))
    QTest.keyClick(name, Key.Key_Return)
    app.settle()
    assert app.workspace.recipe.data.rows == 60


def test_a_wrong_file_leaves_the_work_in_place(app, tmp_path):
    (tmp_path / "photo.csv").write_bytes(bytes(range(256)))
    app.press(Key.Key_Right)
    shown = app.stage.shown
    app.open(tmp_path / "photo.csv")
    assert "photo.csv cannot be read" in app.window.data.notice.message.text()
    assert app.window.data.notice.isVisible()
    assert (app.stage.shown, app.window.data.source.currentText()) == (shown, "Penguins")


def test_an_unclear_file_is_settled_with_one_click(app, tmp_path):
    (tmp_path / "mass.csv").write_text("mass;n\n3.750;1\n4.200;2\n5.100;4\n")
    app.open(tmp_path / "mass.csv")
    app.click("Read it as 3750")
    assert app.workspace.recipe.data.column("mass").values.tolist() == [3750, 4200, 5100]


def test_an_impossible_setting_says_why_and_keeps_the_picture(app):
    app.press(Key.Key_End)
    app.tick_feature("bill_length_mm")
    run = app.workspace.run
    app.type_into(app.control("Clusters, k", QSpinBox), "200")
    app.wait_for_a_tick()
    assert "only 56 distinct points" in app.window.model.notice.message.text()
    assert app.workspace.run is run
    assert "last run" in app.stage.activity.status.text()
    app.type_into(app.control("Clusters, k", QSpinBox), "2")
    assert not app.window.model.notice.isVisible()
    assert len(app.view.plot.places) == 2


def test_a_method_that_does_not_fit_offers_a_sample_that_does(app):
    app.choose("Data", "Stopping cars")
    app.choose("Method", "Decision tree (C4.5)")
    app.click("Try it on Penguins")
    assert (app.workspace.run.recipe.data.name, app.view.title) == ("Penguins", "Tree")


@pytest.mark.parametrize(
    ("title", "view"), [("Titanic", "Tree"), ("European roads", "Clusters"), ("Two novels", "Verdict")]
)
def test_a_sample_opens_on_something_to_see(app, title, view):
    app.choose("Data", title)
    wait_until(lambda: app.view.title == view)
    assert app.window.data.credit.text()


def test_a_run_can_be_cancelled_and_run_again(app):
    app.control("Restarts").setValue(1000)
    app.workspace.set_parameters({"k": 40})
    wait_until(app.stage.activity.cancel.isVisible)
    app.click("Cancel")
    wait_until(lambda: not any(thread.name == "job" for thread in threading.enumerate()))
    assert not app.workspace.run.complete
    app.click("Run again", settle=False)
    assert app.workspace.progress


def test_closing_mid_run_stops_every_worker(app):
    app.workspace.open(SAMPLES["mnist"])
    wait_until(lambda: app.view.title == "Matches")
    app.window.close()
    assert not app.workspace.run.complete
    assert {thread.name.split("_")[0] for thread in threading.enumerate()} <= {"MainThread", "blocks"}


def test_theme_and_geometry_are_remembered(app, tmp_path):
    assert theme() is LIGHT
    app.press(Key.Key_D, CONTROL)
    assert app.view.plot.grab().toImage().pixelColor(2, 2).name() == DARK.surface
    app.window.resize(780, 640)
    app.window.close()
    again = Driver(tmp_path / "settings.ini", size=None)
    assert (theme(), again.window.height()) == (DARK, 640)
    again.close()


def test_space_ticks_a_box_that_the_keyboard_has_reached(app):
    app.window.data.features.setFocus()
    app.press(Key.Key_Home)
    app.press(Key.Key_Space)
    assert "island" in app.workspace.recipe.preparation.features
    assert not app.player.playing


def test_tab_goes_through_the_panes_from_left_to_right(app):
    app.choose("Method", "Hierarchical clustering")
    app.window.data.source.setFocus()
    names = []
    while (name := QApplication.focusWidget().accessibleName()) not in names[:1]:
        names.append(name)
        app.press(Key.Key_Tab)
    order = ["Data", "Features", "Views", "Dendrogram", "Play or pause", "Method", "Linkage", "More"]
    assert [name for name in names if name in order] == order


@pytest.mark.parametrize("method", [method.name for method in METHODS.values()])
def test_every_control_has_a_name_and_a_tooltip_and_fits_a_small_screen(app, method):
    app.window.resize(1024, 700)
    app.choose("Method", method)
    app.click("More")
    assert app.window.width() == 1024
    for kind in (QAbstractButton, QAbstractSlider, QComboBox, QSpinBox):
        for control in app.window.centralWidget().findChildren(kind):
            if control.isVisible() and not isinstance(control, QScrollBar):
                assert control.accessibleName()
                assert control.toolTip()
                assert control.visibleRegion().boundingRect().width() in (0, control.width())
                assert not isinstance(control, Button) or control.width() >= control.fontMetrics().horizontalAdvance(
                    control.text()
                )


def test_users_text_is_never_read_as_markup(app, tmp_path):
    (tmp_path / "<b>.csv").write_text("age<40,<img src=x>,k&r\n" + "1,2,<i>\n3,5,b\n4,1,b\n2,2,<i>\n" * 3)
    app.open(tmp_path / "<b>.csv")
    assert app.view.plot.across.label.toPlainText().strip() == "age<40"
    assert app.view.plot.up.label.toPlainText().strip() == "<img src=x>"
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in app.window.findChildren(QLabel))
    features = app.window.data.features.ticks
    assert "&lt;img" in features.data(features.index(1), Qt.ItemDataRole.ToolTipRole)


def test_help_lists_the_keys_and_fits_a_small_screen(app):
    app.press(Key.Key_K, CONTROL)
    assert QRect(0, 0, 1024, 680).contains(app.window.findChild(QDialog).rect())
    assert {"Space", "Play or pause"} <= {label.text() for label in app.window.findChild(QDialog).findChildren(QLabel)}


def test_space_still_plays_after_the_focused_picture_has_gone(app):
    app.choose("Method", "Decision tree (CART)")
    app.click(app.view.diagram, QPointF(3, 3))
    app.view.diagram.setFocus()
    app.choose("Method", "k-means")
    app.press(Key.Key_Space)
    assert app.player.playing
    assert not app.workspace.recipe.edits


def test_a_sample_opened_again_gives_the_same_run(app):
    first = [step.explain() for step in app.workspace.run.steps]
    app.choose("Data", "Iris")
    app.choose("Data", "Penguins")
    assert [step.explain() for step in app.workspace.run.steps] == first


def test_a_picture_of_other_settings_is_faded_and_takes_no_edits(app):
    app.choose("Data", "Old Faithful")
    app.choose("Method", "Decision tree (C4.5)")
    wait_until(app.stage.live.picture.veil.isVisible)
    app.press(Key.Key_A)
    assert (app.workspace.recipe.method.id, app.workspace.recipe.edits) == ("c45", ())


@pytest.mark.parametrize("seed", range(2))
def test_a_random_user_raises_nothing_and_ends_with_a_picture_of_the_settings(app, seed, tmp_path):
    act_at_random(app, 150, seed, tmp_path, avoided=("MNIST digits", "Leave one out", "Accuracy against shift"))
    app.press(Key.Key_End)
    assert app.stage.shown.sight.data is app.workspace.recipe.data
    assert app.stage.shown.sight.subject is app.workspace.sight().subject


def test_lit_words_stay_readable_when_the_theme_changes(app):
    app.choose("Data", "Two novels")
    app.choose("Method", "Kernel similarity")
    app.press(Key.Key_End)
    box = app.view.findChild(TextBox)
    for is_dark in (True, False):
        app.menu("Dark theme")
        assert {lit.format.background().color().lightness() < 128 for lit in box.extraSelections()} == {is_dark}
