"""What the views of a model over its points share: regions behind, marks in front, and a panel beside."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.core.charts import Graph
from workbench.core.offers.general import Modelling
from workbench.ui.geometry.plane import Plane
from workbench.ui.geometry.regions import grid_of_answers
from workbench.ui.items.chart import Chart
from workbench.ui.items.curve import Curve, Progressing
from workbench.ui.items.markers import Looks
from workbench.ui.items.panels import NOTHING, Panels, chosen_panel
from workbench.ui.items.regions import Overlay, Patches, Query, Raster, RegionsPlot
from workbench.ui.items.scatter import Dots
from workbench.ui.items.sheet import Cells, Sheet
from workbench.ui.items.templates import TemplateGallery, Templates
from workbench.ui.views.dots import answer_looks, class_dots, slice_note
from workbench.ui.views.scatter_view import ScatterView
from workbench.ui.views.score_line import ScoreLine, scores_of
from workbench.ui.views.view import side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.scores import Score
from workbench.workspace.workspace import Workspace

ERRORS = "Error by size"
Beside = Graph | Cells | Templates | Progressing


@dataclass(frozen=True, eq=False)
class Scene:
    dots: Dots
    scores: list[Score]
    note: str = ""
    raster: Raster | None = None
    patches: Patches | None = None
    overlay: Overlay | None = None
    query: Query | None = None
    panels: tuple[str, ...] = (NOTHING,)
    panel: str = NOTHING
    beside: Beside | None = None

    def with_panels(self, moment: Moment, makers: Mapping[str, Callable[[], Beside]]) -> "Scene":
        """Only the one on show is made."""
        panel = chosen_panel(moment.lens.beside, panels := (*makers, NOTHING))
        return replace(self, panels=panels, panel=panel, beside=makers[panel]() if panel in makers else None)


def raster_of(moment: Moment, plane: Plane) -> Raster | None:
    step = moment.offer(Modelling)

    def make() -> Raster | None:
        grid = grid_of_answers(step.predict, plane, slice_note(moment, plane)[0])
        return Raster(grid, Looks.of(answer_looks(moment, grid.answers.ravel()))) if grid else None

    shows_the_amount = plane.axes[1] is moment.problem.amount is not None
    is_untrue = moment.problem.is_mapped or shows_the_amount
    return None if is_untrue else moment.of_run(("raster", step.model, plane.features), make)


def scene_of(moment: Moment, suggested: tuple[int, ...] = ()) -> Scene:
    """The points over the model's decision regions."""
    dots = class_dots(moment, suggested)
    return Scene(dots, scores_of(moment), slice_note(moment, dots.plane)[1], raster_of(moment, dots.plane))


class ModelView(ScatterView[Scene]):
    share_beside = 37  # per cent

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.accuracies, self._panels = (
            RegionsPlot(workspace),
            ScoreLine(),
            Panels(workspace, holds_choice=False),
        )
        self._panels.add(Graph, lambda: self.chart, Chart.show_graph)
        self._panels.add(Progressing, lambda: self.curve, Curve.show_progress)
        self._panels.add(Cells, lambda: self.table, Sheet.show_cells)
        self._panels.add(Templates, lambda: self.images, TemplateGallery.show_templates)
        self.arrange(
            self.plot,
            side_by_side((self.plot, 100 - self.share_beside), (self._panels, self.share_beside)),
            [],
            self.accuracies,
            self._panels.choice,
        )

    @cached_property
    def chart(self) -> Chart:
        return Chart("Chart", "Up to this step")

    @cached_property
    def curve(self) -> Curve:
        return Curve(self.workspace.player.seek)

    @cached_property
    def table(self) -> Sheet:
        return Sheet("Details", "At this step")

    @cached_property
    def images(self) -> TemplateGallery:
        return TemplateGallery("Images", "At this step")

    def draw(self, picture: Scene) -> None:
        plot = self.plot
        plot.raster, plot.patches, plot.overlay, plot.query = (
            picture.raster,
            picture.patches,
            picture.overlay,
            picture.query,
        )
        self.draw_dots(picture.dots, picture.note)
        self.colours.hide()
        self.accuracies.show_scores(picture.scores)
        self._panels.show_panel(picture.panel, picture.panels, picture.beside)
