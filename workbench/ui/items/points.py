"""Every point of a scatter plot, as one image that is redrawn only when something about it changes."""

import math
from concurrent.futures import Future
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.parallel import pool
from workbench.ui.drawings import is_for_the_screen
from workbench.ui.items.markers import DIMMED, HOLLOW, STYLES, Looks, draw_marker, look_colour, look_size
from workbench.ui.items.owner_map import OwnerMap
from workbench.ui.items.plot import Frame
from workbench.ui.painting import NO_BRUSH, batch, draw_image, image_of, pen, premultiplied
from workbench.ui.theme import Theme, theme

# Up to here points are markers. Beyond, markers would overlap past telling, and an owner map is far quicker.
MOST_SPRITES = 8_000
# In SVG and PDF, up to here points are outlines. More are an image of this many pixels to one.
MOST_OUTLINED, PRINT_RATIO = 1_000, 3
MOST_PLACED_AT_ONCE, LOOK_AGAIN_MILLISECONDS = 80_000, 12
HOVER_REACH = 8
MOST_MARKED = 40
SHEET_COLUMNS = 32
_EVERY_STYLE = tuple(range(STYLES))


class PointCloud:
    def __init__(self, widget: QWidget, most_sprites: int = MOST_SPRITES, size: float = 1.0) -> None:
        self._widget, self._most_sprites, self._size = widget, most_sprites, size
        self.points: Floats = np.empty((2, 0))
        self._styles: Array = np.empty(0, np.uint8)
        self._looks: Looks | None = None
        self._image = QImage()
        self._drawn_for: tuple[Frame, float, Theme] | None = None
        self._map: OwnerMap | None = None
        self._placing: Future[OwnerMap] | None = None
        self._placed_for: tuple[Frame, float] | None = None
        self._has_selection = False

    def show(self, points: Floats, styles: Array, has_selection: bool, looks: Looks | None = None) -> None:
        if looks is not self._looks:
            self._looks, self._drawn_for = looks, None
        if points is not self.points or (styles is not self._styles and (has_selection or self._has_selection)):
            self._placed_for = None
        if len(styles) != len(self._styles):
            self._map = self._placing = None
        if points is not self.points or styles is not self._styles:
            self.points, self._styles, self._has_selection, self._drawn_for = points, styles, has_selection, None

    def radius(self, frame: Frame) -> float:
        room = math.sqrt(frame.width * frame.height / max(1, len(self._styles)))
        return round(2 * min(8.0, max(1.5, 0.95 * self._size * theme().weight * math.sqrt(room)))) / 2

    def draw(self, painter: QPainter, frame: Frame) -> None:
        radius = self.radius(frame)
        is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        ratio = painter.deviceTransform().m11() if is_raster else PRINT_RATIO
        if len(self._styles) > self._most_sprites:
            self._draw_dots(painter, frame, ratio)
        elif is_raster or len(self._styles) > MOST_OUTLINED:
            self._draw_sprites(painter, frame, ratio)
        else:
            rows, x, y = self._in_view(frame, 2 * radius)
            for row, pick in zip(rows.tolist(), self._shown.picks[rows].tolist(), strict=True):
                draw_marker(painter, QPointF(x[row], y[row]), radius, self._shown.palette[pick])
        if self._has_selection and len(lit := np.flatnonzero(self._styles < DIMMED)) <= MOST_MARKED:
            painter.setPen(pen(theme().text, 2))  # a few selected points would be hard to find without rings
            painter.setBrush(NO_BRUSH)
            for x, y in np.nan_to_num(frame.pixels(self.points[:, lit].T), nan=-99).tolist():
                painter.drawEllipse(QPointF(x, y), radius + 4, radius + 4)

    def _draw_sprites(self, painter: QPainter, frame: Frame, ratio: float) -> None:
        if self._drawn_for != (frame, ratio, theme()):
            self._drawn_for, self._image = (frame, ratio, theme()), self._as_sprites(frame, ratio)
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

    def _draw_dots(self, painter: QPainter, frame: Frame, ratio: float) -> None:
        """While very many are being placed, the screen shows the earlier picture, stretched to fit."""
        wanted = frame, ratio / max(1, int(ratio))  # square dots gain nothing from twice the pixels
        can_wait = len(self._styles) > MOST_PLACED_AT_ONCE and is_for_the_screen.get()
        if self._placing and (self._placing.done() or not can_wait):
            self._map, self._placing, self._drawn_for = self._placing.result(), None, None
        if self._placed_for != wanted and not self._placing:
            on_top = self._styles < DIMMED if self._has_selection else None
            place = partial(OwnerMap.of, self.points, on_top, *wanted, self._size)
            self._placed_for = wanted
            if can_wait:
                self._placing = pool().submit(place)
            else:
                self._map, self._drawn_for = place(), None
        if self._placing:
            QTimer.singleShot(LOOK_AGAIN_MILLISECONDS, self._widget, self._widget.update)
        if not (known := self._map) or (known.points is not self.points and known.frame != frame):
            return
        if self._drawn_for != (known.frame, wanted[1], theme()):
            self._drawn_for = known.frame, wanted[1], theme()
            self._image = image_of(known.coloured(self._shown.picks, _dot_colours(self._shown.palette, theme())))
        whole = np.array([(0, 0), known.owners.shape[::-1]]) / wanted[1]
        first, last = (whole if known.frame == frame else frame.pixels(known.frame.places(whole))).tolist()
        draw_image(painter, QRectF(QPointF(*first), QPointF(*last)), self._image)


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
