"""How mixed a set of rows is.

Each measure depends on the rows only through their number and a sum of terms, one for each class. For whole counts
the terms are whole numbers, so running sums of them are exact and equally good splits really tie.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from workbench.core.arrays import Array, Floats

TINY = 1e-300
# Turns sums of terms into purities, which are minus the size times the impurity, once the offset is added.
Curve = tuple[Callable[[Array], Floats], Floats]


class Impurity(ABC):
    name: str
    symbol: str
    unit = ""
    # In LaTeX, the impurity is `whole` around the `term` of each class, joined by minus signs.
    whole: str
    term: str

    def sizes(self, sums: Array) -> Array:
        """`sums` are class counts along the first axis."""
        sizes: Array = sums.sum(axis=0)
        return sizes

    @abstractmethod
    def terms(self, counts: Array) -> Array: ...

    def summed_terms(self, sums: Array) -> Array:
        terms: Array = self.terms(sums).sum(axis=0)
        return terms

    @abstractmethod
    def curve(self, sizes: Array) -> Curve: ...

    def purity(self, sums: Array) -> Floats:
        """The best split has the largest total over its branches."""
        of_terms, offset = self.curve(self.sizes(sums))
        return of_terms(self.summed_terms(sums)) + offset

    def of(self, tallies: Array) -> Floats:
        """For each of some nodes."""
        impurities: Floats = np.maximum(-self.purity(tallies.T) / np.maximum(tallies.sum(axis=-1), TINY), 0) + 0.0
        return impurities


class Gini(Impurity):
    name, symbol = "Gini impurity", "G"
    whole, term = "1 - %s", r"\left(p_c\right)^2"

    def terms(self, counts: Array) -> Array:
        terms: Array = np.square(counts)
        return terms

    def curve(self, sizes: Array) -> Curve:
        slope = 1 / np.maximum(sizes, TINY)
        return (lambda terms: terms * slope), -1.0 * sizes


class RootGini(Gini):
    name, symbol = "root of Gini", r"\sqrt{G}"
    whole = r"\sqrt{1 - %s}"

    def curve(self, sizes: Array) -> Curve:
        squares = np.square(sizes)
        return (lambda terms: -np.sqrt(np.maximum(squares - terms, 0))), 0.0 * sizes


class Entropy(Impurity):
    name, symbol, unit = "entropy", "H", " bits"
    whole, term = "- %s", r"p_c \log_2 p_c"
    _FIXED_POINT = 2.0**32

    def terms(self, counts: Array) -> Array:
        terms: Array = np.rint(counts * np.log2(np.maximum(counts, TINY)) * self._FIXED_POINT).astype(np.int64)
        return terms

    def curve(self, sizes: Array) -> Curve:
        return (lambda terms: terms * (1 / self._FIXED_POINT)), self.terms(sizes) / -self._FIXED_POINT


class Variance(Impurity):
    """Its sums are the weight and the sum of the amounts. The sum of their squares is the same for every split."""

    name, symbol = "variance", "V"
    whole = term = ""

    def sizes(self, sums: Array) -> Array:
        return np.asarray(sums[0])

    def terms(self, counts: Array) -> Array:
        terms: Array = np.square(counts)
        return terms

    def summed_terms(self, sums: Array) -> Array:
        return self.terms(sums[1])

    def curve(self, sizes: Array) -> Curve:
        slope = 1 / np.maximum(sizes, TINY)
        return (lambda terms: terms * slope), 0.0 * sizes

    def of(self, tallies: Array) -> Floats:
        variances: Floats = tallies[..., 2] / np.maximum(tallies[..., 0], TINY)
        return variances


def bits(shares: Array) -> Floats:
    """Each share's part of an entropy."""
    parts: Floats = -shares * np.log2(np.maximum(shares, TINY))
    return parts
