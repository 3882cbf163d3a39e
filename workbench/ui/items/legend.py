"""A legend of at most two lines."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from workbench.ui.drawings import Drawing
from workbench.ui.items.markers import draw_marker
from workbench.ui.painting import LEFT, draw_text, text_width
from workbench.ui.theme import BODY, SERIES, SMALL, theme

Entries = tuple[tuple[str, int], ...]  # each a label and a marker style

HEIGHT, WIDEST_LABEL, MORE_WIDTH = 32, 170, 64


def named_styles(names: Sequence[str]) -> Entries:
    return tuple((name, at % SERIES) for at, name in enumerate(names))


class Legend(Drawing):
    """Its height is fixed, so that the picture under it keeps its size. The hint shows while it is empty."""

    def __init__(self, hint: str = "") -> None:
        super().__init__()
        self.entries: Entries = ()
        self.hint = hint
        self.setFixedHeight(HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_entries(self, entries: Entries) -> None:
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleName(f"Legend: {self.tip_at(QPointF())}")
            self.update()

    def tip_at(self, place: QPointF) -> str:
        return ", ".join(text for text, _ in self.entries[:100])

    def _places(self, size: int, lines: int) -> list[QRectF]:
        """For the labels of as many entries as fit."""
        places: list[QRectF] = []
        left, line = 0.0, 0
        for text, _ in self.entries:
            width = min(WIDEST_LABEL, text_width(text, size))
            if left + 18 + width > self.width():
                left, line = 0.0, line + 1
            if line == lines:
                break
            places.append(QRectF(left + 18, line * HEIGHT / lines, width, HEIGHT / lines))
            left += width + 28
        return places

    def draw(self, painter: QPainter) -> None:
        if not self.entries:
            draw_text(painter, QRectF(self.rect()).adjusted(4, 0, 0, 0), self.hint, theme().muted, align=LEFT)
        size, places = BODY, self._places(BODY, 1)
        if len(places) < len(self.entries):
            size, places = SMALL + 1, self._places(SMALL + 1, 2)
        if len(places) < len(self.entries):
            places = [box for box in places if not box.top() or box.right() < self.width() - MORE_WIDTH]
            corner = QRectF(self.width() - MORE_WIDTH, HEIGHT / 2, MORE_WIDTH, HEIGHT / 2)
            draw_text(painter, corner, f"+{len(self.entries) - len(places):,} more", theme().muted, size)
        for (text, style), box in zip(self.entries, places, strict=False):
            draw_marker(painter, QPointF(box.left() - 10, box.center().y()), 5.5, style)
            draw_text(painter, box, text, theme().text, size, align=LEFT)
