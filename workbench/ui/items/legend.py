"""A legend on one line, so that the picture under it keeps its size."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from workbench.ui.items.markers import draw_marker
from workbench.ui.painting import LEFT, Drawing, draw_text, text_width
from workbench.ui.theme import theme

Entries = tuple[tuple[str, int], ...]  # each a label and a marker style

WIDEST_LABEL = 170


class Legend(Drawing):
    def __init__(self) -> None:
        super().__init__()
        self.entries: Entries = ()
        self.setFixedHeight(28)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_entries(self, entries: Entries) -> None:
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleName(f"Legend: {self.tip_at(QPointF())}")
            self.update()

    def tip_at(self, place: QPointF) -> str:
        return ", ".join(text for text, _ in self.entries[:100])

    def draw(self, painter: QPainter) -> None:
        left = 4.0
        for at, (text, style) in enumerate(self.entries):
            width, rest = min(WIDEST_LABEL, text_width(text)), len(self.entries) - at
            if left + 17 + width + (75 if rest > 1 else 0) > self.width():
                draw_text(painter, QRectF(left, 0, 75, self.height()), f"+{rest:,} more", theme().muted, align=LEFT)
                return
            draw_marker(painter, QPointF(left + 6, self.height() / 2), 5.5, style)
            draw_text(painter, QRectF(left + 17, 0, width, self.height()), text, theme().text, align=LEFT)
            left += width + 30
