"""The kernel matrix as a heat map, with the rows in the order of their classes."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Ints, spread_sample
from workbench.core.offers.kernels import Comparing
from workbench.core.problem import Problem
from workbench.core.wording import number
from workbench.ui.controls import column, row
from workbench.ui.drawings import Remark
from workbench.ui.items.heat_map import Heat, HeatMap
from workbench.ui.items.legend import Legend, named_styles
from workbench.ui.painting import RIGHT
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

MOST_ROWS = 100


@dataclass(frozen=True, eq=False)
class Matrix:
    problem: Problem
    rows: Ints
    heat: Heat


class KernelMatrixView(View[Matrix]):
    title = "Kernel"
    offer = Comparing

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.legend, self.note = Legend(), Remark(RIGHT)
        self.map = HeatMap("Kernel matrix", "Click a cell to select its two rows", self._select)
        self._matrix: Matrix | None = None
        layout = column(row(self.legend, self.note), self.map, spacing=0)
        layout.setStretchFactor(self.map, 1)
        self.setLayout(layout)

    @staticmethod
    def derive(moment: Moment) -> Matrix:
        step = moment.offer(Comparing)
        problem, kernel, pair = moment.problem, step.kernel, moment.compared_rows(step)
        rows = np.union1d(spread_sample(np.arange(len(problem.train)), MOST_ROWS), pair)
        rows = rows[np.argsort(problem.train.y[rows], kind="stable")]
        vectors = kernel.placed(problem.inputs[0][rows])
        values = kernel.between(vectors, vectors)
        down, across = (int(np.argmax(rows == each)) for each in pair)

        def tip(down: int, across: int) -> str:
            return f"{problem.name(rows[down])} and {problem.name(rows[across])}: {number(values[down, across])}"

        return Matrix(problem, rows, Heat(values, (down, across), tip, problem.train.y[rows], "k(a, b)"))

    def draw(self, picture: Matrix) -> None:
        self._matrix, problem, heat = picture, picture.problem, picture.heat
        self.legend.show_entries(named_styles(problem.classes))
        self.note.show_text(
            f"{heat.tip(*heat.marked or (0, 0))}   ({len(picture.rows):,} of {len(problem.train):,} shown)"
        )
        self.map.show_heat(heat)

    def _select(self, down: int, across: int) -> None:
        if shown := self._matrix:
            self.workspace.select_rows(shown.problem.data, shown.problem.train.rows[shown.rows[[down, across]]])
