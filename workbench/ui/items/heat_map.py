"""A square table of values as shades, with one cell marked."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Floats, Ints
from workbench.core.wording import brief
from workbench.ui.controls import described
from workbench.ui.drawings import Drawing
from workbench.ui.items.shapes import draw_rings
from workbench.ui.painting import LEFT, NO_BRUSH, RIGHT, blend, cell_at, draw_image, draw_text, image_of, pen
from workbench.ui.theme import series_colour, theme


@dataclass(frozen=True, eq=False)
class Heat:
    values: Floats
    marked: tuple[int, int] | None  # down and across
    tip: Callable[[int, int], str]
    classes: Ints | None = None  # of the rows, and so of the columns; they are drawn as bands
    caption: str = ""
    is_distance: bool = False  # so that the least is the strongest


class HeatMap(Drawing):
    def __init__(self, name: str, hint: str, clicked: Callable[[int, int], None]) -> None:
        super().__init__()
        described(self, name, hint)
        self.setMinimumSize(110, 110)
        self._clicked = clicked
        self.heat: Heat | None = None

    def show_heat(self, heat: Heat) -> None:
        self.heat = heat
        self.update()

    def box(self) -> QRectF:
        side = min(self.width() - 16, self.height() - 38)
        return QRectF((self.width() - side + 12) / 2, 14, side, side)

    def draw(self, painter: QPainter) -> None:
        if not (heat := self.heat):
            return
        box, count = self.box(), len(heat.values)
        # A row's likeness to itself would leave all the other shades pale.
        others = heat.values[~np.eye(count, dtype=bool)] if heat.classes is not None else heat.values
        low, high = others.min(), np.quantile(others, 0.99 if heat.classes is not None else 1)
        low, high = (high, low) if heat.is_distance else (low, high)
        is_capped = not heat.is_distance and bool((heat.values > high).any())
        strength = ((heat.values - low) / (high - low or 1)).clip(0, 1)
        draw_image(painter, box, image_of(blend(theme().surface, [(theme().accent_fill, strength)])))
        if heat.classes is not None:
            bands = np.array([series_colour(kind).rgba() for kind in heat.classes.tolist()])
            draw_image(painter, QRectF(box.left(), box.top() - 11, box.width(), 8), image_of(bands[None]))
            draw_image(painter, QRectF(box.left() - 11, box.top(), 8, box.height()), image_of(bands[:, None]))
        painter.setPen(pen(theme().border))
        painter.setBrush(NO_BRUSH)
        painter.drawRect(box)
        if heat.marked:
            draw_rings(
                painter, (np.array([heat.marked[::-1]]) + 0.5) * box.width() / count + (box.left(), box.top()), 8
            )
        key = QRectF(box.center().x() + 6, box.bottom() + 9, 40, 10)
        draw_image(
            painter, key, image_of(blend(theme().surface, [(theme().accent_fill, np.linspace(0.04, 1, 40)[None])]))
        )
        before, after = QRectF(0, key.top() - 4, key.left() - 5, 18), QRectF(key.right() + 5, key.top() - 4, 70, 18)
        draw_text(
            painter,
            before,
            f"{heat.caption}:  {brief(low * (abs(low) > 1e-6 * abs(high)), 2)}",
            theme().muted,
            13,
            align=RIGHT,
        )
        draw_text(painter, after, "≥ " * is_capped + brief(high, 2), theme().muted, 13, align=LEFT)

    def _cell_at(self, place: QPointF) -> tuple[int, int] | None:
        return cell_at(self.box(), len(self.heat.values), place) if self.heat else None

    def tip_at(self, place: QPointF) -> str:
        return self.heat.tip(*cell) if self.heat and (cell := self._cell_at(place)) else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self._clicked(*cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
