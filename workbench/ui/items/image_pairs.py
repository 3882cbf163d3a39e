"""A test image beside its best matches, and the gallery of all such pairs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from workbench.core.arrays import Array, Floats, Ints, Mask
from workbench.core.problem import Problem
from workbench.core.wording import number
from workbench.ui.controls import described
from workbench.ui.painting import NO_BRUSH, NO_PEN, Drawing, blend, draw_text, image_of, pen
from workbench.ui.theme import BODY, LARGE, SMALL, Theme, colour, theme

ONLY_IN_TEST, ONLY_IN_MATCH = 1, 0  # the series whose colours mark unshared pixels
TILE_WIDTH, TILE_HEIGHT, THUMBNAIL = 96, 68, 42


@dataclass(frozen=True, eq=False)
class Pairs:
    problem: Problem
    brightest: float
    query: int
    matches: Ints  # the query's best training rows
    scores: Floats
    score_name: str
    partners: Ints  # of every test row matched so far, which may be past the query
    wrong: Mask
    selected: Mask | None  # by row of the data set

    def levels(self, row: int) -> Array:
        """An image of the data set, from 0 to 255."""
        assert self.problem.data.images is not None
        levels: Array = (self.problem.data.images[row] * (255 / self.brightest)).clip(0, 255).astype(np.uint8)
        return levels


@lru_cache(2)
def _inks(shown: Theme) -> Array:
    return blend(shown.window, [(shown.text, np.linspace(0, 1, 256))])


def _picture(levels: Array) -> QImage:
    return image_of(_inks(theme())[levels])


def _overlay(test: Array, match: Array) -> QImage:
    shared, ink = np.minimum(test, match), theme()
    parts = [(ink.text, shared), (ink.series[ONLY_IN_TEST], test - shared), (ink.series[ONLY_IN_MATCH], match - shared)]
    return image_of(blend(ink.window, [(shade, amount / 255) for shade, amount in parts]))


def _draw_image(painter: QPainter, box: QRectF, image: QImage) -> None:
    target = QRectF(QPointF(), image.size().toSizeF().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(box.center())
    painter.drawImage(target, image)


class BestMatches(Drawing):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Best matches", "The test image, its best matches, and each match laid over it")
        self.setMinimumSize(240, 150)
        self.pairs: Pairs | None = None

    def show_pairs(self, pairs: Pairs) -> None:
        self.pairs = pairs
        self.update()

    def draw(self, painter: QPainter) -> None:
        if not (pairs := self.pairs):
            return
        problem, ink, gap = pairs.problem, theme(), 8
        side = min((self.height() - 70 - gap) / 2, (self.width() - 18) / (len(pairs.matches) + 1.6) - gap)
        large = min(2 * side + gap, self.width() - 18 - len(pairs.matches) * (side + gap))
        left = (self.width() - large - 18 - len(pairs.matches) * (side + gap)) / 2
        top = (self.height() - 2 * side - gap - 70) / 2 + 26
        test, truth = pairs.levels(problem.test.rows[pairs.query]), problem.test.y[pairs.query]
        title = f"Test {problem.data.noun.one} {pairs.query + 1:,}"
        draw_text(painter, QRectF(left, top - 24, large, 22), title, ink.text, bold=True)
        _draw_image(painter, QRectF(left, top, large, large), _picture(test))
        draw_text(
            painter, QRectF(left, top + large + 2, large, 24), f"label {problem.classes[truth]}", ink.text, LARGE, True
        )
        for rank, (row, score) in enumerate(zip(pairs.matches.tolist(), pairs.scores.tolist(), strict=True)):
            box = QRectF(left + large + 18 + rank * (side + gap), top, side, side)
            match, label = pairs.levels(problem.train.rows[row]), problem.train.y[row]
            verdict = ink.right if label == truth else ink.wrong
            caption = QRectF(box.left() - gap / 2, top - 24, side + gap, 22)
            draw_text(
                painter,
                caption,
                f"Match {rank + 1}" if rank else "Best match",
                ink.muted if rank else ink.text,
                bold=not rank,
            )
            _draw_image(painter, box, _picture(match))
            _draw_image(painter, box.translated(0, side + gap), _overlay(test, match))
            if not rank:
                painter.setPen(pen(verdict, 3))
                painter.setBrush(NO_BRUSH)
                painter.drawRoundedRect(box, 3, 3)
            caption.moveTop(top + 2 * side + gap + 2)
            draw_text(
                painter, caption, f"{'✓' if label == truth else '✗'} {problem.classes[label]}", verdict, LARGE, True
            )
            draw_text(painter, caption.translated(0, 20), number(score), ink.text)
        names = QRectF(left, top + 2 * side + gap + 22, large + 10, 22)
        draw_text(
            painter,
            names,
            f"{pairs.score_name}:",
            ink.muted,
            align=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
        )


class PairGallery(QAbstractScrollArea):
    """Only the rows of tiles in view are drawn."""

    def __init__(self, seek: Callable[[int], None]) -> None:
        super().__init__()
        described(self, "All pairs", "Each test image beside its best match. Click one, or use Up and Down")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumHeight(TILE_HEIGHT)
        self._seek = seek
        self._pairs: Pairs | None = None
        self.listed: Ints = np.empty(0, np.intp)  # the test rows on offer

    def show_pairs(self, pairs: Pairs, only_mistakes: bool) -> None:
        old, self._pairs, was_listed = self._pairs, pairs, len(self.listed)
        self.listed = np.flatnonzero(pairs.wrong) if only_mistakes else np.arange(len(pairs.wrong))
        self._set_range()
        refiltered = old is not None and len(old.wrong) == len(pairs.wrong) and was_listed != len(self.listed)
        if not old or old.query != pairs.query or refiltered:
            top = (
                min(int(np.searchsorted(self.listed, pairs.query)), len(self.listed) - 1) // self._columns * TILE_HEIGHT
            )
            bar = self.verticalScrollBar()
            bar.setValue(min(top, max(bar.value(), top + TILE_HEIGHT - self.viewport().height())))
        self.viewport().update()

    @property
    def _columns(self) -> int:
        return max(1, self.viewport().width() // TILE_WIDTH)

    def _set_range(self) -> None:
        bar, rows = self.verticalScrollBar(), -(-len(self.listed) // self._columns)
        bar.setRange(0, max(0, rows * TILE_HEIGHT - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(TILE_HEIGHT // 2)

    def tile(self, at: int) -> QRectF:
        row, column = divmod(at, self._columns)
        left = round((column + 0.5) * self.viewport().width() / self._columns - TILE_WIDTH / 2)
        return QRectF(
            left + 2, row * TILE_HEIGHT - self.verticalScrollBar().value() + 2, TILE_WIDTH - 4, TILE_HEIGHT - 4
        )

    def _in_view(self) -> range:
        top = self.verticalScrollBar().value()
        rows = top // TILE_HEIGHT, (top + self.viewport().height()) // TILE_HEIGHT + 1
        return range(rows[0] * self._columns, min(len(self.listed), rows[1] * self._columns))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour(theme().surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at in self._in_view():
                self._draw_tile(painter, self.tile(at), int(self.listed[at]))
            if self._pairs and not len(self.listed):
                draw_text(painter, QRectF(self.viewport().rect()), "No mistakes", theme().muted, BODY)

    def _draw_tile(self, painter: QPainter, box: QRectF, query: int) -> None:
        assert self._pairs
        pairs, problem, ink = self._pairs, self._pairs.problem, theme()
        partner, wrong = pairs.partners[query], pairs.wrong[query]
        rows = problem.test.rows[query], problem.train.rows[partner]
        painter.setOpacity(1 if pairs.selected is None or pairs.selected[list(rows)].any() else 0.3)
        painter.setPen(pen(ink.accent, 3) if query == pairs.query else pen(ink.wrong, 1.5) if wrong else NO_PEN)
        painter.setBrush(colour(ink.window))
        painter.drawRoundedRect(box, 6, 6)
        for side, row in enumerate(rows):
            place = QRectF(box.left() + 4 + side * THUMBNAIL, box.top() + 3, THUMBNAIL, THUMBNAIL)
            _draw_image(painter, place, _picture(pairs.levels(row)))
        truth, found = problem.classes[problem.test.y[query]], problem.classes[problem.train.y[partner]]
        text = f"{truth}  {'≠' if wrong else '='}  {found}"
        caption = QRectF(box.left() + 3, box.bottom() - 20, box.width() - 6, 18)
        draw_text(painter, caption, text, ink.wrong if wrong else ink.muted, SMALL + 1, bool(wrong))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_range()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for at in self._in_view():
            if self.tile(at).contains(event.position()):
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
