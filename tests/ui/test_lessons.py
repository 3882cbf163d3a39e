import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tests.driver import wait_until
from tests.helpers import execute
from workbench.core.progress import Progress
from workbench.desk.deck import PLACEHOLDER
from workbench.desk.lessons import LESSONS
from workbench.ui.teaching.gallery import Gallery
from workbench.ui.teaching.slide_heading import controls_on_offer
from workbench.workspace.outcome import Outcome

Key = Qt.Key


def check_slide(app):
    slide, stage, deck = app.desk.deck.current, app.stage, app.desk.deck
    app.settle_fully()
    assert not app.workspace.trouble
    assert stage.heading.title.text == slide.title
    assert stage.heading.caption.text == deck.caption()
    assert not re.search("[{}…]", deck.caption())
    assert not re.search(r"\d", PLACEHOLDER.sub("", slide.caption)), "figures come from the run"
    lens = slide.snapshot.lens
    assert app.view.title == (lens.data_view or lens.view or stage.tabs.views[0].title)
    assert (stage.live.picture.options.question is None) == (lens.quiz is None)
    assert set(slide.controls) <= set(controls_on_offer(app.workspace))
    assert len(stage.screens) == len(slide.snapshot.works)
    assert app.projector.transform().m11() == pytest.approx(4 / 3), "nothing forced the stage to shrink"
    for part in stage.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        assert part.isHidden() or stage.rect().contains(part.geometry())


@pytest.mark.parametrize("number", range(len(LESSONS)), ids=list(LESSONS))
def test_page_down_alone_plays_every_slide(app, number):
    lesson, deck = list(LESSONS.values())[number], app.desk.deck
    app.press(Key.Key_L, Qt.KeyboardModifier.ControlModifier, settle=False)
    assert app.dialog(Gallery)
    assert not app.control(lesson.title).icon().pixmap(50).isNull()
    app.click(lesson.title)
    app.activate()
    app.present()
    assert 8 <= len(deck.slides) <= 14
    for at, slide in enumerate(deck.slides):
        assert deck.at == at
        check_slide(app)
        first, seen = app.player.index, set()
        while deck.at == at and app.workspace.remark != "That was the last slide":
            seen.add(app.player.index)
            count = app.player.count
            app.press(Key.Key_PageDown, settle=False)
            wait_until(lambda: app.player.playing or (app.stage.is_up_to_date and not app.workspace.progress))
        assert seen >= set(range(first, first + slide.steps + 1))
        assert not slide.plays or count - 1 in seen
    assert not app.desk.has_unsaved_work


# What the captions say in words, by the slide's title.
CLAIMS = {
    "The size of the step": lambda own, pinned: own["train_mse"] == pytest.approx(pinned["train_mse"]),
    "k sets the smoothness": lambda own, pinned: own["accuracy"] > pinned["accuracy"],
    "Clusters as crowded places": lambda own: own["clusters"] == 2,
    "A curve that learns the noise": lambda own, pinned: (
        own["train_mse"] < pinned["train_mse"] / 2 and own["mse"] > 2 * pinned["mse"]
    ),
    "Left alone, a tree overfits": lambda own: own["train_accuracy"] == 1 > own["accuracy"] + 0.1,
    "A smaller tree, and a better one": lambda own, pinned: (
        own["leaves"] < pinned["leaves"]
        and own["accuracy"] > pinned["accuracy"]
        and own["train_accuracy"] < pinned["train_accuracy"]
    ),
    "Grams drown millimetres": lambda own, pinned: own["accuracy"] > pinned["accuracy"] + 0.1,
    "Precision and recall": lambda own: (
        own["recall:Chinstrap"] < 0.6 < 0.85 < own["accuracy"] < own["precision:Chinstrap"]
    ),
    "At rest is not the same as best": lambda own, pinned: own["distortion"] > 2 * pinned["distortion"],
    "Where k-means fails: shape": lambda own: own["adjusted_rand"] < 0.1,
    "The mixture follows the stretch": lambda own, pinned: pinned["adjusted_rand"] < 0.1 < 0.9 < own["adjusted_rand"],
    "Single linkage follows a chain": lambda own, pinned: pinned["adjusted_rand"] < 0.1 < own["adjusted_rand"] == 1,
    "Even a chain that should not count": lambda own, pinned: pinned["smallest"] < 5 < 100 < own["smallest"],
    "Alike in amount": lambda own: own["adjusted_rand"] < 0.2,
    "Alike in shape": lambda own: own["adjusted_rand"] > 0.9,
    "But ε must be chosen": lambda own, pinned: own["clusters"] == 2 < 10 < pinned["clusters"],
    "The perceptron learns from mistakes": lambda own: own["train_accuracy"] == 1,
    "The two perceptrons": lambda own, pinned: pinned["accuracy"] < 0.92 < 0.95 < own["accuracy"],
}


def test_the_runs_bear_out_what_the_captions_say():
    slides = {slide.title: slide for lesson in LESSONS.values() for slide in lesson.read(Progress()).state.slides}
    for title, claim in CLAIMS.items():
        recipes = [work.recipe for work in slides[title].snapshot.works]
        assert claim(*(Outcome.of(execute(each), each.parameters, Progress()).figures for each in recipes)), title
