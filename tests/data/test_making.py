import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from tests.helpers import cells, read, sample
from workbench.core.progress import Progress
from workbench.data.generators import GENERATORS, MOTIF, Generated, Making
from workbench.data.painting import Painting


def make(name, **making):
    return read(Generated(GENERATORS[name], Making(**making)))


def arrays(name, **making):
    *features, groups = make(name, **making).columns
    return np.column_stack([column.values for column in features]), groups.values


@pytest.mark.parametrize("name", GENERATORS)
def test_size_noise_and_seed_each_decide_the_rows(name):
    assert cells(make(name)) == cells(make(name))
    assert cells(make(name)) != cells(make(name, seed=1))
    assert cells(make(name)) != cells(make(name, noise=80))
    for rows in (10, 1234):
        assert all(len(column.values) == rows and not column.missing for column in make(name, rows=rows).columns)


@pytest.mark.parametrize("name", ["rings", "xor", "spirals", "moons"])
def test_curved_classes_suit_neighbours_and_defeat_a_line(name):
    x, y = arrays(name, rows=600)
    assert cross_val_score(KNeighborsClassifier(3), x, y).mean() > 0.97
    assert cross_val_score(LogisticRegression(), x, y).mean() < 0.92


def clustered(x, k, **how):
    return AgglomerativeClustering(k, **how).fit_predict(x)


def test_the_bridge_defeats_single_linkage():
    x, y = arrays("bridge")
    assert adjusted_rand_score(y[y < 2], clustered(x, 2, linkage="single")[y < 2]) < 0.1
    assert adjusted_rand_score(y[y < 2], clustered(x, 2, linkage="ward")[y < 2]) == 1


def test_correlation_finds_the_shoppers_tastes_and_euclidean_distance_does_not():
    x, y = arrays("shoppers")
    assert adjusted_rand_score(y, clustered(x, 3, linkage="average", metric="correlation")) == 1
    assert adjusted_rand_score(y, clustered(x, 3, linkage="average")) < 0.3


def test_the_motif_is_planted_in_exactly_its_own_strands():
    made = cells(make("dna", noise=0))
    assert [MOTIF in strand for strand in made["strand"]] == [group == "motif" for group in made["group"]]


def test_painting_never_changes_an_earlier_painting():
    first = Painting().with_points(np.array([[1.0, 2.0], [3.0, 4.0]]), 0)
    second = first.with_points(np.array([[5.123456, 6.0]]), 2).with_point_at(0, {"x": 9.0, "y": 9.0})
    assert first.points.tolist() == [[1, 2], [3, 4]]
    erased = second.without(np.array([False, True, False])).dataset(Progress())
    assert cells(erased) == {"x": ["9", "5.12"], "y": ["9", "6"], "class": ["A", "C"]}


def test_painting_over_a_sample_keeps_its_units_and_classes():
    data = Painting.over(sample("penguins"), ("bill_length_mm", "body_mass_g"), "species", "title").dataset(Progress())
    assert data.rows == 342
    assert [column.cell(0) for column in data.columns] == ["39.1", "3750", "Adelie"]
