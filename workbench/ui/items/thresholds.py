"""The score of every threshold, over a histogram of the node's rows, with a threshold to drag."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from workbench.core.arrays import Floats
from workbench.core.charts import Graph
from workbench.ui.items.chart import Chart
from workbench.ui.items.plot import Drag, Frame
from workbench.ui.painting import draw_stacked_bars, nudge_of

BARS_SHARE = 0.42  # of the height


@dataclass(frozen=True, eq=False)
class Scanned:
    graph: Graph
    thresholds: Floats
    current: int  # among them
    edges: Floats
    counts: Floats  # (bars, classes)
    origin: float  # what the graph and the edges are measured from


class ThresholdChart(Chart):
    def __init__(self, tried: Callable[[float], None]) -> None:
        super().__init__("Thresholds", "Drag to try another threshold, or use Shift and the arrows")
        self._tried = tried
        self.scanned: Scanned | None = None

    def show_scanned(self, scanned: Scanned) -> None:
        self.scanned = scanned
        self.show_graph(scanned.graph)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if scanned := self.scanned:
            x, unit = frame.x(scanned.edges), BARS_SHARE * frame.height / scanned.counts.sum(axis=1).max()
            draw_stacked_bars(painter, x[:-1], np.diff(x) - 1, frame.height, scanned.counts * unit, 0.85)
        super().draw(painter, frame)

    def click(self, pixel: QPointF, event: QMouseEvent | None = None) -> None:
        if scanned := self.scanned:
            self._tried(
                float(
                    scanned.thresholds[
                        np.abs(scanned.thresholds - scanned.origin - self.frame.place(pixel)[0]).argmin()
                    ]
                )
            )

    def begin_drag(self, pixel: QPointF, event: QMouseEvent) -> Drag:
        return lambda to, _: self.click(to)

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.SizeHorCursor

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.scanned and (nudge := nudge_of(event)):
            self._tried(float(self.scanned.thresholds.take(self.scanned.current + int(nudge.x()), mode="clip")))
        else:
            event.ignore()
