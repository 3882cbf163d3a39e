import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.helpers import AWKWARD, awkward_points
from workbench.core.distances import Distances
from workbench.core.neighbours import nearest_outsiders
from workbench.core.progress import Progress


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("columns", [1, 2, 5])
@pytest.mark.parametrize("share", [0.05, 0.5, 1])
def test_the_nearest_row_of_another_group_is_found_wherever_it_is_within_reach(kind, columns, share):
    x = np.unique(awkward_points(kind, np.random.default_rng(4), 700, columns), axis=0)
    everyone = np.arange(len(x))
    groups = everyone * 5 // len(x)
    expected = np.where(groups[:, None] == groups, np.inf, cdist(x, x)).min(axis=1)
    within = np.quantile(expected, share, method="lower")
    found, apart = nearest_outsiders(Distances("euclidean", x), groups, everyone, everyone, Progress(), within)
    is_near = expected <= within
    np.testing.assert_allclose(apart[is_near], expected[is_near], rtol=1e-12)
    assert (groups[found] != groups)[is_near].all()
    assert (apart[~is_near] >= within).all()
