"""The one list of methods. Each is imported when it is first asked for, which keeps the launch short."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module

from workbench.core.method import Method

# Each method's id, and its module.
FAMILIES = {
    "Clustering": {
        "kmeans": "clustering.kmeans",
        "kmedians": "clustering.kmedians",
        "kcenter": "clustering.kcenter",
        "kmedoids": "clustering.kmedoids",
        "mixture": "clustering.mixture",
        "hierarchical": "clustering.hierarchical",
        "dbscan": "clustering.dbscan",
    },
    "Trees": {
        "cart": "trees.cart",
        "id3": "trees.id3",
        "c45": "trees.c45",
        "chaid": "trees.chaid",
        "adaboost": "trees.adaboost",
    },
    "Neighbours": {
        "knn": "neighbours.knn",
        "balloon": "neighbours.balloon",
        "lmnn": "neighbours.lmnn",
        "curse": "neighbours.curse",
    },
    "Images": {
        "match": "neighbours.match",
        "class-means": "neighbours.class_means",
        "shifts": "neighbours.shifts",
    },
    "Kernels": {
        "perceptron": "kernels.perceptrons",
        "kernel-perceptron": "kernels.perceptrons",
        "kernel": "kernels.similarity",
    },
    "Lines": {
        "least-squares": "linear.least_squares",
        "gradient-descent": "linear.gradient_descent",
        "landscape": "linear.landscapes",
    },
}
_MODULES = {id: module for family in FAMILIES.values() for id, module in family.items()}


@cache
def _method(id: str) -> Method:
    held = vars(import_module(f"{__name__}.{_MODULES[id]}")).values()
    return next(each for each in held if isinstance(each, Method) and each.id == id)


class _Methods(Mapping[str, Method]):
    def __getitem__(self, id: str) -> Method:
        return _method(id)

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


METHODS: Mapping[str, Method] = _Methods()
