"""A recipe is the frozen value that determines a run."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.dataset import Dataset, Kind
from workbench.core.method import Method, Takes, Task
from workbench.core.offers.clusters import CentreEdit
from workbench.core.parameters import Outline, Parameters, Setting
from workbench.core.progress import Progress
from workbench.data.preparation import Preparation, Scale
from workbench.data.preparer import Preparer
from workbench.data.roles import default_features, default_target
from workbench.data.testing import Testing

# Keeps a method's random numbers apart from those of the split. Any other number would do; with this one, the
# k-means that a newcomer sees first starts far enough from its answer for the centres to be seen moving.
METHOD_STREAM = 31


@dataclass(frozen=True)
class Recipe:
    data: Dataset
    preparation: Preparation
    method: Method
    parameters: Parameters
    seed: int = 0
    edits: tuple[CentreEdit, ...] = ()

    @classmethod
    def default(cls, data: Dataset, method: Method, target: str | None = None) -> "Recipe":
        target = target or default_target(data, method.task)
        preparation = Preparation(
            default_features(data, method.task, target),
            target,
            _default_scale(data, method),
            "keep" if method.keeps_gaps else "fill",
            testing=Testing("own" if data.own_test_rows else data.starting_test or "holdout"),
        )
        return cls(data, preparation, method, method.defaults)

    def with_method(self, method: Method, parameters: Parameters) -> "Recipe":
        """Choices that the user made carry over; those still at their defaults follow the new method."""
        own = self.preparation
        chosen_target = own.target if own.target != default_target(self.data, self.method.task) else None
        if chosen_target and method.task is Task.REGRESS and self.data.column(chosen_target).coded:
            chosen_target = None
        old, new = (Recipe.default(self.data, each, chosen_target).preparation for each in (self.method, method))
        # Labels that were the target are still worth comparing clusters with.
        target = new.target or (own.target if own.target and self.data.column(own.target).coded else None)
        target = target or (own.target if method.task is not Task.CLUSTER else None)
        features = new.features if own.features == old.features else own.features
        preparation = replace(
            own,
            features=tuple(name for name in features if name != target),
            target=target,
            scale=new.scale if own.scale == old.scale else own.scale,
            thinning=own.thinning if target == own.target and method.task is not Task.CLUSTER else None,
            missing=new.missing if own.missing in (old.missing, "keep") else own.missing,
        )
        return Recipe(self.data, preparation, method, parameters, self.seed)

    def with_data(self, data: Dataset) -> "Recipe":
        """For a new version of the same data. Choices that the user made stay, as far as their columns do."""
        own, names = self.preparation, {column.name for column in data.columns}
        is_chosen = own.target != default_target(self.data, self.method.task) and own.target in names
        new = Recipe.default(data, self.method, own.target if is_chosen else None).preparation
        is_default = own.features == default_features(self.data, self.method.task, own.target)
        kept = tuple(name for name in own.features if name in names and name != new.target)
        preparation = replace(
            own,
            features=new.features if is_default or not kept else kept,
            target=new.target,
            testing=new.testing if own.testing.scheme == "own" else own.testing,
        )
        return replace(self, data=data, preparation=preparation, edits=())

    def with_preparation(self, preparation: Preparation) -> "Recipe":
        """A second file's rows go when they are no longer the test set."""
        is_done_with = preparation.testing.scheme != "own" and self.data.without_test_file
        data = self.data.root.with_moves(self.data.moves) if is_done_with else self.data
        return replace(self, data=data, preparation=preparation, edits=())

    def with_target(self, target: str | None) -> "Recipe":
        """Features still at their default follow the target, so the old target becomes one of them."""
        own, task = self.preparation, self.method.task
        untouched = own.features == default_features(self.data, task, own.target)
        features = default_features(self.data, task, target) if untouched else own.features
        preparation = replace(
            own, target=target, task=None, thinning=None, features=tuple(name for name in features if name != target)
        )
        return replace(self, preparation=preparation, edits=())

    @property
    def active_settings(self) -> dict[str, Setting]:
        """Those that have an effect, given the others and the data."""
        parameters, outline = self.parameters, self.outline
        return {name: each for name, each in parameters.settings().items() if parameters.applies(name, outline)}

    @property
    def outline(self) -> Outline:
        features = self.preparation.features
        is_distances = self.data.is_distances and features == default_features(self.data, self.method.task, None)
        binned = self.preparation.binning.bins if self.preparation.binning else 1
        is_text = self.method.reads_text and self.preparation.is_of_text(self.data)
        count = sum(len(self.data.column(name).levels) or binned for name in features)
        return Outline(count, is_distances, self.preparation.predicts_amounts(self.data, self.method.task), is_text)

    @property
    def changed_settings(self) -> dict[str, Setting]:
        """Of the parameters that differ from the method's defaults."""
        own, usual = self.parameters, self.method.defaults
        return {name: each for name, each in own.settings().items() if getattr(own, name) != getattr(usual, name)}

    def fitted(self, fixed: Collection[str] = ()) -> "Recipe":
        """With choices that make sense together and for the data. Those that are `fixed` are refused, not changed."""
        return replace(self, parameters=self.parameters.fitted(self.outline, fixed))

    def preparer(self, progress: Progress) -> Preparer:
        return Preparer(self.data, self.preparation, self.method, self.seed, progress)

    def random(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, METHOD_STREAM])

    @property
    def problem_key(self) -> tuple[object, ...]:
        """Equal for recipes whose prepared data is the same."""
        seed = self.seed if self.method.task is not Task.CLUSTER or self.preparation.sample else None
        return self.data, self.preparation, self.method.task, self.method.takes, self.method.reads_text, seed

    @property
    def run_key(self) -> tuple[object, ...]:
        """Equal for recipes whose steps are the same."""
        return self.problem_key, self.method, self.parameters.computed(), self.seed, self.edits

    @property
    def result_key(self) -> tuple[object, ...]:
        """Equal for recipes whose steps are also read in the same way."""
        return self.run_key, self.parameters


def _default_scale(data: Dataset, method: Method) -> Scale:
    has_one_unit = data.images is not None or data.is_made or data.is_distances
    return "standard" if method.takes is Takes.DISTANCES and not has_one_unit else "none"


def suits(method: Method, data: Dataset) -> bool:
    """Whether the method is a natural first choice for the data, which is less than being able to run on it."""
    if (method.takes is Takes.IMAGES) != (data.images is not None):
        return False
    preparation = Recipe.default(data, method).preparation
    if method.takes is Takes.NOTHING or (preparation.is_of_text(data) and not method.reads_text):
        return False
    if method.task is not Task.CLUSTER:
        return bool(preparation.features) and preparation.target is not None
    return preparation.is_of_text(data) or any(data.column(name).kind is Kind.NUMERIC for name in preparation.features)
