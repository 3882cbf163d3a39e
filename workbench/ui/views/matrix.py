"""A scatter plot for every pair of a few columns."""

from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.dataset import Column, Dataset, Kind, spell_date
from workbench.core.wording import brief
from workbench.ui.controls import column, described, row
from workbench.ui.drawings import Drawing, Remark
from workbench.ui.geometry.plane import JITTER
from workbench.ui.items.legend import Entries, Legend
from workbench.ui.items.plot import CLICK_SLOP, Frame
from workbench.ui.items.points import PointCloud
from workbench.ui.painting import NO_BRUSH, NO_PEN, RIGHT, draw_band, draw_text, pen
from workbench.ui.theme import SMALL, colour, theme
from workbench.ui.views.row_colours import row_styles
from workbench.ui.views.view import View
from workbench.workspace.moment import Sight
from workbench.workspace.workspace import Workspace

MOST_COLUMNS = 5
MOST_SPRITES = 600  # in one cell
# Of the points in one square of this grid, one stands for all: a cell has no more pixels to show the others.
GRID = 160


@dataclass(frozen=True, eq=False)
class Scale:
    column: Column
    shares: Array  # each row's place along it, from 0 to 1; NaN in a gap
    caption: str


@dataclass(frozen=True, eq=False)
class Cell:
    rows: Ints
    points: Floats  # (2, rows)
    styles: Array


@dataclass(frozen=True, eq=False)
class Matrix:
    data: Dataset
    scales: list[Scale]
    cells: dict[tuple[int, int], Cell]  # by the columns across and up
    legend: Entries
    has_selection: bool
    note: str


