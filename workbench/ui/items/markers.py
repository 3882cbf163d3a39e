"""How a point looks. A style is one byte: a series number, and flags."""

import math
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath

from workbench.core.arrays import Array, Ints
from workbench.ui.painting import pen, polygon
from workbench.ui.theme import SERIES, colour, series_colour, theme

UNASSIGNED, INK = SERIES, SERIES + 1  # grey, and the colour of text
HOLLOW, DIMMED = 32, 64
STYLES = 128
SHAPES = 7  # shares no factor with the number of colours


def styles_of(numbers: Ints) -> Array:
    """From class or cluster numbers, -1 for none."""
    table = np.append(np.arange(numbers.max(initial=0) + 1) % SERIES, UNASSIGNED).astype(np.uint8)
    return table[numbers]


def series_of(style: int) -> int:
    return -1 if style % HOLLOW >= UNASSIGNED else style % HOLLOW


@cache
def _shape(number: int) -> QPainterPath:
    """About as large as a circle of radius 1."""
    path = QPainterPath()
    if number == 0:
        path.addEllipse(QPointF(), 1, 1)
        return path
    corners, turn, radii = {
        1: (3, -90, [1.35]),
        2: (4, 45, [1.25]),
        3: (4, 0, [1.3]),
        4: (3, 90, [1.35]),
        5: (10, -90, [1.45, 0.7]),
        6: (8, 45, [1.45, 0.6]),
    }[number]
    angles = math.radians(turn) + np.arange(corners) * 2 * math.pi / corners
    path.addPolygon(polygon(np.column_stack([np.cos(angles), np.sin(angles)]) * np.resize(radii, corners)[:, None]))
    path.closeSubpath()
    return path


def draw_marker(painter: QPainter, centre: QPointF, radius: float, style: int) -> None:
    series, opacity = series_of(style), 0.16 if style & DIMMED else 0.92
    painter.save()
    painter.translate(centre)
    painter.scale(radius, radius)
    if style & HOLLOW:
        painter.setPen(pen(series_colour(series, opacity), 0.42))
        painter.setBrush(colour(theme().surface, opacity))
        painter.scale(0.9, 0.9)
    else:
        painter.setPen(pen(colour(theme().surface, 0.7 * opacity if radius > 3 else 0), 0.7 / radius))
        painter.setBrush(colour(theme().text) if style == INK else series_colour(series, opacity))
    painter.drawPath(_shape(max(0, series) % SHAPES))
    painter.restore()
