"""The steps of EM: what each holds, and how it explains itself."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, spread_sample, squared_norms
from workbench.core.gaussians import Gaussians, MixtureSpace, normalise
from workbench.core.method import Explanation, Report
from workbench.core.offers.clusters import Bells, Marks
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import Noun, listing, number, percent, quoted, tex
from workbench.methods.clustering.centre_steps import ITERATIONS, CentresStep, at_the_limit
from workbench.methods.clustering.goals import Sites
from workbench.methods.clustering.kmeans import Means


class Likelihood(Means):
    """Its starts are those of k-means."""

    name, called, symbol, key = "Log-likelihood L", "the log-likelihood", "L", "log_likelihood"
    centre, is_raised, same_within = Noun("mean", "means"), True, 1e-4

    def __init__(self, problem: Problem, covariance: str, progress: Progress) -> None:
        super().__init__(problem, progress)
        self.space = MixtureSpace(problem.train.x, covariance, progress)

    def marks(self, sites: Sites, assigned_to: Sites | None) -> Marks:
        return Marks()

    def total_formula(self, rows: str) -> str:
        return rf"\sum_{{i=1}}^{{{rows}}} \ln \sum_j \pi_j \, N(x_i \mid \mu_j, \Sigma_j)"

    def notes(self) -> tuple[str, ...]:
        varying = set(self.space.varying.tolist())
        constant = [quoted(feature.name) for at, feature in enumerate(self.problem.features) if at not in varying]
        return super().notes() + (f"The density leaves out what never varies: {listing(constant, 4)}.",) * bool(
            constant
        )


@dataclass(frozen=True, eq=False)
class MixtureStep(CentresStep):
    gaussians: Gaussians

    @property
    def space(self) -> MixtureSpace:
        assert isinstance(self.goal, Likelihood)
        return self.goal.space

    @property
    def shared_by(self) -> Gaussians:
        """Those that the responsibilities on show come from."""
        return self.gaussians

    @property
    def merit(self) -> tuple[float, ...]:
        """A collapsed component can make the likelihood as high as it likes, so fewer of those come first."""
        return -self.gaussians.flatness, -len(self.gaussians.collapsed), self.value

    def clusters(self) -> Ints:
        likeliest = self.space.of_shares(self.shared_by, lambda shares: shares.argmax(axis=0), Progress())
        return np.array(self.numbers).take(likeliest)

    def _shares(self, rows: Ints) -> Floats:
        return normalise(self.space.log_densities(self.shared_by, rows))[0].T

    def _leading(self) -> tuple[Ints, Ints, Floats]:
        def two_largest(shares: Floats) -> Array:
            first, largest = shares.argmax(axis=0), shares.max(axis=0)
            shares[first, np.arange(len(first))] = 0
            return np.column_stack([first, shares.argmax(axis=0), shares.max(axis=0) / (largest + shares.max(axis=0))])

        first, second, part = self.space.of_shares(self.shared_by, two_largest, Progress()).T
        return first.astype(np.intp), second.astype(np.intp), part

    def marks(self) -> Marks:
        bells = Bells(
            self.gaussians.weights, partial(self.space.covariances_along, self.gaussians), self._shares, self._leading
        )
        caption = "Ellipses: 1 and 2 deviations" if self.sites.shape[1] > 1 else "Dotted: the sum of the curves"
        return Marks(caption, bells=bells)

    def report(self) -> Report:
        (sizes, order), rows = self.sizes_in_order(), self.setup.rows
        bic = self.space.free_parameters(len(self.numbers)) * math.log(rows) - 2 * self.value
        means = [self.goal.problem.in_file_units(mean) for mean in self.sites[order]]
        return Report(
            {"log_likelihood": self.value, "bic": bic, "flat_directions": self.gaussians.flatness},
            {"sizes": sizes.tolist(), "weights": self.gaussians.weights[order].tolist(), "means": means},
        )

    def _collapse(self) -> str:
        is_flat = self.gaussians.flatness > 0
        names = [str(self.numbers[at] + 1) for at in (self.gaussians.collapsed if is_flat else self.gaussians.floored)]
        subject = f"Component {names[0]} has" if len(names) == 1 else f"Components {listing(names, 4)} have"
        fate = "collapsed" if is_flat else "become very narrow"
        return f" {subject} {fate}, so the covariance is regularised." if names else ""

    def notes(self) -> tuple[str, ...]:
        why = (
            f"{self._collapse().strip()} In some direction the variance is held at a hundred-millionth of the data’s"
            " own, and that floor affects the log-likelihood."
        )
        return super().notes() + (why,) * bool(self._collapse())


@dataclass(frozen=True, eq=False)
class Shaped(MixtureStep):
    line = 0
    action = "Give shapes"

    how: str

    def clusters(self) -> Ints:
        return np.full(self.setup.rows, -1)

    def marks(self) -> Marks:
        marks = super().marks()
        return replace(marks, bells=marks.bells and replace(marks.bells, leading=None))

    def explain(self) -> Explanation:
        sentence = f"The Gaussians {self.how}. The log-likelihood is {number(self.value)}."
        return Explanation(sentence + self._collapse(), self._total_formula())


@dataclass(frozen=True, eq=False)
class Expected(MixtureStep):
    line = 2
    action = "E: share points"

    def _example(self) -> tuple[int, Floats]:
        """A row that is much in doubt, and each component's log density there."""
        rows = spread_sample(np.arange(self.setup.rows), 1000)
        logs = self.space.log_densities(self.gaussians, rows)
        at = int(np.abs(normalise(logs.copy())[0].max(axis=0) - 0.6).argmin())
        return int(rows[at]), logs[:, at]

    def marks(self) -> Marks:
        return replace(super().marks(), caption="Colours blend by responsibility", ringed=(self._example()[0],))

    def explain(self) -> Explanation:
        (row, logs), noun = self._example(), self.setup.noun
        shares = normalise(logs[:, None].copy())[0][:, 0]
        order = np.argsort(-shares, kind="stable")[:3]
        parts = listing([f"{percent(shares[at], 0)} to {self.numbers[at] + 1}" for at in order if shares[at] >= 0.005])
        name, worked = self.numbers[order[0]] + 1, ""
        if abs(logs.max()) < 600:  # beyond, no float holds the density
            worked = rf"= \frac{{{tex(math.exp(logs.max()), 3)}}}{{{tex(np.exp(logs).sum(), 3)}}}"
        return Explanation(
            f"Each {noun.one} is shared among the components by how likely each makes it."
            f" The ringed one, {self.goal.problem.name(row)}, goes {parts}.",
            rf"r_{{{name}}} = \frac{{\pi_{{{name}}} \, N(x \mid \mu_{{{name}}}, \Sigma_{{{name}}})}}"
            rf"{{\sum_j \pi_j \, N(x \mid \mu_j, \Sigma_j)}} {worked} = {tex(shares.max(), 2)}",
        )


