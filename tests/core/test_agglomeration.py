from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score
from workbench.core.agglomeration import agglomerate

from tests.helpers import AWKWARD, awkward_points
from workbench.core.progress import Progress
from workbench.methods.clustering.hierarchical import LINKAGES


@pytest.mark.parametrize("name", ["ward", "average"])
@pytest.mark.parametrize("kind", [kind for kind in AWKWARD if kind != "grid"])
@pytest.mark.parametrize("shape", [(2, 1), (150, 3), (1500, 2), (200, 40)])
def test_merges_equal_scipy(name, kind, shape):
    x = awkward_points(kind, np.random.default_rng(2), *shape)
    log, expected = agglomerate(x, LINKAGES[name], Progress()), linkage(x, name)
    # Means of points a million away from the middle carry that distance's rounding.
    np.testing.assert_allclose(log.heights, expected[:, 2], rtol=1e-9, atol=1e-8 * (kind == "far groups"))
    k = min(5, len(x))
    assert adjusted_rand_score(log.clusters(len(x) - k), fcluster(expected, k, "maxclust")) == 1


def by_definition(name, a, b):
    if name == "average":
        return cdist(a, b).mean()
    return np.sqrt(2 * len(a) * len(b) / (len(a) + len(b))) * np.linalg.norm(a.mean(axis=0) - b.mean(axis=0))


@pytest.mark.parametrize("name", ["ward", "average"])
@pytest.mark.parametrize("seed", range(4))
def test_with_ties_and_duplicates_every_merge_takes_a_closest_pair(name, seed):
    x = awkward_points("grid", np.random.default_rng(seed), 30, 2)
    log = agglomerate(x, LINKAGES[name], Progress())
    for merge, pair in enumerate(log.pairs):
        groups = [x[log.members(node)] for node in log.standing(merge)]
        closest = min(by_definition(name, a, b) for a, b in combinations(groups, 2))
        assert set(pair) <= set(log.standing(merge))
        assert by_definition(name, *(x[log.members(node)] for node in pair)) == pytest.approx(closest, abs=1e-12)
        assert log.heights[merge] == pytest.approx(closest, abs=1e-12)


def test_a_large_grid_has_the_total_scatter_in_its_ward_heights():
    x = np.argwhere(np.ones((60, 60))).astype(float)
    heights = agglomerate(x, LINKAGES["ward"], Progress()).heights
    assert (heights**2).sum() / 2 == pytest.approx(((x - x.mean(axis=0)) ** 2).sum())


def test_every_cut_gives_k_clusters_that_keep_their_numbers():
    x = awkward_points("grid", np.random.default_rng(0), 60)
    log = agglomerate(x, LINKAGES["ward"], Progress())
    coarser = np.zeros(60, int)
    for k in range(1, 61):
        clusters = log.clusters(60 - k)
        assert set(clusters) == set(range(k))
        assert np.array_equal(clusters[clusters != k - 1], coarser[clusters != k - 1])
        coarser = clusters


def test_a_chain_deeper_than_the_recursion_limit_is_arranged():
    x = 1.05 ** np.arange(1500.0)[:, None]
    log = agglomerate(x, LINKAGES["average"], Progress())
    assert sorted(log.arrangement.rows) == list(range(1500))
    np.testing.assert_allclose(log.heights, linkage(x, "average")[:, 2])
