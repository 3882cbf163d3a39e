"""Rows as vectors, dense or sparse. A kernel needs only their dot products and lengths."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, squared_norms


@dataclass(frozen=True, eq=False)
class Vectors:
    values: Any  # (rows, features): an array, or a sparse one by rows
    squares: Floats  # of the lengths; a typed text's includes the pieces that no column stands for

    @classmethod
    def dense(cls, x: Array) -> "Vectors":
        x = np.asarray(x, np.float64)
        return cls(x, squared_norms(x))

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.values, np.ndarray)

    def __len__(self) -> int:
        return len(self.squares)

    def __getitem__(self, rows: Ints | slice) -> "Vectors":
        is_picked = isinstance(rows, np.ndarray) and not self.is_sparse  # `take` is then three times as quick
        return Vectors(self.values.take(rows, axis=0) if is_picked else self.values[rows], self.squares[rows])

    def dots(self, others: "Vectors") -> Floats:
        """A table, (these, others). It is quickest when these are the fewer."""
        return np.asarray(
            (others.values @ self.values.T).T.toarray() if self.is_sparse else self.values @ others.values.T
        )

    def dots_with(self, row: int) -> Floats:
        """Of all these with one of them."""
        values = self.values
        if not self.is_sparse:
            return np.asarray(values @ values[row])
        whole, own = np.zeros(values.shape[1]), slice(values.indptr[row], values.indptr[row + 1])
        whole[values.indices[own]] = values.data[own]
        return np.asarray(values @ whole)

    def normalised(self) -> "Vectors":
        """A vector of zeros stays so."""
        inverses = 1 / np.sqrt(np.where(self.squares > 0, self.squares, np.inf))[:, None]
        values = self.values.multiply(inverses).tocsr() if self.is_sparse else self.values * inverses
        return Vectors(values, np.sign(self.squares))
