import numpy as np
import pytest

from tests.helpers import AWKWARD, awkward_points
from workbench.core.duplicates import distinct_rows
from workbench.core.nearest_centres import Cells, Points
from workbench.core.progress import Progress


def squared_distances(x, centres):
    return np.stack([np.einsum("ij,ij->i", x - centre, x - centre) for centre in centres], axis=1)


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("k", [1, 2, 7, 70])
def test_nearest_equals_brute_force(kind, k):
    x = awkward_points(kind, np.random.default_rng(k), rows=500)
    assert np.array_equal(Points(x, Progress()).nearest(x[:k], Progress()), squared_distances(x, x[:k]).argmin(axis=1))


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("rows", [300, 150_000])
def test_cells_follow_moving_centres_exactly(kind, rows):
    random = np.random.default_rng(1)
    x = awkward_points(kind, random, rows)
    cells, centres, owners = Cells(Points(x, Progress()), 5, Progress()), x[:5].copy(), np.full(rows, -1)
    for move in range(8):
        switched, distances = cells.assign(centres), squared_distances(x, centres)
        assert switched == np.count_nonzero(owners != distances.argmin(axis=1))
        owners = distances.argmin(axis=1)
        assert np.array_equal(cells.owners, owners)
        assert cells.distortion(centres) == pytest.approx(distances.min(axis=1).sum(), rel=1e-7, abs=0)
        centres = centres + (x[random.integers(rows, size=5)] - centres) * (0.01 if move % 3 else 0.5)


def test_distinct_rows_looks_past_a_long_run_of_equal_ones():
    x = np.zeros((5000, 2))
    x[[4000, 4001, 4999]] = (1, 0), (1, 0), (0, 1)
    x[7, 0] = -0.0
    assert distinct_rows(x, 4, Progress()).tolist() == [0, 4000, 4999]