class MatrixPlot(Drawing):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        described(self, "Scatter matrix", "Drag over points to select them")
        self._workspace = workspace
        self.matrix: Matrix | None = None
        self._clouds: dict[tuple[int, int], PointCloud] = {}
        self._pressed_at: QPointF | None = None
        self._band: QRectF | None = None

    def show_matrix(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self._clouds = {pair: self._clouds.get(pair) or PointCloud(self, MOST_SPRITES, 0.8) for pair in matrix.cells}
        for pair, cell in matrix.cells.items():
            self._clouds[pair].show(cell.points, cell.styles, matrix.has_selection)
        self.update()

    def box(self, across: int, up: int) -> QRectF:
        assert self.matrix
        width, height = (side // len(self.matrix.scales) for side in (self.width(), self.height()))
        return QRectF(across * width + 2, up * height + 2, width - 4, height - 4)

    @staticmethod
    def _frame(box: QRectF) -> Frame:
        return Frame(-0.06, 1.06, -0.08, 1.08, box.width(), box.height())

    def draw(self, painter: QPainter) -> None:
        if not self.matrix:
            return
        for at, scale in enumerate(self.matrix.scales):
            box = self.box(at, at)
            painter.setPen(NO_PEN)
            painter.setBrush(colour(theme().window))
            painter.drawRoundedRect(box, 5, 5)
            line = QRectF(box.left() + 4, box.center().y() - 19, box.width() - 8, 20)
            draw_text(painter, line, scale.column.name, theme().text, 15, True)
            draw_text(painter, line.translated(0, 19), scale.caption, theme().muted, SMALL + 1)
        for pair, cloud in self._clouds.items():
            box = self.box(*pair)
            painter.setPen(pen(theme().border))
            painter.setBrush(NO_BRUSH)
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            painter.translate(box.topLeft())
            cloud.draw(painter, self._frame(box))
            painter.translate(-box.topLeft())
        draw_band(painter, self._band)

    def _pair_at(self, place: QPointF) -> tuple[int, int] | None:
        return next((pair for pair in self._clouds if self.box(*pair).contains(place)), None)

    def _row_at(self, place: QPointF) -> int | None:
        if not self.matrix or not (pair := self._pair_at(place)):
            return None
        point = self._clouds[pair].nearest(self._frame(box := self.box(*pair)), place - box.topLeft())
        return None if point is None else int(self.matrix.cells[pair].rows[point])

    def tip_at(self, place: QPointF) -> str:
        found = self._row_at(place)
        return self.matrix.data.row_text(found) if self.matrix and found is not None else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and (pair := self._pair_at(self._pressed_at)):
            self._band = QRectF(self._pressed_at, event.position()).normalized() & self.box(*pair)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, band, self._band, self._pressed_at = self._pressed_at, self._band, None, None
        self.update()
        if not self.matrix or start is None:
            return
        if band and (pair := self._pair_at(start)) and (event.position() - start).manhattanLength() > CLICK_SLOP:
            box = self.box(*pair)
            rows = self._frame(box).inside(
                band.translated(-box.topLeft()), *(self.matrix.scales[at].shares for at in pair)
            )
        else:
            rows = np.array([] if (found := self._row_at(start)) is None else [found], np.intp)
        self._workspace.select_rows(self.matrix.data, rows)


class MatrixView(View[Matrix]):
    title, icon = "Pairs", "matrix"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.legend, self.note, self.plot = (
            Legend("Drag over points to select them"),
            Remark(RIGHT),
            MatrixPlot(workspace),
        )
        layout = column(row(self.legend, self.note), self.plot, spacing=2)
        layout.setStretchFactor(self.plot, 1)
        self.setLayout(layout)

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        data = sight.data
        return bool(
            data.rows and data.images is None and not data.is_distances and len(_candidates(data, (), None)) > 1
        )

    @staticmethod
    def derive(sight: Sight) -> Matrix:
        data, (styles, legend) = sight.data, row_styles(sight)
        candidates = _candidates(data, sight.preparation.features, sight.preparation.target)
        scales = [sight.of_data(("scale", c.name), partial(_scale, c)) for c in candidates[:MOST_COLUMNS]]
        cells = {}
        for first, second in combinations(range(len(scales)), 2):
            key = "cell", scales[first].column.name, scales[second].column.name, sight.lens.selection
            rows, points, mirrored = sight.of_data(key, partial(_visible, scales[first], scales[second], sight))
            cells[first, second], cells[second, first] = (
                Cell(rows, points, styles[rows]),
                Cell(rows, mirrored, styles[rows]),
            )
        note = f"{len(scales)} of {len(candidates):,} columns; ticked features first" * (len(candidates) > len(scales))
        return Matrix(data, scales, cells, legend, sight.selected is not None, note)

    def draw(self, picture: Matrix) -> None:
        self.legend.show_entries(picture.legend)
        self.note.show_text(picture.note)
        self.note.setVisible(bool(picture.note))
        self.plot.show_matrix(picture)


def _candidates(data: Dataset, features: tuple[str, ...], target: str | None) -> list[Column]:
    """The ticked features and then the other amounts; other labels only where two columns need them."""
    usable = [column for column in data.columns[:200] if column.kind is not Kind.TEXT and not column.identifier]
    ticked = set(features)
    usable.sort(key=lambda column: (column.name not in ticked, column.coded, column.name == target))
    wanted = sum(column.name in ticked or not column.coded for column in usable)
    return usable[: max(2, wanted)]


def _scale(shown: Column) -> Scale:
    if shown.coded:
        # Two columns with the same spread would put their points on diagonals.
        spread = np.random.default_rng([0, *map(ord, shown.name)]).uniform(-JITTER, JITTER, len(shown.values))
        shares = np.where(shown.gaps(), np.nan, (shown.values + 0.5 + spread) / max(1, len(shown.levels)))
        return Scale(shown, shares.astype(np.float32), ", ".join(shown.levels[:8]))
    if shown.missing == len(shown.values):
        return Scale(shown, shown.values, "no values")
    low, high = float(np.nanmin(shown.values)), float(np.nanmax(shown.values))
    shares = (shown.values / 2 - low / 2) / (high / 2 - low / 2) if high > low else shown.values * 0 + 0.5
    spell = spell_date if shown.kind is Kind.DATE else brief
    return Scale(shown, shares.astype(np.float32), f"{spell(low)} to {spell(high)}")


def _visible(across: Scale, up: Scale, sight: Sight) -> tuple[Ints, Floats, Floats]:
    """The rows to draw, with their points for the cell and for its mirror image."""
    rows = np.flatnonzero(~np.isnan(across.shares + up.shares))
    if len(rows) > MOST_SPRITES:
        squares = (across.shares[rows] * (GRID - 1)).astype(np.intp) * GRID + (up.shares[rows] * (GRID - 1)).astype(
            np.intp
        )
        owners = np.full(GRID**2, -1)
        owners[squares] = rows
        if sight.selected is not None:
            owners[squares[sight.selected[rows]]] = rows[sight.selected[rows]]
        rows = owners[owners >= 0]
    points = np.array([across.shares[rows], up.shares[rows]], np.float64)
    return rows, points, points[::-1]
