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
from workbench.core.parameters import Parameters
from workbench.core.progress import Progress, right_of_way
from workbench.core.reading import Alternative, ReadOptions, Unclear
from workbench.data.joining import with_test_file
from workbench.data.loading import Pasted, Source, load
from workbench.data.painting import PLAIN_CANVAS, Painting
from workbench.data.samples import SAMPLES
from workbench.data.testing import Testing
from workbench.methods import FAMILIES, METHODS
from workbench.workspace.carrying import lens_for, method_for
from workbench.workspace.crew import Crew, Lane
from workbench.workspace.easel import Easel, kept, next_title
from workbench.workspace.lens import Lens, Selection
from workbench.workspace.moment import Sight
from workbench.workspace.outcome import Outcome
from workbench.workspace.recipe import Recipe, suits
from workbench.workspace.run import Run, edits_before
from workbench.workspace.runner import Runner
from workbench.workspace.sweep import Sweep
from workbench.workspace.trouble import Pane, Remedy, Trouble
from workbench.workspace.work import Work

_SHOWN_LANES: tuple[Lane, ...] = ("load", "save", "export", "run", "sweep")
OFFERED_SAMPLE = 10_000


class Workspace:
    methods, families = METHODS, FAMILIES

    def __init__(self, is_pinned: bool = False) -> None:
        self.is_pinned = is_pinned  # its data then follows the live run's, and cannot be changed here
        self.source: Source | None = None
        self.options = ReadOptions()
        self.paintings = {PLAIN_CANVAS: Painting()}  # by title; choosing other data loses none of them
        self.easel, self.lens = Easel(), Lens()
        self.trouble: Trouble | None = None
        self.remark = ""  # about the last thing done, until the next
        self.first_step: int | None = None  # of a slide that goes through steps; a changed run starts there again
        self.crew = Crew()
        self.sweep: Sweep[Any] | None = None
        self._runner = Runner(self.crew, self.announce, self._refuse_run)
        self.player = self._runner.player
        self._parameters: dict[Method, Parameters] = {}  # as they were when each method was last left
        self._unwritten: Trouble | None = None
        self._changed_in: Pane = "model"
        self._outcome: tuple[object, Outcome | None] | None = None
        self._listeners: list[Callable[[], None]] = []

    @property
    def recipe(self) -> Recipe | None:
        return self._runner.recipe

    @property
    def run(self) -> Run | None:
        return self._runner.run

    @property
    def work(self) -> Work | None:
        return Work(self.source, self.options, self.recipe) if self.source and self.recipe else None

    @property
    def finished_run(self) -> Run | None:
        """Of the settings in the controls."""
        return self.run if self.run and self.run.complete and not self.out_of_date else None

    @property
    def out_of_date(self) -> bool:
        return self._runner.out_of_date

    @property
    def progress(self) -> Progress | None:
        return next(filter(None, map(self.crew.progress, _SHOWN_LANES)), None)

    def sight(self, ahead: int = 0) -> Sight | None:
        return self._runner.sight(self.lens, ahead)

    def outcome(self) -> Outcome | None:
        """None until it has been worked out, which the first call sets going."""
        if not (run := self.finished_run) or not self.recipe:
            return None
        key = self.recipe.result_key
        if not self._outcome or self._outcome[0] != key:
            self._outcome = key, None
            work = partial(Outcome.of, run, self.recipe.parameters)
            self.crew.start("outcome", work, lambda made: setattr(self, "_outcome", (key, made)), lambda _: None)
        return self._outcome[1]

    def uses(self, method: Method) -> bool:
        return self.recipe is not None and self.recipe.method is method

    def on_change(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def poll(self, seconds: float) -> None:
        self.crew.poll()
        self._runner.poll(seconds)
        if (quiz := self.lens.quiz) and self.finished_run and not 0 <= quiz.step - self.player.index <= 1:
            self.look(quiz=None)

    def cancel(self) -> None:
        lane = next((lane for lane in _SHOWN_LANES if self.crew.progress(lane)), None)
        if lane == "run" and self.recipe:
            self._runner.cancel()
            again = "Run again", partial(self._adopt, self.recipe, "model", None)
            self.complain(Trouble("model", "The run was stopped before its end.", (again,)))
        elif lane:
            self.crew.cancel(lane)
            self.announce()

    def close(self) -> None:
        self._listeners.clear()
        self.crew.close()

    def say(self, remark: str) -> None:
        self.remark = remark

    def write(self, lane: Lane, work: Callable[[Progress], None], done: Callable[[], None]) -> None:
        """The complaint about an earlier attempt goes."""

        def refused(refusal: Refusal) -> None:
            self.refuse("data", refusal)
            self._unwritten = self.trouble

        if self.trouble and self.trouble is self._unwritten:
            self.complain(None)
        self.crew.start(lane, work, lambda _: done(), refused)

    def complain(self, trouble: Trouble | None) -> None:
        self.trouble, self.remark = trouble, ""
        self.announce()

    # Data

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
            title = f"{next_title(self.paintings)}: {recipe.data.name}"
            try:
                self.paint(Painting.over(recipe.data, recipe.preparation.features, recipe.preparation.target, title))
            except Refusal as refusal:
                self.refuse("data", refusal)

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
        self.announce()

    def test_on(self, path: Path) -> None:
        if not (recipe := self.recipe):
            return

        def done(data: Dataset) -> None:
            if self.recipe and self.recipe.data is recipe.data:
                preparation = replace(self.recipe.preparation, testing=Testing("own"))
                self._change(replace(self.recipe, data=data, preparation=preparation), "data")

        work = partial(with_test_file, recipe.data, path, self.options, recipe.preparation.columns)
        self.crew.start("load", work, done, partial(self.refuse, "data"))

    # The recipe

    def choose_target(self, target: str | None) -> None:
        if self.recipe:
            self._change(self.recipe.with_target(target), "data")

    def prepare(self, **changes: Any) -> None:
        if self.recipe:
            self._change(self.recipe.with_preparation(replace(self.recipe.preparation, **changes)), "data")

    def choose_method(self, method: Method) -> None:
        if self.recipe and method is not self.recipe.method:
            self._parameters[self.recipe.method] = self.recipe.parameters
            self._adopt(self.recipe.with_method(method, self._parameters_of(method)), "model", None)

    def set_seed(self, seed: int) -> None:
        if self.recipe:
            self._change(replace(self.recipe, seed=seed, edits=()), "model")

    def set_parameters(self, changes: Mapping[str, object]) -> None:
        if not self.recipe:
            return
        try:
            parameters = self.recipe.parameters.changed(changes)
        except Refusal as refusal:
            self.refuse("model", refusal)
            return
        edits = self.recipe.edits if parameters.computed() == self.recipe.parameters.computed() else ()
        self._change(replace(self.recipe, parameters=parameters, edits=edits), "model")

    def set_from_picture(self, changes: Mapping[str, object]) -> None:
        """For parameters set on the picture, which may belong to another method than the controls show."""
        if self.run and self.uses(self.run.recipe.method):
            self.set_parameters(changes)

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
            self.crew.start("sweep", sweep.execute, lambda _: None, partial(self.refuse, "model"))

    # Other work

    def go_to(self, work: Work, lens: Lens, step: int | None, done: Run | None = None) -> None:
        """`done` is the work's run, if that exists already."""
        self.crew.cancel("load")
        self.source, self.options = work.source, work.options
        recipe = self._make_way_for(work.recipe, "model")
        self.lens = lens
        self._runner.go_to(recipe, step, done)
        self.announce()

    def bring_back(self, work: Work) -> None:
        """It is looked at as the present work is."""
        self.crew.cancel("load")
        if self.recipe and work.recipe.data.name != self.recipe.data.name:
            self.lens = Lens()
        self.source, self.options = work.source, work.options
        self._adopt(work.recipe, "model", None)

    def clear(self) -> None:
        self.crew.cancel("sweep")
        self.crew.cancel("outcome")
        self.source = self.sweep = self.trouble = self._outcome = None
        self._runner.clear()

    # Looking

    def look(self, **changes: Any) -> None:
        self.lens, self.remark = replace(self.lens, **changes), ""
        self.announce()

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

    def announce(self) -> None:
        with right_of_way():
            for listener in self._listeners:
                listener()

    def _take(self, source: Source, options: ReadOptions, again: bool, start_at: int | None, data: Dataset) -> None:
        if isinstance(source, Painting):
            self.paintings = kept(self.paintings, source, self.source)
        self.source, self.options = source, options
        if self.recipe and again and (self.recipe.data.images is None) == (data.images is None):
            self._adopt(self.recipe.with_data(data), "model", None)
            return
        method = method_for(data, self.recipe.method if self.recipe else None)
        self.lens = Lens()
        in_use = self._parameters | ({self.recipe.method: self.recipe.parameters} if self.recipe else {})
        self._parameters = {each: chosen.for_other_data() for each, chosen in in_use.items()}
        self._adopt(replace(Recipe.default(data, method), parameters=self._parameters_of(method)), "model", start_at)

    def _parameters_of(self, method: Method) -> Parameters:
        return self._parameters.get(method) or method.defaults.changed(method.opening)

    def _change(self, recipe: Recipe, pane: Pane) -> None:
        """Someone who is at the first step, or playing, starts over; anyone else sees the new result."""
        from_start = self.run and not self.player.following and (self.player.playing or self.player.index == 0)
        self._adopt(recipe, pane, 0 if from_start and self.first_step is None else self.first_step)

    def _adopt(self, recipe: Recipe, pane: Pane, start_at: int | None) -> None:
        with right_of_way():
            self._runner.adopt(self._make_way_for(recipe, pane), start_at)
            self.announce()

    def _make_way_for(self, recipe: Recipe, pane: Pane) -> Recipe:
        recipe = recipe.fitted()
        if self.sweep and not self.sweep.serves(recipe):
            self.crew.cancel("sweep")
            self.sweep = None
        if self.recipe:
            self.lens = lens_for(self.lens, self.recipe, recipe)
        self._changed_in = pane
        self.trouble, self.remark = None, ""
        return recipe

    def refuse(self, pane: Pane, refusal: Refusal) -> None:
        self.complain(Trouble(pane, str(refusal)))

    def _refuse_run(self, refusal: Refusal) -> None:
        assert self.recipe
        sample, data, message = SAMPLES[self.recipe.method.sample], self.recipe.data, str(refusal)
        offer: tuple[Remedy, ...] = ()
        if isinstance(refusal, TooManyRows):
            offer = ((f"Use a sample of {OFFERED_SAMPLE:,}", partial(self.prepare, sample=OFFERED_SAMPLE)),)
        elif isinstance(refusal, Unfit):
            offer = ((f"Try it on {sample.title}", partial(self.open, sample)),)
        if isinstance(refusal, Unfit) and not any(suits(method, data) for method in METHODS.values()):
            message = f"You can look through {data.name}, but none of the methods fits it. {message}"
        self.complain(Trouble(self._changed_in, message, offer) if data.rows else None)
