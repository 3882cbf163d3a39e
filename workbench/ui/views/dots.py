"""Deriving a scatter plot's points, and the frame that views put round the plot."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.method import Takes
from workbench.core.offers.clusters import Clustering
from workbench.core.wording import listing
from workbench.ui.controls import Button, Choice, column, holder, label, row
from workbench.ui.geometry.plane import Plane, amounts_among, component_plane, feature_plane, typical_row
from workbench.ui.items.legend import Entries, Legend, named_styles
from workbench.ui.items.markers import DIMMED, HOLLOW, NOISE, STYLES, UNASSIGNED, Looks, graded, styles_of
from workbench.ui.items.scatter import Dots, Scatter
from workbench.ui.painting import Remark
from workbench.ui.theme import SERIES
from workbench.ui.views.view import Framed, View
from workbench.workspace.moment import Moment, Sight

Picture = TypeVar("Picture")

ZOOM_STEP = 1.4


def _distances_matter(moment: Moment) -> bool:
    return moment.run.recipe.method.takes is Takes.DISTANCES


def plane_of(moment: Moment, suggested: tuple[int, ...]) -> Plane:
    problem, axes = moment.problem, moment.lens.axes
    names = [feature.name for feature in problem.features]
    shown = suggested
    if len(names) <= 2:
        shown = tuple(range(len(names)))
    elif isinstance(axes, tuple) and set(axes) <= set(names):
        shown = tuple(map(names.index, axes))
    elif axes == "components" and len(amounts_among(problem.features)) >= 2:
        shown = ()
    if shown:
        return moment.of_problem(("plane", shown), partial(feature_plane, problem, shown))
    return moment.of_problem("components", partial(component_plane, problem, not _distances_matter(moment)))


def dimmed(styles: Array, sight: Sight, rows: Ints | slice) -> Array:
    return styles if sight.selected is None else styles | (~sight.selected[rows] * np.uint8(DIMMED))


def _dots(moment: Moment, plane: Plane, styles: Array, legend: Entries) -> Dots:
    return Dots(moment.problem, plane, styles, legend, moment.lens.selection is not None, _distances_matter(moment))


def answer_looks(moment: Moment, answers: Array) -> Ints:
    """For classes or for amounts."""
    problem = moment.problem
    return graded(answers, *_amounts_range(moment)) if problem.amount else styles_of(answers).astype(np.intp)


def _amounts_range(moment: Moment) -> tuple[float, float]:
    """Without the outliers, which would leave all other rows one colour."""
    low, high = moment.of_problem("range", lambda: np.quantile(moment.problem.train.y, (0.02, 0.98), method="nearest"))
    return low, high


def class_dots(moment: Moment, suggested: tuple[int, ...] = ()) -> Dots:
    """Coloured by the target, with the test rows hollow. With no axes suggested, principal components are."""
    problem, plane = moment.problem, plane_of(moment, suggested)

    def looks() -> tuple[Array, Looks | None]:
        both = np.append(answer_looks(moment, problem.train.y), answer_looks(moment, problem.test.y) | HOLLOW)
        both = dimmed(both, moment, plane.rows)
        return (both % STYLES).astype(np.uint8), Looks.of(both) if problem.amount else None

    legend = list(named_styles(problem.classes))
    if problem.amount:
        legend = [
            (f"{problem.target} " * (not at) + f"{sign} {problem.spell_amount(end)}", at)
            for at, (sign, end) in enumerate(zip("≤≥", _amounts_range(moment), strict=True))
        ]
    legend += [("test rows", UNASSIGNED | HOLLOW)] * bool(len(problem.test))
    styles, shaded = moment.of_problem(("classes", moment.lens.selection), looks)
    return replace(_dots(moment, plane, styles, tuple(legend)), looks=shaded)


def slice_note(moment: Moment, plane: Plane) -> tuple[Floats, str]:
    """The row that a model's regions are a slice through, and that in words."""
    held = moment.of_problem("typical", partial(typical_row, moment.problem))
    others = [at for at in range(len(held)) if at not in plane.features]
    named = [f"{moment.problem.features[at].name}: {moment.problem.features[at].spell(held[at])}" for at in others[:4]]
    return held, f"A slice, at {listing(named + [''] * len(others[4:]), 4)}" if plane.features else ""


def clusters_of(moment: Moment) -> Ints:
    def compact() -> Ints:
        clusters = moment.offer(Clustering).clusters()
        return clusters.astype(np.min_scalar_type(-2 - int(clusters.max())))

    return moment.of_step("clusters", compact)


