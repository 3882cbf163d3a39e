"""A confusion matrix."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from workbench.core.metrics import Confusion
from workbench.core.problem import Problem
from workbench.ui.controls import described
from workbench.ui.drawings import Drawing
from workbench.ui.items.markers import draw_marker
from workbench.ui.painting import (
    NO_BRUSH,
    RIGHT,
    blend,
    cell_at,
    draw_image,
    draw_rects,
    draw_text,
    image_of,
    pen,
    text_width,
)
from workbench.ui.theme import BODY, SERIES, ink_on, theme
from workbench.workspace.scores import Score
from workbench.workspace.workspace import Workspace

SMALLEST_NUMBERED_CELL = 17
WIDE_CELL = 48  # where height is short, cells widen to this, which holds four digits


@dataclass(frozen=True, eq=False)
class Card:
    problem: Problem
    score: Score
    selected: Confusion | None  # of the selected rows alone
    in_fractions: bool  # of each true class


class ConfusionMatrix(Drawing):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        described(self, "Confusion matrix", "Click a cell to select its rows")
        self._workspace = workspace
        self.card: Card | None = None

    def show_card(self, card: Card) -> None:
        self.card = card
        self.update()

    def matrix_box(self) -> tuple[QRectF, float]:
        """Where the cells are, and how wide the class names to their left may be."""
        assert self.card
        classes = self.card.problem.classes
        names = min(0.26 * self.width(), max(text_width(name) for name in classes[:100])) + 24
        side = max(20.0, min(self.width() - names - 36, self.height() - 52, 110.0 * len(classes)))
        width = max(side, min(self.width() - names - 36, WIDE_CELL * len(classes), 2 * side))
        return QRectF((self.width() - width + names + 22) / 2, 48, width, side), names

    def draw(self, painter: QPainter) -> None:
        if not self.card:
            return
        ink, (box, names) = theme(), self.matrix_box()
        draw_text(
            painter,
            QRectF(box.left() - 20, box.top() - 46, box.width() + 40, 20),
            "Predicted class",
            ink.text,
            bold=True,
        )
        painter.save()
        painter.translate(box.left() - names - 22, box.center().y())
        painter.rotate(-90)
        draw_text(painter, QRectF(-60, 0, 120, 20), "True class", ink.text, bold=True)
        painter.restore()
        self._draw_cells(painter, box, names)

    def _draw_cells(self, painter: QPainter, box: QRectF, names: float) -> None:
        assert self.card
        counts, classes, ink = self.card.score.confusion.counts, self.card.problem.classes, theme()
        shares, diagonal = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), np.eye(len(counts))
        # Where all mistakes are rare, the commonest should still stand out.
        boost = np.where(diagonal, 1, max(1, 0.3 / ((shares * (1 - diagonal)).max() or 1)))
        strength = np.where(counts > 0, 0.06 + 0.94 * (boost * shares) ** 0.7, 0)
        shades = blend(ink.surface, [(ink.accent_fill, strength * diagonal), (ink.wrong, strength * (1 - diagonal))])
        draw_image(painter, box, image_of(shades))
        cell, wide = box.height() / len(counts), box.width() / len(counts)
        painter.setBrush(NO_BRUSH)
        painter.setPen(pen(ink.border))
        painter.drawRect(box)
        if self.card.selected:
            down, across = np.nonzero(self.card.selected.counts)
            painter.setPen(pen(ink.text, 2.5))
            sides = np.full((len(down), 2), (wide - 2, cell - 2))
            draw_rects(painter, np.column_stack([box.left() + across * wide + 1, box.top() + down * cell + 1, sides]))
        if cell < 9:
            return
        size = int(np.clip(min(wide / 3.2, cell / 1.6), 11, 24))
        for at, name in enumerate(classes):
            top = box.top() + at * cell
            draw_text(
                painter,
                QRectF(box.left() - names, top, names - 24, cell),
                name,
                ink.text,
                min(BODY, int(cell)),
                align=RIGHT,
            )
            draw_marker(painter, QPointF(box.left() - 12, top + cell / 2), 5, at % SERIES)
            if wide >= 13:
                draw_text(painter, QRectF(box.left() + at * wide + 1, box.top() - 23, wide - 2, 20), name, ink.text)
            else:
                draw_marker(painter, QPointF(box.left() + (at + 0.5) * wide, box.top() - 9), 4, at % SERIES)
            for other in range(len(classes) if cell >= SMALLEST_NUMBERED_CELL else 0):
                shade = ink_on(QColor(int(shades[at, other]))) if counts[at, other] else QColor(ink.faint)
                place = QRectF(box.left() + other * wide, top, wide, cell)
                text = (
                    (f"{shares[at, other]:.2f}" if counts[at].any() else "–")
                    if self.card.in_fractions
                    else str(counts[at, other])
                )
                draw_text(painter, place, text, shade, size, bool(counts[at, other]))

    def _cell_at(self, place: QPointF) -> tuple[int, int] | None:
        return cell_at(self.matrix_box()[0], len(self.card.problem.classes), place) if self.card else None

    def tip_at(self, place: QPointF) -> str:
        if not self.card or not (cell := self._cell_at(place)):
            return ""
        problem, count = self.card.problem, self.card.score.confusion.counts[cell]
        truth, predicted = (problem.classes[at] for at in cell)
        return f"{problem.data.noun.count(count)} of class {truth} predicted as {predicted}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.card:
            score, (truth, predicted) = self.card.score, self._cell_at(event.position()) or (-1, -1)
            rows = score.rows[(score.truth == truth) & (score.predicted == predicted)]
            self._workspace.select_rows(self.card.problem.data, rows)
