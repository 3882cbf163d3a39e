"""Centres and what they mark, beside one panel that says more."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from workbench.core.arrays import Floats, Ints, spread_sample
from workbench.core.offers.clusters import Centres, Marks
from workbench.core.wording import brief
from workbench.ui.controls import Button
from workbench.ui.geometry.plane import Plane
from workbench.ui.items.bells import FLOOR, Bars
from workbench.ui.items.centre_marks import Placed, Pose
from workbench.ui.items.centres import CentresPlot
from workbench.ui.items.curve import Curve, Progressing
from workbench.ui.items.markers import Looks, blended, sized
from workbench.ui.items.mover import can_move_points
from workbench.ui.items.panels import Panels, chosen_panel
from workbench.ui.items.scatter import Dots
from workbench.ui.items.sheet import Sheet
from workbench.ui.items.starts import Outcome, StartsGallery
from workbench.ui.items.templates import TemplateGallery, Templates
from workbench.ui.views.centre_panels import Memberships, ends_of_starts, memberships, outcomes
from workbench.ui.views.dots import cluster_dots, clusters_of
from workbench.ui.views.objective import progress_of
from workbench.ui.views.scatter_view import ScatterView
from workbench.ui.views.view import side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

MOST_TRAIL_PLACES, MOST_SPOKES = 100, 1000
PROGRESS, MEMBERSHIPS, STARTS, IMAGES = "Progress", "Memberships", "Starts", "Centres as images"


@dataclass(frozen=True, eq=False)
class Clusters:
    dots: Dots
    placed: Placed
    shift: str  # what moving points did to the centres
    panels: list[str]
    panel: str
    beside: Progressing | Memberships | Templates | list[Outcome]


class ClustersView(ScatterView[Clusters]):
    title = "Clusters"
    offer = Centres

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self._panels = CentresPlot(workspace), Panels(workspace)
        self._panels.add(Progressing, lambda: self.curve, Curve.show_progress)
        self._panels.add(Memberships, lambda: self.members, lambda sheet, shown: sheet.show_cells(shown.cells))
        self._panels.add(list, lambda: self.starts, StartsGallery.show_outcomes)
        self._panels.add(Templates, lambda: self.images, TemplateGallery.show_templates)
        self._picture: Clusters | None = None
        self.add = Button(
            "Add a centre", "Add a centre (A), or double-click where you want it", self.plot.add_centre, "plus", "flat"
        )
        self.remove = Button(
            "Remove a centre",
            "Remove the chosen or last centre (Delete), or right-click one",
            self.plot.remove_centre,
            "minus",
            "flat",
        )
        self._halves = side_by_side((self.plot, 69), (self._panels, 31))
        self.arrange(self.plot, self._halves, [], self.add, self.remove)
        self.commands |= {
            "add centre": self.plot.add_centre,
            "remove centre": self.plot.remove_centre,
            "next centre": self.plot.choose_next,
            "discard edits": workspace.clear_edits,
        }

    @cached_property
    def curve(self) -> Curve:
        return Curve(self.workspace.player.seek)

    @cached_property
    def members(self) -> Sheet:
        return Sheet("Memberships", "How much of each row belongs to each cluster", self._select_member)

    @cached_property
    def starts(self) -> StartsGallery:
        return StartsGallery(self._visit_start)

    @cached_property
    def images(self) -> TemplateGallery:
        return TemplateGallery("Centres", "Each centre as an image, with the size of its cluster")

    @staticmethod
    def derive(moment: Moment) -> Clusters:
        step = moment.offer(Centres)
        marks = moment.of_step("marks", step.marks)
        dots = _dots(moment, marks)
        panels = [IMAGES] * moment.problem.is_of_whole_images + [PROGRESS, MEMBERSHIPS]
        newest = moment.newest
        if isinstance(newest, Centres) and (newest.compares_starts or (not moment.complete and ends_of_starts(moment))):
            panels.insert(0 if step.compares_starts else len(panels), STARTS)
        panel = chosen_panel(moment.lens.beside, panels)
        beside = _beside(moment, panel, marks, dots.plane)
        return Clusters(dots, _placed(moment, dots.plane, marks), _shift(moment), panels, panel, beside)

    def draw(self, picture: Clusters) -> None:
        old, self._picture, placed = self._picture, picture, picture.placed
        self.plot.show_centres(placed)
        advice = (
            ""
            if picture.dots.problem.data.canvas or self.is_bare
            else "Try dragging a centre" + ", or a point" * can_move_points(picture.dots)
        )
        self.draw_dots(picture.dots, hint=picture.shift or placed.marks.caption or advice)
        self.remove.setEnabled(len(placed.numbers) > 1)
        self._panels.show_panel(picture.panel, picture.panels, picture.beside)
        if (has_images := IMAGES in picture.panels) != (old is not None and IMAGES in old.panels):
            self._halves.setSizes([4500, 5500] if has_images else [6900, 3100])

    def animate(self, seconds: float) -> None:
        self.plot.animate(seconds)

    def _visit_start(self, index: int) -> None:
        self.workspace.player.seek(index)
        self.workspace.look(beside=STARTS)

    def _select_member(self, row: int, column: int) -> None:
        if self._picture and isinstance(listed := self._picture.beside, Memberships) and row >= 0:
            self.workspace.select_rows(self._picture.dots.problem.data, listed.rows[row : row + 1])


def _shift(moment: Moment) -> str:
    before, now = moment.run.unmoved_centres, moment.offer(Centres).centres
    if before is None or not moment.is_last or not len(now) or not len(before):
        return ""
    return f"Dotted: before. Largest shift {brief(np.linalg.norm(now[:, None] - before, axis=2).min(axis=1).max(), 2)}"


def _dots(moment: Moment, marks: Marks) -> Dots:
    dots = cluster_dots(moment, partial(clusters_of, moment), ())  # the centres carry their numbers

    def looks() -> Looks | None:
        if marks.shading is not None:
            return Looks.of(sized(dots.styles, 0.3 + 1.4 * np.sqrt(marks.shading / (marks.shading.max() or 1))))
        if not marks.bells or not marks.bells.leading or dots.legend:
            return None
        _, second, part = marks.bells.leading()
        return Looks.of(blended(dots.styles, np.array(moment.offer(Centres).numbers, np.intp)[second], part))

    plane = dots.plane
    if plane.axes[1] is None:
        left, right, bottom, top = plane.bounds
        bounds = left, right, bottom, bottom + (top - bottom) / (FLOOR - 0.01)
        plane = moment.of_problem("under a histogram", partial(replace, plane, bounds=bounds))
    return replace(dots, plane=plane, looks=moment.of_step(("looks", moment.lens.selection, dots.legend), looks))


def _beside(
    moment: Moment, panel: str, marks: Marks, plane: Plane
) -> Progressing | Memberships | Templates | list[Outcome]:
    if panel == MEMBERSHIPS:
        return memberships(moment, marks)
    if panel == STARTS:
        return outcomes(moment, plane)
    if panel == IMAGES:
        step, clusters = moment.offer(Centres), clusters_of(moment)
        sizes = np.bincount(clusters[clusters >= 0], minlength=max(step.numbers, default=0) + 1)
        captions = [f"{sizes[n]:,}" * bool(sizes.any()) for n in step.numbers]
        return Templates.of(moment, step.centres, step.numbers, captions)
    return progress_of(moment)


def _placed(moment: Moment, plane: Plane, marks: Marks) -> Placed:
    step, trails = moment.offer(Centres), _trails(moment, plane)
    count, bells = len(step.numbers), marks.bells
    pose = Pose(
        trails[-1],
        np.zeros(count) if marks.radii is None else marks.radii,
        bells.covariances_along(plane.basis) if bells else np.zeros((count, 2, 2)),
        bells.weights if bells else np.zeros(count),
    )
    rows: Ints = spread_sample(np.arange(len(moment.problem.train) * marks.spokes), MOST_SPOKES)
    order = np.argsort(step.numbers)
    owners = order[np.searchsorted(step.numbers, clusters_of(moment)[rows], sorter=order)]
    bars = moment.of_problem("bars", partial(Bars.of, plane.points[0])) if plane.axes[1] is None else None
    unmoved = moment.run.unmoved_centres if moment.is_last else None
    return Placed(
        moment.run, moment.index, plane, step.centres, step.numbers, pose, trails,
        not (moment.lens.colour_by_class and moment.problem.classes), marks, step.awaits_centre, (rows, owners), bars,
        np.empty((0, 2)) if unmoved is None else plane.project(unmoved),
    )  # fmt: skip


def _trails(moment: Moment, plane: Plane) -> Floats:
    first = moment.index
    while isinstance(step := moment.run.steps[first], Centres) and not step.breaks_off:
        first -= 1
    indices = np.arange(first, moment.index + 1)
    if len(indices) > MOST_TRAIL_PLACES:  # the early moves are the long ones
        indices = indices[np.unique(np.geomspace(1, len(indices), MOST_TRAIL_PLACES).round().astype(int)) - 1]
    steps = (moment.run.steps[index] for index in indices.tolist())
    trails = np.array([plane.project(step.centres) for step in steps if isinstance(step, Centres)])
    return trails.compress(np.append((trails[:-1] != trails[1:]).any(axis=(1, 2)), True), axis=0)
