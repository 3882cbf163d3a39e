"""The user's choices of columns, rows and scaling."""

from dataclasses import dataclass, field
from typing import Literal

from workbench.core.dataset import Dataset, Kind
from workbench.core.method import Task
from workbench.core.pieces import Pieces
from workbench.data.binning import Binning
from workbench.data.testing import Testing

Scale = Literal["none", "standard", "range"]
Missing = Literal["drop", "fill", "fill-by-class", "keep"]


@dataclass(frozen=True)
class Preparation:
    features: tuple[str, ...]
    target: str | None
    scale: Scale
    missing: Missing = "fill"
    one_hot: bool = False  # methods that measure distances always get it
    binning: Binning | None = None
    testing: Testing = field(default_factory=Testing)
    pieces: Pieces | None = None  # of texts; None goes by what they look like
    thinning: tuple[str, float] | None = None  # a class, and the share of its training rows that is kept
    sample: int | None = None  # at most so many rows, drawn at random
    task: Literal["classify", "regress"] | None = None  # for a target of numbers; None goes by what they look like

    @property
    def columns(self) -> tuple[str, ...]:
        return *self.features, *filter(None, [self.target])

    def is_of_text(self, data: Dataset) -> bool:
        return bool(self.features) and all(data.column(name).kind is Kind.TEXT for name in self.features)

    def predicts_amounts(self, data: Dataset, task: Task) -> bool:
        if task in (Task.CLUSTER, Task.CLASSIFY) or self.target is None or data.column(self.target).coded:
            return False
        if task is Task.REGRESS:
            return True
        return self.task == "regress" if self.task else not data.column(self.target).holds_classes