@dataclass(frozen=True, eq=False)
class Maximised(MixtureStep):
    line = 3
    action = "M: refit"

    previous: Gaussians
    before: float

    @property
    def shared_by(self) -> Gaussians:
        return self.previous

    def explain(self) -> Explanation:
        at = int(squared_norms(self.gaussians.means - self.previous.means).argmax())
        name, weight, rows = self.numbers[at] + 1, self.gaussians.weights[at], self.setup.rows
        did = (
            ""
            if self._collapse()
            else f"Each component takes the weight, mean and shape of its share of the {self.setup.noun.many}. "
        )
        return Explanation(
            did + self._change_from(self.before) + self._collapse(),
            rf"\pi_{{{name}}} = \frac{{\sum_i r_{{i{name}}}}}{{n}} = \frac{{{tex(weight * rows)}}}{{{tex(rows)}}}"
            rf" = {tex(weight, 3)} \qquad \mu_{{{name}}} = \frac{{\sum_i r_{{i{name}}} x_i}}{{{tex(weight * rows)}}}"
            f" = {self.goal.spell(self.sites[at])}",
        )


@dataclass(frozen=True, eq=False)
class Converged(MixtureStep):
    line = -2
    action = "Finish"
    ends_start = True

    iterations: int
    is_settled: bool

    @property
    def has_settled(self) -> bool:
        return self.is_settled

    def explain(self) -> Explanation:
        why = f"The likelihood has levelled off after {ITERATIONS.count(self.iterations)}."
        weights = f" The weights are {listing([percent(weight, 0) for weight in self.gaussians.weights])}."
        ending = self._collapse() or weights * (1 < len(self.numbers) <= 6)
        return Explanation((why if self.is_settled else at_the_limit(self.iterations)) + ending, self._total_formula())

    def report(self) -> Report:
        report = super().report()
        return replace(report, metrics={**report.metrics, "iterations": self.iterations})

    def notes(self) -> tuple[str, ...]:
        return super().notes() + (at_the_limit(self.iterations),) * (not self.is_settled)
