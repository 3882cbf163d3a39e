"""The silhouette plot: a bar for each row, cluster by cluster, longest first."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Array, Floats, Ints, run_starts
from workbench.core.problem import Feature, Problem
from workbench.core.wording import number
from workbench.ui.items.markers import DIMMED, series_of
from workbench.ui.items.plot import Frame, Plot
from workbench.ui.painting import NO_PEN, RIGHT, draw_rects, draw_tag, draw_text, pen
from workbench.ui.theme import series_colour, theme
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """Arrays are by bar, from the top."""

    problem: Problem
    rows: Ints  # training rows
    values: Floats
    clusters: Ints
    styles: Array
    sizes: Ints  # by cluster number, of all rows

    @property
    def places(self) -> Floats:
        """With a gap between clusters."""
        gaps = np.cumsum(np.diff(self.clusters, prepend=self.clusters[:1]) != 0)
        places: Floats = np.arange(len(gaps)) + gaps * len(gaps) * min(0.03, 0.2 / (gaps.max(initial=0) + 1))
        return places


class SilhouettePlot(Plot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Silhouettes", "Near 1, a row lies well inside its cluster; below 0, another is nearer")
        self._workspace = workspace
        self.shown: Silhouettes | None = None
        self.box.setMouseEnabled(False, False)
        self.across.measure(Feature("Silhouette"), -1, 1)
        self.up.measure(None, 0, 1)

    def show_silhouettes(self, shown: Silhouettes) -> None:
        self.shown, length = shown, shown.places.max(initial=0) + 1
        self.set_bounds((min(-0.45, shown.values.min(initial=0) - 0.05), 1.04, -1.01 * length, 0.08 * length))
        self.redraw()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if not (shown := self.shown) or not len(shown.rows):
            draw_text(painter, frame.rect, "Silhouettes need two clusters", theme().muted)
            return
        tops, bottoms = frame.y(-shown.places).round(), frame.y(-shown.places - 1).round()
        zero, ends = float(frame.x(np.zeros(1))[0]), frame.x(shown.values)
        bars = np.column_stack([np.minimum(zero, ends), tops, np.abs(ends - zero), bottoms - tops])
        bars[:, 3] -= bars[:, 3] > 5
        painter.setPen(NO_PEN)
        for style in np.unique(shown.styles).tolist():
            painter.setBrush(series_colour(series_of(style), 0.2 if style & DIMMED else 1))
            draw_rects(painter, bars[(shown.styles == style) & (bars[:, 3] > 0)])
        starts = run_starts(shown.clusters)
        for first, stop in zip(starts.tolist(), [*starts[1:].tolist(), len(tops)], strict=True):
            if (height := bottoms[stop - 1] - tops[first]) >= 11:
                cluster, box = shown.clusters[first], QRectF(0, tops[first], zero - 8, min(height, 20))
                draw_text(painter, box, f"Cluster {cluster + 1}", theme().text, align=RIGHT)
                size = f"n = {shown.sizes[cluster]:,}" * bool(height >= 40)
                draw_text(painter, box.translated(0, 18), size, theme().muted, 13, align=RIGHT)
        mean = float(frame.x(np.array(shown.values.mean())))
        painter.setPen(pen(theme().text, 2, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(mean, 0), QPointF(mean, frame.height))
        draw_tag(painter, QPointF(mean, 0), f"mean {number(shown.values.mean(), 3)}", frame.rect)

    def _bar_at(self, pixel: QPointF) -> int | None:
        if not self.shown or not len(self.shown.rows):
            return None
        return int(np.abs(self.shown.places + 0.5 + self.frame.place(pixel)[1]).argmin())

    def tip_at(self, pixel: QPointF) -> str:
        if (at := self._bar_at(pixel)) is None or not self.shown:
            return ""
        return f"{self.shown.problem.name(self.shown.rows[at])}: {number(self.shown.values[at], 3)}"

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        if (at := self._bar_at(pixel)) is not None and (shown := self.shown):
            self._workspace.select_rows(shown.problem.data, shown.problem.train.rows[shown.rows[at : at + 1]])
