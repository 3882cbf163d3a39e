"""Running a recipe. The window, the command line and the benchmarks all come through here."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.errors import Refusal
from workbench.core.method import Step, last_of
from workbench.core.offers.clusters import CentreEdit, Centres
from workbench.core.offers.general import Predicting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.workspace.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Validation:
    """Every row, thinned out or not, as predicted when its fold was left out."""

    rows: Ints
    truth: Array
    predicted: Array
    folds: Ints


class Run:
    """The timeline of one recipe. A worker only appends to `steps`, so any thread may read it meanwhile."""

    problem: Problem  # set before the first step

    def __init__(self, recipe: Recipe, earlier: "Run | None" = None) -> None:
        """An earlier run lends its prepared data, and its steps if the recipe only adds an edit to them."""
        self.recipe = recipe
        self.steps: list[Step] = []
        self.validation: Validation | None = None
        # After points were moved by hand: where the centres would have ended without that.
        self.unmoved_centres: Floats | None = None
        self.seconds = 0.0
        self.complete = False
        self._known_steps: Sequence[Step] = ()
        if earlier and earlier.recipe.problem_key == recipe.problem_key:
            self.problem = earlier.problem
            if _adds_an_edit(recipe, earlier.recipe):
                self._known_steps = earlier.steps[: recipe.edits[-1].after_step + 1]

    def execute(self, progress: Progress) -> None:
        started, recipe = time.perf_counter(), self.recipe
        folds: tuple[int, Iterator[Problem]] = 0, iter(())
        if not hasattr(self, "problem") or recipe.preparation.testing.cross_validates:
            preparer = recipe.preparer(progress)
            self.problem, folds = getattr(self, "problem", None) or preparer.problem(), preparer.folds()
        if self._known_steps:
            steps = _edited(iter(self._known_steps), recipe.edits[-1], progress)
        else:
            steps = self._with_edits(self.problem, progress)
        for step in steps:
            progress.check()
            self.steps.append(step)
        if isinstance(last := self.steps[-1], Predicting):
            last.test_predictions()
        if isinstance(last, Centres) and recipe.data.unmoved:
            with suppress(Refusal):  # the move may be what made the run possible
                unmoved = last_of(
                    self._with_edits(replace(recipe, data=recipe.data.unmoved).preparer(progress).problem(), progress)
                )
                self.unmoved_centres = unmoved.centres if isinstance(unmoved, Centres) else None
        self._cross_validate(*folds, progress)
        self.seconds, self.complete = time.perf_counter() - started, True

    def _with_edits(self, problem: Problem, progress: Progress) -> Iterator[Step]:
        steps = self._unedited(problem, progress)
        for edit in self.recipe.edits:
            steps = _edited(steps, edit, progress)
        return steps

    def _unedited(self, problem: Problem, progress: Progress) -> Iterator[Step]:
        recipe = self.recipe
        return recipe.method.run(problem, recipe.parameters, recipe.random(), progress)

    def _cross_validate(self, count: int, folds: Iterator[Problem], progress: Progress) -> None:
        if not count or not isinstance(self.steps[-1], Predicting):
            return
        parts = []
        for done, fold in enumerate(folds):
            progress.report(f"Testing fold {done + 1:,} of {count:,}", done / count)
            last = last_of(self._unedited(fold, progress.quiet()))
            assert isinstance(last, Predicting)
            parts.append((fold.test.rows, fold.test.y, last.test_predictions(), np.full(len(fold.test), done)))
        joined = list(map(np.concatenate, zip(*parts, strict=True)))
        order = np.argsort(joined[0])
        self.validation = Validation(*(each[order] for each in joined))


def _adds_an_edit(recipe: Recipe, earlier: Recipe) -> bool:
    if not recipe.edits or recipe.run_key[:-1] != earlier.run_key[:-1]:
        return False
    return recipe.edits[:-1] == edits_before(earlier.edits, recipe.edits[-1].after_step)


def edits_before(edits: tuple[CentreEdit, ...], step: int) -> tuple[CentreEdit, ...]:
    """The edits that have taken effect by that step."""
    return tuple(edit for edit in edits if edit.after_step < step)


def _edited(steps: Iterator[Step], edit: CentreEdit, progress: Progress) -> Iterator[Step]:
    last = None
    for last in islice(steps, edit.after_step + 1):
        yield last
    if not isinstance(last, Centres) or not _is_possible(edit, last):
        raise Refusal("A change to the centres does not fit this run. Discard your changes.")
    yield from last.resume(edit, progress)


def _is_possible(edit: CentreEdit, step: Centres) -> bool:
    """One that comes from a file may not be."""
    has_place = edit.position is None or len(edit.position) == step.centres.shape[1]
    return has_place and edit.cluster in (None, *step.numbers)
