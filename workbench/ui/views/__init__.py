"""The one list of views, in the order of their tabs. A step gets those whose offer it makes.

They are imported in groups as they are needed, which keeps the launch short.
"""

from workbench.core.offers.clusters import Clustering
from workbench.ui.views.view import ViewType
from workbench.workspace.moment import Moment, Sight


def _of_clusterings() -> list[ViewType]:
    from workbench.ui.views.choose_k import ChooseKView
    from workbench.ui.views.clusters import ClustersView
    from workbench.ui.views.dendrogram import DendrogramView
    from workbench.ui.views.density import DensityView
    from workbench.ui.views.distances import DistancesView
    from workbench.ui.views.profiles import ProfilesView
    from workbench.ui.views.quality import QualityView

    return [ClustersView, DendrogramView, DistancesView, DensityView, ChooseKView, QualityView, ProfilesView]


def _of_trees() -> list[ViewType]:
    from workbench.ui.views.boosting import BoostingView
    from workbench.ui.views.rules import RulesView
    from workbench.ui.views.tree import TreeView
    from workbench.ui.views.why import WhyView

    return [TreeView, BoostingView, WhyView, RulesView]


def _of_similarities() -> list[ViewType]:
    from workbench.ui.views.kernel_matrix import KernelMatrixView
    from workbench.ui.views.neighbours import NeighboursView, TemplatesView
    from workbench.ui.views.perceptron import PerceptronView
    from workbench.ui.views.texts import TwoTextsView, VerdictView
    from workbench.ui.views.warp import WarpView

    return [VerdictView, NeighboursView, WarpView, TemplatesView, PerceptronView, TwoTextsView, KernelMatrixView]


def _of_other_models() -> list[ViewType]:
    from workbench.ui.views.charts import ChartsView
    from workbench.ui.views.descent import DescentView
    from workbench.ui.views.drawing import DrawingView
    from workbench.ui.views.favourites import FavouritesView
    from workbench.ui.views.fit import FitView
    from workbench.ui.views.matches import MatchesView
    from workbench.ui.views.scores import ScoresView
    from workbench.ui.views.tuning import TuningView

    return [FitView, DescentView, ChartsView, MatchesView, DrawingView, FavouritesView, ScoresView, TuningView]


def _of_data() -> list[ViewType]:
    from workbench.ui.views.canvas import CanvasView
    from workbench.ui.views.columns import ColumnsView
    from workbench.ui.views.images import ImagesView
    from workbench.ui.views.matrix import MatrixView
    from workbench.ui.views.table import TableView

    return [CanvasView, ImagesView, TableView, ColumnsView, MatrixView]


GROUPS = _of_clusterings, _of_trees, _of_similarities, _of_other_models, _of_data


def views_of(sight: Sight) -> list[ViewType]:
    is_clustering = isinstance(sight, Moment) and isinstance(sight.run.steps[0], Clustering)
    groups = (_of_clusterings, _of_data) if is_clustering else GROUPS[1:]
    return [view for group in groups for view in group() if view.fits(sight)]
