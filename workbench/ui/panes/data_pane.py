"""Which data, how it was read, which columns, and how they are prepared."""

from pathlib import Path

from workbench.core.method import Takes
from workbench.core.wording import POINTS
from workbench.data.generators import Generated
from workbench.data.loading import Kept, Pasted, Source
from workbench.data.painting import Painting
from workbench.data.samples import SAMPLES, Sample
from workbench.ui.controls import HEADING, Button, Choice, Fold, column, form, holder, label, row, show
from workbench.ui.files import Files
from workbench.ui.panes.feature_list import FeatureList
from workbench.ui.panes.making import GeneratorControls, PaintControls
from workbench.ui.panes.notes import Notes
from workbench.ui.panes.preparation_form import PreparationForm
from workbench.ui.panes.side_pane import SidePane
from workbench.workspace.recipe import Recipe
from workbench.workspace.workspace import Workspace


class DataPane(SidePane):
    def __init__(self, workspace: Workspace, files: Files) -> None:
        super().__init__(workspace, "data", files.adjust_reading)
        self._files = files
        self.source = Choice("Data", "A sample, data that you make, or a recent file", self._open, "strong")
        self.summary, self.credit = label(wrap=True), label("", "small", True)
        self.generating, self.painting = GeneratorControls(workspace), PaintControls(workspace)
        adjust = Button(
            "Change how it is read", "Separator, header, kinds of column and more", files.adjust_reading, role="link"
        )
        self._adjust = holder(row(adjust, None))
        self.notes, self.moved = Notes(workspace), label("", "warning")
        put_back = Button("Put back", "Return the moved points to their places", workspace.put_points_back, role="link")
        self._moves = holder(row(self.moved, None, put_back))
        self.features = FeatureList(lambda names: workspace.prepare(features=names))
        self.target = Choice("Target", "What is predicted, or what clusters are compared with", workspace.choose_target)
        self.preparation = PreparationForm(workspace, files.ask_for_test_file)
        self.preparation.revealed.connect(self.scroll_to)

        target = form()
        target.addRow(label("Target"), self.target)
        browse = Button(
            "Open a file", "Open a file of your own (Ctrl+O), or drop it on the window", files.browse, "open"
        )
        browse.setFixedSize(38, 34)
        ticks = row(
            label("Features", "strong"),
            None,
            Button("All", "Use every column", self._tick_all, role="link"),
            Button("None", "Untick every column", lambda: workspace.prepare(features=()), role="link"),
        )
        preparation = Fold("Preparation", "Scaling, gaps, bins and testing", self.preparation, is_open=True)
        self._choices = holder(column(ticks, self.features, target, preparation, spacing=7))
        self.fill(
            *(label("DATA", "heading"), row(self.source, browse), self.notice, self.generating, self.painting),
            *(self.summary, self._moves, self.credit, self._adjust, self.notes, self._choices, None),
        )
        self.refresh()

    def refresh(self) -> None:
        source, recipe = self.workspace.source, self.workspace.recipe
        self._offer_sources(source)
        self.generating.setVisible(isinstance(source, Generated))
        self.painting.setVisible(isinstance(source, Painting))
        self._adjust.setVisible(isinstance(source, Path | Pasted))
        self._choices.setVisible(
            recipe is not None and not recipe.data.is_distances and recipe.method.takes is not Takes.NOTHING
        )
        self._show_moves(len(recipe.data.moved_rows) if recipe else 0)
        if isinstance(source, Generated):
            self.generating.show_source(source)
        if isinstance(source, Painting):
            self.painting.show_source(source)
        if not recipe:
            return
        data, preparation = recipe.data, recipe.preparation
        self.credit.setText(data.credit or (data.reading.summary() if data.reading else ""))
        self.credit.setVisible(bool(self.credit.text()))
        self.features.offer([c for c in data.columns if c.name != preparation.target], preparation.features)
        self.target.offer(
            [(None, "None"), *((c.name, c.name) for c in data.columns[data.pixels :])], preparation.target
        )
        self.preparation.show_recipe(recipe)
        self._describe(recipe)

    def _show_moves(self, count: int) -> None:
        self.moved.setText(f"{POINTS.count(count)} moved")
        show(self._moves, bool(count))

    def _offer_sources(self, source: Source | None) -> None:
        own: list[tuple[object, str]] = [(path, path.name) for path in self._files.recent]
        own += [(source, source.name)] if isinstance(source, Pasted | Kept) else []
        self.source.offer(
            [
                (HEADING, "Samples"),
                *((sample, sample.title) for sample in SAMPLES.values()),
                *((HEADING, "Make your own"), (Generated, "Generated")),
                *((title, title) for title in self.workspace.paintings),
                *[(HEADING, "Recent")] * bool(own),
                *own,
            ],
            source.title if isinstance(source, Painting) else Generated if isinstance(source, Generated) else source,
        )

    def _describe(self, recipe: Recipe) -> None:
        data, run = recipe.data, self.workspace.run
        summary, notes = data.noun.count(data.rows), data.notes
        if recipe.method.takes is Takes.NOTHING:
            summary = "This demonstration needs no data."
        elif run and (run.recipe.data.original is data.original or data.canvas):
            problem, notes = run.problem, notes + run.problem.notes
            summary += f", {problem.rows_filled:,} with gaps (filled in)" * bool(problem.rows_filled)
            summary += f", {problem.rows_dropped:,} with gaps (dropped)" * bool(problem.rows_dropped)
            if len(problem.test):
                summary += f"\n{len(problem.train):,} to train, {len(problem.test):,} to test"
            elif problem.rows + problem.rows_dropped < problem.data.rows:
                summary += f", {problem.rows:,} used"
        self.summary.setText(summary)
        self.notes.show_notes(data.original, notes, unasked=not isinstance(self.workspace.source, Sample))

    def _open(self, source: Source | str | type) -> None:
        if isinstance(source, str):
            self.workspace.paint(self.workspace.paintings[source])
        elif isinstance(source, Path):
            self._files.open(source)
        elif source is Generated:
            self.workspace.open(self.generating.wanted)
        elif not isinstance(source, type) and source != self.workspace.source:
            self.workspace.open(source)

    def _tick_all(self) -> None:
        usable = (c.name for c in self.features.ticks.columns if not c.identifier and c.missing < len(c.values))
        self.workspace.prepare(features=tuple(usable))
