"""One parameter against the training and the validation score."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit

from workbench.core.arrays import Floats
from workbench.core.charts import Graph, Line, Pin, padded
from workbench.core.errors import Refusal
from workbench.core.offers.general import Predicting
from workbench.core.problem import Feature
from workbench.core.wording import brief, percent
from workbench.ui.controls import Choice, column, described, label, leave
from workbench.ui.items.chart import Chart
from workbench.ui.views.sweeping import SweepingView
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.recipe import Recipe
from workbench.workspace.run import Run
from workbench.workspace.score_sweep import ScoreSweep, is_geometric, numeric_ranges, spread_over
from workbench.workspace.workspace import Workspace


class TuningView(SweepingView[ScoreSweep]):
    title = "Sweep"
    offer, kind = Predicting, ScoreSweep

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.parameter = Choice("Swept", "The parameter to try values of", self._choose)
        self.parameter.setFixedWidth(140)
        self.ends = [described(QLineEdit(), name, "The range of values to try") for name in ("From", "To")]
        for box in self.ends:
            box.setFixedWidth(66)
            box.editingFinished.connect(partial(self._type_range, box))
            box.setProperty("role", "tool")
            box.returnPressed.connect(lambda box=box: leave(box))
        self.chart = Chart(
            "Scores by value", "Click to use a value. The band is the deviation of the folds", self._adopt
        )
        self.arrange(column(self.chart), self.parameter, self.ends[0], label("to", "tool"), self.ends[1])

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and isinstance(sight, Moment) and bool(numeric_ranges(sight.run.recipe))

    def _choose(self, name: str) -> None:
        self.workspace.look(swept=(name, *self._usual_ends(name)))
        self.begin()

    def _type_range(self, box: QLineEdit) -> None:
        if box.isModified():
            self.workspace.look(swept=(self._wanted[0], *(end.text() for end in self.ends)))
            self.begin()

    def _usual_ends(self, name: str) -> tuple[str, str]:
        assert self.run
        low, high = numeric_ranges(self.run.recipe)[name]
        return f"{low:g}", f"{high:g}"

    @property
    def _wanted(self) -> tuple[str, str, str]:
        assert self.run
        swept, ranges = self.workspace.lens.swept, numeric_ranges(self.run.recipe)
        return swept if swept and swept[0] in ranges else (first := next(iter(ranges)), *self._usual_ends(first))

    def _values(self) -> list[float]:
        assert self.run
        name, *ends = self._wanted
        return spread_over(self.run.recipe, name, *(end.replace(",", ".") for end in ends))

    def is_wanted(self, sweep: ScoreSweep) -> bool:
        with suppress(Refusal):
            return sweep.name == self._wanted[0] and sweep.values == self._values()
        return True  # the last good range stays while the typed one is refused

    def make(self, run: Run) -> ScoreSweep | None:
        try:
            return ScoreSweep(run.recipe, self._wanted[0], (values := self._values())[0], values[-1])
        except Refusal as refusal:
            self.workspace.refuse("model", refusal)
            return None

    def _show_range(self, recipe: Recipe) -> None:
        (name, *ends), settings = self._wanted, recipe.parameters.settings()
        self.parameter.offer([(each, settings[each].label) for each in numeric_ranges(recipe)], name)
        for box, end in zip(self.ends, ends, strict=True):
            if not (box.hasFocus() and box.isModified()):
                box.setText(end)

    def _adopt(self, place: float) -> None:
        if sweep := self.sweep:
            self.workspace.set_from_picture(
                {sweep.name: sweep.values[int(np.abs(_places(sweep, sweep.values) - place).argmin())]}
            )

    def show_sweep(self, sweep: ScoreSweep | None) -> None:
        self.chart.setVisible(sweep is not None)
        self.verdict.show_text("Best in folds of the training rows" * bool(sweep and sweep.trials))
        if self.run:
            self._show_range(self.run.recipe)
        if sweep and self.run:
            self.chart.show_graph(_graph(sweep, getattr(self.run.recipe.parameters, sweep.name)))


def _places(sweep: ScoreSweep, values: Sequence[float]) -> Floats:
    is_log = is_geometric(sweep.values[0], sweep.values[-1])
    return np.log10(np.maximum(values, 1e-300)) if is_log else np.array(values, float)


def _graph(sweep: ScoreSweep, current: float | None) -> Graph:
    trials, best, scale = list(sweep.trials), sweep.suggestion, 100 if sweep.has_classes else 1
    x = _places(sweep, sweep.values[: len(trials)])
    train, validation, spread = (
        scale * np.array([(t.train, t.validation, t.deviation or 0) for t in trials], float).reshape(-1, 3).T
    )
    lines, pins = [Line(x, train, "muted"), Line(x, validation, width=3, spread=spread)], []
    if best in sweep.values[: len(trials)] and best is not None:
        at, spell = sweep.values.index(best), percent if sweep.has_classes else brief
        pins = [Pin(x[at], validation[at], f"validation {spell(trials[at].validation)}", "warning", sweep.has_classes)]
        pins += [Pin(x[-1], train[-1], "training", "muted", not sweep.has_classes)] * bool(train[-1] == train[-1])
    parameters = sweep.recipe.parameters
    bounds = (
        *padded(_places(sweep, sweep.values), 0.04, 0.04),
        *padded(np.concatenate([train, validation - spread, validation + spread]), 0.14, 0.14),
    )
    return Graph(
        Feature(parameters.settings()[sweep.name].label), Feature("Accuracy" if sweep.has_classes else "MSE"),
        bounds, lines, pins, None if current is None else float(_places(sweep, [current])[0]),
        parameters.is_whole(sweep.name), is_geometric(sweep.values[0], sweep.values[-1]), "%" * sweep.has_classes,
        least=0, most=100 if sweep.has_classes else np.inf,
    )  # fmt: skip
