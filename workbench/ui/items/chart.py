"""Lines over two measured axes, with a few points picked out."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from workbench.core.arrays import Floats
from workbench.core.charts import Graph, Line
from workbench.ui.items.plot import Frame, Plot
from workbench.ui.painting import NO_PEN, draw_line_through, draw_tag, pen, polygon
from workbench.ui.theme import colour, series_colour, theme

MOST_DOTS = 60
THINNING = 4  # pixels


def ink_of(ink: str | int, opacity: float = 1.0) -> QColor:
    return colour(getattr(theme(), ink), opacity) if isinstance(ink, str) else series_colour(ink, opacity)


def thinned(points: Floats) -> Floats:
    """About one point to every few pixels along the line, so a steep fall survives, and all of its breaks."""
    strides = np.nan_to_num(np.linalg.norm(np.diff(points, axis=0), axis=1), nan=THINNING)
    is_far_along = np.diff(np.cumsum(np.append(0, strides)) // THINNING) > 0
    kept = np.append(True, is_far_along) | np.append(strides >= THINNING, True)
    return points.compress(kept, axis=0)


class Chart(Plot):
    def __init__(self, name: str, hint: str, clicked: Callable[[float], object] | None = None) -> None:
        super().__init__(name, hint)
        self._clicked = clicked
        self.graph: Graph | None = None
        self._axes: object = None
        self.box.setMouseEnabled(False, False)

    def show_graph(self, graph: Graph) -> None:
        self.graph = graph
        named = [(axis.name, axis.offset, axis.scale, tuple(axis.levels)) for axis in (graph.across, graph.up)]
        if self._axes != (axes := (named, graph.bounds, graph.least)):
            self._axes, self.up.least, self.up.most = axes, graph.least, graph.most
            self.across.is_log_scale = graph.is_log
            self.across.measure(graph.across, *graph.bounds[:2], whole=graph.is_counted)
            self.up.measure(graph.up, *graph.bounds[2:], suffix=graph.suffix)
            self.set_bounds(graph.bounds)
        self.redraw()

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        if self._clicked and self.graph:
            self._clicked(float(self.frame.place(pixel)[0]))

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.PointingHandCursor if self._clicked else Qt.CursorShape.ArrowCursor

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if not (graph := self.graph):
            return
        self.draw_grid(painter, frame)
        if graph.cursor is not None:
            x = float(frame.x(np.array(graph.cursor)))
            painter.setPen(pen(theme().muted, 1.5, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(x, 0), QPointF(x, frame.height))
        for line in graph.lines:
            _draw_line(painter, frame, line)
        for pin in graph.pins:
            place = QPointF(*frame.pixels(np.array([pin.x, pin.y])))
            painter.setPen(pen(theme().surface, 2))
            painter.setBrush(ink_of(pin.ink))
            painter.drawEllipse(place, 6.5, 6.5)
            if pin.text:
                draw_tag(painter, place + QPointF(30, 23 if pin.is_below else -23), pin.text, frame.rect)


def _draw_line(painter: QPainter, frame: Frame, line: Line) -> None:
    points, ink = frame.pixels(np.column_stack([line.x, line.y])), ink_of(line.ink, line.opacity)
    if line.spread is not None:
        edges = np.append(line.x, line.x[::-1]), np.append(line.y + line.spread, (line.y - line.spread)[::-1])
        painter.setPen(NO_PEN)
        painter.setBrush(ink_of(line.ink, 0.16))
        painter.drawPolygon(polygon(frame.pixels(np.column_stack(edges))))
    is_dotted = line.has_dots and len(points) <= MOST_DOTS
    points = thinned(points) if len(points) > MOST_DOTS else points
    painter.setPen(pen(ink, line.width))
    draw_line_through(painter, points)
    painter.setPen(NO_PEN)
    painter.setBrush(ink)
    for x, y in points[~np.isnan(points[:, 1])].tolist() if is_dotted else ():
        painter.drawEllipse(QPointF(x, y), 1 + line.width, 1 + line.width)
