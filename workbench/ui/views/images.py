"""A grid of the data's images."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Ints, Mask
from workbench.core.dataset import Column, Dataset
from workbench.ui.controls import Tick, column, row
from workbench.ui.drawings import Remark
from workbench.ui.items.pictures import Greys, draw_picture, picture
from workbench.ui.items.tiles import Tiles
from workbench.ui.painting import NO_PEN, draw_text, pen
from workbench.ui.theme import colour, theme
from workbench.ui.views.row_colours import class_column, results_of
from workbench.ui.views.view import View
from workbench.workspace.moment import Sight
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Album:
    data: Dataset
    greys: Greys
    labels: Column | None
    results: tuple[Column, ...]
    selected: Mask | None


class ImageGrid(Tiles):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Images", "Click an image to select it; Ctrl adds one, and Shift a stretch", 64, 80)
        self.when_empty = "Nothing is selected"
        self._workspace = workspace
        self.album: Album | None = None
        self.rows: Ints = np.empty(0, np.intp)
        self.own_selection: Mask | None = None
        self._anchor = 0

    def draw_tile(self, painter: QPainter, box: QRectF, at: int) -> None:
        assert self.album
        album, ink, shown = self.album, theme(), int(self.rows[at])
        is_selected = album.selected is not None and album.selected[shown]
        painter.setOpacity(1 if album.selected is None or is_selected else 0.45)
        painter.setPen(pen(ink.accent, 3) if is_selected else NO_PEN)
        painter.setBrush(colour(ink.window))
        painter.drawRoundedRect(box, 6, 6)
        draw_picture(painter, QRectF(box.center().x() - 28, box.top() + 3, 56, 56), picture(album.greys.levels(shown)))
        label = album.labels.cell(shown) if album.labels else f"{shown + 1:,}"
        draw_text(painter, QRectF(box.left() + 2, box.bottom() - 19, box.width() - 4, 18), label, ink.text, bold=True)

    def tip_at(self, place: QPointF) -> str:
        if (at := self.tile_at(place)) is None or not self.album:
            return ""
        shown = int(self.rows[at])
        results = (f"{result.name}: {cell}" for result in self.album.results if (cell := result.cell(shown)))
        return "\n".join([self.album.data.row_text(shown), *results])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (at := self.tile_at(event.position())) is None or not self.album:
            return
        adds = event.modifiers() & Qt.KeyboardModifier.ControlModifier and self.album.selected is not None
        chosen = (
            self.album.selected.copy()
            if adds and self.album.selected is not None
            else np.zeros(self.album.data.rows, bool)
        )
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            chosen[self.rows[min(at, self._anchor) : max(at, self._anchor) + 1]] = True
        else:
            chosen[self.rows[at]], self._anchor = not chosen[self.rows[at]], at
        self.own_selection = chosen
        self._workspace.select_rows(self.album.data, np.flatnonzero(chosen))


class ImagesView(View[Album]):
    title, icon = "Images", "images"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid, self._size = ImageGrid(workspace), Remark()
        self.only_selected = Tick("Only the selected", "Hide the other images", lambda _: self._list())
        self.setLayout(column(row(self._size, self.only_selected), self.grid))

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return sight.data.images is not None

    @staticmethod
    def derive(sight: Sight) -> Album:
        return Album(sight.data, Greys.of(sight), class_column(sight), results_of(sight), sight.selected)

    def draw(self, picture: Album) -> None:
        old, self.grid.album, selected = self.grid.album, picture, picture.selected
        height, width = picture.greys.images.shape[1:]
        self._size.show_text(f"{picture.data.noun.count(picture.data.rows)} of {width} × {height} pixels")
        is_new = selected is not None and (not old or old.selected is not selected)
        if is_new and not np.array_equal(np.asarray(selected), np.asarray(self.grid.own_selection)):
            self.only_selected.setChecked(True)  # rows chosen elsewhere lie far apart
        elif selected is None and old and old.selected is not None:
            self.only_selected.setChecked(False)
        self._list()

    def _list(self) -> None:
        if album := self.grid.album:
            is_listed = np.ones(album.data.rows, bool) if not self.only_selected.isChecked() else album.selected
            self.grid.rows = np.flatnonzero([] if is_listed is None else is_listed)
            self.grid.set_count(len(self.grid.rows))
