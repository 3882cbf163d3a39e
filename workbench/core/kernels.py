"""Kernels on vectors, whether of numbers or of a text's pieces."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats, blocks
from workbench.core.errors import Refusal
from workbench.core.parallel import gather
from workbench.core.progress import Progress
from workbench.core.vectors import Vectors
from workbench.core.wording import number, tex

CELLS_PER_BLOCK = 2**18


@dataclass(frozen=True, eq=False)
class Kernel:
    name: str  # "linear", "polynomial" or "rbf"; the cosine is the linear kernel, normalised
    is_normalised: bool = False
    degree: int = 2
    gamma: float = 1.0
    origin: Floats | None = None  # what numbers are measured from

    @property
    def is_linear(self) -> bool:
        """In the vectors as `placed` gives them."""
        return self.name == "linear"

    @property
    def title(self) -> str:
        if self.name == "rbf":
            return "RBF"
        return self.name if not self.is_normalised else "cosine" if self.is_linear else f"normalised {self.name}"

    def placed(self, rows: Array | Vectors) -> Vectors:
        vectors = (
            rows if isinstance(rows, Vectors) else Vectors.dense(rows if self.origin is None else rows - self.origin)
        )
        return vectors.normalised() if self.is_linear and self.is_normalised else vectors

    def between(self, first: Vectors, second: Vectors) -> Floats:
        """A table, for placed vectors."""
        return self.of_dots(first.dots(second), first.squares[:, None], second.squares)

    def of_dots(self, dots: Floats, first: Floats, second: Floats) -> Floats:
        """With both sides' squared lengths."""
        if self.name == "rbf":
            powers = np.asarray(2 * dots - first)
            powers -= second
            powers *= self.gamma
            return np.asarray(np.exp(powers.clip(-700, 0, out=powers), out=powers))
        if self.is_linear:
            return dots
        bases = (1 + dots) / np.sqrt(1 + first) / np.sqrt(1 + second) if self.is_normalised else 1 + dots
        if np.abs(bases).max(initial=0) > 10 ** (250 / self.degree):
            raise Refusal("The polynomial kernel’s values are too large. Scale the features, or lower the degree.")
        return bases**self.degree

    def sums(self, rows: Vectors, exemplars: Vectors, weights: Floats, progress: Progress) -> Floats:
        """Of each row's kernel values with the exemplars, weighted. No more than a block of them is ever held."""
        if self.is_linear:
            return np.asarray(rows.values @ (exemplars.values.T @ weights))
        parts = blocks(len(rows), max(64, CELLS_PER_BLOCK // max(1, len(exemplars))))
        sums = gather(lambda part: self.between(rows[part], exemplars) @ weights, parts, progress)
        return np.concatenate([np.empty(0), *sums])

    def worked(self, dot: float, first: float, second: float) -> tuple[str, str, float]:
        """In LaTeX, in plain text, and as a number; from vectors that are not normalised."""
        lengths = (first * second) ** 0.5
        value = (
            dot / (lengths or 1)
            if self.is_linear and self.is_normalised
            else float(self.of_dots(*np.array([dot, first, second])))
        )
        if self.name == "rbf":
            apart = max(0.0, first + second - 2 * dot)
            latex = rf"\exp(-\gamma \| a - b \|^2) = \exp(-{tex(self.gamma, 3)} \cdot {tex(apart)})"
            return latex, f"exp(−{number(self.gamma, 3)} · {number(apart)})", value
        if self.is_linear and not self.is_normalised:
            return r"a \cdot b", "a · b", value
        one, power = ("", "") if self.is_linear else ("1 + ", f"^{{{self.degree}}}")
        latex, plain = rf"{one}{tex(dot)}", f"{one}{number(dot)}"
        if self.is_normalised:
            first, second = first + bool(one), second + bool(one)
            latex = rf"\frac{{{latex}}}{{\sqrt{{{tex(first)} \cdot {tex(second)}}}}}"
            plain = f"{f'({plain})' if one else plain} / √({number(first)} · {number(second)})"
        general = r"\frac{a \cdot b}{\| a \| \, \| b \|} = " if self.is_linear else ""
        return (
            general + (rf"\left( {latex} \right){power}" if one else latex),
            f"({plain})^{self.degree}" if one else plain,
            value,
        )
