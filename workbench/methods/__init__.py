"""The one list of methods."""

from workbench.methods.clustering.dbscan import DBSCAN
from workbench.methods.clustering.hierarchical import HIERARCHICAL
from workbench.methods.clustering.kcenter import KCENTER
from workbench.methods.clustering.kmeans import KMEANS
from workbench.methods.clustering.kmedians import KMEDIANS
from workbench.methods.clustering.kmedoids import KMEDOIDS
from workbench.methods.clustering.mixture import MIXTURE
from workbench.methods.kernels.perceptrons import KERNEL_PERCEPTRON, PERCEPTRON
from workbench.methods.kernels.similarity import SIMILARITY
from workbench.methods.linear.gradient_descent import GRADIENT_DESCENT
from workbench.methods.linear.landscapes import LANDSCAPES
from workbench.methods.linear.least_squares import LEAST_SQUARES
from workbench.methods.neighbours.balloon import BALLOON
from workbench.methods.neighbours.class_means import CLASS_MEANS
from workbench.methods.neighbours.curse import CURSE
from workbench.methods.neighbours.knn import KNN
from workbench.methods.neighbours.lmnn import LMNN
from workbench.methods.neighbours.match import MATCH
from workbench.methods.neighbours.shifts import SHIFTS
from workbench.methods.trees.adaboost import ADABOOST
from workbench.methods.trees.c45 import C4_5
from workbench.methods.trees.cart import CART
from workbench.methods.trees.chaid import CHAID
from workbench.methods.trees.id3 import ID3

FAMILIES = {
    "Clustering": (KMEANS, KMEDIANS, KCENTER, KMEDOIDS, MIXTURE, HIERARCHICAL, DBSCAN),
    "Trees": (CART, ID3, C4_5, CHAID, ADABOOST),
    "Neighbours": (KNN, BALLOON, LMNN, CURSE),
    "Images": (MATCH, CLASS_MEANS, SHIFTS),
    "Kernels": (PERCEPTRON, KERNEL_PERCEPTRON, SIMILARITY),
    "Lines": (LEAST_SQUARES, GRADIENT_DESCENT, LANDSCAPES),
}
METHODS = {method.id: method for family in FAMILIES.values() for method in family}
