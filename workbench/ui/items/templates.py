"""Points of the model's space as the images that they are: centres, means and the like."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Array, Floats
from workbench.ui.controls import described
from workbench.ui.drawings import Drawing
from workbench.ui.items.markers import draw_marker
from workbench.ui.items.pictures import Greys, draw_picture, picture
from workbench.ui.painting import LEFT, draw_text, text_width, tile_boxes
from workbench.ui.theme import SERIES, theme
from workbench.workspace.moment import Moment

MOST_TEMPLATES = 64


@dataclass(frozen=True, eq=False)
class Templates:
    levels: Array  # (images, height, width)
    numbers: Sequence[int]
    captions: Sequence[str]

    @classmethod
    def of(cls, moment: Moment, points: Floats, numbers: Sequence[int], captions: Sequence[str]) -> "Templates":
        greys, (offsets, scales) = Greys.of(moment), moment.problem.units
        pixels = (offsets + scales * points[:MOST_TEMPLATES]).reshape(-1, *greys.images.shape[1:])
        return cls(greys.levels_of(pixels), numbers, captions)


class TemplateGallery(Drawing):
    def __init__(self, name: str, hint: str, clicked: Callable[[int], None] | None = None) -> None:
        super().__init__()
        described(self, name, hint)
        self._clicked = clicked
        self.templates: Templates | None = None

    def show_templates(self, templates: Templates) -> None:
        self.templates = templates
        self.update()

    def boxes(self) -> list[QRectF]:
        return tile_boxes(QRectF(self.rect()), len(self.templates.levels) if self.templates else 0, 1.2)

    def draw(self, painter: QPainter) -> None:
        if not (shown := self.templates):
            return
        for box, levels, number, caption in zip(
            self.boxes(), shown.levels, shown.numbers, shown.captions, strict=False
        ):
            side = min(box.width(), box.height() - 18)
            draw_picture(painter, QRectF(box.center().x() - side / 2, box.top(), side, side), picture(levels))
            width = min(text_width(caption), box.width() - 14)
            line = QRectF(box.center().x() - width / 2 + 7, box.top() + side + 1, width, 18)
            if number >= 0:
                draw_marker(painter, QPointF(line.left() - 9, line.center().y()), 5, number % SERIES)
            draw_text(painter, line, caption, theme().text, align=LEFT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for box, number in zip(self.boxes(), self.templates.numbers if self.templates else (), strict=False):
            if self._clicked and box.contains(event.position()):
                self._clicked(number)
