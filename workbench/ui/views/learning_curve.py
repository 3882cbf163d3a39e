"""The error on training and test rows against a model's size, as it grows and shrinks."""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.charts import Graph, Line, Pin, padded
from workbench.core.metrics import loss
from workbench.core.offers.general import Sized
from workbench.core.parallel import gather
from workbench.core.problem import Feature
from workbench.core.progress import Progress
from workbench.core.wording import brief
from workbench.workspace.moment import Moment

# Predicting costs rows times tests. Where measuring every step would cost more than this, fewer are measured.
BUDGET, FEWEST_MEASURED, MOST_MEASURED = 20_000_000, 12, 200


def _measure(moment: Moment, index: int) -> tuple[float, ...]:
    step, problem = moment.run.steps[index], moment.problem
    assert isinstance(step, Sized)
    scale = 100 if problem.classes else 1
    errors = (
        scale * loss(part.y, step.predict(part.x), bool(problem.classes)) if len(part) else np.nan
        for part in (problem.train, problem.test)
    )
    return index, step.is_pruning, step.size, *errors


def _history(moment: Moment) -> Floats:
    """More closely where the model is small, since each step matters more there."""
    steps = [step for step in moment.run.steps[: moment.known] if isinstance(step, Sized)]
    grown = sum(not step.is_pruning for step in steps)
    most = int(np.clip(BUDGET / (steps[-1].effort * (moment.problem.rows + 3000)), FEWEST_MEASURED, MOST_MEASURED))

    def spread(count: int) -> list[int]:
        places: list[int] = (np.linspace(0, 1, most) ** 2 * (count - 1)).round().astype(int).tolist()
        return places if count > most else list(range(count))

    indices = {*spread(grown), *(len(steps) - 1 - back for back in spread(len(steps) - grown))}
    return np.array(gather(partial(_measure, moment), sorted(indices), Progress()), float)


def learning_curve(moment: Moment) -> Graph:
    step, has_classes = moment.offer(Sized), bool(moment.problem.classes)
    now = np.array(moment.of_step("errors", partial(_measure, moment, moment.index)), float)
    history = moment.of_run("history", partial(_history, moment)) if moment.complete else now[None]
    past = np.vstack([history[history[:, 0] < moment.index], now])
    grown = np.count_nonzero(past[:, 1] == 0)
    lines, pins = [], []
    for column, name, ink in ((3, "training", "faint"), (4, "test", "accent")):
        if not np.isnan(now[column]):
            lines.append(Line(past[:grown, 2], past[:grown, column], ink, opacity=0.35 if step.is_pruning else 1))
            if step.is_pruning:
                lines.append(Line(past[max(0, grown - 1) :, 2], past[max(0, grown - 1) :, column], ink, 3))
            text = f"{name} error {now[column]:.1f}%" if has_classes else f"{name} {brief(now[column], 3)}"
            pins.append(Pin(now[2], now[column], text, ink, is_below=column == 3 + bool(now[4] < now[3])))
    largest, top = history[:, 2].max(), padded(np.append(history[:, 3:], 0), 0, 0.1)[1]
    top = min(top, 2.5 * np.nanmax(history[0, 3:]) or top)  # a wild curve's error would flatten the rest
    pins = [replace(pin, y=min(pin.y, 0.97 * top)) for pin in pins]
    bounds = history[:, 2].min() - 0.04 * largest - 0.2, 1.04 * largest + 0.2, -0.11 * top, top
    up = Feature("Error" if has_classes else "Mean squared error")
    return Graph(Feature(step.size_name), up, bounds, lines, pins, suffix="%" * has_classes, least=0)
