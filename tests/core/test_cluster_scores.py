import numpy as np
import pytest
from sklearn import metrics

from tests.helpers import blobs, generated, run, table
from workbench.core.cluster_scores import Agreement, Groups, SilhouetteSample
from workbench.core.progress import Progress
from workbench.workspace.cluster_sweep import ClusterSweep
from workbench.workspace.results import final_step, summarise


@pytest.mark.parametrize("seed", range(5))
def test_agreement_equals_scikit_learn(seed):
    clusters, classes = np.random.default_rng(seed).integers(2 + 3 * seed, size=(2, 200))
    agreement, counts = Agreement.of(clusters, classes), metrics.cluster.contingency_matrix(clusters, classes)
    assert agreement.rand == pytest.approx(metrics.rand_score(classes, clusters))
    assert agreement.adjusted_rand == pytest.approx(metrics.adjusted_rand_score(classes, clusters))
    assert agreement.pairs == tuple(metrics.pair_confusion_matrix(clusters, classes).ravel()[::-1] // 2)
    assert agreement.majority_accuracy == counts.max(axis=1).sum() / 200
    sizes = counts.sum(axis=1)
    assert agreement.impurity == pytest.approx(sizes @ (1 - ((counts / sizes[:, None]) ** 2).sum(axis=1)) / 200)


@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "cosine"])
def test_silhouettes_equal_scikit_learn_and_leave_noise_out(distance):
    x, clusters = blobs(200, 3, 4, 4)
    clusters[:9], clusters[9] = -1, 7
    problem = run("kmeans", table(x), scale="none").problem
    rows, values = SilhouetteSample.of(problem, distance, Progress()).silhouettes(clusters)
    np.testing.assert_allclose(
        values[np.argsort(rows)], metrics.silhouette_samples(x[9:], clusters[9:], metric=distance)
    )


def test_means_and_distortion_survive_a_large_offset():
    x, clusters = blobs(300)
    x = np.round(x * 64) / 64
    groups, means = Groups.of(x + 1.7e12, clusters, Progress()), np.array([x[clusters == c].mean(0) for c in range(3)])
    assert groups.distortion == pytest.approx(((x - means[clusters]) ** 2).sum())
    assert groups.scatter == pytest.approx(x.var(axis=0).sum() * 300)


@pytest.mark.parametrize("method", ["kmeans", "kmedoids", "mixture", "hierarchical"])
def test_a_sweep_suggests_the_three_blobs_and_each_trial_is_the_run_of_its_k(method):
    data = generated("blobs")
    sweep = ClusterSweep(run(method, data, {"k": 5}), range(1, 7))
    sweep.execute(Progress())
    assert (sweep.suggestion, sweep.elbow) == (3, 3)
    four = run(method, data, {"k": 4})
    assert sweep.trials[3].silhouette == pytest.approx(summarise(four)["metrics"]["silhouette"])
    assert len(set(final_step(four).clusters())) == 4


def test_narrow_components_far_apart_have_not_collapsed():
    x = np.random.default_rng(0).normal(size=(100, 2)) + np.repeat([[0, 0], [30_000, 0]], 50, axis=0)
    sweep = ClusterSweep(run("mixture", table(x)), range(1, 5))
    sweep.execute(Progress())
    assert sweep.lowest_bic == 2
