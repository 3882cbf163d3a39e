"""A descent on its landscape, with its curve; for a line, beside the line itself."""

from dataclasses import dataclass

from PySide6.QtCore import Qt

from workbench.core.offers.lines import Descending, Fitting
from workbench.ui.controls import column, label, row
from workbench.ui.items.contours import ContourPlot, Trail
from workbench.ui.items.curve import Curve, Progressing
from workbench.ui.items.legend import Legend
from workbench.ui.items.regions import RegionsPlot
from workbench.ui.views.fit import fit_scene
from workbench.ui.views.model import Scene
from workbench.ui.views.objective import progress_of
from workbench.ui.views.score_line import ScoreLine
from workbench.ui.views.view import View, side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

LOWEST_WITH_CURVE = 400  # pixels


@dataclass(frozen=True, eq=False)
class Descent:
    trail: Trail
    progress: Progressing
    fit: Scene | None


class DescentView(View[Descent]):
    title = "Descent"
    main_part = 1
    offer = Descending

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.contours, self.curve = (
            RegionsPlot(workspace),
            ContourPlot(workspace),
            Curve(workspace.player.seek),
        )
        self.legend, self.accuracies = Legend(), ScoreLine()
        self._right = side_by_side((self.contours, 66), (self.curve, 34))
        layout = column(
            row(self.legend, label("Drag the start, S", "tool"), self.accuracies),
            body := side_by_side((self.plot, 50), (self._right, 50)),
            spacing=2,
        )
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self.commands["fit"] = self.plot.fit

    @staticmethod
    def derive(moment: Moment) -> Descent:
        fit = fit_scene(moment) if isinstance(moment.step, Fitting) else None
        assert isinstance(moment.step, Descending)
        return Descent(Trail.of(moment.step), progress_of(moment), fit)

    def draw(self, picture: Descent) -> None:
        self.plot.setVisible(picture.fit is not None)
        self.curve.setVisible(not picture.fit or self.height() >= LOWEST_WITH_CURVE)
        self._right.setOrientation(Qt.Orientation.Vertical if picture.fit else Qt.Orientation.Horizontal)
        self.legend.show_entries(picture.fit.dots.legend if picture.fit else ())
        self.accuracies.show_scores(picture.fit.scores if picture.fit else [])
        if picture.fit:
            self.plot.overlay = picture.fit.overlay
            self.plot.show_dots(picture.fit.dots)
        self.contours.show_trail(picture.trail)
        self.curve.show_progress(picture.progress)
