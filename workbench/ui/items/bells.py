"""The components of a mixture: ellipses on a plane, or curves over a histogram of one feature."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats
from workbench.ui.items.plot import Frame
from workbench.ui.painting import NO_PEN, draw_line_through, draw_rects, pen, polygon
from workbench.ui.theme import colour, series_colour, theme

# Along one feature the points lie in a band at the bottom, and the histogram has the rest. As shares of the height:
FLOOR, TALLEST_BAR = 0.24, 0.56
_ANGLES = np.linspace(0, 2 * np.pi, 72)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True, eq=False)
class Bars:
    edges: Floats
    densities: Floats

    @classmethod
    def of(cls, values: Floats) -> "Bars":
        count = int(np.clip(2 * np.sqrt(len(values)), 8, 60))
        densities, edges = np.histogram(values, count, density=True)
        return cls(edges, densities)

    def _tops(self, frame: Frame, densities: Floats) -> Floats:
        tops: Floats = frame.height * (1 - FLOOR - TALLEST_BAR * densities / self.densities.max()).clip(-1)
        return tops

    def draw(self, painter: QPainter, frame: Frame) -> None:
        x, tops = frame.x(self.edges), self._tops(frame, self.densities)
        painter.setPen(NO_PEN)
        painter.setBrush(colour(theme().faint, 0.45))
        draw_rects(painter, np.column_stack([x[:-1], tops, np.diff(x) - 1, frame.height * (1 - FLOOR) - tops]))

    def draw_curves(
        self, painter: QPainter, frame: Frame, means: Floats, variances: Floats, weights: Floats, series: Sequence[int]
    ) -> None:
        deviations = np.sqrt(variances)
        near = (means[:, None] + deviations[:, None] * np.linspace(-4, 4, 9 if len(means) > 12 else 33)).ravel()
        x = np.sort(np.append(np.linspace(frame.left, frame.right, 160), near))
        apart = (x - means[:, None]) / deviations[:, None]
        curves = (weights / deviations / np.sqrt(2 * np.pi))[:, None] * np.exp(-(apart**2).clip(max=200) / 2)
        for number, curve in zip(series, curves, strict=True):
            seen = curve > 1e-4 * curve.max()
            outline = np.column_stack([frame.x(x[seen]), self._tops(frame, curve[seen])])
            floor = [(edge, frame.height * (1 - FLOOR)) for edge in outline[[-1, 0], 0]]
            painter.setPen(NO_PEN)
            painter.setBrush(series_colour(number, 0.16))
            painter.drawPolygon(polygon(np.concatenate([outline, floor])))
            painter.setPen(pen(series_colour(number), 3))
            painter.drawPolyline(polygon(outline))
        painter.setPen(pen(theme().text, 2, Qt.PenStyle.DotLine))
        painter.drawPolyline(polygon(np.column_stack([frame.x(x), self._tops(frame, curves.sum(axis=0))])))


def draw_ellipses(
    painter: QPainter, frame: Frame, means: Floats, covariances: Floats, series: Sequence[int], is_wash: bool
) -> None:
    """At one and at two deviations: either the washes, which go under the points, or the outlines."""
    variances, axes = np.linalg.eigh(covariances)
    rims = ((axes * np.sqrt(variances.clip(0))[:, None]) @ _CIRCLE).swapaxes(1, 2)
    for number, mean, rim in zip(series, means, rims, strict=True):
        for deviations in (2, 1):
            corners = frame.pixels(mean + deviations * rim)
            if is_wash:
                painter.setPen(NO_PEN)
                painter.setBrush(series_colour(number, 0.09))
                painter.drawPolygon(polygon(corners))
            else:
                painter.setPen(pen(series_colour(number) if number >= 0 else theme().text, 3 / deviations))
                draw_line_through(painter, corners)
