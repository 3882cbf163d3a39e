"""How far apart rows are. Every method that can use more than one distance takes it from here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks, middle_row, squared_norms
from workbench.core.errors import TooManyRows
from workbench.core.memory import check_room_for
from workbench.core.parallel import stream
from workbench.core.parameters import Outline, Setting
from workbench.core.problem import Inputs, Problem
from workbench.core.progress import Progress
from workbench.core.vectors import Vectors
from workbench.core.wording import listing

Rows = Ints | slice
Transform = Callable[[Any], tuple[Any, Floats | None]]

MOST_ROWS_IN_A_TABLE = 25_000
CELLS_PER_BLOCK = 2**18
# Up to here subtracting rows is about as quick as a matrix product, and it rounds less.
MOST_COLUMNS_SUBTRACTED = 12

DISTANCE = Setting(
    "Distance",
    "How far apart two rows are. Euclidean: in a straight line. Manhattan: the sum of the differences."
    " Cosine: by direction alone. Correlation: by the shape of their profiles, whatever their level and size."
    " Gower: numbers and categories alike, each column counting from 0 to 1.",
    choices={
        "euclidean": "Euclidean",
        "manhattan": "Manhattan",
        "cosine": "Cosine",
        "correlation": "Correlation",
        "gower": "Gower",
        "given": "Given table",
        "text": "1 − similarity",
    },
)
_FEWEST_FEATURES = {"cosine": 2, "correlation": 3}


def distance_conflicts(name: str, outline: Outline) -> Iterator[str]:
    if outline.is_text != (name == "text"):
        yield "Texts, and only texts, are compared by their pieces."
    elif outline.is_distances and name != "given":
        yield "A table of distances brings its own distance."
    elif name == "given" and not outline.is_distances:
        yield "Given distances need a table of them."
    elif outline.features < _FEWEST_FEATURES.get(name, 0):
        yield f"{DISTANCE.choices[name]} needs {_FEWEST_FEATURES[name]} or more features."


def check_table_fits(rows: int, who: str) -> None:
    if rows > MOST_ROWS_IN_A_TABLE:
        raise TooManyRows(
            f"{who} works on every distance between two rows, and takes at most {MOST_ROWS_IN_A_TABLE:,} rows,"
            f" not {rows:,}."
        )


@dataclass(frozen=True, eq=False)
class Distances:
    """Most distances are a norm between transformed rows (`is_norm`), so one search serves them all."""

    name: str
    points: Floats  # the transformed rows, or the table itself
    # Where some rows have no direction: infinity for the others, and for those a number that only equal rows share.
    flat: Floats | None = None
    transform: Transform | None = None

    @classmethod
    def of(cls, problem: Problem, name: str, rows: Ints | None = None) -> "Distances":
        """Between the training rows, or only some of them."""
        if name == "given":
            assert problem.distances is not None
            return cls(name, problem.distances if rows is None else problem.distances[np.ix_(rows, rows)])
        inputs = problem.inputs[0] if rows is None else problem.inputs[0][rows]
        if isinstance(inputs, Vectors):
            return TextDistances(name, np.empty(0)).like(inputs)
        transform: Transform = partial(_shifted, middle_row(inputs), _gower_weights(problem) if name == "gower" else 1)
        if name in _FEWEST_FEATURES:
            # Scaling leaves a row of column means a little off zero, and that rounding is no direction.
            noise = 1e-13 * max(abs(feature.offset / feature.scale) for feature in problem.features)
            transform = partial(_directions, centred=name == "correlation", noise=noise)
        elif name != "gower" and inputs.shape[1] <= MOST_COLUMNS_SUBTRACTED:
            transform = _as_they_are
        return cls(name, np.empty(0), None, transform).like(inputs)

    def like(self, rows: Inputs) -> "Distances":
        """For other rows of the same kind."""
        points, flat = (self.transform or _as_they_are)(np.asarray(rows, np.float64))
        return replace(self, points=points, flat=flat)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def power(self) -> int:
        return 1 if self.name in ("manhattan", "gower") else 2

    @property
    def is_angle(self) -> bool:
        """The rows then have length 1, and their distance is half their squared norm."""
        return self.name in _FEWEST_FEATURES

    @property
    def is_norm(self) -> bool:
        return self.name != "given" and self.flat is None

    def from_norm(self, norms: Array) -> Array:
        return norms * norms / 2 if self.is_angle else norms

    def to_norm(self, distance: float) -> float:
        return float(np.sqrt(2 * distance)) if self.is_angle else distance

    @property
    def keys(self) -> Floats:
        """Equal for rows that are alike in every distance."""
        return self.points if self.flat is None else np.column_stack([self.points, self.flat])

    def among(self, rows: Ints) -> "Distances":
        if self.name == "given":
            return replace(self, points=self.points[np.ix_(rows, rows)])
        return replace(self, points=self.points.take(rows, axis=0), flat=None if self.flat is None else self.flat[rows])

    def blocks(self, rows: int, others: int) -> list[slice]:
        """Parts of the rows that are each a moment's work to measure against so many others."""
        columns = 1 if self.name == "given" else self.points.shape[1]
        if self.power == 2 and columns > MOST_COLUMNS_SUBTRACTED:  # a product is slow on very few rows
            return blocks(rows, max(CELLS_PER_BLOCK // others, min(columns // 4, 64, 2**22 // others)))
        return blocks(rows, min(CELLS_PER_BLOCK, 2**24 // columns) // others)

    def between(
        self, rows: Rows, others: Rows = slice(None), out: Floats | None = None, to: "Distances | None" = None
    ) -> Array:
        """A table, (rows, others). The others may be of another set."""
        from scipy.spatial.distance import cdist

        first, to = self.points[rows], self if to is None else to
        if self.name == "given":
            return np.positive(first[:, others], out=out)
        second = to.points[others]
        if self.power == 1:
            table = cdist(first, second, "cityblock", out=out)
        elif first.shape[1] <= MOST_COLUMNS_SUBTRACTED:
            table = cdist(first, second, "sqeuclidean" if self.is_angle else "euclidean", out=out)
        else:
            table = _squares_by_product(first, second, to._squared_norms[others], out)
            table = table if self.is_angle else np.sqrt(table, out=table)
        if self.is_angle:
            table /= 2
        if self.flat is not None or to.flat is not None:
            own, other = (np.full(len(each), np.inf) if each.flat is None else each.flat for each in (self, to))
            table[own[rows, None] != other[others]] = 1
        return table

    def paired(self, rows: Ints, others: Ints) -> Floats:
        """From each of the rows to the other in the same place."""
        if self.name == "given":
            return self.points[rows, others]
        differences = self.points[rows] - self.points[others]
        apart = self.from_norm(np.linalg.norm(differences, self.power, axis=1))
        return apart if self.flat is None else np.where(self.flat[rows] != self.flat[others], 1, apart)

    def table(self, progress: Progress) -> Floats:
        count = len(self)
        check_room_for(8 * count**2, "The table of distances")
        table = np.empty((count, count))

        def measure(block: slice) -> float:
            self.between(block, out=table[block])
            return float(block.stop / count)

        for done in stream(measure, self.blocks(count, count), progress):
            progress.report("Measuring distances", done)
        return table

    @cached_property
    def _squared_norms(self) -> Floats:
        return squared_norms(self.points)

    def notes(self, problem: Problem) -> tuple[str, ...]:
        if self.flat is None:
            return ()
        flat = problem.train.rows[np.isfinite(self.flat)]
        names = listing([problem.data.row_name(row) for row in flat[:4]] + [""] * len(flat[4:]), 5)
        fault = "only zeros" if self.name == "cosine" else "the same value in every feature"
        return (
            f"The {self.name} distance is undefined for {names}, with {fault}."
            " Such a row is taken to be at distance 1 from every row that differs from it.",
        )


@dataclass(frozen=True, eq=False)
class TextDistances(Distances):
    """1 minus the normalised kernel. The points are only fingerprints, which equal vectors share."""

    vectors: Any = None

    def like(self, rows: Inputs) -> "TextDistances":
        assert isinstance(rows, Vectors)
        vectors = rows.normalised()
        prints = vectors.values @ np.random.default_rng(0).standard_normal(vectors.values.shape[1])
        return replace(self, points=prints.round(12)[:, None], vectors=vectors)

    @property
    def is_norm(self) -> bool:
        return False

    def among(self, rows: Ints) -> "TextDistances":
        return replace(self, points=self.points[rows], vectors=self.vectors[rows])

    def between(
        self, rows: Rows, others: Rows = slice(None), out: Floats | None = None, to: Distances | None = None
    ) -> Array:
        to = self if to is None else to
        assert isinstance(to, TextDistances)
        is_all = isinstance(others, slice) and others == slice(None)
        table = np.subtract(1, self.vectors[rows].dots(to.vectors if is_all else to.vectors[others]), out=out)
        table[(table < 1e-12) | ((self.vectors.squares[rows, None] == 0) & (to.vectors.squares[others] == 0))] = 0
        return np.asarray(table)

    def paired(self, rows: Ints, others: Ints) -> Floats:
        apart = 1 - self.vectors.values[rows].multiply(self.vectors.values[others]).sum(axis=1)
        return np.where(self.points[rows, 0] == self.points[others, 0], 0, apart.clip(0))


def _as_they_are(x: Floats) -> tuple[Floats, None]:
    return x, None


def _shifted(origin: Floats, weights: Floats | int, x: Floats) -> tuple[Floats, None]:
    return (x - origin) * weights, None


def _squares_by_product(first: Floats, second: Floats, second_norms: Floats, out: Floats | None) -> Floats:
    """Squares so small that the product has cancelled their digits are measured again."""
    first_norms = squared_norms(first)[:, None]
    squares: Floats = np.matmul(-2 * first, second.T, out=out)
    squares += second_norms
    squares += first_norms
    down, across = np.divmod(np.flatnonzero(squares <= 1e-4 * first_norms), len(second))
    for part in blocks(len(down), CELLS_PER_BLOCK // first.shape[1]):
        squares[down[part], across[part]] = squared_norms(first[down[part]] - second[across[part]])
    return squares


def _gower_weights(problem: Problem) -> Floats:
    """A number counts by its range, and a mismatch of categories, which shows in two features, counts 1."""
    features = problem.features
    ranges = np.ptp(problem.train.x, axis=0) * [2.0 if feature.one_hot_of else 1.0 for feature in features]
    columns = len({feature.one_hot_of or at for at, feature in enumerate(features)})
    weights: Floats = 1 / (columns * np.where(ranges > 0, ranges, np.inf))
    return weights


def _directions(x: Floats, centred: bool, noise: float) -> tuple[Floats, Floats | None]:
    points = x - x[:, :1] if centred else x  # first, so that equal values leave exact zeros
    largest = np.abs(points).max(axis=1)
    is_flat = largest <= noise
    # Rows in one direction must come out equal to the last digit.
    points = np.rint(points / np.where(is_flat, np.inf, largest)[:, None] * 2.0**44)
    points = points - points.mean(axis=1, keepdims=True) if centred else points
    points /= np.where(is_flat, np.inf, np.sqrt(squared_norms(points)))[:, None]
    return points, np.where(is_flat, x[:, 0], np.inf) if is_flat.any() else None
