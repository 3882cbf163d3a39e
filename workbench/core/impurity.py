"""How mixed a set of classes is.

Both measures depend on the class counts only through a sum of one term per class. The terms are whole
numbers, so running sums of them are exact and equally good splits really tie.
"""

from abc import ABC, abstractmethod

import numpy as np

from workbench.core.arrays import Array, Floats, Ints


class Impurity(ABC):
    name: str
    symbol: str
    # In LaTeX, the impurity is `lead` minus the sum of each class's `term`.
    lead: str
    term: str

    @abstractmethod
    def terms(self, counts: Array) -> Ints:
        """Each class count's term."""

    @abstractmethod
    def purity_line(self, sizes: Array) -> tuple[Floats, Floats]:
        """Slope and intercept that turn a sum of terms into purity: minus the size times the impurity."""

    def purity(self, counts: Array) -> Floats:
        """For class counts along the last axis. The best split has the largest total over its two sides."""
        slope, intercept = self.purity_line(counts.sum(axis=-1))
        purity: Floats = self.terms(counts).sum(axis=-1) * slope + intercept
        return purity

    def of(self, counts: Ints) -> float:
        return max(0.0, float(-self.purity(counts[None])[0] / counts.sum()))


class Gini(Impurity):
    name = "Gini impurity"
    symbol = "G"
    lead = "1"
    term = r"\left(p_c\right)^2"

    def terms(self, counts: Array) -> Ints:
        return np.square(counts, dtype=np.int64)

    def purity_line(self, sizes: Array) -> tuple[Floats, Floats]:
        return 1 / np.maximum(sizes, 1), -sizes.astype(np.float64)


class Entropy(Impurity):
    name = "entropy"
    symbol = "H"
    lead = ""
    term = r"p_c \log_2 p_c"
    _FIXED_POINT = 2.0**32

    def terms(self, counts: Array) -> Ints:
        terms: Ints = np.rint(counts * np.log2(np.maximum(counts, 1)) * self._FIXED_POINT).astype(np.int64)
        return terms

    def purity_line(self, sizes: Array) -> tuple[Floats, Floats]:
        return np.full(sizes.shape, 1 / self._FIXED_POINT), self.terms(sizes) / -self._FIXED_POINT
