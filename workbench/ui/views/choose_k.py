"""Measures of the clustering for one k after another, with the suggestion marked."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QGridLayout

from workbench.core.charts import Graph, Line, Pin, padded
from workbench.core.offers.clusters import Centres, Clustering
from workbench.core.problem import Feature
from workbench.ui.controls import WholeNumber, label
from workbench.ui.items.chart import Chart
from workbench.ui.views.sweeping import SweepingView
from workbench.workspace.cluster_sweep import SWEPT, ClusterSweep, Trial, has_k
from workbench.workspace.lens import MOST_K
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.run import Run
from workbench.workspace.workspace import Workspace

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


class ChooseKView(SweepingView[ClusterSweep]):
    title = "Choose k"
    offer, kind = Clustering, ClusterSweep

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.charts = [Chart(f"Measure {at + 1} against k", "Click to use that k", self._adopt) for at in range(4)]
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        for at, chart in enumerate(self.charts):
            self._grid.addWidget(chart, *divmod(at, 2))
            self._grid.setRowStretch(at // 2, 1)
            self._grid.setColumnStretch(at % 2, 1)
        self.largest = WholeNumber("Largest k", "How far to go", (2, MOST_K), self._go_up_to)
        self.largest.setFixedWidth(64)
        self.arrange(self._grid, label("Up to", "tool"), self.largest)
        self.commands |= {"up": lambda: self._set_k(self._k + 1), "down": lambda: self._set_k(self._k - 1)}

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and isinstance(sight, Moment) and has_k(sight.run.recipe)

    def _go_up_to(self, largest: int) -> None:
        self.workspace.look(largest_k=largest)
        self.begin()

    def is_wanted(self, sweep: ClusterSweep) -> bool:
        return len(sweep.values) == self.workspace.lens.largest_k

    def make(self, run: Run) -> ClusterSweep:
        return ClusterSweep(run, range(1, self.workspace.lens.largest_k + 1))

    @property
    def _k(self) -> int:
        if self.run and self.run.recipe.edits and isinstance(last := self.run.steps[-1], Centres):
            return len(last.numbers)
        return getattr(self.workspace.recipe.parameters, SWEPT, 1) if self.workspace.recipe else 1

    def _adopt(self, k: float) -> None:
        self._set_k(min(round(k), self.workspace.lens.largest_k))

    def _set_k(self, k: int) -> None:
        self.workspace.set_from_picture({SWEPT: max(1, k)})

    def show_sweep(self, sweep: ClusterSweep | None) -> None:
        self.largest.show_value(self.workspace.lens.largest_k)
        trials = list(sweep.trials) if sweep else []
        self.verdict.show_text(_verdict(sweep, self.run) if sweep and self.run and sweep.suggestion else "")
        own = [each for each in (BIC, COST) if trials and each[1](trials[0]) is not None]
        picks = {
            COST if COST in own else DISTORTION: (sweep and sweep.elbow, "elbow"),
            SILHOUETTE: (sweep and sweep.highest_silhouette, "highest"),
            BIC: (sweep and sweep.lowest_bic, "lowest"),
        }
        self.charts[3].setVisible(bool(own))
        self._grid.addWidget(self.charts[2], 1, 0, 1, 1 if own else 2)
        for chart, measure in zip(self.charts, [DISTORTION, EXPLAINED, SILHOUETTE, *own], strict=False):
            (name, value, suffix), (k, why) = measure, picks.get(measure, (None, ""))
            values = np.array([value(trial) for trial in trials], float)
            pins = [Pin(k, values[k - 1], f"{why}: k = {k}", "warning")] if k and k <= len(values) else []
            bounds = (
                0.6,
                self.workspace.lens.largest_k + 0.4,
                *padded(values, 0.08, 0.4 if measure is SILHOUETTE else 0.08),
            )
            line = Line(np.arange(1.0, len(values) + 1), values)
            chart.show_graph(Graph(Feature("k"), Feature(name), bounds, [line], pins, self._k, suffix=suffix))


def _verdict(sweep: ClusterSweep, run: Run) -> str:
    highest = max(trial.silhouette or 0 for trial in list(sweep.trials))
    verdict = "Lowest BIC" if sweep.lowest_bic else "Highest silhouette" + ", though weak" * (highest < 0.25)
    if isinstance(first := run.steps[0], Clustering) and first.distance != "euclidean":
        verdict += ". The upper two are Euclidean"
    is_by_hand = run.recipe.edits or run.recipe.parameters != run.recipe.parameters.unattended()
    return verdict + ". No trial is steered by hand" * bool(is_by_hand)
