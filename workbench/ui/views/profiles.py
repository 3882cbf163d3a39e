"""What each cluster is like: its size, its means, and its rows as lines across the features."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from workbench.core.arrays import Floats, Ints, spread_sample
from workbench.core.charts import Graph, Line, padded
from workbench.core.cluster_scores import Groups
from workbench.core.offers.clusters import Clustering
from workbench.core.problem import Feature, Problem
from workbench.core.progress import Progress
from workbench.core.wording import listing
from workbench.ui.controls import column, holder, label
from workbench.ui.items.chart import Chart
from workbench.ui.items.sheet import Cell, Cells, Sheet
from workbench.ui.items.templates import TemplateGallery, Templates
from workbench.ui.painting import CENTRED
from workbench.ui.views.dots import cluster_marker, clusters_of
from workbench.ui.views.view import View, side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

MOST_LINES, MOST_PIECES, MOST_MEANS, MOST_FEATURES = 150, 2500, 12, 200


@dataclass(frozen=True, eq=False)
class Profiles:
    problem: Problem
    clusters: Ints
    listed: Ints
    means: Cells | Templates
    graphs: list[Graph]


class ProfilesView(View[Profiles]):
    title = "Profiles"
    offer = Clustering

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._picture: Profiles | None = None
        self.charts = (
            Chart("Amounts", "Each row as a line. Euclidean distance compares these heights"),
            Chart("Shapes", "Each row less its own mean, over its own deviation. Correlation compares these"),
        )
        titles = [label(text, "strong") for text in ("Amounts: what distance sees", "Shapes: what correlation sees")]
        for title in titles:
            title.setAlignment(CENTRED)
            title.setMinimumWidth(1)
        self._halves = [holder(column(*parts, spacing=0)) for parts in zip(titles, self.charts, strict=True)]
        self._above = side_by_side(*((half, 50) for half in self._halves))
        self.means = Sheet(
            "Cluster means", "Sizes, and means in the file’s units. Click to select", self._select_listed
        )
        self.images = TemplateGallery("Mean images", "Each cluster’s mean image. Click to select", self._select)
        layout = column(self._above, self.means, self.images)
        layout.setStretchFactor(self._above, 1)
        layout.setAlignment(self.means, Qt.AlignmentFlag.AlignTop)
        layout.setContentsMargins(0, 4, 0, 0)
        self.setLayout(layout)

    @staticmethod
    def derive(moment: Moment) -> Profiles:
        problem, clusters = moment.problem, clusters_of(moment)
        groups = moment.of_step("groups", partial(Groups.of, problem.train.x, clusters, Progress()))
        if problem.is_of_whole_images:
            captions = [f"{size:,}" for size in groups.sizes[:100]]
            images = Templates.of(moment, groups.means, groups.numbers.tolist(), captions)
            return Profiles(problem, clusters, groups.numbers, images, [])
        return Profiles(problem, clusters, groups.numbers, _means(problem, groups, clusters), _graphs(moment, groups))

    def draw(self, picture: Profiles) -> None:
        self._picture, means = picture, picture.means
        self._above.setVisible(bool(picture.graphs))
        self._halves[1].setVisible(len(picture.graphs) > 1)
        for chart, graph in zip(self.charts, picture.graphs, strict=False):
            chart.show_graph(graph)
        self.means.setVisible(isinstance(means, Cells))
        self.images.setVisible(isinstance(means, Templates))
        if isinstance(means, Templates):
            self.images.show_templates(means)
        else:
            self.means.show_cells(means)
            self.means.keep_whole(5 if picture.graphs else 12)

    def _select(self, cluster: int) -> None:
        if shown := self._picture:
            self.workspace.select_rows(shown.problem.data, shown.problem.train.rows[shown.clusters == cluster])

    def _select_listed(self, row: int, column: int) -> None:
        if self._picture and row >= 0:
            self._select(self._picture.listed[row])


def _means(problem: Problem, groups: Groups, clusters: Ints) -> Cells:
    """The means of a map drawn from distances would say nothing, so its clusters list their members."""
    features = problem.features[:MOST_FEATURES] if not problem.is_mapped else ()
    means = groups.means[:, : len(features)]
    low, high = means.min(axis=0, initial=np.inf), means.max(axis=0, initial=-np.inf)

    def line(at: int) -> list[Cell]:
        number, shades = int(groups.numbers[at]), (means[at] - low) / np.where(high > low, high - low, 1)
        cells = [Cell(f.spell(v), shade=0.6 * s) for f, v, s in zip(features, means[at], shades, strict=True)]
        cells = cells or [
            Cell(listing(list(map(problem.name, np.flatnonzero(clusters == number).tolist())), 12), is_left=True)
        ]
        return [Cell(f"Cluster {number + 1:,}", cluster_marker(number)), Cell(f"{groups.sizes[at]:,}"), *cells]

    heads = [Cell(feature.name) for feature in features] or [Cell("Members", is_left=True)]
    return Cells([Cell("Means" * bool(features)), Cell("Size"), *heads], len(means), line)


def _shapes(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    deviations = centred.std(axis=1, keepdims=True)
    shapes: Floats = centred / np.where(deviations > 0, deviations, 1)
    return shapes


def _graphs(moment: Moment, groups: Groups) -> list[Graph]:
    problem, count = moment.problem, min(len(moment.problem.features), MOST_FEATURES)
    if count < 2 or problem.is_mapped:
        return []
    most = min(MOST_LINES, MOST_PIECES // count)
    rows = spread_sample(np.arange(len(problem.train)), most)
    backdrop = problem.train.x[rows, :count].astype(np.float64)
    if moment.selected is not None:
        rows = spread_sample(np.flatnonzero(moment.selected[problem.train.rows]), most)
    largest = np.argsort(-groups.sizes, kind="stable")[:MOST_MEANS]
    owners, places = clusters_of(moment)[rows], np.arange(count + 1.0)
    across = Feature("", levels=[feature.name for feature in problem.features[:count]])
    is_scaled = any(feature.scale != 1 for feature in problem.features if not feature.one_hot_of)

    many = spread_sample(np.arange(len(problem.train)), 5000)
    shapes, of_many = _shapes(problem.train.x[many, :count].astype(np.float64)), clusters_of(moment)[many]

    def graph(name: str, seen_as: Callable[[Floats], Floats], means: dict[int, Floats]) -> Graph:
        shown = seen_as(problem.train.x[rows, :count].astype(np.float64))
        broken = np.pad(shown, ((0, 0), (0, 1)), constant_values=np.nan)
        lines = [
            Line(np.tile(places, np.count_nonzero(owners == n)), broken[owners == n].ravel(), n, 1, 0.35, False)
            for n in np.unique(owners).tolist()
        ]
        lines += [Line(places[:-1], mean, n, 4) for n, mean in means.items()]
        low, high = padded(np.vstack([seen_as(backdrop), shown, *means.values()]), 0.04, 0.04)
        return Graph(across, Feature(name), (-0.5, count - 0.5, low, high), lines)

    means = dict(zip(groups.numbers[largest].tolist(), groups.means[largest, :count], strict=True))
    mean_shapes = {n: shapes[of_many == n].mean(axis=0) for n in means if n in of_many}
    amounts = graph("Scaled value" if is_scaled else "Value", np.asarray, means)
    return [amounts, graph("Deviations from its mean", _shapes, mean_shapes)] if count > 2 else [amounts]
