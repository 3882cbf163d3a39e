"""The best single centre of some points: for the sum of their distances, and for the largest one."""

import numpy as np

from workbench.core.arrays import Floats, squared_norms
from workbench.core.progress import Progress

MOST_MEDIAN_ITERATIONS = 2000
OUTERMOST_TRIED = 128


def geometric_median(points: Floats, start: Floats, progress: Progress) -> Floats:
    """Weiszfeld's iteration, with Vardi and Zhang's rule for when it stands on a point. No pass raises the sum."""
    columns = points.shape[1]
    if columns == 1:
        median: Floats = np.median(points, axis=0)
        return median
    offsets, moved = np.ascontiguousarray((points - start).T), np.zeros(columns)
    # The plain step minimises a parabola above the sum, so any step under twice as long also goes downhill.
    stride = min(1.8, columns / (columns - 1))
    for iteration in range(MOST_MEDIAN_ITERATIONS):
        progress.check()
        step, nearest = _weiszfeld_step(offsets, moved)
        # Towards a median that is one of the points the steps only shrink, so try that point itself.
        if iteration % 8 == 7 and _weiszfeld_step(offsets, offsets[:, nearest])[0] is None:
            return np.array(points[nearest])
        if step is None:
            break
        moved = moved + stride * step
    return start + moved


def _weiszfeld_step(points: Floats, at: Floats) -> tuple[Floats | None, int]:
    """The step from there, or None at the median; and the nearest of the points, (columns, count)."""
    offsets = points - at[:, None]
    distances = np.sqrt(np.einsum("ij,ij->j", offsets, offsets))
    nearest = int(distances.argmin())
    is_under = distances <= 1e-13 * distances.mean()
    distances[is_under] = np.inf
    weights = 1 / distances
    pull = offsets @ weights
    strength = np.sqrt(pull @ pull)
    excess = strength - np.count_nonzero(is_under)
    return (pull * (excess / strength / weights.sum()) if excess > 1e-7 * len(distances) else None), nearest


def enclosing_centre(points: Floats, start: Floats, progress: Progress) -> Floats:
    """The centre of the smallest ball round the points. Few of them hold it, so it is found for the outermost."""
    offsets = points - start
    squares, radius_squared = squared_norms(offsets), 0.0
    at_start, centre, chosen = squares.max(), np.zeros(len(start)), np.empty(0, np.intp)
    while len(outside := np.setdiff1d(np.flatnonzero(squares > radius_squared * (1 + 1e-9)), chosen)):
        chosen = np.append(chosen, outside[np.argsort(-squares[outside], kind="stable")[:OUTERMOST_TRIED]])
        centre = _exact_centre(offsets[chosen], progress)
        squares = squared_norms(offsets - centre)
        radius_squared = squares[chosen].max()
    return start + centre if squares.max() < at_start * (1 - 1e-12) else start


def _exact_centre(points: Floats, progress: Progress) -> Floats:
    """The centre is a weighted mean of points on the sphere: take in the farthest point, and drop those not needed."""
    origin = points[0]
    unit = np.sqrt(squared_norms(points - origin).max()) or 1.0
    points = (points - origin) / unit
    support, weights = np.zeros(1, np.intp), np.ones(1)
    for _ in range(20 * len(points)):
        progress.check()
        squares = squared_norms(points - weights @ points[support])
        if squares.max() <= squares[support].max() + 1e-11:
            break
        support, weights = np.append(support, squares.argmax()), np.append(weights, 0)
        while (wanted := _circumcentre_weights(points[support])).min() < 0:
            with np.errstate(divide="ignore", invalid="ignore"):
                room = np.where(wanted < 0, weights / (weights - wanted), np.inf)
            weights = np.delete(weights + room.min() * (wanted - weights), room.argmin())
            support = np.delete(support, room.argmin())
        weights = wanted
    centre: Floats = origin + unit * (weights @ points[support])
    return centre


def _circumcentre_weights(points: Floats) -> Floats:
    """Where no sphere passes through them all, the small ridge gives huge weights that show which to drop."""
    system = np.ones((len(points) + 1,) * 2)
    system[:-1, :-1], system[-1, -1] = 2 * points @ points.T + 1e-13 * np.eye(len(points)), 0
    weights: Floats = np.linalg.solve(system, np.append(squared_norms(points), 1))[:-1]
    return weights
