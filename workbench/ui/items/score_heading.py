"""A score in large type, under a name that says which rows it was measured on."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from workbench.core.problem import Problem
from workbench.core.wording import brief, percent
from workbench.ui.drawings import Drawing
from workbench.ui.painting import NO_PEN, draw_text, pen
from workbench.ui.theme import HUGE, LARGE, colour, theme
from workbench.workspace.scores import Score


def spell_figure(score: Score, figure: float) -> str:
    return percent(figure, 1 + (len(score.rows) >= 10_000)) if score.classes else brief(figure)


class ScoreHeading(Drawing):
    """Only a score on unseen rows gets colour."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(112)
        self.lines: list[str] = []
        self._score: Score | None = None

    def show_score(self, problem: Problem, score: Score) -> None:
        rows = f"{len(score.rows):,} {'unseen' if score.is_unseen else 'already seen'} {problem.data.noun.many}"
        figure, baseline = spell_figure(score, score.figure), spell_figure(score, score.baseline)
        if score.deviation is not None:
            figure += f" ± {spell_figure(score, score.deviation)}"
        if score.classes:
            details = (
                f"{score.confusion.right:,} of {rows} right",
                f"Always saying {problem.classes[int(score.guess)]}: {baseline}",
            )
        else:
            details = (
                f"R² {'undefined' if score.r2 is None else brief(score.r2, 3)} on {rows}",
                f"Always saying the mean: {baseline}",
            )
        self._score, self.lines = score, [f"{score.name} {'accuracy' if score.classes else 'MSE'}", figure, *details]
        self.setAccessibleName(". ".join(self.lines))
        self.update()

    def tip_at(self, place: QPointF) -> str:
        if not (score := self._score) or score.by_fold is None:
            return ""
        folds = ", ".join(spell_figure(score, figure) for figure in score.by_fold[:20].tolist())
        return f"± is the deviation of the folds, each a dot below: {folds}"

    def draw(self, painter: QPainter) -> None:
        if not (score := self._score):
            return
        ink, line = theme(), QRectF(6, 4, self.width() - 12, 22)
        painter.setPen(NO_PEN)
        painter.setBrush(colour(ink.accent_wash if score.is_unseen else ink.window))
        painter.drawRoundedRect(QRectF(self.rect()), 8, 8)
        draw_text(painter, line, self.lines[0], ink.text, LARGE, True)
        draw_text(
            painter, line.translated(0, 28), self.lines[1], ink.accent if score.is_unseen else ink.muted, HUGE, True
        )
        for at, text in enumerate(self.lines[2:]):
            draw_text(painter, line.translated(0, (65 if score.by_fold is not None else 60) + 18 * at), text, ink.text)
        if score.by_fold is not None:
            reach = np.abs(score.by_fold - score.figure).max() or 1
            painter.setPen(pen(ink.faint))
            painter.drawLine(QPointF(self.width() / 2 - 86, 62), QPointF(self.width() / 2 + 86, 62))
            painter.setPen(NO_PEN)
            painter.setBrush(colour(ink.accent, 0.6))
            for x in (self.width() / 2 + 80 * (score.by_fold[:200] - score.figure) / reach).tolist():
                painter.drawEllipse(QPointF(x, 62), 3.5, 3.5)
