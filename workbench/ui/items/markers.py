"""How a point looks. A style is one byte: a series number, and flags. A look is a style with more bits on top."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from workbench.core.arrays import Array, Floats, Ints, numbered_from_zero
from workbench.ui.painting import pen, polygon
from workbench.ui.theme import SERIES, colour, series_colour, theme

UNASSIGNED, INK, NOISE = SERIES, SERIES + 1, SERIES + 2  # grey, the colour of text, and a cross
HOLLOW, DIMMED = 32, 64
STYLES = 128
_PART_BIT, _OTHER_BIT, _SIZE_BIT = 7, 11, 16
_BLEND_STEPS, _SIZE_STEPS = 16, 6
SHAPES = 7  # shares no factor with the number of colours


def styles_of(numbers: Ints) -> Array:
    """From class or cluster numbers, -1 for none."""
    table = np.append(np.arange(numbers.max(initial=0) + 1) % SERIES, UNASSIGNED).astype(np.uint8)
    return table[numbers]


@dataclass(frozen=True, eq=False)
class Looks:
    """For points that need more than a style. Each picks one of a few looks."""

    palette: tuple[int, ...]
    picks: Array

    @classmethod
    def of(cls, looks: Ints) -> "Looks":
        return cls(tuple(np.flatnonzero(np.bincount(looks)).tolist()), numbered_from_zero(looks)[0])


def blended(styles: Array, others: Ints, parts: Floats) -> Ints:
    """Looks whose colours are mixed with that part, at most half, of another series'."""
    steps = np.rint(parts * _BLEND_STEPS).astype(np.intp)
    looks: Ints = styles | (steps << _PART_BIT) | ((others % SERIES * (steps > 0)) << _OTHER_BIT)
    return looks


def sized(styles: Array, sizes: Floats) -> Ints:
    """Looks so many times as wide as usual."""
    looks: Ints = styles | (np.rint(sizes * _SIZE_STEPS).clip(2, 15).astype(np.intp) << _SIZE_BIT)
    return looks


def graded(amounts: Floats, low: float, high: float) -> Ints:
    """Looks that run from the first series' colour to the second's."""
    shares = ((amounts - low) / (high - low or 1)).clip(0, 1)
    is_high = (shares > 0.5).astype(np.intp)
    return blended(is_high, 1 - is_high, np.minimum(shares, 1 - shares))


def look_size(look: int) -> float:
    return (look >> _SIZE_BIT) / _SIZE_STEPS or 1.0


def look_colour(look: int, opacity: float = 1.0) -> QColor:
    series, part = series_of(look), (look >> _PART_BIT & 15) / _BLEND_STEPS
    if look % HOLLOW in (INK, NOISE):
        return colour(theme().text, opacity)
    if series < 0 and look >> _SIZE_BIT:  # the larger, the stronger
        return colour(theme().text, opacity * min(1, 0.2 + 0.4 * look_size(look)))
    own, other = series_colour(series), series_colour(look >> _OTHER_BIT & 31)
    channels = [(own.redF(), other.redF()), (own.greenF(), other.greenF()), (own.blueF(), other.blueF())]
    red, green, blue = (a + part * (b - a) for a, b in channels)
    return QColor.fromRgbF(red, green, blue, opacity)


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


def draw_marker(painter: QPainter, centre: QPointF, radius: float, look: int) -> None:
    opacity, radius = 0.16 if look & DIMMED else 0.92, radius * look_size(look)
    painter.save()
    painter.translate(centre)
    painter.scale(radius, radius)
    if look % HOLLOW == NOISE:
        painter.setPen(pen(look_colour(look, opacity), 0.32))
        for side in (-0.7, 0.7):
            painter.drawLine(QPointF(-0.7, side), QPointF(0.7, -side))
    else:
        if look & HOLLOW:
            painter.setPen(pen(look_colour(look, opacity), 0.42))
            painter.setBrush(colour(theme().surface, opacity))
            painter.scale(0.9, 0.9)
        else:
            painter.setPen(pen(colour(theme().surface, 0.7 * opacity if radius > 3 else 0), 0.7 / radius))
            painter.setBrush(look_colour(look, opacity))
        painter.drawPath(_shape(max(0, series_of(look)) % SHAPES))
    painter.restore()
