"""Drawing helpers shared by the views."""

from functools import lru_cache
from typing import Any

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QKeyEvent,
    QPaintEngine,
    QPainter,
    QPen,
    QPolygonF,
)

from workbench.core.arrays import Array
from workbench.ui.theme import BODY, colour, font, series_colour, theme

CENTRED = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
SMALLEST_TYPE = 10
ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


def pen(ink: QColor | str, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """Its ends are square: round ones take twice as long to draw."""
    return QPen(QColor(ink), width * theme().weight, style, Qt.PenCapStyle.SquareCap, Qt.PenJoinStyle.RoundJoin)


def polygon(points: Array) -> QPolygonF:
    made: QPolygonF = create_qpolygonf(len(points))
    if len(points):
        ndarray_from_qpolygonf(made)[:] = points
    return made


def batch(kind: type, values: Array) -> Any:
    """Many lines, rectangles or sprites for one call into Qt. Keep it alive while its `drawargs` are in use."""
    primitives = PrimitiveArray(kind, values.shape[1])
    primitives.resize(len(values))
    primitives.ndarray()[:] = values
    return primitives


def draw_lines(painter: QPainter, ends: Array) -> None:
    """`ends` has rows of x1, y1, x2, y2."""
    if len(ends):
        lines = batch(QLineF, ends)
        painter.drawLines(*lines.drawargs())


def draw_line_through(painter: QPainter, points: Array) -> None:
    """With a break at each gap. Qt draws the pieces of a wide line many times sooner than the whole."""
    pieces = np.hstack([points[:-1], points[1:]])
    draw_lines(painter, pieces[~np.isnan(pieces).any(axis=1)])


def draw_rects(painter: QPainter, boxes: Array) -> None:
    """`boxes` has rows of left, top, width, height."""
    if painter.paintEngine().type() == QPaintEngine.Type.Pdf:  # it would leave holes where they overlap
        for box in boxes.tolist():
            painter.drawRect(QRectF(*box))
    elif len(boxes):
        rects = batch(QRectF, boxes)
        painter.drawRects(*rects.drawargs())


def draw_stacked_bars(
    painter: QPainter, lefts: Array, widths: Array, floor: float, heights: Array, opacity: float, grey: int = -1
) -> None:
    """`heights` are (bars, series), in pixels. What is there at all is at least one pixel high."""
    heights = np.where(heights > 0, np.maximum(heights, 1), 0)
    tops = floor - np.cumsum(heights, axis=1)
    painter.setPen(NO_PEN)
    for number in np.flatnonzero(heights.any(axis=0)).tolist():
        painter.setBrush(series_colour(-1 if number == grey else number, opacity))
        draw_rects(painter, np.column_stack([lefts, tops[:, number], widths, heights[:, number]]))


def image_of(pixels: Array) -> QImage:
    """From premultiplied ARGB values, (height, width)."""
    pixels = np.ascontiguousarray(pixels, np.uint32)
    height, width = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied).copy()


def draw_image(painter: QPainter, box: QRectF, image: QImage) -> None:
    painter.save()
    painter.setPen(Qt.GlobalColor.black)  # in a PDF, Qt gives an image the opacity of the pen and the brush
    painter.setBrush(Qt.GlobalColor.black)
    painter.drawImage(box, image)
    painter.restore()


def premultiplied(shades: list[QColor]) -> Array:
    channels = np.array([(*(round(c * s.alphaF()) for c in (s.blue(), s.green(), s.red())), s.alpha()) for s in shades])
    pixels: Array = (channels @ (1, 1 << 8, 1 << 16, 1 << 24)).astype(np.uint32)
    return pixels


def _channels(name: str) -> Array:
    shade = QColor(name)
    return np.array([shade.red(), shade.green(), shade.blue()], np.float64)


def blend(background: str, inks: list[tuple[str, Array]]) -> Array:
    """Opaque ARGB values: the background moved towards each ink by its amounts, which sum to at most 1."""
    base = _channels(background)
    mixed = base + np.sum([(_channels(ink) - base) * share[..., None] for ink, share in inks], axis=0)
    pixels: Array = mixed.round().astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32) | 0xFF000000
    return pixels


