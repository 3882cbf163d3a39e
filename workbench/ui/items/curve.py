"""A quantity plotted step by step."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.charts import Graph, Line, Pin
from workbench.core.problem import Feature
from workbench.ui.items.chart import MOST_DOTS, Chart


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    counted: str  # what the level axis counts
    values: Floats  # by step, NaN where the line breaks
    length: int  # of the level axis; at least as many as there are values
    low: float
    high: float
    suffix: str = ""


@dataclass(frozen=True, eq=False)
class Progressing:
    series: Series
    index: int
    caption: str


class Curve(Chart):
    def __init__(self, seek: Callable[[int], None]) -> None:
        super().__init__("Progress chart", "Click to go to a step", lambda step: seek(round(step) - 1))

    def show_progress(self, shown: Progressing) -> None:
        series, index, caption = shown.series, shown.index, shown.caption
        span, margin = series.high - series.low or abs(series.high) or 1, 0.3 + 0.03 * series.length
        bottom, top = series.low - 0.04 * span, series.high + 0.13 * span
        values = series.values[: index + 1]
        least = np.inf if series.length <= MOST_DOTS and np.isnan(series.values).all() else -np.inf
        line = Line(np.arange(1.0, len(values) + 1), values, has_dots=series.length <= MOST_DOTS)
        pins = [] if np.isnan(values[-1]) else [Pin(len(values), values[-1], caption)]
        bounds = 1 - margin, series.length + margin, bottom, top
        self.show_graph(
            Graph(
                Feature(series.counted), Feature(series.name), bounds, [line], pins, suffix=series.suffix, least=least
            )
        )
