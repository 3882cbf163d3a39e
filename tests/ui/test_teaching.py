import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from tests.driver import LEFT, PLAIN, wait_until
from workbench.data.samples import SAMPLES
from workbench.desk.lessons import LESSONS
from workbench.ui.items.question import badge_boxes
from workbench.ui.teaching.slide_editor import SlideEditor
from workbench.ui.theme import BRIGHT, LIGHT, theme

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def question(app):
    return app.stage.live.picture.options.question


def click_on_projector(app, widget, place):
    point = app.projector.mapFromScene(QPointF(widget.mapTo(app.stage, place)))
    QTest.mouseClick(app.projector.viewport(), LEFT, PLAIN, point)
    app.settle()


def shade(app, x, y):
    return app.projector.grab().toImage().pixelColor(x, y).lightness()


def test_the_projector_is_driven_by_a_remote(app):
    app.press(Key.Key_F5, settle=False)
    assert app.projector.isFullScreen()
    app.present()
    assert theme() is BRIGHT
    for key, index in ((Key.Key_PageDown, 1), (Key.Key_PageDown, 2), (Key.Key_PageUp, 1), (Key.Key_Right, 2)):
        app.press(key)
        assert app.stage.shown.sight.index == index
    app.press(Key.Key_B)
    assert shade(app, 3, 3) == shade(app, 640, 300) == 0
    app.press(Key.Key_PageDown)
    assert (shade(app, 3, 3), app.player.index) == (255, 2)
    app.press(Key.Key_L)
    QTest.mouseMove(app.projector.windowHandle(), QPoint(10, 10))
    assert shade(app, 3, 3) == 255 > 2 * shade(app, 1276, 3)
    app.press(Key.Key_Escape, settle=False)
    assert app.projector is None
    assert theme() is LIGHT
    app.settle()
    assert app.stage.shown.sight.index == 2


def test_the_projector_scales_with_the_display_and_on_request(app):
    app.present((1920, 1080))
    assert app.projector.transform().m11() == 2
    for key, scale in ((Key.Key_Plus, 2.2), (Key.Key_Minus, 2), (Key.Key_Minus, 1.8)):
        app.press(key, CONTROL)
        wait_until(lambda scale=scale: app.projector.transform().m11() == pytest.approx(scale), 2)
    app.press(Key.Key_Escape)
    app.activate()
    app.present((1920, 1080))
    assert app.projector.transform().m11() == pytest.approx(1.8)


def test_a_slides_control_changes_the_run_and_its_caption(app):
    app.open_lesson(LESSONS["neighbours"], 2)
    app.present()
    assert "Find the 5 " in app.desk.deck.caption()
    box = app.control("Neighbours, k", QSpinBox)
    click_on_projector(app, box, QPoint(box.width() - 8, 6))
    assert "Find the 6 " in app.stage.heading.caption.text
    app.press(Key.Key_PageUp)
    assert app.desk.deck.at == 1, "the remote works while a control has the focus"


def test_a_centres_move_is_guessed_on_the_picture(app):
    app.press(Key.Key_Q)
    asked, plot, index = question(app), app.view.plot, app.player.index
    (right,) = asked.right
    before, after = (plot.dots.plane.project(step.centres) for step in app.workspace.run.steps[index : index + 2])
    moved = np.hypot(*(after - before).T).argmax()
    assert f"centre {moved + 1} go" in app.sentence
    assert asked.places[right][0] == pytest.approx(after[moved])
    app.click(plot, badge_boxes(plot.frame, asked)[right].center())
    app.press(Key.Key_PageDown)
    assert app.sentence.startswith("Right! Each centre moved")
    app.press(Key.Key_PageUp)
    app.click(plot, QPointF(20, 20))
    app.press(Key.Key_Right)
    assert app.sentence.startswith("Not quite.")
    app.press(Key.Key_Right)
    assert question(app) is None


def test_a_split_is_guessed_from_a_list_that_nothing_gives_away(app):
    app.open(SAMPLES["play_tennis"])
    app.choose("Method", "Decision tree (ID3)")
    app.press(Key.Key_Q)
    assert question(app).options == ("outlook", "temperature", "humidity", "wind")
    assert app.view.rivals.cells.rows == 0
    options = app.stage.live.picture.options
    app.click(options, options.boxes()[2].center())
    app.press(Key.Key_PageDown)
    assert app.sentence.startswith("No, the answer is A. “outlook” parts 14 days")
    assert app.view.rivals.cells.rows == 4


def test_the_next_merge_is_the_nearest_pair(app):
    app.open(SAMPLES["european_road_km"])
    app.choose("Method", "Hierarchical clustering")
    app.press(Key.Key_Q)
    (right,) = question(app).right
    assert question(app).options[right] == "Geneva + Lyons"
    for _ in range(right + 1):
        app.press(Key.Key_Down)
    app.press(Key.Key_PageDown)
    assert app.sentence.startswith("Right!")


def test_the_vote_is_hidden_until_it_is_revealed(app):
    app.choose("Method", "Nearest neighbours")
    app.press(Key.Key_Q)
    assert (app.view.plot.raster, app.view.table.cells.rows) == (None, 0)
    (right,) = question(app).right
    app.press(Key.Key_PageDown)
    assert f"so {question(app).options[right]} wins" in app.sentence


def test_a_method_with_nothing_to_guess_says_so(app):
    app.choose("Method", "DBSCAN")
    app.press(Key.Key_Q)
    assert "no step to guess" in app.window.model.notice.message.text()


