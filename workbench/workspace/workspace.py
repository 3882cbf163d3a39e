"""The work in hand, and everything that a user can ask of it.

It lives on the GUI thread, which calls `poll` to collect what the workers have done.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal, TooManyRows, Unfit
from workbench.core.method import Method
from workbench.core.offers.clusters import CentreEdit
from workbench.core.offers.trees import Growing
from workbench.core.progress import Progress
from workbench.core.reading import Alternative, ReadOptions, Unclear
from workbench.data.joining import with_test_file
from workbench.data.loading import Pasted, Source, load
from workbench.data.painting import PLAIN_CANVAS, Painting
from workbench.data.samples import SAMPLES
from workbench.data.testing import Testing
from workbench.methods import FAMILIES, METHODS
from workbench.workspace.crew import Crew, Lane
from workbench.workspace.dot import export_dot
from workbench.workspace.easel import Easel
from workbench.workspace.history import History, Work
from workbench.workspace.moment import Lens, Moment, Selection, Sight
from workbench.workspace.recipe import Recipe, suits
from workbench.workspace.results import export_rows
from workbench.workspace.run import Run, edits_before
from workbench.workspace.runner import Runner
from workbench.workspace.sweep import Sweep
from workbench.workspace.trouble import Pane, Remedy, Trouble

_SHOWN_LANES: tuple[Lane, ...] = ("load", "export", "run", "sweep")
OFFERED_SAMPLE = 10_000


class Workspace:
    methods, families = tuple(METHODS.values()), FAMILIES

    def __init__(self) -> None:
        self.source: Source | None = None
        self.options = ReadOptions()
        self.paintings = {PLAIN_CANVAS: Painting()}  # by title; choosing other data loses none of them
        self.easel, self.lens, self.history = Easel(), Lens(), History()
        self.trouble: Trouble | None = None
        self.remark = ""  # about the last thing done, until the next
        self.crew = Crew()
        self.sweep: Sweep[Any] | None = None
        self._runner = Runner(self.crew, self._announce, self._refuse_run)
        self.player = self._runner.player
        self._parameters = {method: method.defaults.changed(method.opening) for method in self.methods}
        self._changed_in: Pane = "model"
        self._listeners: list[Callable[[], None]] = []

    @property
    def recipe(self) -> Recipe | None:
        return self._runner.recipe

    @property
    def run(self) -> Run | None:
        return self._runner.run

    @property
    def out_of_date(self) -> bool:
        return self._runner.out_of_date

    @property
    def progress(self) -> Progress | None:
        return next(filter(None, map(self.crew.progress, _SHOWN_LANES)), None)

    def sight(self, ahead: int = 0) -> Sight | None:
        return self._runner.sight(self.lens, ahead)

    def uses(self, method: Method) -> bool:
        return self.recipe is not None and self.recipe.method is method

    def on_change(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def poll(self, seconds: float) -> None:
        self.crew.poll()
        self._runner.poll(seconds)

    def cancel(self) -> None:
        lane = next((lane for lane in _SHOWN_LANES if self.crew.progress(lane)), None)
        if lane == "run" and self.recipe:
            self._runner.cancel()
            again = "Run again", partial(self._adopt, self.recipe, "model", None)
            self.complain(Trouble("model", "The run was stopped before its end.", (again,)))
        elif lane:
            self.crew.cancel(lane)
            self._announce()

    def close(self) -> None:
        self._listeners.clear()
        self.crew.close()

    def complain(self, trouble: Trouble | None) -> None:
        self.trouble, self.remark = trouble, ""
        self._announce()

    # Data

    def begin(self, source: Source | None, options: ReadOptions) -> None:
        """Open the first data, with a run that waits at its first step."""
        self.open(source or SAMPLES["penguins"], options, start_at=0)

    def open(
        self, source: Source, options: ReadOptions | None = None, *, again: bool = False, start_at: int | None = None
    ) -> None:
        """The present work stays until the data has been read. `again` keeps the choices made for it."""
        options = options or ReadOptions()

        def refused(refusal: Refusal) -> None:
            answers = refusal.answers if isinstance(refusal, Unclear) else ()
            remedies = tuple((a.label, partial(self.open, source, a.applied_to(options), again=again)) for a in answers)
            unread = (source, options) if isinstance(source, Path | Pasted) else None
            self.complain(Trouble("data", str(refusal), remedies, unread))

        self.crew.start(
            "load", partial(load, source, options), partial(self._take, source, options, again, start_at), refused
        )
        self.complain(None)

    def reload(self, alternative: Alternative | None = None) -> None:
        if self.source:
            self.open(self.source, alternative.applied_to(self.options) if alternative else self.options, again=True)

    def paint(self, painting: Painting) -> None:
        self.crew.cancel("load")
        is_same_canvas = isinstance(self.source, Painting) and self.source.title == painting.title
        self._take(painting, ReadOptions(), is_same_canvas, None, painting.dataset(Progress()))

    def paint_over(self) -> None:
        if recipe := self.recipe:
            title = f"Painted {len(self.paintings) + 1}: {recipe.data.name}"
            try:
                self.paint(Painting.over(recipe.data, recipe.preparation.features, recipe.preparation.target, title))
            except Refusal as refusal:
                self._refuse("data", refusal)

    def move_point(self, row: int, values: Mapping[str, float]) -> None:
        """A painting keeps the move. Other data remembers where the point was."""
        if isinstance(painting := self.source, Painting):
            self.paint(painting.with_point_at(row, values))
        elif recipe := self.recipe:
            self._adopt(replace(recipe, data=recipe.data.with_row_moved(row, values)), "data", None)

    def put_points_back(self) -> None:
        if (recipe := self.recipe) and recipe.data.unmoved:
            self._adopt(replace(recipe, data=recipe.data.unmoved), "data", None)

    def choose_tool(self, **changes: Any) -> None:
        self.easel = replace(self.easel, **changes)
        self._announce()

    def test_on(self, path: Path) -> None:
        if not (recipe := self.recipe):
            return

        def done(data: Dataset) -> None:
            if self.recipe and self.recipe.data is recipe.data:
                preparation = replace(self.recipe.preparation, testing=Testing("own"))
                self._change(replace(self.recipe, data=data, preparation=preparation), "data")

        needed = (*recipe.preparation.features, recipe.preparation.target or "")
        work = partial(with_test_file, recipe.data, path, self.options, needed)
        self.crew.start("load", work, done, partial(self._refuse, "data"))

    def export(self, path: Path, only_selected: bool) -> None:
        """The rows, with what the step on screen says of each."""
        if sight := self.sight():
            result = (sight.run, sight.step, sight.is_last) if isinstance(sight, Moment) else None
            self._write(path, partial(export_rows, path, sight.data, result, sight.selected if only_selected else None))

    @property
    def has_tree(self) -> bool:
        return self.run is not None and isinstance(self.run.steps[0], Growing)

    def export_tree(self, path: Path) -> None:
        if isinstance(moment := self.sight(), Moment) and isinstance(step := moment.step, Growing):
            self._write(path, partial(export_dot, path, step, moment.problem))

    def _write(self, path: Path, write: Callable[[Progress], None]) -> None:
        def done(_: None) -> None:
            self.remark = f"Saved {path.name}"

        if self.crew.progress("export"):
            self._refuse("data", Refusal("Another export is still being written. Wait for it, or cancel it."))
        else:
            self.crew.start("export", write, done, partial(self._refuse, "data"))

    # The recipe

    def choose_target(self, target: str | None) -> None:
        if self.recipe:
            self._change(self.recipe.with_target(target), "data")

    def prepare(self, **changes: Any) -> None:
        if self.recipe:
            self._change(self.recipe.with_preparation(replace(self.recipe.preparation, **changes)), "data")

    def choose_method(self, method: Method) -> None:
        if self.recipe and method is not self.recipe.method:
            self._adopt(self.recipe.with_method(method, self._parameters[method]), "model", None)

    def set_seed(self, seed: int) -> None:
        if self.recipe:
            self._change(replace(self.recipe, seed=seed, edits=()), "model")

    def set_parameters(self, changes: Mapping[str, object]) -> None:
        if not self.recipe:
            return
        try:
            parameters = self.recipe.parameters.changed(changes)
        except Refusal as refusal:
            self._refuse("model", refusal)
            return
        edits = self.recipe.edits if parameters.computed() == self.recipe.parameters.computed() else ()
        self._change(replace(self.recipe, parameters=parameters, edits=edits), "model")

    def set_reading(self, name: str, value: object, **more: object) -> None:
        """For a parameter set on the picture, which may belong to another method than the controls show."""
        if self.run and self.uses(self.run.recipe.method):
            self.set_parameters({name: value, **more})

    def edit_centre(self, run: Run, edit: CentreEdit) -> None:
        """Edits made at later steps are dropped, since those steps no longer happen."""
        if self.recipe and run.recipe.run_key[:-1] == self.recipe.run_key[:-1]:
            edits = (*edits_before(run.recipe.edits, edit.after_step), edit)
            self._adopt(replace(run.recipe, edits=edits), "model", edit.after_step + 1)

    def clear_edits(self) -> None:
        if self.recipe and self.recipe.edits:
            self._adopt(replace(self.recipe, edits=()), "model", self.recipe.edits[0].after_step)

    def start_sweep(self, sweep: Sweep[Any]) -> None:
        """Trials already made for the same settings are kept."""
        if self.recipe and sweep.serves(self.recipe):
            sweep.inherit(self.sweep)
            self.sweep = sweep
            self.crew.start("sweep", sweep.execute, lambda _: None, partial(self._refuse, "model"))

    # Going back

    def checkpoint(self) -> None:
        """For when an edit has ended, so that a drag counts once."""
        if self.recipe and self.source and not self.crew.progress("load"):
            self.history.record(Work(self.source, self.options, self.recipe))

    def undo(self) -> None:
        self.crew.cancel("load")
        self.checkpoint()
        self.bring_back(self.history.undo())

    def redo(self) -> None:
        self.checkpoint()
        self.bring_back(self.history.redo())

    def bring_back(self, work: Work | None) -> None:
        if work:
            self.crew.cancel("load")
            if self.recipe and work.recipe.data.name != self.recipe.data.name:
                self.lens = Lens()
            self._take_source(work.source, work.options)
            self._adopt(work.recipe, "model", None)

    # Looking

    def look(self, **changes: Any) -> None:
        self.lens, self.remark = replace(self.lens, **changes), ""
        self._announce()

    def select(self, rows: Mask | None) -> None:
        self.look(
            selection=Selection(rows) if rows is not None and rows.any() else None, typed=None, text=None, pair=None
        )

    def select_rows(self, data: Dataset, rows: Ints) -> None:
        """A picture of data that has since been replaced selects nothing."""
        if self.recipe and data.original is self.recipe.data.original:
            chosen = np.zeros(data.rows, bool)
            chosen[rows] = True
            self.select(chosen)

    def _announce(self) -> None:
        for listener in self._listeners:
            listener()

    def _take_source(self, source: Source, options: ReadOptions) -> None:
        self.source, self.options = source, options
        if isinstance(source, Painting):
            self.paintings[source.title] = source

    def _take(self, source: Source, options: ReadOptions, again: bool, start_at: int | None, data: Dataset) -> None:
        self._take_source(source, options)
        if self.recipe and again and (self.recipe.data.images is None) == (data.images is None):
            self._adopt(self.recipe.with_data(data), "model", None)
            return
        # Texts with classes are first shown to a method that was made for them.
        is_text = any(data.column(name).holds_sentences for name in data.starting_features)
        others = sorted(self.methods, key=lambda method: is_text and method.sample != "novels")
        preferred = (self.recipe.method, *others) if self.recipe else others
        method = next((method for method in preferred if suits(method, data)), preferred[0])
        self.lens = Lens()
        self._parameters = {each: chosen.for_other_data() for each, chosen in self._parameters.items()}
        self._adopt(replace(Recipe.default(data, method), parameters=self._parameters[method]), "model", start_at)

    def _change(self, recipe: Recipe, pane: Pane) -> None:
        """Someone who is at the first step, or playing, starts over; anyone else sees the new result."""
        from_start = self.run and not self.player.following and (self.player.playing or self.player.index == 0)
        self._adopt(recipe, pane, 0 if from_start else None)

    def _adopt(self, recipe: Recipe, pane: Pane, start_at: int | None) -> None:
        recipe = recipe.fitted()
        if self.sweep and not self.sweep.serves(recipe):
            self.crew.cancel("sweep")
            self.sweep = None
        if self.recipe and recipe.data.original is not self.recipe.data.original:
            self.lens = replace(self.lens, selection=None, sort=None, first_column=0, typed=None)
            self.lens = replace(self.lens, query=None, text=None, pair=None)
        if self.recipe and recipe.preparation.features != self.recipe.preparation.features:
            self.lens = replace(self.lens, query=None)
        if self.recipe and recipe.run_key != self.recipe.run_key:
            self.lens = replace(self.lens, probe=None, folded=frozenset())
        self._parameters[recipe.method], self._changed_in = recipe.parameters, pane
        self.trouble, self.remark = None, ""
        self._runner.adopt(recipe, start_at)
        self._announce()

    def _refuse(self, pane: Pane, refusal: Refusal) -> None:
        self.complain(Trouble(pane, str(refusal)))

    def _refuse_run(self, refusal: Refusal) -> None:
        assert self.recipe
        sample, data, message = SAMPLES[self.recipe.method.sample], self.recipe.data, str(refusal)
        offer: tuple[Remedy, ...] = ()
        if isinstance(refusal, TooManyRows):
            offer = ((f"Use a sample of {OFFERED_SAMPLE:,}", partial(self.prepare, sample=OFFERED_SAMPLE)),)
        elif isinstance(refusal, Unfit):
            offer = ((f"Try it on {sample.title}", partial(self.open, sample)),)
        if isinstance(refusal, Unfit) and not any(suits(method, data) for method in self.methods):
            message = f"You can look through {data.name}, but none of the methods fits it. {message}"
        self.complain(Trouble(self._changed_in, message, offer) if data.rows else None)