def cluster_marker(number: int) -> int:
    return number % SERIES if number >= 0 else NOISE


def cluster_styles(moment: Moment, clusters: Callable[[], Ints]) -> Array:
    key = "styles", moment.lens.selection
    return moment.of_step(key, lambda: dimmed(styles_of(clusters()), moment, moment.problem.train.rows))


def cluster_dots(moment: Moment, clusters: Callable[[], Ints], numbers: tuple[int, ...]) -> Dots:
    if moment.lens.colour_by_class and moment.problem.classes:
        return class_dots(moment)
    legend = tuple((f"{'Cluster ' * (not at)}{number + 1}", number % SERIES) for at, number in enumerate(numbers))
    return _dots(moment, plane_of(moment, ()), cluster_styles(moment, clusters), legend)


class ScatterView(View[Picture]):
    """A legend or a hint, and tools, above the picture; below it, with more than two features, the choice of axes."""

    def arrange(self, scatter: Scatter, body: QWidget, zoomed: list[Framed], *tools: QWidget, hint: str = "") -> None:
        self.scatter, self._zoomed = scatter, zoomed
        self.legend, self._hint = Legend(), hint
        self.colours = Choice("Colour by", "What the colours show", lambda by: self.workspace.look(colour_by_class=by))
        self.colours.setFixedWidth(152)
        self.note = Remark()
        self.across = Choice("Across", "What the level axis shows", partial(self._choose_axis, 0))
        self.up = Choice("Up", "What the upright axis shows", partial(self._choose_axis, 1))
        footer = row(self.note, label("Axes", "tool"), self.across, self.up)
        for stretch, widget in ((4, self.note), (2, self.across), (2, self.up)):
            footer.setStretchFactor(widget, stretch)
        self._footer = holder(footer)
        fit = Button("Fit to view", "Fit the picture to the view (Ctrl+0)", self._fit, "fit", "flat")
        layout = column(row(self.legend, *tools, self.colours, fit, spacing=4), body, self._footer, spacing=2)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self.commands |= {
            "fit": self._fit,
            "zoom in": partial(self._zoom, ZOOM_STEP),
            "zoom out": partial(self._zoom, 1 / ZOOM_STEP),
        }

    def _fit(self) -> None:
        for part in (self.scatter, *self._zoomed):
            part.fit()

    def _zoom(self, factor: float) -> None:
        part = self.scatter if self.scatter.hasFocus() or not self._zoomed else self._zoomed[0]
        part.zoom(factor)

    def draw_dots(self, dots: Dots, note: str = "", hint: str = "", is_shown: bool = True) -> None:
        problem, plane, old = dots.problem, dots.plane, self.scatter.dots
        self.scatter.show_dots(dots)
        self.legend.hint = hint or (
            "Drag over the canvas to paint" if problem.data.canvas and not self.is_bare else self._hint
        )
        self.legend.show_entries(dots.legend)
        self.legend.update()
        # Once there, it stays for the whole run, so that the picture does not jump.
        stays = self.is_narrow or (old is not None and old.plane is plane and not self.legend.isHidden())
        self.legend.setVisible(not self.is_bare or stays or bool(dots.legend or self.legend.hint))
        self.note.show_text(
            note
            or (
                "A map drawn from the distances"
                if problem.is_mapped
                else f"A projection of {len(problem.features):,} dimensions"
            )
        )
        by_class = self.workspace.lens.colour_by_class
        self.colours.offer([(False, "Colour: cluster"), (True, f"Colour: {problem.target}")], by_class)
        self._footer.setVisible(is_shown and not plane.is_whole_space)
        if old and old.plane is plane:
            return
        self.colours.setVisible(bool(problem.classes) and dots.distances_matter)
        features = [(at, feature.name) for at, feature in enumerate(problem.features)]
        for axis, choice in enumerate((self.across, self.up)):
            component = [(None, f"Component {axis + 1}")] * (len(amounts_among(problem.features)) >= 2)
            choice.offer([*component, *features], plane.features[axis] if len(plane.features) > 1 else None)

    def _choose_axis(self, axis: int, feature: int | None) -> None:
        if not (dots := self.scatter.dots) or feature is None:
            self.workspace.look(axes="components")
            return
        shown = list(dots.plane.features or (0, 1))
        if shown[1 - axis] == feature:
            shown[1 - axis] = shown[axis]
        shown[axis] = feature
        self.workspace.look(axes=tuple(dots.problem.features[at].name for at in shown))
