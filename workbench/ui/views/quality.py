"""How good a clustering is: its silhouettes, and how it agrees with known classes."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Ints, run_starts
from workbench.core.cluster_scores import Agreement, SilhouetteSample
from workbench.core.offers.clusters import Clustering
from workbench.core.progress import Progress
from workbench.core.wording import percent
from workbench.ui.controls import column, holder
from workbench.ui.drawings import Remark
from workbench.ui.items.markers import styles_of
from workbench.ui.items.sheet import Cell, Cells, Sheet
from workbench.ui.items.silhouettes import SilhouettePlot, Silhouettes
from workbench.ui.views.dots import cluster_marker, clusters_of, dimmed
from workbench.ui.views.view import View, side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Comparison:
    listed: Ints  # the clusters in the table's rows
    table: Cells
    scores: Cells
    pairs: Cells


@dataclass(frozen=True, eq=False)
class Quality:
    clusters: Ints
    silhouettes: Silhouettes
    note: str
    comparison: Comparison | None


class QualityView(View[Quality]):
    title = "Quality"
    offer = Clustering

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._picture: Quality | None = None
        self.plot, self.note = SilhouettePlot(workspace), Remark()
        self.note.setFixedHeight(26)
        self.table = Sheet("Clusters against classes", "Click a cell to select its rows", self._select)
        self.scores = Sheet("Agreement", "How well the clusters agree with the classes")
        self.pairs = Sheet("Pairs of rows", "The Rand index is the share of pairs in the two shaded cells")
        self._compared = holder(column(self.table, self.scores, self.pairs, spacing=10))
        self.setLayout(
            column(side_by_side((holder(column(self.note, self.plot, spacing=0)), 45), (self._compared, 55)))
        )

    @staticmethod
    def derive(moment: Moment) -> Quality:
        problem, distance, clusters = moment.problem, moment.offer(Clustering).distance, clusters_of(moment)
        sample = moment.of_problem(("sample", distance), partial(SilhouetteSample.of, problem, distance, Progress()))
        measured = moment.of_step("silhouettes", partial(sample.silhouettes, clusters))
        rows, values = measured or (np.empty(0, np.intp), np.empty(0))
        order = np.lexsort((-values, clusters[rows]))
        rows, sizes = rows[order], np.bincount(clusters[clusters >= 0])
        styles = dimmed(styles_of(clusters[rows]), moment, problem.train.rows[rows])
        note = "" if problem.classes else "Choose a target to compare with known classes"
        if len(sample.rows) < len(clusters):
            note = f"A random sample of {problem.data.noun.count(len(sample.rows))}"
        silhouettes = Silhouettes(problem, rows, values[order], clusters[rows], styles, sizes)
        return Quality(clusters, silhouettes, note, moment.of_step("agreement", partial(_comparison, moment)))

    def draw(self, picture: Quality) -> None:
        self._picture = picture
        self.plot.show_silhouettes(picture.silhouettes)
        self.note.show_text(picture.note)
        self._compared.setVisible(picture.comparison is not None)
        if compared := picture.comparison:
            self.table.show_cells(compared.table)
            for sheet, cells in ((self.scores, compared.scores), (self.pairs, compared.pairs)):
                sheet.show_cells(cells)
                sheet.keep_whole()

    def _select(self, row: int, column: int) -> None:
        if self._picture and self._picture.comparison:
            problem = self._picture.silhouettes.problem
            in_row = (self._picture.clusters == self._picture.comparison.listed[row]) | (row < 0)
            in_column = (problem.train.y == column - 1) | (not 0 < column <= len(problem.classes))
            self.workspace.select_rows(problem.data, problem.train.rows[in_row & in_column])


def _comparison(moment: Moment) -> Comparison | None:
    problem, leaves_noise = moment.problem, moment.offer(Clustering).leaves_noise
    if not (agreement := Agreement.of(clusters_of(moment), problem.train.y)):
        return None
    starts = np.append(run_starts(agreement.clusters), len(agreement.clusters))
    listed = agreement.clusters[starts[:-1]]

    def line(at: int) -> list[Cell]:
        cells, cluster = slice(starts[at], starts[at + 1]), int(listed[at])
        counts = np.bincount(agreement.classes[cells], agreement.counts[cells], len(problem.classes)).astype(int)
        name = Cell(f"Cluster {cluster + 1:,}", cluster_marker(cluster))
        if cluster < 0:
            name = Cell("Noise", cluster_marker(cluster)) if leaves_noise else Cell("No cluster")
        most, size = int(counts.argmax()), int(counts.sum())
        return [
            name,
            *(
                Cell(f"{count:,}", shade=0.8 * count / size, is_strong=kind == most, is_quiet=not count)
                for kind, count in enumerate(counts.tolist())
            ),
            Cell(f"{size:,}", is_quiet=True),
        ]

    heads = [Cell(), *(Cell(name) for name in problem.classes), Cell("All")]
    return Comparison(listed, Cells(heads, len(listed), line), _scores(agreement), _pairs(agreement))


def _scores(agreement: Agreement) -> Cells:
    pairs = agreement.pairs
    scores = (
        (
            "Majority-vote accuracy",
            percent(agreement.majority_accuracy),
            f"{agreement.in_majority:,} of {agreement.rows:,} are of their cluster’s most common class",
        ),
        ("Impurity (Gini)", f"{agreement.impurity:.3f}", "The clusters’ mean, by size. 0 if each holds one class"),
        ("Rand index", f"{agreement.rand:.3f}", f"({pairs[0]:,} + {pairs[3]:,}) / {sum(pairs):,} pairs of rows"),
        ("Adjusted Rand index", f"{agreement.adjusted_rand:.3f}", "0 for random clusters, and 1 for the classes"),
    )
    return Cells.listed(
        [], [[Cell(name, tip=tip), Cell(value, is_strong=True, tip=tip)] for name, value, tip in scores]
    )


def _pairs(agreement: Agreement) -> Cells:
    cells = [Cell(f"{count:,}", shade=0.4 * (at in (0, 3)), ink="right") for at, count in enumerate(agreement.pairs)]
    rows = [[Cell("Same cluster"), *cells[:2]], [Cell("Other cluster"), *cells[2:]]]
    return Cells.listed(["Pairs of rows", "Same class", "Other class"], rows)
