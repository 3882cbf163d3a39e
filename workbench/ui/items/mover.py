"""Moving one point of the data by hand, to see the model follow."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF

from workbench.ui.items.plot import Drag

if TYPE_CHECKING:
    from workbench.ui.items.scatter import Dots, Scatter

# Among more, a press would nearly always be on a point, and the plot could not be panned.
MOST_MOVABLE_ROWS = 2_000
NUDGE_PIXELS = 16


def can_move_points(dots: "Dots") -> bool:
    """Only where the axes are columns of the data."""
    problem, axes = dots.problem, [axis for axis in dots.plane.axes if axis]
    is_plain = dots.plane.features and not problem.is_mapped and problem.data.images is None
    is_few = problem.data.canvas or problem.rows <= MOST_MOVABLE_ROWS
    return bool(is_plain and is_few and not any(axis.levels or axis.one_hot_of for axis in axes))


class Mover:
    def __init__(self, plot: "Scatter") -> None:
        self._plot, self._workspace = plot, plot.workspace
        self._waiting: tuple[int, dict[str, float]] | None = None

    def _is_current(self) -> bool:
        dots, recipe = self._plot.dots, self._workspace.recipe
        return bool(dots and recipe and dots.problem.data is recipe.data)

    @property
    def is_usable(self) -> bool:
        is_wanted = not self._workspace.is_pinned and (self._plot.brush.painting or self._plot.moves_points)
        return bool(is_wanted and self._plot.dots and self._is_current() and can_move_points(self._plot.dots))

    def point_at(self, pixel: QPointF) -> int | None:
        return self._plot.cloud.nearest(self._plot.frame, pixel) if self.is_usable else None

    def begin(self, pixel: QPointF) -> Drag | None:
        if (point := self.point_at(pixel)) is None or not self._plot.dots:
            return None
        row = int(self._plot.dots.plane.rows[point])

        def carry(to: QPointF, dropped: bool) -> None:
            self._aim(row, to)
            if dropped or self._is_current():
                self.catch_up()

        return carry

    def nudge_selected(self, by: QPointF) -> bool:
        selection, dots = self._workspace.lens.selection, self._plot.dots
        if not (dots and selection and selection.count == 1 and self.is_usable):
            return False
        for point in np.flatnonzero(selection.rows[dots.plane.rows]):
            self._aim(
                int(dots.plane.rows[point]),
                QPointF(*self._plot.frame.pixels(dots.plane.points[:, point])) + by * NUDGE_PIXELS,
            )
        self.catch_up()
        return True

    def _aim(self, row: int, to: QPointF) -> None:
        assert self._plot.dots
        frame, names = self._plot.frame, [axis.name for axis in self._plot.dots.plane.axes if axis]
        values = self._plot.in_file_units(np.clip([[to.x(), to.y()]], 0, (frame.width, frame.height)))[0]
        # No more digits than a pixel can give.
        pixel = np.abs(np.diff(self._plot.in_file_units(np.array([[0.0, 0], [1, 1]])), axis=0))[0]
        digits = np.ceil(-np.log10(pixel.clip(1e-300))).astype(int).tolist()
        self._waiting = row, dict(zip(names, map(round, values.tolist(), digits), strict=True))

    def catch_up(self) -> None:
        """A dragged point moves on only when the model has followed its last move, or no picture would ever come."""
        dots, recipe, waiting, self._waiting = self._plot.dots, self._workspace.recipe, self._waiting, None
        if waiting and dots and recipe and recipe.data.name == dots.problem.data.name:
            self._workspace.move_point(*waiting)
