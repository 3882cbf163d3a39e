"""Points placed by hand. A painting is a frozen value: every stroke makes a new one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.wording import POINTS
from workbench.data.generators import MOST_ROWS
from workbench.data.roles import classes_of

CLASS_LETTERS = "ABCDEF"
PLAIN_CANVAS = "Painted"


@dataclass(frozen=True, eq=False)
class Painting:
    points: Floats = field(default_factory=lambda: np.empty((0, 2)))
    classes: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    class_names: Sequence[str] = tuple(CLASS_LETTERS)
    names: tuple[str, str, str] = ("x", "y", "class")
    canvas: tuple[float, float, float, float] = (0, 120, 0, 100)
    in_one_unit: bool = True
    title: str = PLAIN_CANVAS

    @classmethod
    def over(cls, data: Dataset, features: Sequence[str], target: str | None, title: str) -> "Painting":
        """A copy of two numeric columns to paint on, without the rows that have gaps."""
        columns = [data.column(name) for name in features]
        if len(columns) != 2 or any(column.kind is not Kind.NUMERIC for column in columns):
            raise Refusal("Painting needs exactly two numeric features. Tick two, and try again.")
        classes: Ints = np.zeros(data.rows, np.int32)
        names: Sequence[str] = ()
        if target and data.column(target).holds_classes:
            classes, names = classes_of(data.column(target))
        else:
            target = next(name for name in ("class", "group", "kind") if name not in features)
        points = np.column_stack([column.values for column in columns]).astype(np.float64)
        whole = ~np.isnan(points).any(axis=1) & (classes >= 0)
        if not whole.any():
            raise Refusal("Every row has a gap, so there are no points to paint on.")
        low, high = points[whole].min(axis=0), points[whole].max(axis=0)
        margin = np.where(high > low, 0.2 * (high - low), 1)
        canvas = low[0] - margin[0], high[0] + margin[0], low[1] - margin[1], high[1] + margin[1]
        spare = [letter for letter in CLASS_LETTERS if letter not in names][: max(0, len(CLASS_LETTERS) - len(names))]
        named = columns[0].name, columns[1].name, target
        return cls(points[whole], classes[whole].astype(np.int32), (*names, *spare), named, canvas, data.is_made, title)

    def is_shown_plainly(self, features: Sequence[str], is_binned: bool) -> bool:
        """Whether a scatter plot of those features is the canvas."""
        return tuple(features) == self.names[:2] and not is_binned

    def _rounded(self, points: Floats) -> Floats:
        """To about a ten-thousandth of the canvas, so that the table shows no more digits than a hand can give."""
        left, right, bottom, top = self.canvas
        digits = 4 - np.floor(np.log10([right - left, top - bottom])).astype(int)
        return np.column_stack([points[:, axis].round(digits[axis]) for axis in (0, 1)])

    def with_points(self, points: Floats, of_class: int) -> "Painting":
        points = self._rounded(points[: max(0, MOST_ROWS - len(self.points))])
        classes = np.append(self.classes, np.full(len(points), of_class, np.int32))
        return replace(self, points=np.concatenate([self.points, points]), classes=classes)

    def without(self, erased: Mask) -> "Painting":
        return replace(self, points=self.points[~erased], classes=self.classes[~erased])

    def with_point_at(self, row: int, values: Mapping[str, float]) -> "Painting":
        points = self.points.copy()
        points[row] = self._rounded(
            np.array([[values.get(*each) for each in zip(self.names, points[row], strict=False)]])
        )[0]
        return replace(self, points=points)

    def dataset(self, progress: Progress) -> Dataset:
        used = self.class_names[: self.classes.max(initial=0) + 1]
        columns = [Column(self.names[axis], Kind.NUMERIC, self.points[:, axis].copy()) for axis in (0, 1)]
        return Dataset(
            self.title,
            (*columns, Column(self.names[2], Kind.CATEGORICAL, self.classes, used)),
            noun=POINTS,
            starting_features=self.names[:2],
            starting_target=self.names[2],
            is_made=self.in_one_unit,
            canvas=self.canvas,
        )
