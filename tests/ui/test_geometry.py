import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from sklearn.decomposition import PCA

from tests.helpers import blobs, run, sample, table
from workbench.data.testing import Testing
from workbench.ui.geometry.plane import component_plane, feature_plane, typical_row
from workbench.ui.geometry.polygons import voronoi_cells
from workbench.ui.geometry.regions import cut_regions
from workbench.ui.geometry.tree_layout import lay_out
from workbench.ui.items.chart import thinned
from workbench.ui.painting import polygon


@pytest.mark.parametrize("k", [1, 2, 9, 60])
def test_every_place_lies_in_the_cell_of_its_nearest_centre(k):
    random = np.random.default_rng(k)
    centres = random.uniform(-0.3, 1.3, (k, 2))
    cells = [polygon(np.array(cell)) for cell in voronoi_cells(centres, (0, 1, 0, 1))]
    for place in random.random((200, 2)):
        inside = [at for at, cell in enumerate(cells) if cell.containsPoint(QPointF(*place), Qt.FillRule.OddEvenFill)]
        assert inside == [np.linalg.norm(centres - place, axis=1).argmin()]


def test_components_equal_scikit_learns():
    problem = run("kmeans", table(blobs(300, 6)[0])).problem
    expected = PCA(2).fit_transform(problem.train.x)
    np.testing.assert_allclose(np.abs(component_plane(problem, False).points.T), np.abs(expected), atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_nodes_never_overlap_and_parents_stand_over_their_children(seed):
    tree = run(("cart", "id3", "chaid")[seed % 3], table(*blobs(400, 3, spread=9, seed=seed))).steps[-1].tree
    layout, inner = lay_out(tree), np.flatnonzero(~tree.is_leaf)
    left, right = layout.middles - layout.rooms / 2, layout.middles + layout.rooms / 2
    assert (left[1:] >= right[:-1] - 1e-9)[np.diff(tree.depths) == 0].all()
    assert layout.rooms.min() >= 1 - 1e-9
    assert -1e-9 <= left.min() <= right.max() <= layout.width + 1e-9
    outermost = layout.middles[[tree.first[inner], tree.first[inner] + tree.arities(inner) - 1]]
    np.testing.assert_allclose(layout.middles[inner], outermost.mean(axis=0))


@pytest.mark.parametrize("shown", [(0, 1), (1, 3), (3, 4), (0, 4)])
@pytest.mark.parametrize("method", ["cart", "id3"])
def test_each_rectangle_is_where_the_tree_sends_the_slice(shown, method):
    features = "island", "bill_length_mm", "bill_depth_mm", "body_mass_g", "species"
    result = run(method, sample("penguins"), target="sex", features=features, testing=Testing("none"))
    tree, plane = result.steps[-1].tree, feature_plane(result.problem, shown)
    regions = cut_regions(tree, plane, typical_row(result.problem))
    probes = np.tile(typical_row(result.problem), (len(plane.rows), 1))
    probes[:, shown] = result.problem.train.x[:, shown]
    left, right, bottom, top = regions.boxes.T
    for at, ends in tree.visits(probes):
        for (x, y), node in zip(plane.points.T[at.rows[ends]], at.nodes[ends], strict=True):
            assert regions.nodes[(left < x) & (x <= right) & (bottom < y) & (y <= top)].tolist() == [node]


def test_thinning_a_long_curve_keeps_its_first_steep_fall_and_its_end():
    points = np.column_stack([np.linspace(0, 200, 5000), np.r_[np.nan, 0, np.full(4998, 300.0)]])
    kept = thinned(points)
    assert len(kept) < 60
    np.testing.assert_array_equal(kept[[0, 1, 2, -1]], points[[0, 1, 2, -1]])
