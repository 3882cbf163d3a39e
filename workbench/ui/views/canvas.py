"""A painting on which nothing can run yet."""

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.core.problem import Feature, Part, Problem
from workbench.ui.geometry.plane import feature_plane
from workbench.ui.items.markers import styles_of
from workbench.ui.items.scatter import Dots, Scatter
from workbench.ui.views.dots import dimmed
from workbench.ui.views.scatter_view import ScatterView
from workbench.ui.views.view import side_by_side
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace


class CanvasView(ScatterView[Dots]):
    title = "Canvas"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot = Scatter(workspace)
        self.arrange(
            self.plot, side_by_side((self.plot, 69), (QWidget(), 31)), []
        )  # as wide as it will be with centres

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return sight.data.canvas is not None and not isinstance(sight, Moment)

    @staticmethod
    def derive(sight: Sight) -> Dots:
        *coordinates, classes = sight.data.columns
        rows, x = np.arange(sight.data.rows), np.column_stack([column.values for column in coordinates])
        features = tuple(Feature(column.name) for column in coordinates)
        problem = Problem(sight.data, features, Part(rows, x, classes.values), Part(rows[:0], x[:0], rows[:0]))
        styles = dimmed(styles_of(classes.values), sight, rows)
        return Dots(problem, feature_plane(problem, (0, 1)), styles, (), sight.selected is not None, True)

    def draw(self, picture: Dots) -> None:
        self.draw_dots(picture)
