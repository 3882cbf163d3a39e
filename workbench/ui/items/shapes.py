"""Cells, balls and rings on a scatter plot."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats
from workbench.ui.geometry.polygons import manhattan_cells, voronoi_cells
from workbench.ui.items.plot import Frame
from workbench.ui.painting import NO_BRUSH, NO_PEN, draw_lines, draw_text, pen, polygon
from workbench.ui.theme import colour, series_colour, theme

MOST_MANHATTAN_CELLS = 40


def draw_cells(painter: QPainter, frame: Frame, places: Floats, series: Sequence[int | None], distance: str) -> None:
    """The part of the plane that is nearest to each place. One without a series is only outlined."""
    bounds = frame.left, frame.right, frame.bottom, frame.top
    if not len(places) or (distance == "manhattan" and len(places) > MOST_MANHATTAN_CELLS):
        return
    cells = manhattan_cells(places, bounds) if distance == "manhattan" else voronoi_cells(places, bounds)
    outlines = [(n, frame.pixels(cell)) for n, cell in zip(series, cells, strict=True) if len(cell)]
    painter.setPen(NO_PEN)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for number, corners in outlines:
        if number is not None:
            painter.setBrush(series_colour(number, 0.11))
            painter.drawPolygon(polygon(corners))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    edges = np.concatenate([np.hstack([corners, np.roll(corners, -1, axis=0)]) for _, corners in outlines])
    middles = (edges[:, :2] + edges[:, 2:]) / 2
    inner = (middles > 0.5).all(axis=1) & (middles < (frame.width - 0.5, frame.height - 0.5)).all(axis=1)
    # Two cells run along each inner edge in opposite directions, and one of them draws it.
    once = (edges[:, 2:] - edges[:, :2]) @ (1, np.pi) > 0
    painter.setPen(pen(theme().faint, 1.5))
    draw_lines(painter, edges[(inner | (distance == "manhattan")) & once])


def draw_ball(painter: QPainter, frame: Frame, place: Floats, radius: float, distance: str, is_flat: bool) -> None:
    """All that lies within the radius. Along a single feature that is a band."""
    (x, y), (right, top) = frame.pixels(np.array([place, place + radius])).tolist()
    if is_flat:
        painter.drawRect(QRectF(2 * x - right, -5, 2 * (right - x), frame.height + 10))
    elif distance == "manhattan":
        painter.drawPolygon(polygon(np.array([(right, y), (x, top), (2 * x - right, y), (x, 2 * y - top)])))
    else:
        painter.drawEllipse(QPointF(x, y), right - x, y - top)


def draw_rings(painter: QPainter, pixels: Floats, radius: float) -> None:
    painter.setBrush(NO_BRUSH)
    for ink, width in ((theme().surface, 5), (theme().text, 2.5)):
        painter.setPen(pen(ink, width))
        for x, y in pixels.tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)


def draw_arrow(painter: QPainter, start: Floats, way: Floats, length: float, ink: str) -> None:
    """In pixels."""
    if not 0 < (size := np.hypot(*way)) < np.inf:
        return
    way = way / size
    tip, side = start + length * way, way[::-1] * (6, -6)
    painter.setPen(pen(ink, 3))
    draw_lines(painter, np.append(start, tip - 10 * way)[None])
    painter.setPen(NO_PEN)
    painter.setBrush(colour(ink))
    painter.drawPolygon(polygon(np.array([tip, tip - 15 * way + side, tip - 15 * way - side])))


def draw_handle(painter: QPainter, pixel: Floats, text: str, radius: float = 11) -> None:
    """Something to drag."""
    painter.setPen(pen(theme().surface, 2))
    painter.setBrush(colour(theme().text))
    painter.drawEllipse(QPointF(*pixel), radius, radius)
    draw_text(painter, QRectF(pixel[0] - 11, pixel[1] - 11, 22, 22), text, theme().surface, 14, True)
