"""The one list of methods."""

from workbench.methods.clustering.hierarchical import HIERARCHICAL
from workbench.methods.clustering.kmeans import KMEANS
from workbench.methods.neighbours.match import MATCH
from workbench.methods.trees.cart import CART

METHODS = {method.id: method for method in (KMEANS, HIERARCHICAL, CART, MATCH)}
