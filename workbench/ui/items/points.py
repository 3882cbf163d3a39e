"""Every point of a scatter plot, as one image that is redrawn only when something about it changes."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPixmap

from workbench.core.arrays import Array, Floats, Ints, blocks
from workbench.ui.items.markers import DIMMED, HOLLOW, STYLES, Looks, draw_marker, look_colour, look_size
from workbench.ui.items.plot import Frame
from workbench.ui.painting import NO_BRUSH, batch, draw_image, image_of, pen, premultiplied
from workbench.ui.theme import Theme, theme

# Up to here points are markers. Beyond, markers would overlap past telling, and an owner map is far quicker.
MOST_SPRITES = 8_000
# In SVG and PDF, up to here points are outlines. More are an image of this many pixels to one.
MOST_OUTLINED, PRINT_RATIO = 1_000, 3
CACHED_POINTS = 15_000  # so many at a time stay in the processor's cache, and need no fresh memory
HOVER_REACH = 8
MOST_MARKED = 40
SHEET_COLUMNS = 32
_EVERY_STYLE = tuple(range(STYLES))


class PointCloud:
    def __init__(self, most_sprites: int = MOST_SPRITES, size: float = 1.0) -> None:
        self._most_sprites, self._size = most_sprites, size
        self.points: Floats = np.empty((2, 0))
        self._styles: Array = np.empty(0, np.uint8)
        self._looks: Looks | None = None
        self._image = QImage()
        self._drawn_for: tuple[Frame, float, Theme] | None = None
        self._owners: Ints | None = None
        self._owners_for: tuple[Frame, float] | None = None
        self._has_selection = False

    def show(self, points: Floats, styles: Array, has_selection: bool, looks: Looks | None = None) -> None:
        if looks is not self._looks:
            self._looks, self._drawn_for = looks, None
        if points is not self.points or (styles is not self._styles and (has_selection or self._has_selection)):
            self._owners_for = None
        if points is not self.points or styles is not self._styles:
            self.points, self._styles, self._has_selection, self._drawn_for = points, styles, has_selection, None

    def radius(self, frame: Frame) -> float:
        room = math.sqrt(frame.width * frame.height / max(1, len(self._styles)))
        return round(2 * min(8.0, max(1.5, 0.95 * self._size * theme().weight * math.sqrt(room)))) / 2

    def draw(self, painter: QPainter, frame: Frame) -> None:
        radius = self.radius(frame)
        is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        if is_raster or len(self._styles) > min(self._most_sprites, MOST_OUTLINED):
            self._draw_as_image(painter, frame, painter.deviceTransform().m11() if is_raster else PRINT_RATIO)
        else:
            rows, x, y = self._in_view(frame, 2 * radius)
            for row, pick in zip(rows.tolist(), self._shown.picks[rows].tolist(), strict=True):
                draw_marker(painter, QPointF(x[row], y[row]), radius, self._shown.palette[pick])
        if self._has_selection and len(lit := np.flatnonzero(self._styles < DIMMED)) <= MOST_MARKED:
            painter.setPen(pen(theme().text, 2))  # a few selected points would be hard to find without rings
            painter.setBrush(NO_BRUSH)
            for x, y in np.nan_to_num(frame.pixels(self.points[:, lit].T), nan=-99).tolist():
                painter.drawEllipse(QPointF(x, y), radius + 4, radius + 4)

    def _draw_as_image(self, painter: QPainter, frame: Frame, ratio: float) -> None:
        if len(self._styles) > self._most_sprites:
            ratio /= max(1, int(ratio))  # square dots gain nothing from twice the pixels
        if self._drawn_for != (frame, ratio, theme()):
            self._drawn_for = frame, ratio, theme()
            self._image = (self._as_sprites if len(self._styles) <= self._most_sprites else self._as_dots)(frame, ratio)
        draw_image(painter, QRectF(0, 0, self._image.width() / ratio, self._image.height() / ratio), self._image)

    def _in_view(self, frame: Frame, margin: float) -> tuple[Ints, Array, Array]:
        """Those points, the dimmed ones first, and the pixels of all."""
        x, y = frame.x(self.points[0]), frame.y(self.points[1])
        inside = (x > -margin) & (x < frame.width + margin) & (y > -margin) & (y < frame.height + margin)
        rows = np.flatnonzero(inside)
        return rows[np.argsort(self._styles[rows] < DIMMED, kind="stable")] if self._has_selection else rows, x, y

    def nearest(self, frame: Frame, pixel: QPointF) -> int | None:
        across = np.flatnonzero(np.abs(frame.x(self.points[0]) - pixel.x()) <= HOVER_REACH)
        apart = np.hypot(frame.x(self.points[0, across]) - pixel.x(), frame.y(self.points[1, across]) - pixel.y())
        apart[np.isnan(apart)] = np.inf
        return int(across[apart.argmin()]) if apart.min(initial=np.inf) <= HOVER_REACH else None

    @property
    def _shown(self) -> Looks:
        return self._looks or Looks(_EVERY_STYLE, self._styles)

    def _as_sprites(self, frame: Frame, ratio: float) -> QImage:
        sheet = _sprite_sheet(self._shown.palette, self.radius(frame) * ratio, theme())
        rows, x, y = self._in_view(frame, side := sheet.width() // SHEET_COLUMNS)
        # The fields of QPainter.PixmapFragment: centre, source rectangle, scale, rotation, opacity.
        fragments = np.tile([0.0, 0, 0, 0, side, side, 1, 1, 0, 1], (len(rows), 1))
        fragments[:, 0], fragments[:, 1] = (x[rows] * ratio).round(), (y[rows] * ratio).round()
        fragments[:, 3], fragments[:, 2] = np.multiply(np.divmod(self._shown.picks[rows], SHEET_COLUMNS), float(side))
        size = math.ceil(frame.width * ratio), math.ceil(frame.height * ratio)
        image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        if len(rows):
            sprites = batch(QPainter.PixmapFragment, fragments)
            with QPainter(image) as painter:
                painter.drawPixmapFragments(*sprites.drawargs(), sheet)  # type: ignore[call-arg]
        return image

    def _as_dots(self, frame: Frame, ratio: float) -> QImage:
        if self._owners is None or self._owners_for != (frame, ratio):
            self._owners, self._owners_for = self._owner_map(frame, ratio), (frame, ratio)
        by_point = np.append(_dot_colours(self._shown.palette, theme()).take(self._shown.picks), np.uint32(0))
        return image_of(by_point.take(self._owners, mode="clip"))

    def _owner_map(self, frame: Frame, ratio: float) -> Ints:
        """For each pixel the point that covers it, or one past the last point."""
        count = len(self._styles)
        width, height = math.ceil(frame.width * ratio), math.ceil(frame.height * ratio)
        owners = np.full((height, width), count, np.int32)

        def place(block: slice, only_lit: bool) -> int:
            x, y = frame.x(self.points[0, block]) * ratio, frame.y(self.points[1, block]) * ratio
            is_in_view = (x >= 0) & (x < width) & (y >= 0) & (y < height)
            rows = np.flatnonzero(is_in_view & (self._styles[block] < DIMMED) if only_lit else is_in_view)
            owners.ravel()[y[rows].astype(np.intp) * width + x[rows].astype(np.intp)] = rows + block.start
            return len(rows)

        in_view = sum(place(block, False) for block in blocks(count, CACHED_POINTS))
        for block in blocks(count, CACHED_POINTS) if self._has_selection else ():
            place(block, True)
        pixels_each = frame.width * frame.height / max(1, in_view)
        side = round(ratio * (2 if pixels_each < 5 else 3 if pixels_each < 50 else 5) * self._size + 0.2)
        for lines in (owners, owners.T):
            for grown in range(side - 1):
                into, source = (lines[1:], lines[:-1]) if grown % 2 else (lines[:-1], lines[1:])
                np.copyto(into, source.copy(), where=into == count)
        return owners.astype(np.intp)


@lru_cache(16)
def _sprite_sheet(palette: tuple[int, ...], radius: float, _: Theme) -> QPixmap:
    side = 2 * math.ceil(1.5 * radius * max(map(look_size, palette)) + 0.5)
    sheet = QPixmap(side * SHEET_COLUMNS, side * math.ceil(len(palette) / SHEET_COLUMNS))
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for at, look in enumerate(palette):
            down, across = divmod(at, SHEET_COLUMNS)
            draw_marker(painter, QPointF(across + 0.5, down + 0.5) * side, radius, look)
    return sheet


@lru_cache(8)
def _dot_colours(palette: tuple[int, ...], _: Theme) -> Array:
    """A dot is too small to be hollow, so it is paler."""
    return premultiplied(
        [look_colour(look, 0.16 if look & DIMMED else 0.5 if look & HOLLOW else 1) for look in palette]
    )
