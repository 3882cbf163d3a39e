"""The two directions of the model's space that a scatter plot shows."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks, middle_row, spread_sample
from workbench.core.components import principal_axes
from workbench.core.problem import Feature, Problem
from workbench.core.wording import percent

JITTER = 0.36  # how far points spread about their category, which is one unit wide


@dataclass(frozen=True, eq=False)
class Plane:
    origin: Floats  # (features,); taken from the data, so that huge offsets cost no precision on screen
    basis: Floats  # (features, 2)
    # What the ticks mean. With only one feature there is no second axis, and points are merely spread out.
    axes: tuple[Feature, Feature | None]
    features: tuple[int, ...]  # shown along the axes; none for principal components
    points: Floats  # (2, rows): the training rows, then the test rows
    rows: Ints  # those rows' positions in the data set
    bounds: tuple[float, float, float, float]  # left, right, bottom, top

    @property
    def is_whole_space(self) -> bool:
        return len(self.origin) <= 2

    def project(self, points: Array) -> Floats:
        projected: Floats = (points - self.origin) @ self.basis
        return projected

    def shifted(self, point: Floats, to: Floats) -> Floats:
        """The point moved within the plane to a place on it; its other directions stay as they are."""
        moved: Floats = point + self.basis @ (to - self.project(point))
        return moved


def feature_plane(problem: Problem, shown: tuple[int, ...]) -> Plane:
    basis = np.zeros((len(problem.features), 2))
    origin = np.zeros(len(basis)) if problem.data.canvas else np.nan_to_num(middle_row(problem.train.x))
    random, axes = np.random.default_rng(0), []
    points = np.zeros((2, problem.rows))
    for axis, at in enumerate(shown):
        feature, basis[at, axis] = problem.features[at], 1
        points[axis] = np.concatenate([problem.train.x[:, at], problem.test.x[:, at]])
        if feature.levels:
            origin[at] = 0
            points[axis] += random.uniform(-JITTER, JITTER, problem.rows)
        points[axis] -= origin[at]
        axes.append(replace(feature, offset=feature.in_file_units(origin[at])))
    if len(shown) == 1 and problem.amount:
        points[1] = np.append(problem.train.y, problem.test.y)
        axes.append(problem.amount)
    elif len(shown) == 1:
        points[1] = random.uniform(-0.15, 0.15, problem.rows) * (np.ptp(np.nan_to_num(points[0])) or 1)
    return _plane(problem, origin, basis, (axes[0], axes[1] if len(axes) > 1 else None), shown, points)


def typical_row(problem: Problem) -> Floats:
    """Where the features that a slice does not show are held."""
    row = np.zeros(len(problem.features))
    for at, values in enumerate(spread_sample(problem.train.x, 5000).T):
        if len(values := values[values == values]):
            row[at] = np.bincount(values.astype(np.intp)).argmax() if problem.features[at].levels else np.median(values)
    return row


def amounts_among(features: tuple[Feature, ...]) -> list[int]:
    return [at for at, feature in enumerate(features) if not feature.levels]


def component_plane(problem: Problem, standardise: bool) -> Plane:
    """Standardising suits methods to which a feature's unit means nothing."""
    used = amounts_among(problem.features)
    sample = spread_sample(problem.train.x, max(2000, 2**21 // len(used))).astype(np.float64)
    origin = np.nansum(sample, axis=0) / np.maximum(np.count_nonzero(sample == sample, axis=0), 1)
    centred = np.nan_to_num(sample - origin)[:, used]  # a gap counts as the mean
    spread = np.where(np.ptp(centred, axis=0) > 0, centred.std(axis=0), 1) if standardise else np.ones(len(used))
    directions, shares = principal_axes(centred / spread, 2)
    basis = np.zeros((len(origin), 2))
    basis[used] = directions / spread[:, None]
    size = 2**18 // len(origin)
    parts = [
        np.nan_to_num(x[block] - origin, copy=False) @ basis
        for x in (problem.train.x, problem.test.x)
        for block in blocks(len(x), size)
    ]
    # On a map, the shares would be those of the map's few directions, and not of the rows.
    notes = [f" ({percent(share, 0)} of variance)" * (not problem.is_mapped) for share in shares[:2]]
    first, second = (Feature(f"Component {at + 1}{note}") for at, note in enumerate(notes))
    return _plane(problem, origin, basis, (first, second), (), np.ascontiguousarray(np.concatenate(parts).T))


def _plane(
    problem: Problem,
    origin: Floats,
    basis: Floats,
    axes: tuple[Feature, Feature | None],
    shown: tuple[int, ...],
    points: Floats,
) -> Plane:
    bounds: list[float] = []
    canvas = problem.data.canvas if problem.data.starting_features == tuple(a.name for a in axes if a) else None
    known = np.nan_to_num(points)  # a row with a gap is not drawn
    for at, (axis, values) in enumerate(zip(axes, known, strict=True)):
        if canvas and axis and not axis.levels:
            edges = (np.array(canvas[2 * at : 2 * at + 2]) - axis.offset) / axis.scale
            bounds += values.min(initial=edges[0]), values.max(initial=edges[1])
            continue
        margin = 0.06 * np.ptp(values) or 0.06 * np.ptp(known, axis=1).max() or 1.0
        levels = len(axis.levels) if axis else 0
        bounds += (-0.5, levels - 0.5) if levels else (values.min() - margin, values.max() + margin)
    left, right, bottom, top = map(float, bounds)
    rows = np.concatenate([problem.train.rows, problem.test.rows])
    return Plane(origin, basis, axes, shown, points, rows, (left, right, bottom, top))
