"""The work in hand. It lives on the GUI thread, which calls `poll` to collect what the workers have done."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal, Unfit
from workbench.core.method import Method
from workbench.core.offers import CentreEdit
from workbench.core.parameters import Parameters
from workbench.core.progress import Progress
from workbench.data.loading import Source, load
from workbench.data.options import ReadOptions, Unclear
from workbench.data.samples import SAMPLES
from workbench.methods import METHODS
from workbench.workspace.cache import Cache
from workbench.workspace.job import Job
from workbench.workspace.moment import Lens, Moment, Selection
from workbench.workspace.player import Player
from workbench.workspace.recipe import Recipe, suits
from workbench.workspace.run import Run, edits_before

Pane = Literal["data", "model"]

# Its start lies far from the answer, so that the first thing a newcomer sees is centres on the move.
WELCOME_SEED = 2


@dataclass(frozen=True, eq=False)
class Trouble:
    """A problem in plain words, for the pane where it arose, with anything that one click would mend."""

    pane: Pane
    message: str
    remedies: tuple[tuple[str, Callable[[], None]], ...] = ()


@dataclass(frozen=True)
class _Opening:
    source: Source
    options: ReadOptions
    start_at: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class _Loading:
    job: Job[Dataset]
    opening: _Opening


@dataclass(frozen=True)
class _Running:
    job: Job[None]
    run: Run
    start_at: int | None
    pane: Pane


class Workspace:
    """`recipe` is what the controls say; `run` is what is on show, which is the last one that gave a step."""

    methods = tuple(METHODS.values())

    def __init__(self) -> None:
        self.source: Source | None = None
        self.recipe: Recipe | None = None
        self.run: Run | None = None
        self.lens = Lens()
        self.trouble: Trouble | None = None
        self.player = Player()
        self._readings: Parameters | None = None
        self._parameters = {method: method.defaults.changed(method.opening) for method in self.methods}
        self._cache = Cache()
        self._loading: _Loading | None = None
        self._running: _Running | None = None
        self._abandoned: list[Job[Any]] = []
        self._listeners: list[Callable[[], None]] = []

    def on_change(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def _announce(self) -> None:
        for listener in self._listeners:
            listener()

    @property
    def progress(self) -> Progress | None:
        """Of the loading or the run under way."""
        busy = self._loading or self._running
        return busy.job.progress if busy else None

    @property
    def out_of_date(self) -> bool:
        """Whether the picture belongs to other settings than those in the controls."""
        return bool(self.run and self.recipe and self.run.recipe.run_key != self.recipe.run_key)

    def moment(self, ahead: int = 0) -> Moment | None:
        if not self.run or not self._readings:
            return None
        complete, known = self.run.complete, len(self.run.steps)
        index = min(self.player.index + ahead, known - 1)
        lens = self.lens if self.recipe and self.recipe.data is self.run.recipe.data else Lens()
        return Moment(self.run, index, known, complete, self._readings, lens, self._cache)

    def open(self, source: Source, options: ReadOptions | None = None) -> None:
        self._load(_Opening(source, options or ReadOptions()))

    def _load(self, opening: _Opening) -> None:
        """The present work stays until the new data has been read."""
        self._abandon(self._loading)
        self._loading = _Loading(Job(partial(load, opening.source, opening.options)), opening)
        self.complain(None)

    def begin(self, source: Source | None, options: ReadOptions) -> None:
        """Open the first data, with a run that waits at its first step."""
        self._load(_Opening(source or SAMPLES["penguins"], options, 0, 0 if source else WELCOME_SEED))

    def uses(self, method: Method) -> bool:
        return self.recipe is not None and self.recipe.method is method

    def choose_target(self, target: str | None) -> None:
        if self.recipe:
            self._change(self.recipe.with_target(target), "data")

    def choose_method(self, method: Method) -> None:
        if self.recipe and method is not self.recipe.method:
            self._adopt(self.recipe.with_method(method, self._parameters[method]), "model", None)

    def prepare(self, **changes: Any) -> None:
        if self.recipe:
            preparation = replace(self.recipe.preparation, **changes)
            self._change(replace(self.recipe, preparation=preparation, edits=()), "data")

    def set_seed(self, seed: int) -> None:
        if self.recipe:
            self._change(replace(self.recipe, seed=seed, edits=()), "model")

    def set_parameters(self, changes: Mapping[str, object]) -> None:
        if not self.recipe:
            return
        try:
            parameters = self.recipe.parameters.changed(changes)
        except Refusal as refusal:
            self.complain(Trouble("model", str(refusal)))
            return
        self._parameters[self.recipe.method] = parameters
        edits = self.recipe.edits if parameters.computed() == self.recipe.parameters.computed() else ()
        self._change(replace(self.recipe, parameters=parameters, edits=edits), "model")

    def set_reading(self, name: str, value: object) -> None:
        """For a parameter set on the picture, which may belong to another method than the controls show."""
        if self.run and self.uses(self.run.recipe.method):
            self.set_parameters({name: value})

    def edit_centre(self, edit: CentreEdit) -> None:
        """Edits made at later steps are dropped, since those steps no longer happen."""
        if self.run:
            edits = (*edits_before(self.run.recipe.edits, edit.after_step), edit)
            self._adopt(replace(self.run.recipe, edits=edits), "model", edit.after_step + 1)

    def clear_edits(self) -> None:
        if self.recipe and self.recipe.edits:
            self._adopt(replace(self.recipe, edits=()), "model", self.recipe.edits[0].after_step)

    def look(self, **changes: Any) -> None:
        self.lens = replace(self.lens, **changes)
        self._announce()

    def select(self, rows: Mask | None) -> None:
        self.look(selection=Selection(rows) if rows is not None and rows.any() else None)

    def select_rows(self, data: Dataset, rows: Ints) -> None:
        """A picture of data that has since been replaced selects nothing."""
        if self.recipe and data is self.recipe.data:
            chosen = np.zeros(data.rows, bool)
            chosen[rows] = True
            self.select(chosen)

    def complain(self, trouble: Trouble | None) -> None:
        self.trouble = trouble
        self._announce()

    def cancel(self) -> None:
        """Steps computed so far stay."""
        if self._loading:
            self._abandon(self._loading)
            self._loading = None
            self._announce()
        elif running := self._running:
            self._abandon(running)
            self._running = None
            self._drop_picture_of_other_data()
            again = partial(self._start, running.run.recipe, running.pane, running.start_at)
            self.complain(Trouble("model", "The run was stopped before its end.", (("Run again", again),)))

    def close(self) -> None:
        self._abandon(self._loading)
        self._abandon(self._running)
        self._loading = self._running = None
        self._listeners.clear()
        for job in self._abandoned:
            job.join()

    def poll(self, seconds: float) -> None:
        if self._abandoned:
            self._abandoned = [job for job in self._abandoned if not job.done]
        if self._loading and self._loading.job.done:
            self._finish_loading(self._loading)
        if running := self._running:
            done = running.job.done
            if running.run is not self.run and len(running.run.steps) > (running.start_at or 0):
                self._show(running)
            if done:
                self._finish_run(running)
        self.player.advance(seconds, computing=self._running is not None)

    def _abandon(self, work: _Loading | _Running | None) -> None:
        if work:
            work.job.progress.cancel()
            self._abandoned.append(work.job)

    def _change(self, recipe: Recipe, pane: Pane) -> None:
        """Someone who is at the first step, or playing, starts over; anyone else sees the new result."""
        from_start = self.run and not self.player.following and (self.player.playing or self.player.index == 0)
        self._adopt(recipe, pane, 0 if from_start else None)

    def _adopt(self, recipe: Recipe, pane: Pane, start_at: int | None) -> None:
        running, self.recipe, self.trouble = self._running, recipe, None
        if running and running.run.recipe.run_key == recipe.run_key:
            self._read_result()
        elif self.run and self.run.complete and not self.out_of_date:
            self._abandon(running)
            self._running = None
            self._read_result()
        else:
            self._start(recipe, pane, start_at)
        self._announce()

    def _start(self, recipe: Recipe, pane: Pane, start_at: int | None) -> None:
        self._abandon(self._running)
        run = Run(recipe, self.run)
        self._running = _Running(Job(run.execute), run, start_at, pane)
        self.complain(None)

    def _show(self, running: _Running) -> None:
        self.run, self._readings = running.run, None
        self._cache.keep_only(self.run.problem)
        self.player.load(self.run.steps, running.start_at)
        self._read_result()
        self._announce()

    def _read_result(self) -> None:
        """Apply the parameters that only read the result. If they are impossible, the last good ones stay."""
        if not self.run or not self.recipe or self.out_of_date:
            return
        parameters = self.recipe.parameters
        try:
            self.run.steps[0].read(parameters)
            self._readings = parameters
        except Refusal as refusal:
            self._readings = self._readings or parameters.with_least_readings()
            self.trouble = Trouble("model", str(refusal))

    def _finish_run(self, running: _Running) -> None:
        self._running = None
        try:
            running.job.result()
        except Refusal as refusal:
            self._drop_picture_of_other_data()
            sample = SAMPLES[running.run.recipe.method.sample]
            offer = ((f"Try it on {sample.title}", partial(self.open, sample)),)
            self.trouble = Trouble(running.pane, str(refusal), offer if isinstance(refusal, Unfit) else ())
        self._announce()

    def _drop_picture_of_other_data(self) -> None:
        if self.run and self.recipe and self.run.recipe.data is not self.recipe.data:
            self.run = None
            self.player.load((), None)
            self._cache.keep_only()

    def _finish_loading(self, loading: _Loading) -> None:
        self._loading, opening = None, loading.opening
        try:
            data = loading.job.result()
        except Unclear as unclear:
            answers = tuple(
                (
                    f"Read it as {meaning}",
                    partial(self.open, opening.source, replace(opening.options, **{unclear.option: answer})),
                )
                for answer, meaning in unclear.answers.items()
            )
            self.complain(Trouble("data", str(unclear), answers))
        except Refusal as refusal:
            self.complain(Trouble("data", str(refusal)))
        else:
            preferred = (self.recipe.method, *self.methods) if self.recipe else self.methods
            method = next((method for method in preferred if suits(method, data)), preferred[0])
            self.source, self.lens = opening.source, Lens()
            recipe = replace(Recipe.default(data, method), parameters=self._parameters[method], seed=opening.seed)
            self._adopt(recipe, "model", opening.start_at)
