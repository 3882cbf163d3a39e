"""Which data, which columns, and how they are prepared."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from workbench.core.method import Takes, Task
from workbench.core.wording import Noun
from workbench.data.loading import Source
from workbench.data.samples import SAMPLES
from workbench.data.testing import Testing
from workbench.ui.controls import Button, Choice, Fold, described, holder, label, row
from workbench.ui.panes.feature_list import FeatureList
from workbench.ui.panes.side_pane import SidePane, form
from workbench.workspace.recipe import Recipe
from workbench.workspace.workspace import Workspace

SCALES = [("standard", "Standard"), ("range", "Range 0 to 1"), ("none", "None")]
GAPS = [("fill", "Fill in"), ("fill-by-class", "Fill by class"), ("drop", "Drop rows")]
TESTS = [
    *((Testing("holdout", share), f"Hold out {share:.0%}") for share in (0.1, 0.2, 0.25, 0.33, 0.5)),
    *((Testing("folds", folds=folds), f"{folds} folds") for folds in (5, 10)),
    (Testing("loo"), "Leave one out"),
    (Testing("none"), "No test rows"),
]
NOTES = Noun("note", "notes")


class DataPane(SidePane):
    def __init__(self, workspace: Workspace, browse: Callable[[], None]) -> None:
        super().__init__(workspace, "data")
        prepare = workspace.prepare
        self._files: list[Path] = []
        self.source = Choice("Data", "A sample, or a file that you have opened", self._open, "strong")
        self.summary, self.credit, self.notes = label(wrap=True), label("", "small", True), label("", "muted", True)
        self._notes_fold = Fold("Notes", "What was decided in reading and preparing the data", self.notes)
        self.features = FeatureList(lambda names: prepare(features=names))
        self.target = Choice("Target", "What is predicted, or what clusters are compared with", self._choose_target)
        self.scale = Choice(
            "Scaling",
            "Each column on its own, fitted on the training rows. Standard gives mean 0 and deviation 1",
            lambda scale: prepare(scale=scale),
        )
        self.missing = Choice(
            "Gaps",
            "Fill missing values with the mean or the most common value, or drop their rows",
            lambda missing: prepare(missing=missing),
        )
        self.testing = Choice(
            "Test", "Rows kept from training to score the model, stratified by class", lambda t: prepare(testing=t)
        )
        self.one_hot = described(
            QCheckBox("One-hot categories"),
            "One-hot categories",
            "Give each category a column of its own. Methods that measure distances always do",
        )
        self.one_hot.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.one_hot.clicked.connect(lambda ticked: prepare(one_hot=ticked))

        self._preparation, target = form(), form()
        target.addRow(label("Target"), self.target)
        for choice in (self.scale, self.missing, self.testing):
            self._preparation.addRow(label(choice.accessibleName()), choice)
        self._preparation.addRow(self.one_hot)
        self.open = Button("Open a file", "Open a file of your own (Ctrl+O), or drop it on the window", browse, "open")
        self.open.setFixedSize(38, 34)
        self.fill(
            label("DATA", "heading"),
            row(self.source, self.open),
            self.notice,
            self.summary,
            self.credit,
            row(
                label("Features", "strong"),
                None,
                Button("All", "Use every column", self._tick_all, role="link"),
                Button("None", "Untick every column", lambda: prepare(features=()), role="link"),
            ),
            self.features,
            target,
            Fold("Preparation", "Scaling, gaps and testing", holder(self._preparation), is_open=True),
            self._notes_fold,
            None,
        )
        self.refresh()

    def refresh(self) -> None:
        source, recipe = self.workspace.source, self.workspace.recipe
        if isinstance(source, Path) and source not in self._files:
            self._files.append(source)
        sources = [*((sample, sample.title) for sample in SAMPLES.values()), *((p, p.name) for p in self._files)]
        self.source.offer(sources, source)
        self._notes_fold.setVisible(False)
        if not recipe:
            return
        data, preparation = recipe.data, recipe.preparation
        self.credit.setText(data.credit)
        self.credit.setVisible(bool(data.credit))
        self.features.offer([c for c in data.columns if c.name != preparation.target], preparation.features)
        pixels = 0 if data.images is None else data.images[0].size
        self.target.offer([(None, "None"), *((c.name, c.name) for c in data.columns[pixels:])], preparation.target)
        self.scale.offer(SCALES, preparation.scale)
        self.missing.offer(GAPS, preparation.missing)
        own = [(Testing("own"), "Its own test set")] * bool(data.own_test_rows)
        self.testing.offer([*own, *TESTS], preparation.testing)
        self._preparation.setRowVisible(self.testing, recipe.method.task is Task.CLASSIFY)
        self._preparation.setRowVisible(self.one_hot, any(data.column(name).coded for name in preparation.features))
        self.one_hot.setEnabled(recipe.method.takes is Takes.COLUMNS)
        self.one_hot.setChecked(preparation.one_hot or recipe.method.takes is Takes.DISTANCES)
        self._describe(recipe)

    def _describe(self, recipe: Recipe) -> None:
        data, run = recipe.data, self.workspace.run
        summary, notes = data.noun.count(data.rows), data.notes
        if run and run.recipe.data is data:
            problem, notes = run.problem, notes + run.problem.notes
            summary += f", {problem.rows_filled:,} with gaps (filled in)" * bool(problem.rows_filled)
            summary += f", {problem.rows_dropped:,} with gaps (dropped)" * bool(problem.rows_dropped)
            summary += f"\n{len(problem.train):,} to train, {len(problem.test):,} to test" * bool(len(problem.test))
        self.summary.setText(summary)
        self.notes.setText("\n\n".join(notes[:50]))
        self._notes_fold.button.show_text(NOTES.count(len(notes)))
        self._notes_fold.setVisible(bool(notes))

    def _open(self, source: Source) -> None:
        if source != self.workspace.source:
            self.workspace.open(source)

    def _tick_all(self) -> None:
        usable = (c.name for c in self.features.ticks.columns if not c.identifier and c.missing < len(c.values))
        self.workspace.prepare(features=tuple(usable))

    def _choose_target(self, target: str | None) -> None:
        if self.workspace.recipe:
            self.workspace.choose_target(target)
