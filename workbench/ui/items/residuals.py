"""Each row's error against its prediction."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.charts import Graph
from workbench.core.problem import Problem
from workbench.ui.items.chart import Chart
from workbench.ui.items.plot import Frame
from workbench.ui.items.points import PointCloud
from workbench.ui.painting import pen
from workbench.ui.theme import theme
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Residuals:
    problem: Problem
    rows: Ints
    points: Floats
    styles: Array
    has_selection: bool
    graph: Graph


class ResidualPlot(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Residuals", "The truth less the prediction. Click a point to select its row")
        self._workspace, self._cloud = workspace, PointCloud(self.viewport())
        self.shown: Residuals | None = None

    def show_residuals(self, shown: Residuals) -> None:
        self.shown = shown
        self._cloud.show(shown.points, shown.styles, shown.has_selection)
        self.show_graph(shown.graph)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        super().draw(painter, frame)
        zero = float(frame.y(np.zeros(1))[0])
        painter.setPen(pen(theme().text, 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(0, zero), QPointF(frame.width, zero))
        self._cloud.draw(painter, frame)

    def tip_at(self, pixel: QPointF) -> str:
        point = self._cloud.nearest(self.frame, pixel)
        return self.shown.problem.data.row_text(int(self.shown.rows[point])) if self.shown and point is not None else ""

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        if self.shown:
            point = self._cloud.nearest(self.frame, pixel)
            self._workspace.select_rows(self.shown.problem.data, self.shown.rows[[] if point is None else [point]])
