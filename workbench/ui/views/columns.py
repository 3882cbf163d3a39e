"""A summary and a small histogram for each column."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Floats, Ints
from workbench.core.dataset import Dataset
from workbench.ui.controls import column
from workbench.ui.geometry.histogram import Summary, summarise_column
from workbench.ui.items.legend import Entries, Legend, named_styles
from workbench.ui.items.tiles import Tiles
from workbench.ui.painting import LEFT, NO_BRUSH, RIGHT, draw_lines, draw_stacked_bars, draw_text, pen, text_width
from workbench.ui.theme import SERIES, SMALL, colour, theme
from workbench.ui.views.row_colours import class_column
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace

# Only the columns near those in view are summarised: there may be thousands.
PAGE = 12
# On a large display the cards grow, so that no more are in view than are summarised.
CARD_WIDTH, CARD_HEIGHT, MOST_ACROSS, MOST_DOWN = 250, 150, 6, 5


def _places_around(first: int) -> range:
    return range(max(0, first - PAGE), first + 4 * PAGE)


@dataclass(frozen=True, eq=False)
class Histogram:
    summary: Summary
    counts: Ints  # (bars, classes); the last class is for rows without one
    selected: Ints | None
    edges: Floats | None  # of the bins that the method is given


@dataclass(frozen=True, eq=False)
class Histograms:
    data: Dataset
    by_place: dict[int, Histogram]
    legend: Entries


class Cards(Tiles):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Columns", "Click or drag over bars to select their rows", CARD_WIDTH, CARD_HEIGHT)
        self._workspace = workspace
        self.shown: Histograms | None = None
        self._pressed: tuple[int, int] | None = None
        self.verticalScrollBar().valueChanged.connect(self._turn_page)

    @property
    def _page(self) -> int:
        return self.in_view().start // PAGE * PAGE

    def _turn_page(self) -> None:
        if self._page != self._workspace.lens.first_column:
            self._workspace.look(first_column=self._page)

    def set_count(self, count: int) -> None:
        """A saved workspace, or the other of window and projector, may have chosen which columns are summarised."""
        first, bar = self._workspace.lens.first_column, self.verticalScrollBar()
        self.least_width = max(CARD_WIDTH, self.viewport().width() // MOST_ACROSS)
        self.tile_height = max(CARD_HEIGHT, self.viewport().height() // MOST_DOWN + 1)
        super().set_count(count)
        if self._page != first and not set(self.in_view()) <= set(_places_around(first)):
            with QSignalBlocker(bar):
                bar.setValue(bar.value() + round(self.tile(first).top()))
            self.viewport().update()

    def bars_box(self, at: int) -> QRectF:
        return self.tile(at).adjusted(10, 64, -10, -21)

    def draw_tile(self, painter: QPainter, box: QRectF, at: int) -> None:
        ink, histogram = theme(), self.shown.by_place.get(at) if self.shown else None
        painter.setPen(pen(ink.border))
        painter.setBrush(NO_BRUSH)
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        if not histogram:
            return
        summary, line = histogram.summary, QRectF(box.left() + 10, box.top() + 6, box.width() - 20, 19)
        kind = "identifier" if summary.column.identifier else str(summary.column.kind)
        gaps = f"{summary.column.missing:,} missing" if summary.column.missing else ""
        draw_text(
            painter, line.adjusted(0, 0, -text_width(kind, SMALL) - 8, 0), summary.column.name, ink.text, 15, True, LEFT
        )
        draw_text(painter, line, kind, ink.muted, SMALL, align=RIGHT)
        draw_text(painter, line.translated(0, 19), summary.facts[0], ink.text, 13, align=LEFT)
        draw_text(
            painter, line.adjusted(0, 36, -text_width(gaps, 13) - 6, 36), summary.facts[1], ink.text, 13, align=LEFT
        )
        draw_text(painter, line.translated(0, 36), gaps, ink.warning, 13, align=RIGHT)
        if summary.names:
            self._draw_bars(painter, self.bars_box(at), histogram)

    def _draw_bars(self, painter: QPainter, box: QRectF, histogram: Histogram) -> None:
        summary, ink = histogram.summary, theme()
        width, unit = box.width() / len(summary.names), box.height() / max(1, histogram.counts.sum(axis=1).max())
        lefts, gap = box.left() + width * np.arange(len(summary.names)), 1 if summary.ends else 0.15 * width
        layers = (
            [(histogram.counts, 1.0)]
            if histogram.selected is None
            else [(histogram.counts, 0.2), (histogram.selected, 1)]
        )
        for counts, opacity in layers:
            widths, unclassed = np.full(len(lefts), width - gap), counts.shape[1] - 1 or -1
            draw_stacked_bars(painter, lefts + gap / 2, widths, box.bottom(), counts * unit, opacity, unclassed)
        if histogram.edges is not None:
            x = box.left() + (histogram.edges - summary.scale[0]) / (summary.scale[1] - summary.scale[0]) * box.width()
            painter.setPen(pen(colour(ink.text), 1.5, Qt.PenStyle.DashLine))
            draw_lines(painter, np.array([(each, box.top() - 2, each, box.bottom() + 2) for each in x]))
        under = QRectF(box.left(), box.bottom() + 2, box.width(), 16)
        if summary.ends and len(summary.names) > 4:
            draw_text(painter, under, summary.ends[0], ink.muted, SMALL, align=LEFT)
            draw_text(painter, under, summary.ends[1], ink.muted, SMALL, align=RIGHT)
        elif width >= 17:
            for left, name in zip(lefts.tolist(), summary.names, strict=True):
                draw_text(painter, QRectF(left + 1, under.top(), width - 2, 16), name, ink.muted, SMALL)

    def _bar_at(self, at: int | None, place: QPointF) -> tuple[Histogram, int] | None:
        if (
            at is None
            or not self.shown
            or not (histogram := self.shown.by_place.get(at))
            or not histogram.summary.names
        ):
            return None
        box, bars = self.bars_box(at), len(histogram.summary.names)
        return histogram, int(np.clip((place.x() - box.left()) / box.width() * bars, 0, bars - 1))

    def tip_at(self, place: QPointF) -> str:
        at = self.tile_at(place)
        if at is None or not self.shown or not (found := self._bar_at(at, place)):
            return ""
        (histogram, bar), summary = found, found[0].summary
        if place.y() < self.bars_box(at).top():
            return "\n".join([summary.column.name, *summary.facts])
        return f"{summary.names[bar]}: {self.shown.data.noun.count(int(histogram.counts[bar].sum()))}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self.tile_at(event.position())
        found = self._bar_at(at, event.position())
        self._pressed = (
            (at, found[1]) if at is not None and found and event.position().y() >= self.bars_box(at).top() else None
        )
        if self._pressed:
            self.mouseMoveEvent(event)
        else:
            self._workspace.select(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.shown and self._pressed and (found := self._bar_at(self._pressed[0], event.position())):
            bars, (low, high) = found[0].summary.bars, sorted((self._pressed[1], found[1]))
            self._workspace.select_rows(self.shown.data, np.flatnonzero((bars >= low) & (bars <= high)))


class ColumnsView(View[Histograms]):
    title, icon = "Columns", "bars"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.legend, self.cards = Legend("Click or drag over bars to select their rows"), Cards(workspace)
        self.setLayout(column(self.legend, self.cards, spacing=2))

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return sight.data.rows > 0

    @staticmethod
    def derive(sight: Sight) -> Histograms:
        data, classes = sight.data, class_column(sight)
        classes = classes if classes and len(classes.levels) <= SERIES else None
        kinds = len(classes.levels) + 1 if classes else 1
        edges = sight.problem.edges if isinstance(sight, Moment) else {}

        def count(summary: Summary, rows: object) -> Ints:
            cells = summary.bars.astype(np.intp) * kinds + (classes.values % kinds if classes else 0)
            counts = np.bincount(
                cells if rows is None else cells[sight.selected], minlength=(len(summary.names) + 1) * kinds
            )
            return counts.reshape(-1, kinds)[:-1]

        by_place = {}
        places = _places_around(sight.lens.first_column)
        for place in range(places.start, min(places.stop, len(data.columns))):
            shown = data.label_first(place)
            summary = sight.of_data(("summary", shown.name), partial(summarise_column, shown))
            whole, selected = (
                sight.of_data(("bars", shown.name, sight.preparation.target, rows), partial(count, summary, rows))
                for rows in (None, sight.lens.selection)
            )
            by_place[place] = Histogram(
                summary, whole, selected if sight.lens.selection else None, edges.get(shown.name)
            )
        return Histograms(data, by_place, named_styles(classes.levels) if classes else ())

    def draw(self, picture: Histograms) -> None:
        old, self.cards.shown = self.cards.shown, picture
        self.legend.show_entries(picture.legend)
        if old and old.data is not picture.data:
            self.cards.verticalScrollBar().setValue(0)
        self.cards.set_count(len(picture.data.columns))
