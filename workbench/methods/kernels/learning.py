"""The perceptron's rule, for weights and for exemplars alike."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.core.arrays import Floats, blocks, how_many, middle_row, spread_sample
from workbench.core.kernels import Kernel
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.vectors import Vectors

BLOCK = 256


@dataclass(frozen=True, eq=False)
class Space:
    """The training rows under a kernel. The bias is the weight of one more feature, of this squared size."""

    kernel: Kernel
    vectors: Vectors
    bias: float

    @classmethod
    def of(cls, problem: Problem, kernel: Kernel) -> "Space":
        """A straight boundary is found far sooner from the middle of the data, with a bias in the data's unit."""
        if problem.corpus or not kernel.is_linear or kernel.is_normalised:
            return cls(kernel, kernel.placed(problem.inputs[0]), 1.0)
        origin = middle_row(problem.train.x)
        vectors = replace(kernel, origin=origin).placed(problem.train.x)
        variances = spread_sample(vectors.values, 10_000).var(axis=0)
        return cls(replace(kernel, origin=origin), vectors, float(variances.sum() / max(1, how_many(variances))) or 1.0)

    def scores(self, rows: Vectors, weights: Floats, progress: Progress) -> Floats:
        """Under the training rows' signed weights."""
        used = np.flatnonzero(weights)
        return self.kernel.sums(rows, self.vectors[used], weights[used], progress) + self.bias * float(weights.sum())


@dataclass(eq=False)
class Machine:
    """One class against the rest. It is filled as the run goes; a step reads only up to its own update."""

    of_class: int
    signs: Floats
    updated: list[int] = field(default_factory=list)  # the row of each update
    pass_ends: list[int] = field(default_factory=list)  # updates made by the end of each pass
    errors: list[int] = field(default_factory=list)  # of the weights at the end of each pass
    kept: int = 0  # updates in the weights that are kept

    def weights(self, updates: int) -> Floats:
        return np.bincount(np.array(self.updated[:updates], np.intp), minlength=len(self.signs)) * self.signs


def passes(
    space: Space, machine: Machine, most: int, random: np.random.Generator, progress: Progress
) -> Iterator[range]:
    """Yields the numbers of each pass's updates. A row on the wrong side, or on the boundary, is added with its sign.

    Within a block, an update changes only the block's scores. Then the weights catch up or, under a kernel that has
    none, the other rows' scores do. So no kernel matrix is ever held.
    """
    kernel, vectors, signs = space.kernel, space.vectors, machine.signs
    weights, offset, sums = np.zeros(vectors.values.shape[1]), 0.0, np.zeros(len(signs))
    for done in range(most):
        progress.report(f"Pass {done + 1}")
        order, before = random.permutation(len(signs)), len(machine.updated)
        for rows in (order[part] for part in blocks(len(order), BLOCK)):
            progress.check()
            block = vectors[rows]
            wrong = rows[
                _mistakes(
                    space, block, signs[rows], (block.values @ weights if kernel.is_linear else sums[rows]) + offset
                )
            ]
            machine.updated += wrong.tolist()
            offset += space.bias * signs[wrong].sum()
            if len(wrong) and kernel.is_linear:
                weights += vectors.values[wrong].T @ signs[wrong]
            elif len(wrong):
                sums += kernel.sums(vectors, vectors[wrong], signs[wrong], progress)
        errors = how_many(signs * ((vectors.values @ weights if kernel.is_linear else sums) + offset) <= 0)
        if errors < min(machine.errors, default=np.inf):
            machine.kept = len(machine.updated)
        machine.errors.append(errors)
        machine.pass_ends.append(len(machine.updated))
        yield range(before + 1, len(machine.updated) + 1)
        if len(machine.updated) == before:
            return


def _mistakes(space: Space, block: Vectors, signs: Floats, scores: Floats) -> list[int]:
    margins, wrong = scores * signs, []
    while margins[at := int((margins <= 0).argmax())] <= 0:
        wrong.append(at)
        changes = (space.kernel.of_dots(block.dots_with(at), block.squares[at], block.squares) + space.bias) * signs
        margins += changes if signs[at] > 0 else -changes
        margins[: at + 1] = np.inf
    return wrong
