"""Measures of the clustering for one k after another, with the suggestion marked."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QGridLayout

from workbench.core.offers import Clustering
from workbench.core.problem import Feature
from workbench.ui.controls import Button, WholeNumber, column, label, row
from workbench.ui.items.chart import Chart, Graph, Line, Pin, padded
from workbench.ui.painting import Remark
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.run import Run
from workbench.workspace.sweep import SWEPT, Sweep, Trial, can_sweep, sweep_key
from workbench.workspace.workspace import Workspace

FIRST_LARGEST, MOST_SWEPT = 10, 100
Measure = tuple[str, Callable[[Trial], float | None], str]  # with the suffix of its labels
DISTORTION: Measure = "Distortion J", lambda trial: trial.distortion, ""
EXPLAINED: Measure = (
    "Variance explained",
    lambda trial: trial.variance_explained and 100 * trial.variance_explained,
    "%",
)
SILHOUETTE: Measure = "Mean silhouette", lambda trial: trial.silhouette, ""
BIC: Measure = "BIC", lambda trial: trial.bic, ""
COST: Measure = "The method’s cost", lambda trial: trial.cost, ""


class ChooseKView(View[Run]):
    """The sweep starts when this is looked at, and is drawn as it comes in."""

    title = "Choose k"
    offer = Clustering

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._run: Run | None = None
        self._drawn: object = None
        self.charts = [Chart(f"Measure {at + 1} against k", "Click to use that k", self._adopt) for at in range(4)]
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        for at, chart in enumerate(self.charts):
            self._grid.addWidget(chart, *divmod(at, 2))
            self._grid.setRowStretch(at // 2, 1)
            self._grid.setColumnStretch(at % 2, 1)
        self.use = Button("Use the suggestion", "Cluster with the suggested k", self._adopt_suggestion, role="strong")
        self.verdict = Remark()
        self.largest = WholeNumber("Largest k", "How far to go", (2, MOST_SWEPT), lambda _: self._begin())
        self.largest.show_value(FIRST_LARGEST)
        self.largest.setFixedWidth(64)
        self._go_on = Button("Go on", "Try the remaining values of k", self._begin, role="link")
        layout = column(row(self.use, self.verdict, self._go_on, label("Up to", "muted"), self.largest), self._grid)
        layout.setStretchFactor(self._grid, 1)
        self.setLayout(layout)
        self.commands |= {"up": lambda: self._adopt(self._k + 1), "down": lambda: self._adopt(self._k - 1)}

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and isinstance(sight, Moment) and can_sweep(sight.run.recipe)

    @staticmethod
    def derive(moment: Moment) -> Run:
        return moment.run

    def draw(self, picture: Run) -> None:
        self._run = picture
        self.animate(0)

    @property
    def _k(self) -> int:
        return getattr(self.workspace.recipe.parameters, SWEPT, 1) if self.workspace.recipe else 1

    def _begin(self) -> None:
        if self._run:
            self.workspace.sweep_k(self._run, self.largest.value())

    def _adopt(self, k: float) -> None:
        self.workspace.set_reading(SWEPT, int(np.clip(round(k), 1, self.largest.value())))

    def _adopt_suggestion(self) -> None:
        if self.workspace.sweep and self.workspace.sweep.suggestion:
            self._adopt(self.workspace.sweep.suggestion)

    def animate(self, seconds: float) -> None:
        if self._run and not self.workspace.sweep and not self.workspace.progress:
            self._begin()
        sweep, is_running = self.workspace.sweep, self.workspace.crew.progress("sweep") is not None
        sweep = sweep if sweep and self._run and sweep.key == sweep_key(self._run.recipe) else None
        if self._drawn != (state := (sweep, sweep and len(sweep.trials), is_running, self._k)):
            self._drawn = state
            self._go_on.setVisible(sweep is not None and not sweep.complete and not is_running)
            self._show(sweep)

    def _show(self, sweep: Sweep | None) -> None:
        trials, best = (list(sweep.trials), sweep.suggestion) if sweep else ([], None)
        self.use.setEnabled(best is not None)
        self.use.show_text(f"Use k = {best}" if best else "Use k = …")
        self.verdict.show_text(_verdict(sweep) if sweep and best else "")
        own = [each for each in (BIC, COST) if trials and each[1](trials[0]) is not None]
        picks = {
            DISTORTION: (sweep and sweep.elbow, "elbow"),
            SILHOUETTE: (sweep and sweep.highest_silhouette, "highest"),
            BIC: (sweep and sweep.lowest_bic, "lowest"),
        }
        measures = [DISTORTION, EXPLAINED, SILHOUETTE, *own]
        self.charts[3].setVisible(bool(own))
        self._grid.addWidget(self.charts[2], 1, 0, 1, 1 if own else 2)
        for chart, measure in zip(self.charts, measures, strict=False):
            (name, value, suffix), (k, why) = measure, picks.get(measure, (None, ""))
            values = np.array([value(trial) for trial in trials], float)
            pins = [Pin(k, values[k - 1], f"{why}: k = {k}", "warning")] if k and k <= len(values) else []
            bounds = 0.6, self.largest.value() + 0.4, *padded(values, 0.08, 0.4 if measure is SILHOUETTE else 0.08)
            line = Line(np.arange(1.0, len(values) + 1), values)
            chart.show_graph(Graph(Feature("k"), Feature(name), bounds, [line], pins, self._k, suffix=suffix))


def _verdict(sweep: Sweep) -> str:
    if sweep.lowest_bic:
        return "Suggested by the lowest BIC"
    highest = max(trial.silhouette or 0 for trial in list(sweep.trials))
    return "Suggested by the highest silhouette" + (", which is weak" if highest < 0.25 else "")
