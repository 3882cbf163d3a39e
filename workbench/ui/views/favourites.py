"""Which training images are chosen as matches most often, and how much ink they have."""

from dataclasses import dataclass

import numpy as np

from workbench.core.charts import Graph, Line, padded
from workbench.core.offers.neighbours import Matches
from workbench.core.problem import Feature
from workbench.core.wording import Noun, number
from workbench.ui.controls import column, holder, label
from workbench.ui.items.chart import Chart
from workbench.ui.items.legend import Legend, named_styles
from workbench.ui.items.templates import TemplateGallery, Templates
from workbench.ui.views.view import View, side_by_side
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace

SHOWN, BARS = 12, 30


@dataclass(frozen=True, eq=False)
class Favourites:
    images: Templates
    inks: Graph
    summary: str


class FavouritesView(View[Favourites]):
    title = "Favourites"
    offer = Matches

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.images = TemplateGallery("Favourites", "The training images chosen most often, with how often")
        self.chart, self.legend, self.summary = (
            Chart("Ink", "The sum of an image’s pixels"),
            Legend(),
            label("", "strong", wrap=True),
        )
        body = side_by_side((self.images, 52), (holder(column(self.legend, self.chart, spacing=0)), 48))
        layout = column(self.summary, body)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and isinstance(sight, Moment) and sight.problem.is_of_whole_images

    @staticmethod
    def derive(moment: Moment) -> Favourites:
        train, partners = moment.problem.train, moment.offer(Matches).partners()
        inks, counts = moment.of_problem("inks", lambda: train.x.sum(axis=1, dtype=np.float64)), np.bincount(partners)
        rows = np.argsort(-counts, kind="stable")[: min(SHOWN, np.count_nonzero(counts))]
        captions = [Noun("time", "times").count(int(counts[row])) for row in rows]
        edges = np.linspace(*padded(inks, 0.02, 0.02), BARS + 1)
        shares = [100 * np.histogram(each, edges)[0] / len(each) for each in (inks, inks[partners])]
        lines = [
            Line(np.repeat(edges, 2)[1:-1], np.repeat(each, 2), at, has_dots=False) for at, each in enumerate(shares)
        ]
        bounds = edges[0], edges[-1], 0, 1.08 * np.max(shares)
        graph = Graph(
            Feature("Ink"), Feature("Share"), bounds, lines, suffix="%", names=("all training images", "those chosen")
        )
        summary = (
            f"{len(partners):,} test images chose {np.count_nonzero(counts):,} different matches, which have"
            f" {number(inks[partners].mean() / (inks.mean() or 1), 3)} times the usual ink."
        )
        why = " Every extra pixel of ink can only raise a dot product." * (
            moment.offer(Matches).score_name == "dot product"
        )
        return Favourites(Templates.of(moment, train.x[rows], train.y[rows].tolist(), captions), graph, summary + why)

    def draw(self, picture: Favourites) -> None:
        self.summary.setText(picture.summary)
        self.images.show_templates(picture.images)
        self.legend.show_entries(named_styles(picture.inks.names))
        self.chart.show_graph(picture.inks)
