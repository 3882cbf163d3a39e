"""Keeps the run on show in step with the recipe."""

from collections.abc import Callable

from workbench.core.errors import Refusal
from workbench.core.parameters import Parameters
from workbench.workspace.cache import Cache
from workbench.workspace.crew import Crew
from workbench.workspace.lens import Lens
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.player import Player
from workbench.workspace.recipe import Recipe
from workbench.workspace.run import Run

# A run that ends sooner than this is shown only when it has ended, so that its first steps do not flash by.
SETTLING_SECONDS = 0.1


class Runner:
    """`recipe` is what the controls say; `run` is what is on show, which is the last one that gave a step."""

    def __init__(self, crew: Crew, changed: Callable[[], None], refused: Callable[[Refusal], None]) -> None:
        self._crew, self._changed, self._refused = crew, changed, refused
        self.recipe: Recipe | None = None
        self.run: Run | None = None
        self.player = Player()
        self._cache = Cache()
        self._readings: Parameters | None = None
        self._coming: Run | None = None  # started last, and perhaps on show by now
        self._start_at: int | None = None
        self._waited = 0.0
        self._lens = Lens()  # the last one that belonged to the run on show
        self._is_leaving = False

    @property
    def is_computing(self) -> bool:
        return self._crew.progress("run") is not None

    @property
    def out_of_date(self) -> bool:
        """Whether the picture belongs to other settings than those in the controls."""
        return bool(self.run and self.recipe and self.run.recipe.run_key != self.recipe.run_key)

    def sight(self, lens: Lens, ahead: int) -> Sight | None:
        if not self.recipe or (not self.run and self.is_computing):
            return None
        if not self.run or not self._readings:
            return Sight(self.recipe.data, self.recipe.preparation, lens.on(self.recipe.data.rows), self._cache)
        run, complete, known = self.run, self.run.complete, len(self.run.steps)
        index = min(self.player.index + ahead, known - 1)
        is_other_data = self.recipe.data.original is not run.recipe.data.original
        lens = self._lens = self._lens if is_other_data or (self._is_leaving and self.out_of_date) else lens
        lens = lens.on(run.recipe.data.rows)
        return Moment(
            run.recipe.data, run.recipe.preparation, lens, self._cache, run, index, known, complete, self._readings
        )

    def adopt(self, recipe: Recipe, start_at: int | None) -> None:
        """With no step to start at, the player follows the run to its end."""
        self.recipe, self._is_leaving = recipe, False
        if self.is_computing and self._coming and self._coming.recipe.run_key == recipe.run_key:
            self._read_result()
        elif self.run and self.run.complete and not self.out_of_date:
            self._crew.cancel("run")
            self._read_result()
        else:
            self._coming, self._start_at, self._waited = Run(recipe, self.run), start_at, 0.0
            self._crew.start("run", self._coming.execute, lambda _: self._finish(), self._fail)

    def go_to(self, recipe: Recipe, step: int | None, done: Run | None) -> None:
        """For other work altogether. `done` is its run, if that exists already."""
        self.player.playing = False
        if done and done.complete and done.recipe.run_key == recipe.run_key:
            self._crew.cancel("run")
            self.recipe, self._coming, self._start_at = recipe, done, step
            self._show()
        self.adopt(recipe, step)
        self._start_at, self._is_leaving = step, True
        if self.run and not self.out_of_date:
            self.player.load(self.run.steps, step)

    def clear(self) -> None:
        self._crew.cancel("run")
        self.recipe = self.run = self._coming = None
        self.player.load((), None)
        self._cache.keep_only()

    def cancel(self) -> None:
        """Steps computed so far stay."""
        self._crew.cancel("run")
        self._drop_picture_of_other_data()

    def poll(self, seconds: float) -> None:
        if self.is_computing:
            self._waited += seconds
            if self._waited > SETTLING_SECONDS:
                self._show()
        self.player.advance(seconds, self.is_computing)

    def _show(self) -> None:
        run = self._coming
        if run and run is not self.run and (run.complete or len(run.steps) > (self._start_at or 0)):
            self.run, self._readings = run, None
            self._cache.keep_only(run.problem, run.recipe.data)
            self.player.load(run.steps, self._start_at)
            self._read_result()
            self._changed()

    def _finish(self) -> None:
        self._show()
        self._changed()

    def _fail(self, refusal: Refusal) -> None:
        self._coming, self._is_leaving = None, False
        self._drop_picture_of_other_data()
        self._refused(refusal)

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
            self._refused(refusal)

    def _drop_picture_of_other_data(self) -> None:
        if self.recipe and (not self.run or self.run.recipe.data is not self.recipe.data):
            self.run = None
            self.player.load((), None)
            self._cache.keep_only(self.recipe.data)
