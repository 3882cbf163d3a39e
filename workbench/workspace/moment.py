"""What is being looked at. Views derive their pictures from this, off the GUI thread."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from workbench.core.arrays import Mask
from workbench.core.dataset import Dataset
from workbench.core.method import Step
from workbench.core.offers.kernels import Comparing
from workbench.core.offers.neighbours import Neighbourly
from workbench.core.parameters import Parameters
from workbench.core.problem import Problem
from workbench.data.preparation import Preparation
from workbench.workspace.cache import Cache
from workbench.workspace.lens import Lens, Probe
from workbench.workspace.run import Run

Value = TypeVar("Value")
Offer = TypeVar("Offer", bound=Step)


@dataclass(frozen=True)
class Sight:
    """Data as it is being looked at, whether or not anything has run on it."""

    data: Dataset
    preparation: Preparation
    lens: Lens
    cache: Cache = field(compare=False)

    @property
    def subject(self) -> object:
        """A picture of another subject is stale, and must not be shown."""
        return self.data

    @property
    def selected(self) -> Mask | None:
        return self.lens.selection.rows if self.lens.selection else None

    def of_data(self, key: Hashable, derive: Callable[[], Value]) -> Value:
        return self.cache.get(self.data, key, derive)


@dataclass(frozen=True)
class Moment(Sight):
    """One step of a run."""

    run: Run
    index: int
    known: int  # steps computed so far
    complete: bool
    parameters: Parameters

    @property
    def subject(self) -> object:
        return self.run

    @property
    def problem(self) -> Problem:
        return self.run.problem

    @cached_property
    def step(self) -> Step:
        step, query = self.run.steps[self.index].read(self.parameters), self.lens.query
        is_asked = query and query[0] == self.index and len(query[1]) == len(self.problem.features)
        if query and is_asked and isinstance(step, Neighbourly):
            return step.asking(tuple(self.problem.in_model_units(np.array(query[1])).tolist()))
        return step.about(self.compared_rows(step), self.typed_pair) if isinstance(step, Comparing) else step

    @property
    def typed_pair(self) -> tuple[str, str] | None:
        pair = self.lens.pair
        return pair[1] if pair and pair[0] == self.index and self.problem.corpus else None

    def compared_rows(self, step: Comparing) -> tuple[int, int]:
        """Two training rows: the selected ones, as far as there are such, and else the step's."""
        chosen: list[int] = []
        if self.selected is not None:
            chosen = self.selected[self.problem.train.rows].nonzero()[0][:2].tolist()
        first, second = (*chosen, *step.pair()[len(chosen) :])
        return first, second

    @property
    def newest(self) -> Step:
        return self.run.steps[self.known - 1]

    def row_in_question(self, query: int) -> int:
        """Of the data set: the first selected row, or else that one of the rows that the model is tried on."""
        return int(self.problem.asked.rows[query] if self.selected is None else self.selected.argmax())

    @property
    def is_last(self) -> bool:
        return self.complete and self.index == self.known - 1

    @property
    def probe(self) -> Probe | None:
        return self.lens.probe if self.lens.probe and self.lens.probe.step == self.index else None

    @property
    def is_asking(self) -> bool:
        """Whether the next step is being guessed, so that the picture must not give it away."""
        return self.lens.quiz is not None and self.lens.quiz.step == self.index + 1 < self.known

    def offer(self, kind: type[Offer]) -> Offer:
        assert isinstance(self.step, kind)
        return self.step

    def of_step(self, key: Hashable, derive: Callable[[], Value]) -> Value:
        return self.cache.get(self.run, (key, self.index, self.parameters), derive)

    def of_run(self, key: Hashable, derive: Callable[[], Value]) -> Value:
        return self.cache.get(self.run, key, derive)

    def of_problem(self, key: Hashable, derive: Callable[[], Value]) -> Value:
        return self.cache.get(self.problem, key, derive)
