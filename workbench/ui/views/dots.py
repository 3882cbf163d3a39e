"""Deriving a scatter plot's points."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.method import Takes
from workbench.core.offers.clusters import Clustering
from workbench.core.wording import listing
from workbench.ui.geometry.plane import Plane, amounts_among, component_plane, feature_plane, typical_row
from workbench.ui.items.legend import Entries, named_styles
from workbench.ui.items.markers import DIMMED, HOLLOW, NOISE, STYLES, UNASSIGNED, Looks, graded, styles_of
from workbench.ui.items.scatter import Dots
from workbench.ui.theme import SERIES
from workbench.workspace.moment import Moment, Sight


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
    if legend and all(len(name) <= 3 or name.lower() in ("true", "false") for name in problem.classes):
        legend[0] = f"{(problem.target or '')[:16]}: {legend[0][0]}", legend[0][1]  # yes and no say nothing alone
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
