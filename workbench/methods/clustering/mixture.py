"""A mixture of Gaussians, fitted by expectation and maximisation."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np

from workbench.core.gaussians import Gaussians, MixtureSpace
from workbench.core.method import Method, Step, Takes, Task
from workbench.core.parameters import Outline, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.methods.clustering.centre_steps import CentresStep, Descent, Edited
from workbench.methods.clustering.mixture_steps import Converged, Expected, Likelihood, Maximised, MixtureStep, Shaped
from workbench.methods.clustering.start_steps import Placed
from workbench.methods.clustering.starts import Starting, from_starts, start_setting

MOST_FULL_FEATURES = 200


class Mixture(Starting):
    start: Annotated[str, start_setting("kmeans", "kmeans++", "random", "farthest", "hand", "ward", "first")] = "kmeans"
    covariance: Annotated[
        str,
        Setting(
            "Shape",
            "Each component’s covariance. Full: any ellipse. Diagonal: one along the axes. Spherical: a circle.",
            choices={"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical"},
        ),
    ] = "full"
    tolerance: Annotated[
        float,
        Setting(
            "Tolerance", "Stop when the log-likelihood gains less than this for each row.", limits=(0, 1), rare=True
        ),
    ] = 1e-6

    def conflicts(self, outline: Outline) -> Iterator[str]:
        if self.covariance == "full" and outline.features > MOST_FULL_FEATURES:
            yield f"Full covariance takes at most {MOST_FULL_FEATURES} features."


def mixture(problem: Problem, parameters: Mixture, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    goal = Likelihood(problem, parameters.covariance, progress)
    return from_starts(goal, partial(expectation_maximisation, parameters), parameters, random, progress)


def expectation_maximisation(parameters: Mixture, start: CentresStep, progress: Progress) -> Descent:
    """No iteration can lower the likelihood."""
    setup, numbers, goal = start.setup, start.numbers, start.goal
    assert isinstance(goal, Likelihood)
    space = goal.space
    gaussians, how = _first_gaussians(space, start, progress)
    likelihood, sums = space.expect(gaussians, progress)
    means, is_settled = space.centres(gaussians), False
    yield Shaped(setup, means, numbers, likelihood, gaussians, how)
    for iteration in range(1, parameters.max_iterations + 1):
        progress.report(f"Iteration {iteration}")
        yield Expected(setup, means, numbers, likelihood, gaussians)
        previous, before, gaussians = gaussians, likelihood, space.maximise(sums)
        means, (likelihood, sums) = space.centres(gaussians), space.expect(gaussians, progress)
        yield Maximised(setup, means, numbers, likelihood, gaussians, previous, before)
        if is_settled := likelihood - before <= parameters.tolerance * setup.rows:
            break
    last = Converged(setup, means, numbers, likelihood, gaussians, iteration, is_settled)
    yield last
    return last


def _first_gaussians(space: MixtureSpace, start: CentresStep, progress: Progress) -> tuple[Gaussians, str]:
    earlier: CentresStep = start
    while isinstance(earlier, Edited):
        earlier = earlier.earlier
    if isinstance(earlier, MixtureStep):  # a new component is broad, so that it wins some rows
        places, heaviest = {n: at for at, n in enumerate(earlier.numbers)}, int(earlier.gaussians.weights.argmax())
        kept = earlier.gaussians.picked([places.get(number, heaviest) for number in start.numbers])
        variances = np.where(np.isin(start.numbers, earlier.numbers)[:, None], kept.variances, 1 / len(start.numbers))
        return replace(kept, means=space.standard(start.sites), variances=variances), "keep the shapes that they had"
    sums = space.sums_of(start.goal.nearest(start.sites, progress), len(start.sites), progress)
    if isinstance(start, Placed) and start.is_from_clusters:
        return space.maximise(sums), "take the weight and shape of their clusters"
    return space.alike_around(start.sites, sums), "begin with equal weights and one shape"


MIXTURE = Method(
    id="mixture",
    name="Gaussian mixture (EM)",
    summary="Fits k bell-shaped clouds, and shares each point among them.",
    task=Task.CLUSTER,
    takes=Takes.DISTANCES,
    defaults=Mixture(),
    pseudo_code=lambda _: (
        "Choose k Gaussians",
        "Repeat:",
        "  E: share each point among them",
        "  M: fit each to its share of the points",
        "Stop when the likelihood levels off",
        "Of several starts, keep the likeliest",
    ),
    run=mixture,
    sample="old_faithful",
    opening={"start": "kmeans++"},  # from where k-means ends, little is left to see
)
