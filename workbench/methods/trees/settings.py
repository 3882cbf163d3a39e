"""The parameters that the tree learners share."""

from collections.abc import Iterator
from typing import Annotated, Any

from workbench.core.parameters import Outline, Parameters, Setting
from workbench.core.trees.impurity import Entropy, Gini, Impurity, RootGini, Variance
from workbench.core.trees.rules import Rules

_CRITERIA: dict[str, tuple[str, Impurity]] = {
    "entropy": ("Entropy", Entropy()),
    "gain-ratio": ("Gain ratio", Entropy()),
    "gini": ("Gini", Gini()),
    "sqrt-gini": ("Root of Gini", RootGini()),
    "variance": ("Variance", Variance()),
}
_PRUNINGS = {
    "none": "None",
    "cost-complexity": "Cost-complexity",
    "error-based": "Error-based",
    "reduced-error": "Reduced error",
    "least-decrease": "Least decrease",
}


def criterion_setting(*names: str) -> Setting:
    return Setting(
        "Criterion",
        "What a test is scored by. Gain ratio divides the gain in entropy by the entropy of the branches’ sizes.",
        {name: _CRITERIA[name][0] for name in names},
    )


def pruning_setting(*own: str) -> Setting:
    return Setting(
        "Pruning",
        "How the grown tree is cut back. Reduced error holds some training rows back to judge by."
        " Least decrease undoes the splits that remove little impurity.",
        {name: _PRUNINGS[name] for name in ("none", *own, "reduced-error", "least-decrease")},
    )


def leaf_setting(help: str) -> Setting:
    return Setting("Rows per leaf", help, limits=(1, 10_000_000), sweep=(1, 50), rare=True)


class Growing(Parameters):
    criterion: Annotated[str, criterion_setting("entropy", "gain-ratio", "gini", "sqrt-gini")] = "entropy"
    max_depth: Annotated[
        int | None,
        Setting(
            "Depth limit",
            "The most tests on the way to a leaf.",
            limits=(1, 100_000),
            slider=10,
            sweep=(1, 12),
            unset="none",
        ),
    ] = None
    pruning: Annotated[str, pruning_setting()] = "none"
    validation: Annotated[
        float,
        Setting(
            "Validation share",
            "How much of the training rows is held back for pruning. The test rows are never used.",
            limits=(0.05, 0.9),
            only_with=("pruning", ("reduced-error",)),
        ),
    ] = 0.33
    least_decrease: Annotated[
        float,
        Setting(
            "Least decrease",
            "A split is undone if it removes less than this share of the root’s impurity.",
            limits=(0, 1),
            sweep=(0.0001, 0.3),
            only_with=("pruning", ("least-decrease",)),
        ),
    ] = 0.02
    min_split: Annotated[
        int,
        Setting("Rows to split", "A node with fewer stays a leaf.", limits=(2, 10_000_000), sweep=(2, 100), rare=True),
    ] = 2
    min_leaf: Annotated[int, leaf_setting("A test must leave so many in each branch.")] = 1
    min_gain: Annotated[
        float,
        Setting(
            "Least gain",
            "A node stays a leaf if its best test lowers its impurity by less.",
            limits=(0, 1e100),
            sweep=(0.001, 0.5),
            rare=True,
        ),
    ] = 0.0

    def conflicts(self, outline: Outline) -> Iterator[str]:
        if "variance" in self.settings()["criterion"].choices and outline.has_amounts != (self.criterion == "variance"):
            yield "Amounts are split by their variance, and classes by the other criteria."

    def rules(self, **own: Any) -> Rules:
        return Rules(
            _CRITERIA.get(self.criterion, _CRITERIA["entropy"])[1],
            by_ratio=self.criterion == "gain-ratio",
            max_depth=self.max_depth,
            min_split=self.min_split,
            min_leaf=self.min_leaf,
            least_gain=self.min_gain,
            **own,
        )