def test_a_pinned_run_stands_beside_the_live_one(app):
    app.press(Key.Key_End)
    first = app.workspace.run
    app.press(Key.Key_P, CONTROL)
    app.set_k(2)
    app.settle_fully()
    pinned, live = app.stage.pinned, app.stage.live
    assert pinned.picture.shown.sight.run is first
    assert (pinned.heading.settings, live.heading.settings) == ("Pinned · Clusters, k: 3", "Live · Clusters, k: 2")
    assert pinned.heading.scores.startswith("J 161")
    assert pinned.picture.shown.sight.is_last
    assert live.picture.shown.sight.is_last
    assert app.player.count == len(first.steps) > len(app.workspace.run.steps), "the longer run can be played out"

    app.press(Key.Key_Home)
    app.press(Key.Key_Right)
    assert [side.picture.shown.sight.index for side in (pinned, live)] == [1, 1]
    app.click("Play together", QPointF(8, 8))
    app.click(pinned.transport.forward)
    assert [side.picture.shown.sight.index for side in (pinned, live)] == [2, 1]

    plot = pinned.picture.view.plot
    app.drag(plot, QPointF(5, 5), QPointF(150, 300), Qt.KeyboardModifier.ShiftModifier)
    wait_until(lambda: live.picture.shown.sight.selected is not None, 2)
    assert live.picture.shown.sight.selected is pinned.picture.shown.sight.selected

    app.click("Swap")
    assert app.workspace.run is first
    app.click("Unpin")
    assert app.stage.screens == [live.picture]
    app.press(Key.Key_Z, CONTROL)
    assert app.desk.comparison.pinned.recipe.parameters.k == 2


def test_the_pinned_run_keeps_to_the_same_rows_and_split(app):
    app.choose("Method", "Nearest neighbours")
    app.press(Key.Key_P, CONTROL)
    app.choose("Method", "Decision tree (CART)")
    other = app.desk.comparison.pinned
    for change in (
        lambda: app.choose("Test", "Hold out 50%"),
        lambda: app.workspace.set_seed(7),
        lambda: app.choose("Rows", "Sample 100"),
        lambda: app.choose("Target", "island"),
        lambda: app.choose("Data", "Iris"),
    ):
        change()
        app.wait_for_a_tick()
        app.settle()
        assert other.run.recipe.method.id == "knn"
        assert other.run.problem.data is app.workspace.run.problem.data
        assert other.run.problem.target == app.workspace.run.problem.target
        assert other.run.problem.test.rows.tolist() == app.workspace.run.problem.test.rows.tolist()


def test_slides_are_added_edited_ordered_deleted_and_undone(app):
    deck = app.desk.deck

    def titles():
        return [slide.title for slide in deck.slides]

    app.add_slide("<b>Start", "J ends at {distortion} with k = {k}, {unknown}", steps=2)
    app.settle_fully()
    assert app.stage.heading.caption.text == "J ends at 161 with k = 3, {unknown}"
    app.choose("Method", "DBSCAN")
    assert app.stage.heading.isHidden(), "the caption would no longer be true"
    app.show_view("Table")
    app.add_slide("Rows")
    app.click("Move earlier")
    assert titles() == ["Rows", "<b>Start"]

    app.press(Key.Key_F2, settle=False)
    QTest.keyClicks(app.dialog(SlideEditor).title, "Table")
    app.click("Keep")
    app.activate()
    seen = []
    for key in (*[Key.Key_PageDown] * 4, *[Key.Key_PageUp] * 3):
        app.press(key)
        seen.append((app.view.title, app.player.index if deck.at else None))
    assert seen == [*(("Clusters", at) for at in (0, 1, 2, 2, 1, 0)), ("Table", None)]

    app.click("Delete the slide")
    assert titles() == ["<b>Start"]
    app.press(Key.Key_Z, CONTROL)
    assert (titles(), app.view.title) == (["Table", "<b>Start"], "Table")


def test_a_changed_setting_starts_a_slides_steps_again(app):
    app.open_lesson(LESSONS["k-means-to-mixtures"], 2)
    app.press(Key.Key_PageDown)
    app.set_k(5)
    assert (app.workspace.recipe.parameters.k, app.player.index) == (5, 4)


def test_keys_alone_change_the_method_and_the_data_on_the_projector(app):
    app.present()
    for opening, path in (Key.Key_M, ("Clustering", "k-medians")), (Key.Key_D, ("Iris",)):
        app.press(opening)
        assert QApplication.activePopupWidget().activeAction()
        for text in path:
            menu = QApplication.activePopupWidget()
            for _ in menu.actions():
                if not menu.activeAction() or menu.activeAction().text() != text:
                    QTest.keyClick(menu, Key.Key_Down)
            QTest.keyClick(menu, Key.Key_Return)
        app.activate()
        app.settle()
    assert (app.workspace.recipe.method.id, app.workspace.source) == ("kmedians", SAMPLES["iris"])
    assert app.stage.shown.sight.run is app.workspace.run


def test_without_a_slide_the_projector_names_the_run_and_tab_goes_round_its_settings(app):
    app.present()
    assert app.stage.heading.title.text == "k-means on Penguins"
    visited = []
    for _ in range(30):
        app.press(Key.Key_Tab, settle=False)
        visited.append(app.stage.focusWidget())
    assert 5 < len(set(visited)) < 30
    assert visited[len(set(visited))] is visited[0]
    while app.stage.focusWidget().accessibleName() != "Clusters, k":
        app.press(Key.Key_Backtab, settle=False)
    app.press(Key.Key_Up)
    assert app.workspace.recipe.parameters.k == 4
