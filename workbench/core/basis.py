"""The columns of a linear model: each feature's powers. Coefficients are turned back into the file's units."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial

from workbench.core.arrays import Array, Floats, Ints, blocks, spread_sample
from workbench.core.errors import Refusal
from workbench.core.parallel import gather, stream
from workbench.core.problem import Problem
from workbench.core.progress import Progress

MOST_TERMS = 2000
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Basis:
    """A term is `(u ** power - shift) / spread`, where u is a feature less its origin, over its unit.

    Arrays are by term. Weights come in that order, with the constant last.
    """

    problem: Problem
    features: Ints
    powers: Ints
    origins: Floats
    units: Floats
    shifts: Floats
    spreads: Floats

    @classmethod
    def of(cls, problem: Problem, degree: int, is_standard: bool) -> "Basis":
        """Unless they are standardised, the terms of a straight line are the features as they are."""
        x = problem.train.x
        highest = [min(degree, 1) if feature.one_hot_of else degree for feature in problem.features]
        if sum(highest) > MOST_TERMS:
            raise Refusal(f"That makes {sum(highest):,} terms, and the limit is {MOST_TERMS:,}. Lower the degree.")
        features = np.repeat(np.arange(len(highest)), highest)
        powers = np.array([power for most in highest for power in range(1, most + 1)], np.intp)
        zeros, ones = np.zeros(len(features)), np.ones(len(features))
        if not is_standard and degree <= 1:
            # Categories are centred, or they would take a part of the intercept with them, which a new one lacks.
            means = [x[:, at].mean() if each.one_hot_of else 0.0 for at, each in enumerate(problem.features)]
            return cls(problem, features, powers, np.array(means)[features], ones, zeros, ones)
        sample = spread_sample(x, 2000).astype(np.float64)
        origins = sample[0] + (sample - sample[0]).mean(axis=0)
        reach = np.abs(sample - origins).max(axis=0)
        plain = cls(problem, features, powers, origins[features], np.where(reach > 0, reach, 1)[features], zeros, ones)
        terms = plain.terms(sample)[:, :-1]
        spreads = np.where(np.ptp(terms, axis=0) > 0, terms.std(axis=0), 1)
        return cls(problem, features, powers, plain.origins, plain.units, terms.mean(axis=0), spreads)

    def __len__(self) -> int:
        return len(self.features) + 1

    def up_to(self, degree: int) -> "Basis":
        arrays = self.features, self.powers, self.origins, self.units, self.shifts, self.spreads
        kept: list[Array] = [array[self.powers <= degree] for array in arrays]
        return Basis(self.problem, *kept)

    def terms(self, x: Array) -> Floats:
        terms = np.ones((len(x), len(self)))
        u = terms[:, :-1]
        np.subtract(
            x if len(self.features) == x.shape[1] and self.powers.max(initial=1) == 1 else x[:, self.features],
            self.origins,
            out=u,
        )
        u /= self.units
        for power in range(2, self.powers.max(initial=0) + 1):
            at = np.flatnonzero(self.powers == power)
            u[:, at] = u[:, at - 1] * u[:, at - power + 1].clip(-1e6, 1e6)
        u -= self.shifts
        u /= self.spreads
        return terms

    def _blocks(self, rows: int) -> list[slice]:
        return blocks(rows, max(2 * len(self), 2**16 // len(self)))

    def predict(self, x: Array, weights: Floats) -> Floats:
        return np.concatenate(
            [np.empty(0), *gather(lambda part: self.terms(x[part]) @ weights, self._blocks(len(x)), Progress())]
        )

    def reduced(self, y: Floats, progress: Progress) -> Floats:
        """A few rows with the same least squares as all: a root of the Gram matrix of [terms, y], over √n."""
        x = self.problem.train.x

        def rows_of(part: slice) -> Floats:
            return np.column_stack([self.terms(x[part]), y[part]])

        def products(part: slice) -> Floats:
            rows = rows_of(part)
            return np.asarray(rows.T @ rows)

        gram = sum(stream(products, self._blocks(len(x)), progress), np.zeros(()))
        lengths = np.sqrt(gram.diagonal()).clip(1e-300)
        strengths, axes = np.linalg.eigh(gram / lengths / lengths[:, None])
        if strengths[0] > 1e-6:
            return np.asarray((axes * np.sqrt(strengths)).T * lengths / np.sqrt(len(x)))
        reduced = np.empty((0, len(self) + 1))  # the products would lose too many digits
        for part in stream(lambda part: np.linalg.qr(rows_of(part), "r"), self._blocks(len(x)), progress):
            reduced = np.asarray(np.linalg.qr(np.concatenate([reduced, part]), "r"))
        return np.asarray(reduced / np.sqrt(len(x)))

    @property
    def cancels(self) -> bool:
        """Whether terms in the file's units are so much larger than their sum that rounding swamps it."""
        offsets, scales = (each[self.features] for each in self.problem.units)
        far = np.abs(offsets / scales + self.origins) / self.units
        return bool((self.powers * np.log10(far.clip(1)) > 11).any())

    def names(self) -> list[str]:
        pairs = zip(self.features.tolist(), self.powers.tolist(), strict=True)
        return [
            self.problem.features[at].name + str(power).translate(SUPERSCRIPTS) * (power > 1) for at, power in pairs
        ]

    def in_file_units(self, weights: Floats) -> tuple[Floats, float]:
        """The coefficients of the columns' powers, and the intercept."""
        plain, coefficients = weights[:-1] / self.spreads, np.zeros(len(self.features))
        intercept = weights[-1] - plain @ self.shifts
        for first in np.flatnonzero(self.powers == 1).tolist():
            at, feature = (
                np.flatnonzero(self.features == self.features[first]),
                self.problem.features[self.features[first]],
            )
            unit = feature.scale * self.units[first]
            u = Polynomial([-feature.in_file_units(self.origins[first]) / unit, 1 / unit])
            expanded = np.append(Polynomial([0, *plain[at]])(u).coef, np.zeros(len(at)))
            intercept, coefficients[at] = intercept + expanded[0], expanded[1 : len(at) + 1]
        return coefficients, float(intercept)


def least_squares(reduced: Floats) -> tuple[Floats, int]:
    """The weights, and how many of them the rows determine. Of equally good weights, the smallest."""
    weights, _, rank, _ = np.linalg.lstsq(reduced[:, :-1], reduced[:, -1], rcond=1e-11)
    return np.asarray(weights, np.float64), int(rank)
