"""The controls for scaling, gaps, bins and testing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.method import Takes, Task
from workbench.core.pieces import KINDS, LONGEST_PIECE, USUAL_LENGTHS, Pieces
from workbench.data.binning import MOST_BINS, Binning
from workbench.data.testing import Testing
from workbench.ui.controls import Choice, Slider, Tick, WholeNumber, form, label
from workbench.workspace.recipe import Recipe
from workbench.workspace.workspace import Workspace

SCALES = [("standard", "Standard"), ("range", "Range 0 to 1"), ("none", "None")]
GAPS = [("fill", "Fill in"), ("fill-by-class", "Fill by class"), ("drop", "Drop rows")]
BINS = [("width", "Equal width"), ("frequency", "Equal frequency")]
TASKS = [("classify", "Classes"), ("regress", "Amounts")]
SAMPLE_SIZES = (12, 100, 1_000, 10_000, 20_000, 100_000)


def _named(testing: Testing) -> str:
    return f"{testing.folds} folds" if testing.scheme == "folds" else f"Hold out {testing.share:.0%}"


_USUAL = (
    *(Testing("holdout", share) for share in (0.1, 0.2, 0.25, 0.33, 0.5)),
    *(Testing("folds", folds=n) for n in (3, 5, 10)),
)
TESTS = [
    *((testing, _named(testing)) for testing in _USUAL),
    (Testing("loo"), "Leave one out"),
    (Testing("none"), "No test rows"),
    (None, "A second file…"),
]


class PreparationForm(QWidget):
    revealed = Signal(QWidget)  # a control that has just appeared

    def __init__(self, workspace: Workspace, ask_for_test_file: Callable[[], None]) -> None:
        super().__init__()
        self._workspace, self._ask_for_test_file, prepare = workspace, ask_for_test_file, workspace.prepare
        self._scale = Choice(
            "Scaling",
            "Each column on its own, fitted on the training rows. Standard gives mean 0 and deviation 1",
            lambda scale: prepare(scale=scale),
        )
        self._missing = Choice(
            "Gaps",
            "Fill missing values with the mean or the most common value, or drop their rows",
            lambda missing: prepare(missing=missing),
        )
        self._binning = Choice("Bins", "Cut each numeric feature into bins; Columns shows the edges", self._choose_bins)
        self._bins = WholeNumber(
            "How many", "How many bins each numeric feature gets", (2, MOST_BINS), self._count_bins
        )
        self._bins.show_value(Binning.bins)
        self._sample = Choice("Rows", "Use every row, or a random sample", lambda size: prepare(sample=size))
        self._task = Choice("Predict", "What the target’s numbers stand for", lambda task: prepare(task=task))
        self._testing = Choice("Test", "Rows kept from training to score the model", self._choose_test)
        self._one_hot = Tick(
            "One-hot categories",
            "Give each category a column of its own. Methods that measure distances always do",
            lambda ticked: prepare(one_hot=ticked),
        )
        self._pieces = Choice(
            "Pieces",
            "What texts are compared by. Words multiplies the counts of each word; Shared words takes the smaller",
            lambda kind: prepare(pieces=Pieces.of_kind(kind)),
        )
        self._length = WholeNumber("Length", "Words or letters in a piece", (1, LONGEST_PIECE), self._set_length)
        self._thinned = Choice(
            "Thin", "Train on only a share of one class", lambda name: prepare(thinning=name and (name, 0.25))
        )
        self._share = Slider("Kept", "The share of that class that is kept for training")
        self._share.moved.connect(self._set_share)
        self._rows = form()
        for control in (
            self._task,
            self._pieces,
            self._length,
            self._scale,
            self._missing,
            self._binning,
            self._bins,
            self._sample,
            self._testing,
            self._thinned,
            self._share,
        ):
            self._rows.addRow(label("Count" if control is self._bins else control.accessibleName()), control)
        self._rows.addRow(self._one_hot)
        self.setLayout(self._rows)

    def show_recipe(self, recipe: Recipe) -> None:
        data, preparation, binning = recipe.data, recipe.preparation, recipe.preparation.binning
        self._scale.offer(SCALES, preparation.scale)
        self._missing.offer([*[("keep", "Keep")] * recipe.method.keeps_gaps, *GAPS], preparation.missing)
        unbinned = "Automatic" if recipe.method.takes is Takes.CATEGORIES else "None"
        self._binning.offer([(None, unbinned), *BINS], binning and binning.how)
        own = [(Testing("own"), "Second file" if data.without_test_file else "Its own test set")] * bool(
            data.own_test_rows
        )
        sizes = sorted({size for size in SAMPLE_SIZES if size < data.rows} | set(filter(None, [preparation.sample])))
        self._sample.offer([(None, "All"), *((size, f"Sample {size:,}") for size in sizes)], preparation.sample)
        testing = preparation.testing  # from the command line, it may be none of the usual ones
        own += [(testing, _named(testing))] * (testing not in dict([*own, *TESTS]))
        self._testing.offer([*own, *TESTS], testing)
        is_text, run = recipe.outline.is_text, self._workspace.run
        pieces = preparation.pieces or (run.problem.corpus.pieces if run and run.problem.corpus else Pieces("words"))
        self._pieces.offer(list(KINDS.items()), pieces.kind)
        self._length.show_value(pieces.length)
        classes = run.problem.classes[:50] if run and recipe.method.task is not Task.CLUSTER else ()
        thinned, share = preparation.thinning or (None, 1)
        names = [(name, f"{share:.0%} {name}" if name == thinned else name) for name in classes]
        self._thinned.offer([(None, "Keep all rows"), *names], thinned)
        if thinned is not None and self._share.isHidden():
            self.revealed.emit(self._share)
        self._share.show_value(round(100 * share), 1, 100)
        for control, is_shown in (
            *((each, not is_text) for each in (self._scale, self._missing, self._binning)),
            (self._pieces, is_text),
            (self._length, is_text and pieces.kind in USUAL_LENGTHS),
            (self._thinned, len(classes) > 0),
            (self._share, thinned is not None),
        ):
            self._rows.setRowVisible(control, is_shown)
        has_categories = bool(binning) or any(data.column(name).coded for name in preparation.features)
        self._rows.setRowVisible(self._bins, binning is not None)
        self._rows.setRowVisible(self._testing, recipe.method.task is not Task.CLUSTER)
        self._task.offer(TASKS, "regress" if recipe.outline.has_amounts else "classify")
        is_numeric = preparation.target is not None and not data.column(preparation.target).coded
        self._rows.setRowVisible(self._task, is_numeric and recipe.method.task is Task.PREDICT)
        self._rows.setRowVisible(
            self._one_hot, has_categories and not is_text and recipe.method.takes is not Takes.CATEGORIES
        )
        self._one_hot.setEnabled(recipe.method.takes is Takes.COLUMNS)
        self._one_hot.setChecked(preparation.one_hot or recipe.method.takes is Takes.DISTANCES)

    def _set_length(self, length: int) -> None:
        if (kind := list(KINDS)[self._pieces.currentIndex()]) in USUAL_LENGTHS:
            self._workspace.prepare(pieces=Pieces(kind, length))

    def _set_share(self, per_cent: int) -> None:
        if (recipe := self._workspace.recipe) and recipe.preparation.thinning:
            self._workspace.prepare(thinning=(recipe.preparation.thinning[0], per_cent / 100))

    def _choose_bins(self, how: Literal["width", "frequency"] | None) -> None:
        self._workspace.prepare(binning=Binning(how, self._bins.value()) if how else None)

    def _count_bins(self, bins: int) -> None:
        if (recipe := self._workspace.recipe) and recipe.preparation.binning:
            self._workspace.prepare(binning=replace(recipe.preparation.binning, bins=bins))

    def _choose_test(self, testing: Testing | None) -> None:
        if testing:
            self._workspace.prepare(testing=testing)
        elif self._workspace.recipe:
            self.show_recipe(self._workspace.recipe)  # until a file has been read, the old choice stands
            self._ask_for_test_file()
