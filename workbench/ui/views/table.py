"""The rows as they were read, after what the step says of each."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QAbstractItemView

from workbench.core.arrays import Ints, Mask, blocks
from workbench.core.dataset import Column, Kind
from workbench.data.labels import natural_order
from workbench.ui.controls import column
from workbench.ui.items.grid import Grid, Rows
from workbench.ui.views.row_colours import results_of
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace


def sorted_rows(column: Column, descending: bool) -> Ints:
    """Gaps come last either way, and equal rows keep their order."""
    keys = column.values.astype(np.float64)
    if column.kind is Kind.TEXT and column.levels:  # other labels are in order already
        parts = (column.levels[block] for block in blocks(len(column.levels), 5000))
        texts = np.concatenate(
            [np.array([natural_order(text[:60]).encode() for text in part], "S64") for part in parts]
        )
        keys = np.argsort(np.argsort(texts, kind="stable"))[column.values].astype(np.float64)
    keys[column.gaps()] = np.nan
    return np.argsort(-keys if descending else keys, kind="stable")


class TableView(View[Rows]):
    title, icon = "Table", "table"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid = Grid("Table", "Click or drag to select rows. Click a heading, or press S, to sort")
        self.model = self.grid.rows_model
        self.grid.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.grid.selectionModel().selectionChanged.connect(self._select)
        header = self.grid.horizontalHeader()
        header.sectionPressed.disconnect()  # Qt would select the whole column
        header.sectionClicked.connect(self._sort)
        self._own_selection: Mask | None = None
        self.setLayout(column(self.grid))
        self.commands["sort"] = lambda: self._sort(max(0, self.grid.currentIndex().column()))

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return True

    @staticmethod
    def derive(sight: Sight) -> Rows:
        rows, sort = Rows(sight.data, results_of(sight), sight.selected), sight.lens.sort
        # The lens counts columns from the first of the data's own, so that a result coming or going moves nothing.
        if sort is None or not 0 <= (at := sort[0] + len(rows.results)) < rows.columns:
            return rows
        derive = partial(sorted_rows, rows.column(at), sort[1])
        cached = sight.of_step if sort[0] < 0 and isinstance(sight, Moment) else sight.of_data
        return replace(rows, sort=(at, sort[1]), order=cached(("order", sort), derive))

    def draw(self, picture: Rows) -> None:
        old = self.model.rows
        self.grid.show_rows(picture)
        is_foreign = picture.selected is not self._own_selection and (not old or old.selected is not picture.selected)
        if is_foreign or (old and old.sort != picture.sort):
            self.grid.selectionModel().reset()
        if is_foreign and picture.selected is not None:
            first = (picture.selected if picture.order is None else picture.selected[picture.order]).argmax()
            self.grid.scrollTo(self.model.index(int(first), max(0, self.grid.columnAt(0))))

    def _sort(self, at: int) -> None:
        """Ascending, then descending, then as in the file."""
        if rows := self.model.rows:
            own, now = at - len(rows.results), self.workspace.lens.sort
            self.workspace.look(sort=None if now == (own, True) else (own, now == (own, False)))

    def _select(self) -> None:
        recipe, rows = self.workspace.recipe, self.model.rows
        if recipe and rows and rows.data is recipe.data:
            chosen = np.zeros(rows.data.rows, bool)
            selection = self.grid.selectionModel().selection()
            for at in range(selection.count()):
                stretch = slice(selection.at(at).top(), selection.at(at).bottom() + 1)
                chosen[stretch if rows.order is None else rows.order[stretch]] = True
            self._own_selection = chosen
            self.workspace.select(chosen)
