"""A question to the room, and its options and guess on a scatter plot."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats
from workbench.core.wording import listing
from workbench.ui.items.plot import Frame
from workbench.ui.items.shapes import draw_rings
from workbench.ui.painting import draw_lines, draw_text, pen
from workbench.ui.theme import colour, theme

LETTERS = "ABCDE"
BADGE = 12  # half its side
REACH = 22


@dataclass(frozen=True, eq=False)
class Question:
    prompt: str
    options: tuple[str, ...]
    right: frozenset[int]
    places: tuple[Floats, ...] = ()  # of each option on the plane: a spot, or the two ends of a pair
    start: Floats | None = None  # of what is about to move; any spot is then a guess
    guess: int | tuple[float, float] | None = None
    is_revealed: bool = False

    @property
    def verdict(self) -> str:
        answer = listing([LETTERS[at] for at in sorted(self.right)], joint="or")
        if isinstance(self.guess, tuple) and self.start is not None:
            end = self.places[min(self.right)][0]
            is_close = np.hypot(*(end - self.guess)) <= np.hypot(*(end - self.start)) / 2
            return "Close!" if is_close else "Not quite."
        return (
            "Right!"
            if self.guess in self.right
            else f"{'The answer' if self.guess is None else 'No, the answer'} is {answer}."
        )

    def inks(self, at: int) -> tuple[str, str]:
        """An option's fill and its writing."""
        if self.is_revealed and (at in self.right or at == self.guess):
            return theme().right if at in self.right else theme().wrong, theme().surface
        if at == self.guess:
            return theme().accent, theme().surface
        return theme().surface, theme().faint if self.is_revealed else theme().text


def _badges(frame: Frame, question: Question) -> Floats:
    """A pair's letter stands beside its line, on the side that is farther from the letters before it."""
    badges: list[Floats] = []
    for ends in map(frame.pixels, question.places):
        aside = (ends[-1] - ends[0])[::-1] * (1, -1) + (0, 1e-9)
        aside *= (len(ends) - 1) * (BADGE + 12) / np.hypot(*aside)
        sides = (ends.mean(axis=0) + np.outer((1, -1), aside)).clip(BADGE, (frame.width - BADGE, frame.height - BADGE))
        badges.append(max(sides, key=lambda side: min((np.hypot(*(side - other)) for other in badges), default=0)))
    return np.reshape(badges, (-1, 2))


def badge_boxes(frame: Frame, question: Question) -> list[QRectF]:
    return [QRectF(x - BADGE, y - BADGE, 2 * BADGE, 2 * BADGE) for x, y in _badges(frame, question).tolist()]


def guess_at(frame: Frame, question: Question, pixel: QPointF) -> int | tuple[float, float] | None:
    if question.is_revealed or not question.places:
        return None
    apart = np.hypot(*(_badges(frame, question) - (pixel.x(), pixel.y())).T)
    if apart.min() <= REACH or question.start is None:
        return int(apart.argmin())
    across, up = frame.place(pixel).tolist()
    return across, up


def draw_question(painter: QPainter, frame: Frame, question: Question) -> None:
    if question.start is not None and not question.is_revealed:
        draw_rings(painter, frame.pixels(question.start[None]), 21)
    for at, (x, y) in enumerate(_badges(frame, question).tolist()):
        (fill, ink), ends = question.inks(at), frame.pixels(question.places[at])
        if question.is_revealed and (at != question.guess or at in question.right):
            continue  # the step itself shows the answer
        edge = ink if fill == theme().surface else fill
        if len(ends) == 2:
            painter.setPen(pen(edge, 2.5, Qt.PenStyle.DotLine))
            draw_lines(painter, ends.reshape(1, 4))
            painter.setPen(pen(edge, 1))
            draw_lines(painter, np.array([(x, y, *ends.mean(axis=0))]))
        painter.setPen(pen(edge, 2))
        painter.setBrush(colour(fill))
        painter.drawRoundedRect(box := QRectF(x - BADGE, y - BADGE, 2 * BADGE, 2 * BADGE), 5, 5)
        draw_text(painter, box, LETTERS[at], ink, 15, True)
    if isinstance(question.guess, tuple):
        x, y = frame.pixels(np.array(question.guess)).tolist()
        for ink, width in ((theme().surface, 8), (theme().accent, 4)):
            painter.setPen(pen(ink, width))
            draw_lines(painter, np.array([(x - 8, y - 8, x + 8, y + 8), (x - 8, y + 8, x + 8, y - 8)]))
