"""Why this split: a node's candidates ranked, one of them pictured, and its score worked out."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget

from workbench.core.arrays import Floats
from workbench.core.charts import Graph, Line, Pin
from workbench.core.offers.trees import Boosting, Splitting
from workbench.core.problem import Feature
from workbench.core.trees.inquiry import Division
from workbench.core.trees.rules import sizes_of
from workbench.core.trees.wording import conditions, counted, phrasing, spell_threshold
from workbench.core.trees.working import Worked, by_chi_square, by_impurity, score
from workbench.core.wording import capital
from workbench.ui.controls import Choice, column, holder, release_focus, row
from workbench.ui.drawings import Remark
from workbench.ui.items.chart import Chart
from workbench.ui.items.sheet import Cell, Cells, Sheet
from workbench.ui.items.thresholds import BARS_SHARE, Scanned, ThresholdChart
from workbench.ui.views.rankings import Questioned, merge_table, questioned, ranking, tally_table
from workbench.ui.views.view import View, side_by_side
from workbench.workspace.lens import Probe
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

MOST_NODES_LISTED, MOST_THRESHOLDS, BARS = 63, 1500, 30


@dataclass(frozen=True, eq=False)
class Reasons:
    probe: Probe  # with the feature on show
    features: list[int]  # of the candidates
    nodes: list[tuple[object, str]]
    fate: str
    ranking: Cells
    picture: Scanned | Cells
    working: Cells
    curve: Graph | None


class WhyView(View[Reasons]):
    title = "Why"
    offer = Splitting

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.reasons: Reasons | None = None
        self.node, self.fate = (
            Choice("Node", "Which node to question. Or click one in the tree", self._ask, "content"),
            Remark(),
        )
        self.ranking = Sheet("Candidates", "Click one, or use Up and Down, to see it worked out", self._examine)
        self.thresholds, self.branches = ThresholdChart(self._try), Sheet("Branches", "The rows in each branch")
        self._pictures = QStackedWidget()
        for picture in (self.branches, self.thresholds):
            self._pictures.addWidget(picture)
        self.working = Sheet("Calculation", "The score, worked out")
        self.curve = Chart("Impurity curve", "The node’s impurity, as the share of its most common class varies")
        self.curve.setFixedSize(170, 134)
        self._left, self._below = column(self.ranking), row(self.working, self.curve)
        above, header = side_by_side((holder(self._left), 45), (self._pictures, 55)), row(self.node, self.fate)
        header.setStretchFactor(self.node, 45)
        header.setStretchFactor(self.fate, 55)
        layout = column(header, above, self._below, spacing=4)
        layout.setStretchFactor(above, 1)
        self.setLayout(layout)
        self.commands |= {"down": partial(self.ranking.move_by, 1), "up": partial(self.ranking.move_by, -1)}

    @staticmethod
    def derive(moment: Moment) -> Reasons:
        step, asked, problem = moment.offer(Splitting), questioned(moment), moment.problem
        features, probe = asked.inquiry.candidates.features.tolist(), moment.probe or Probe(moment.index, asked.id)
        at = features.index(probe.feature) if probe.feature in features else 0
        picture: Scanned | Cells = tally_table(problem, "", ["All its rows"], asked.inquiry.tally[None])
        division, worked = None, []
        if features:
            division, probe = asked.inquiry.divide(at, probe.threshold), replace(probe, feature=features[at])
            worked, feature = _worked(moment, asked, at, division), problem.features[features[at]]
            if feature.levels:
                names = [
                    asked.words.condition(at, branch).removeprefix("is ") for branch in range(len(division.tallies))
                ]
                picture = tally_table(problem, feature.name, names, division.tallies)
            else:
                picture = _scanned(moment, asked, at, probe.threshold)
        if not moment.probe and (merging := step.merging()):
            picture = merge_table(problem, merging)
        lines = [
            [Cell(w.name), Cell(w.working, is_left=True), Cell(f"= {w.result}", is_strong=True, is_left=True)]
            for w in worked
        ]
        has_curve = problem.classes and asked.inquiry.tally.any() and not step.tree.rules.by_chi_square
        curve = _impurity_curve(moment, asked, division) if has_curve else None
        return Reasons(
            probe, features, _nodes(moment, asked), _fate(moment, asked), ranking(asked, at if features else None),
            picture, Cells.listed([], lines), curve,
        )  # fmt: skip

    def draw(self, picture: Reasons) -> None:
        self.reasons = picture
        self.node.offer(picture.nodes, picture.probe.node)
        self.fate.show_text(picture.fate)
        self.ranking.show_cells(picture.ranking)
        if isinstance(picture.picture, Scanned):
            self.thresholds.show_scanned(picture.picture)
        else:
            release_focus(self.thresholds)
            self.branches.show_cells(picture.picture)
        self._pictures.setCurrentIndex(isinstance(picture.picture, Scanned))
        self.working.show_cells(picture.working)
        self.working.keep_whole()
        self._fit_curve()
        if picture.curve:
            self.curve.show_graph(picture.curve)

    def _fit_curve(self) -> None:
        """In a narrow window the calculation needs the whole width, so the curve goes under the candidates."""
        place = self._below if self.width() >= 700 else self._left
        if place.indexOf(self.curve) < 0:
            place.addWidget(self.curve)
        self.curve.setVisible(self.reasons is not None and self.reasons.curve is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_curve()

    def _ask(self, node: int) -> None:
        if self.reasons:
            self.workspace.look(probe=Probe(self.reasons.probe.step, node))

    def _examine(self, candidate: int, column: int) -> None:
        if self.reasons and candidate >= 0:
            self.workspace.look(
                probe=replace(self.reasons.probe, feature=self.reasons.features[candidate], threshold=None)
            )

    def _try(self, threshold: float) -> None:
        if self.reasons:
            self.workspace.look(probe=replace(self.reasons.probe, threshold=threshold))


def _nodes(moment: Moment, asked: Questioned) -> list[tuple[object, str]]:
    tree = moment.offer(Splitting).tree
    listed = sorted({*range(min(len(tree), MOST_NODES_LISTED)), asked.node}, key=tree.path)
    return [
        (int(tree.ids[node]), ", ".join(conditions(tree, node, moment.problem, 3)) or "The root") for node in listed
    ]


def _fate(moment: Moment, asked: Questioned) -> str:
    step, problem = moment.offer(Splitting), moment.problem
    rows = counted(float(sizes_of(asked.inquiry.tally, bool(problem.classes))), problem.data.noun)
    if step.tree.is_leaf[asked.node]:
        return f"{rows}. A leaf because {step.why_leaf(asked.id)}."
    test = phrasing(step.tree, problem).whole(step.tree.asks[asked.node])
    if isinstance(step, Boosting):
        return f"Stump {step.size:,} asks {test}. Rows count by their weight."
    is_raised = not len(asked.inquiry.candidates) or test != asked.words.whole(0)
    return f"Pruning raised {test} to here." if is_raised else f"{rows}, split on {asked.words.feature(0).name}."


def _worked(moment: Moment, asked: Questioned, at: int, division: Division) -> list[Worked]:
    rules = asked.inquiry.training.rules
    if not rules.by_chi_square:
        return by_impurity(division, rules, bool(moment.problem.classes))
    categories = len(asked.inquiry.candidates.categories(at)[0])
    return by_chi_square(division.tallies, categories, bool(asked.words.feature(at).edges))


def _histogram(asked: Questioned, values: Floats) -> tuple[Floats, Floats]:
    low, high = np.nanmin(values), np.nanmax(values)
    bars = np.nan_to_num(np.minimum((values - low) / (high - low) * BARS, BARS - 1), nan=-1).astype(np.intp)
    tallies = asked.inquiry.tallies_by(bars, BARS)
    return np.linspace(low, high, BARS + 1), tallies if asked.inquiry.training.classes else tallies[:, :1]


def _scanned(moment: Moment, asked: Questioned, at: int, tried: float | None) -> Scanned:
    inquiry, number = asked.inquiry, int(asked.inquiry.candidates.features[at])
    scan = moment.of_step(("scan", asked.node, number), partial(inquiry.scan, number))
    edges, counts = moment.of_step(("bars", asked.node, number), lambda: _histogram(asked, inquiry.values(number)))
    best = int(np.searchsorted(scan.thresholds, inquiry.candidates.thresholds[at]).clip(max=len(scan.gains) - 1))
    kept = np.union1d(np.arange(0, len(scan.gains), 1 + len(scan.gains) // MOST_THRESHOLDS), [best])
    thresholds, gains, best = scan.thresholds[kept], scan.gains[kept], int(np.searchsorted(kept, best))
    current = best if tried is None else int(np.abs(thresholds - tried).argmin())
    feature, leeway = asked.words.feature(at), np.diff(thresholds).min(initial=edges[-1] - edges[0]) / 2
    place = asked.words.threshold(at) if current == best else spell_threshold(feature, thresholds[current], leeway)
    # Measured from the lowest value, so that a large offset costs no precision on screen.
    along, across = thresholds - edges[0], replace(feature, offset=feature.in_file_units(edges[0]))
    pins = [
        Pin(along[best], gains[best], "", "warning"),
        Pin(along[current], gains[current], f"≤ {place}: {score(gains[current])}"),
    ]
    low = min(0.0, gains.min())
    span, width = gains.max() - low or 1, edges[-1] - edges[0]
    bounds = -0.02 * width, 1.02 * width, low - 1.4 * span * BARS_SHARE / (1 - BARS_SHARE), low + 1.32 * span
    name = "Gain" if inquiry.training.rules.impurity.unit else "Fall"
    graph = Graph(
        across, Feature(name), bounds, [Line(along, gains)], pins, along[current], is_counted=False, least=low
    )
    return Scanned(graph, thresholds, current, edges - edges[0], counts, edges[0])


def _impurity_curve(moment: Moment, asked: Questioned, division: Division | None) -> Graph:
    """The other classes keep their proportions, so the node is on the curve. Of two classes, its branches are too."""
    tally, impurity, shares = asked.inquiry.tally, asked.inquiry.training.rules.impurity, np.linspace(0, 1, 81)
    main = np.arange(len(tally)) == tally.argmax()
    others = tally * ~main if tally[~main].any() else np.roll(main, 1) * 1.0
    heights = impurity.of(1e4 * (np.outer(shares, main) + np.outer(1 - shares, others / others.sum())))
    lines, pins = [Line(shares, heights, "muted", 2)], []
    if division and np.count_nonzero(tally) == 2:
        branches = division.tallies[division.tallies.any(axis=1)]
        x, y = branches[:, main][:, 0] / branches.sum(axis=1), impurity.of(branches)
        lines.append(Line(np.sort(x), y[np.argsort(x)], "warning", 2))
    pins.append(Pin(tally.max() / tally.sum(), float(impurity.of(tally[None])[0]), ""))
    across = Feature(f"Share of {moment.problem.classes[int(tally.argmax())][:10]}")
    name = capital(impurity.name.removesuffix(" impurity").removeprefix("root of "))
    return Graph(across, Feature(name), (-0.08, 1.08, 0, 1.15 * heights.max() or 1), lines, pins, is_counted=False)
