"""The one list of views, in the order of their tabs. A step gets those whose offer it makes."""

from typing import Any

from workbench.ui.views.boosting import BoostingView
from workbench.ui.views.canvas import CanvasView
from workbench.ui.views.charts import ChartsView
from workbench.ui.views.choose_k import ChooseKView
from workbench.ui.views.clusters import ClustersView
from workbench.ui.views.columns import ColumnsView
from workbench.ui.views.dendrogram import DendrogramView
from workbench.ui.views.density import DensityView
from workbench.ui.views.descent import DescentView
from workbench.ui.views.distances import DistancesView
from workbench.ui.views.drawing import DrawingView
from workbench.ui.views.favourites import FavouritesView
from workbench.ui.views.fit import FitView
from workbench.ui.views.images import ImagesView
from workbench.ui.views.kernel_matrix import KernelMatrixView
from workbench.ui.views.matches import MatchesView
from workbench.ui.views.matrix import MatrixView
from workbench.ui.views.neighbours import NeighboursView, TemplatesView
from workbench.ui.views.perceptron import PerceptronView
from workbench.ui.views.profiles import ProfilesView
from workbench.ui.views.quality import QualityView
from workbench.ui.views.rules import RulesView
from workbench.ui.views.scores import ScoresView
from workbench.ui.views.table import TableView
from workbench.ui.views.texts import TwoTextsView, VerdictView
from workbench.ui.views.tree import TreeView
from workbench.ui.views.tuning import TuningView
from workbench.ui.views.view import View
from workbench.ui.views.warp import WarpView
from workbench.ui.views.why import WhyView

VIEWS: tuple[type[View[Any]], ...] = (
    *(ClustersView, DendrogramView, DistancesView, DensityView, ChooseKView, QualityView, ProfilesView),
    *(TreeView, BoostingView, WhyView, RulesView),
    *(VerdictView, NeighboursView, WarpView, TemplatesView, PerceptronView, TwoTextsView, KernelMatrixView),
    *(FitView, DescentView, ChartsView, MatchesView, DrawingView, FavouritesView, ScoresView, TuningView),
    *(CanvasView, ImagesView, TableView, ColumnsView, MatrixView),
)
