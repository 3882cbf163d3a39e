"""A question's options in a row, to choose from."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.ui.controls import described
from workbench.ui.drawings import Drawing
from workbench.ui.items.question import LETTERS, Question
from workbench.ui.painting import draw_text, pen, text_width
from workbench.ui.theme import BODY, LARGE, colour, theme

GAP, HEIGHT = 10, 34


class Options(Drawing):
    def __init__(self, chosen: Callable[[int], None]) -> None:
        super().__init__()
        described(self, "Options", "Click your guess, or type its letter. The next step answers")
        self._chosen = chosen
        self.question: Question | None = None

    def show_question(self, question: Question | None) -> None:
        self.question = question
        self.setAccessibleDescription("; ".join(self._texts))
        self.setVisible(question is not None)
        self.update()

    def go(self, by: int) -> None:
        if question := self.question:
            at = question.guess + by if isinstance(question.guess, int) else min(by, 0)
            self._chosen(at % len(question.options))

    def take_letter(self, typed: str) -> bool:
        is_open = self.question is not None and not self.question.is_revealed
        letters = [text[0] for text in self._texts] * is_open
        if is_option := typed.upper() in letters:
            self._chosen(letters.index(typed.upper()))
        return is_option

    @property
    def _texts(self) -> list[str]:
        options = self.question.options if self.question else ()
        return [f"{letter}  {text}".strip() for letter, text in zip(LETTERS, options, strict=False)]

    @property
    def _labels(self) -> list[str]:
        """Options that are marked in the picture need only their letters, where their words would be cut short."""
        is_tight = sum(text_width(text, BODY, True) + 28 for text in self._texts) > self.width()
        return [text[0] for text in self._texts] if is_tight and self.question and self.question.places else self._texts

    def boxes(self) -> list[QRectF]:
        widths = [max(64, text_width(text, LARGE, True) + 28) for text in self._labels]
        shrink = min(1, (self.width() - GAP * len(widths)) / max(1, sum(widths)))
        left, boxes = (self.width() - shrink * sum(widths) - GAP * (len(widths) - 1)) / 2, []
        for width in widths:
            boxes.append(QRectF(left, (self.height() - HEIGHT) / 2, shrink * width, HEIGHT))
            left += shrink * width + GAP
        return boxes

    def draw(self, painter: QPainter) -> None:
        for at, (box, text) in enumerate(zip(self.boxes(), self._labels, strict=True)):
            assert self.question
            fill, ink = self.question.inks(at)
            painter.setPen(pen(ink if fill == theme().surface else fill, 1.5))
            painter.setBrush(colour(fill))
            painter.drawRoundedRect(box, 8, 8)
            draw_text(painter, box.adjusted(5, 0, -5, 0), text, ink, LARGE, True)

    def tip_at(self, place: QPointF) -> str:
        return next((text for box, text in zip(self.boxes(), self._texts, strict=True) if box.contains(place)), "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for at in (at for at, box in enumerate(self.boxes()) if box.contains(event.position())):
            self._chosen(at)
