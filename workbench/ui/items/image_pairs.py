"""A test image beside its best matches, and the gallery of all such pairs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter

from workbench.core.arrays import Array, Floats, Ints, Mask
from workbench.core.problem import Problem
from workbench.core.wording import number
from workbench.ui.controls import described
from workbench.ui.drawings import Drawing
from workbench.ui.items.pictures import Greys, draw_picture, picture
from workbench.ui.items.tiles import Tiles
from workbench.ui.painting import NO_BRUSH, NO_PEN, RIGHT, blend, draw_text, image_of, pen
from workbench.ui.theme import LARGE, SMALL, colour, theme

ONLY_IN_TEST, ONLY_IN_MATCH = 1, 0  # the series whose colours mark unshared pixels
THUMBNAIL = 42


@dataclass(frozen=True, eq=False)
class Pairs:
    problem: Problem
    greys: Greys
    query: int
    partners: Ints  # of every test row matched so far, which may be past the query
    wrong: Mask


@dataclass(frozen=True, eq=False)
class Likeness:
    problem: Problem
    greys: Greys
    title: str
    query: Array  # its levels of grey
    truth: int  # -1 for a drawing
    matches: Ints  # its best training rows
    scores: Floats
    score_name: str


def _overlay(test: Array, match: Array) -> QImage:
    shared, ink = np.minimum(test, match), theme()
    parts = [(ink.text, shared), (ink.series[ONLY_IN_TEST], test - shared), (ink.series[ONLY_IN_MATCH], match - shared)]
    return image_of(blend(ink.window, [(shade, amount / 255) for shade, amount in parts]))


MATCHES_SHOWN = 4


class BestMatches(Drawing):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Best matches", "The test image, its best matches, and each match laid over it")
        self.setMinimumSize(240, 150)
        self.likeness: Likeness | None = None

    def show_likeness(self, likeness: Likeness) -> None:
        self.likeness = likeness
        self.update()

    def draw(self, painter: QPainter) -> None:
        if not (pairs := self.likeness):
            return
        problem, ink, gap = pairs.problem, theme(), 8
        side = min((self.height() - 70 - gap) / 2, (self.width() - 18) / (len(pairs.matches) + 1.6) - gap)
        large = min(2 * side + gap, self.width() - 18 - len(pairs.matches) * (side + gap))
        left = (self.width() - large - 18 - len(pairs.matches) * (side + gap)) / 2
        top = (self.height() - 2 * side - gap - 70) / 2 + 26
        test, truth = pairs.query, pairs.truth
        title = pairs.title
        draw_text(painter, QRectF(left, top - 24, large, 22), title, ink.text, bold=True)
        draw_picture(painter, QRectF(left, top, large, large), picture(test))
        draw_text(
            painter,
            QRectF(left, top + large + 2, large, 24),
            f"label {problem.classes[truth]}" * bool(truth >= 0),
            ink.text,
            LARGE,
            True,
        )
        for rank, (row, score) in enumerate(zip(pairs.matches.tolist(), pairs.scores.tolist(), strict=True)):
            box = QRectF(left + large + 18 + rank * (side + gap), top, side, side)
            match, label = pairs.greys.levels(problem.train.rows[row]), problem.train.y[row]
            verdict = ink.text if truth < 0 else ink.right if label == truth else ink.wrong
            caption = QRectF(box.left() - gap / 2, top - 24, side + gap, 22)
            draw_text(
                painter,
                caption,
                f"Match {rank + 1}" if rank else "Best match",
                ink.muted if rank else ink.text,
                bold=not rank,
            )
            draw_picture(painter, box, picture(match))
            draw_picture(painter, box.translated(0, side + gap), _overlay(test, match))
            if not rank:
                painter.setPen(pen(verdict, 3))
                painter.setBrush(NO_BRUSH)
                painter.drawRoundedRect(box, 3, 3)
            caption.moveTop(top + 2 * side + gap + 2)
            draw_text(
                painter,
                caption,
                ("✓ " if label == truth else "✗ ") * bool(truth >= 0) + problem.classes[label],
                verdict,
                LARGE,
                True,
            )
            draw_text(painter, caption.translated(0, 20), number(score), ink.text)
        names = QRectF(left, top + 2 * side + gap + 22, large + 10, 22)
        draw_text(
            painter,
            names,
            f"{pairs.score_name}:" * bool(pairs.score_name),
            ink.muted,
            align=RIGHT,
        )


class PairGallery(Tiles):
    def __init__(self, seek: Callable[[int], None]) -> None:
        super().__init__("Pairs", "Each test image beside its best match. Click one, or use Up and Down", 96, 68)
        self.when_empty = "None to list"
        self._seek = seek
        self._pairs: Pairs | None = None
        self.listed: Ints = np.empty(0, np.intp)  # the test rows on offer

    def show_pairs(self, pairs: Pairs, listed: Ints) -> None:
        old, self._pairs, was_listed, self.listed = self._pairs, pairs, self.count, listed
        self.set_count(len(listed))
        refiltered = old is not None and len(old.wrong) == len(pairs.wrong) and was_listed != len(listed)
        if len(listed) and (not old or old.query != pairs.query or refiltered):
            self.bring_into_view(min(int(np.searchsorted(listed, pairs.query)), len(listed) - 1))

    def draw_tile(self, painter: QPainter, box: QRectF, at: int) -> None:
        assert self._pairs
        pairs, problem, ink, query = self._pairs, self._pairs.problem, theme(), int(self.listed[at])
        partner, wrong = pairs.partners[query], pairs.wrong[query]
        painter.setPen(pen(ink.accent, 3) if query == pairs.query else pen(ink.wrong, 1.5) if wrong else NO_PEN)
        painter.setBrush(colour(ink.window))
        painter.drawRoundedRect(box, 6, 6)
        for side, row in enumerate((problem.test.rows[query], problem.train.rows[partner])):
            place = QRectF(box.center().x() + (side - 1) * THUMBNAIL, box.top() + 3, THUMBNAIL, THUMBNAIL)
            draw_picture(painter, place, picture(pairs.greys.levels(row)))
        truth, found = problem.classes[problem.test.y[query]], problem.classes[problem.train.y[partner]]
        text = f"{truth}  {'≠' if wrong else '='}  {found}"
        caption = QRectF(box.left() + 3, box.bottom() - 20, box.width() - 6, 18)
        draw_text(painter, caption, text, ink.wrong if wrong else ink.muted, SMALL + 1, bool(wrong))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (at := self.tile_at(event.position())) is not None:
            self._seek(int(self.listed[at]))

    def go(self, forward: bool) -> None:
        """To the next or the previous pair on offer."""
        if self._pairs:
            at = np.searchsorted(self.listed, self._pairs.query, "right" if forward else "left") - (not forward)
            if 0 <= at < len(self.listed):
                self._seek(int(self.listed[at]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.go(event.key() == Qt.Key.Key_Down)
        else:
            event.ignore()
