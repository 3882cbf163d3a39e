"""The one list of methods."""

from workbench.methods.clustering.dbscan import DBSCAN
from workbench.methods.clustering.hierarchical import HIERARCHICAL
from workbench.methods.clustering.kcenter import KCENTER
from workbench.methods.clustering.kmeans import KMEANS
from workbench.methods.clustering.kmedians import KMEDIANS
from workbench.methods.clustering.kmedoids import KMEDOIDS
from workbench.methods.clustering.mixture import MIXTURE
from workbench.methods.neighbours.match import MATCH
from workbench.methods.trees.adaboost import ADABOOST
from workbench.methods.trees.c45 import C4_5
from workbench.methods.trees.cart import CART
from workbench.methods.trees.chaid import CHAID
from workbench.methods.trees.id3 import ID3

METHODS = {
    method.id: method
    for method in (
        *(KMEANS, KMEDIANS, KCENTER, KMEDOIDS, MIXTURE, HIERARCHICAL, DBSCAN),
        *(CART, ID3, C4_5, CHAID, ADABOOST, MATCH),
    )
}
