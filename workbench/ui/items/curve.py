"""A quantity plotted step by step."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Floats
from workbench.core.problem import Feature
from workbench.ui.items.plot import Frame, Plot
from workbench.ui.painting import NO_PEN, draw_lines, draw_tag, pen
from workbench.ui.theme import colour, theme

MOST_DOTS = 60
THINNING = 4  # pixels


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    counted: str  # what the level axis counts
    values: Floats  # by step, NaN where the line breaks
    length: int  # of the level axis; at least as many as there are values
    low: float
    high: float
    suffix: str = ""


def thinned(points: Floats) -> Floats:
    """About one point to every few pixels along the line, so a steep fall survives, and all of its breaks."""
    strides = np.nan_to_num(np.linalg.norm(np.diff(points, axis=0), axis=1), nan=THINNING)
    is_far_along = np.diff(np.cumsum(np.append(0, strides)) // THINNING) > 0
    kept = np.append(True, is_far_along) | np.append(strides >= THINNING, True)
    return points.compress(kept, axis=0)


class Curve(Plot):
    def __init__(self, seek: Callable[[int], None]) -> None:
        super().__init__("Progress chart", "Click to go to a step")
        self._seek = seek
        self._series: Series | None = None
        self._index, self._caption = 0, ""
        self.box.setMouseEnabled(False, False)

    def show_series(self, series: Series, index: int, caption: str) -> None:
        old, self._series, self._index, self._caption = self._series, series, index, caption
        if not old or (old.name, old.length, old.low, old.high) != (
            series.name,
            series.length,
            series.low,
            series.high,
        ):
            span = series.high - series.low or abs(series.high) or 1
            bottom, top = series.low - 0.04 * span * (series.low != 0), series.high + 0.13 * span
            self.across.measure(Feature(series.counted), 0, series.length, whole=True)
            self.up.measure(Feature(series.name), bottom, top, suffix=series.suffix)
            margin = 0.3 + 0.03 * series.length
            self.set_bounds((1 - margin, series.length + margin, bottom, top))
        self.redraw()

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        self._seek(round(self.frame.place(pixel)[0]) - 1)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if not self._series:
            return
        self.draw_grid(painter, frame)
        values = self._series.values[: self._index + 1]
        points = frame.pixels(np.column_stack([np.arange(1, len(values) + 1), values]))
        points = thinned(points) if self._series.length > MOST_DOTS else points
        pieces = np.hstack([points[:-1], points[1:]])
        painter.setPen(pen(theme().accent, 2.5))
        draw_lines(painter, pieces[~np.isnan(pieces).any(axis=1)])
        painter.setPen(NO_PEN)
        painter.setBrush(colour(theme().accent))
        if self._series.length <= MOST_DOTS:
            for x, y in points[~np.isnan(points[:, 1])].tolist():
                painter.drawEllipse(QPointF(x, y), 3.5, 3.5)
        if not np.isnan(values[-1]):
            now = QPointF(*points[-1])
            painter.setPen(pen(theme().surface, 2))
            painter.drawEllipse(now, 6.5, 6.5)
            draw_tag(painter, now + QPointF(34, -23), self._caption, frame.rect)
