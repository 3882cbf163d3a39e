"""The charts of a demonstration, side by side."""

from collections.abc import Mapping

from workbench.core.charts import Graph
from workbench.core.offers.general import Charted
from workbench.ui.controls import column, holder, label
from workbench.ui.items.chart import Chart
from workbench.ui.items.legend import Legend, named_styles
from workbench.ui.painting import CENTRED
from workbench.ui.views.view import View, side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

MOST_CHARTS = 3


class ChartsView(View[Mapping[str, Graph]]):
    title = "Charts"
    offer = Charted

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.legend = Legend()
        self.charts = [Chart(f"Chart {at + 1}", "Up to this step") for at in range(MOST_CHARTS)]
        self._titles = [label("", "strong", wrap=True) for _ in self.charts]
        self._holders = [holder(column(*parts, spacing=0)) for parts in zip(self._titles, self.charts, strict=True)]
        for title in self._titles:
            title.setAlignment(CENTRED)
        layout = column(self.legend, body := side_by_side(*((each, 33) for each in self._holders)), spacing=0)
        layout.setStretchFactor(body, 1)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)

    @staticmethod
    def derive(moment: Moment) -> Mapping[str, Graph]:
        return moment.offer(Charted).charts()

    def draw(self, picture: Mapping[str, Graph]) -> None:
        self.legend.show_entries(named_styles(next(iter(picture.values())).names))
        self.legend.setVisible(bool(self.legend.entries))
        for at, each in enumerate(self._holders):
            each.setVisible(at < len(picture))
        for title, chart, (name, graph) in zip(self._titles, self.charts, picture.items(), strict=False):
            title.setText(name)
            chart.show_graph(graph)