@lru_cache(4096)
def text_width(text: str, size: int = BODY, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


@lru_cache(4096)
def fitted(text: str, width: int, size: int, bold: bool, keeps_end: bool = True) -> tuple[str, QFont]:
    """Names often differ only at their ends, so a long one is cut in the middle."""
    smallest = max(SMALLEST_TYPE, size - 3)
    while size > smallest and text_width(text, size, bold) > width:
        size -= 1
    if text_width(text, size, bold) > width:
        keeps_end = keeps_end and len(text) > 12 and width > 60
        where = Qt.TextElideMode.ElideMiddle if keeps_end else Qt.TextElideMode.ElideRight
        text = QFontMetricsF(font(size, bold)).elidedText(text, where, width)
    return text, font(size, bold)


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    ink: QColor | str,
    size: int = BODY,
    bold: bool = False,
    align: Qt.AlignmentFlag = CENTRED,
    keeps_end: bool = True,
) -> None:
    """One line that never leaves its box: it shrinks a little, and is then cut short."""
    text, fitting = fitted(text[:300], int(box.width() + 0.999), size, bold, keeps_end)
    painter.setFont(fitting)
    painter.setPen(QColor(ink))
    painter.drawText(box, int(align) | int(Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine), text)


def draw_wrapped(painter: QPainter, box: QRectF, text: str, size: int, align: Qt.AlignmentFlag = CENTRED) -> None:
    """On as many lines as it takes, in type of that size or as much smaller as the box needs."""
    flags, text = int(Qt.TextFlag.TextWordWrap) | int(align), text[:1000]
    while size > SMALLEST_TYPE + 1 and QFontMetricsF(font(size)).boundingRect(box, flags, text).height() > box.height():
        size -= 1
    painter.setFont(font(size))
    painter.setPen(colour(theme().text))
    painter.drawText(box, flags, text)


def tag_box(centre: QPointF, text: str, within: QRectF, size: int = BODY) -> QRectF:
    """Moved as needed to stay inside `within`."""
    box = QRectF(0, 0, text_width(text, size, True) + 14, size + 9)
    box.moveCenter(centre)
    box.moveLeft(max(within.left(), min(box.left(), within.right() - box.width())))
    box.moveTop(max(within.top(), min(box.top(), within.bottom() - box.height())))
    return box


def draw_tag(painter: QPainter, centre: QPointF, text: str, within: QRectF, size: int = BODY) -> None:
    """A label on a plate of its own."""
    box = tag_box(centre, text, within, size)
    painter.setPen(NO_PEN)
    painter.setBrush(colour(theme().text))
    painter.drawRoundedRect(box, 6, 6)
    draw_text(painter, box, text, theme().surface, size, True)


def tile_boxes(room: QRectF, count: int, aspect: float) -> list[QRectF]:
    """So many boxes, as large as will fit, each `aspect` times as high as wide."""

    def width(columns: int) -> float:
        return min(room.width() / columns, room.height() / -(-count // columns) / aspect)

    columns = max(range(1, count + 1), key=width, default=1)
    side = width(columns) if count else 0
    left, top = room.center().x() - side * columns / 2, room.center().y() - side * aspect * -(-count // columns) / 2
    corners = ((left + at % columns * side, top + at // columns * side * aspect) for at in range(count))
    return [QRectF(x + 3, y + 3, side - 6, side * aspect - 6) for x, y in corners]


def draw_band(painter: QPainter, band: QRectF | None) -> None:
    """The rectangle being dragged to select."""
    if band:
        painter.setPen(pen(theme().accent, 1.5))
        painter.setBrush(colour(theme().accent, 0.12))
        painter.drawRect(band)


def nudge_of(event: QKeyEvent) -> QPointF | None:
    """The direction, for Shift with an arrow."""
    return ARROWS.get(event.key()) if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else None


def cell_at(box: QRectF, count: int, place: QPointF) -> tuple[int, int] | None:
    """Down and across, in a box of so many cells a side."""
    if not box.adjusted(0, 0, -0.01, -0.01).contains(place):
        return None
    return int((place.y() - box.top()) * count / box.height()), int((place.x() - box.left()) * count / box.width())
