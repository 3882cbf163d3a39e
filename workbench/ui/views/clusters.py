"""Centres and their cells, beside the objective step by step."""

from dataclasses import dataclass

import numpy as np

from workbench.core.offers import Centres, Optimising
from workbench.core.wording import brief
from workbench.ui.controls import Button
from workbench.ui.geometry.plane import Plane
from workbench.ui.items.centres import CentresPlot, Placed
from workbench.ui.items.curve import Curve, Series
from workbench.ui.items.scatter import Dots
from workbench.ui.views.dots import ScatterView, cluster_dots
from workbench.ui.views.view import side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

MOST_TRAIL_PLACES = 100


@dataclass(frozen=True, eq=False)
class Clusters:
    dots: Dots
    placed: Placed
    series: Series
    objective: float | None


class ClustersView(ScatterView[Clusters]):
    title = "Clusters"
    offer = Centres

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.curve = CentresPlot(workspace), Curve(workspace.player.seek)
        self.add = Button(
            "Add a centre",
            "Add a centre (A), or double-click where you want it",
            self.plot.add_centre,
            "plus",
            "flat",
        )
        self.remove = Button(
            "Remove a centre",
            "Remove the chosen or last centre (Delete), or right-click one",
            self.plot.remove_centre,
            "minus",
            "flat",
        )
        for button in (self.add, self.remove):
            button.show_text("Centre")
        self.arrange(
            self.plot,
            side_by_side((self.plot, 70), (self.curve, 30)),
            [],
            self.add,
            self.remove,
            hint="Try dragging a centre",
        )
        self.commands |= {
            "add centre": self.plot.add_centre,
            "remove centre": self.plot.remove_centre,
            "next centre": self.plot.choose_next,
            "discard edits": workspace.clear_edits,
        }

    @staticmethod
    def derive(moment: Moment) -> Clusters:
        step = moment.offer(Centres)
        dots = cluster_dots(moment, step.clusters, ())  # the centres carry their numbers
        series = moment.of_run(("objective", moment.known, moment.complete), lambda: _objective(moment))
        return Clusters(dots, _placed(moment, dots.plane), series, step.objective)

    def draw(self, picture: Clusters) -> None:
        same_plane = self.plot.dots is not None and self.plot.dots.plane is picture.dots.plane
        self.plot.show_centres(picture.placed, may_glide=same_plane)
        self.draw_dots(picture.dots)
        caption = "" if picture.objective is None else brief(picture.objective)
        self.curve.show_series(picture.series, picture.placed.index, caption)
        self.remove.setEnabled(len(picture.placed.numbers) > 1)

    def animate(self, seconds: float) -> None:
        self.plot.animate(seconds)


def _placed(moment: Moment, plane: Plane) -> Placed:
    step = moment.offer(Centres)
    visited = [step.centres]
    for index in range(moment.index, -1, -1):
        earlier = moment.run.steps[index]
        assert isinstance(earlier, Centres)
        if earlier.centres is not visited[-1]:
            visited.append(earlier.centres)
        if earlier.breaks_off:
            break
    kept = np.unique(np.geomspace(1, len(visited), MOST_TRAIL_PLACES).round().astype(int))
    if len(visited) <= MOST_TRAIL_PLACES:
        kept = np.arange(1, len(visited) + 1)
    trails = np.array([plane.project(visited[-at]) for at in kept])
    is_coloured = not (moment.lens.colour_by_class and moment.problem.classes)
    return Placed(moment.run, moment.index, step.centres, step.numbers, trails, is_coloured)


def _objective(moment: Moment) -> Series:
    steps = [step for step in moment.run.steps[: moment.known] if isinstance(step, Optimising)]
    values = np.array([step.objective for step in steps], float)
    # While the run computes the axis grows by doubling, so that it is seldom seen to move.
    length = moment.known if moment.complete else max(16, 1 << moment.known.bit_length())
    known = values[~np.isnan(values)].tolist() or [0.0]
    low = max(0.0, min(known) - 0.12 * (max(known) - min(known) or max(known))) if moment.complete else 0.0
    return Series(steps[0].objective_name, "Step", values, length, low, max(known))
