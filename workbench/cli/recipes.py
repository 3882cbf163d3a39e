"""From a command's arguments to data and a recipe."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from workbench.cli.parsers import parameter_name
from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal
from workbench.core.method import Takes, Task
from workbench.core.pieces import Pieces
from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.core.wording import listing, quoted
from workbench.data.binning import Binning
from workbench.data.generators import Generated
from workbench.data.joining import with_test_file
from workbench.data.limits import LARGEST_SEED
from workbench.data.loading import Source, find_source, load
from workbench.data.painting import Painting
from workbench.data.roles import classes_of
from workbench.data.testing import Testing
from workbench.desk.desk import is_workspace
from workbench.desk.lessons import LESSONS, Lesson
from workbench.methods import METHODS
from workbench.workspace.cluster_sweep import SWEPT, ClusterSweep, has_k
from workbench.workspace.job import Job
from workbench.workspace.recipe import Recipe
from workbench.workspace.run import Run
from workbench.workspace.score_sweep import ScoreSweep, spread_over
from workbench.workspace.sweep import Sweep

Result = TypeVar("Result")


def watched(work: Callable[[Progress], Result]) -> Result:
    """Does the work, with its progress on a terminal's standard error."""
    job = Job(work)
    try:
        while not job.done:
            job.join(0.2)
            if sys.stderr.isatty():
                share = "" if job.progress.fraction is None else f" {job.progress.fraction:.0%}"
                print(f"{'' if job.done else job.progress.activity + share:<60}", end="\r", file=sys.stderr)
    finally:
        job.progress.cancel()
    return job.result()


def read_options(arguments: Namespace) -> ReadOptions:
    given = {option.name: getattr(arguments, option.name) for option in fields(ReadOptions) if option.name != "kinds"}
    return ReadOptions(**given, kinds=dict(arguments.kind))


def source_of(arguments: Namespace) -> Source:
    source = find_source(arguments.data)
    given = {"rows": arguments.rows, "noise": arguments.noise, "seed": arguments.data_seed}
    making = {name: value for name, value in given.items() if value is not None}
    if isinstance(source, Generated):
        return replace(source, making=source.making.changed(making))
    if making:
        raise Refusal(f"--rows, --noise and --data-seed are for generators, and {arguments.data} is none.")
    return source


def data_of(arguments: Namespace) -> Dataset:
    data = watched(partial(load, source_of(arguments), read_options(arguments)))
    for name, _ in arguments.kind:
        data.column(name)  # a misspelt name must not pass in silence
    return data


def workspace_of(name: str) -> Path | Lesson | None:
    if is_workspace(Path(name)):
        return Path(name).absolute()
    return None if os.path.isfile(name) else LESSONS.get(name.lower())  # noqa: PTH113 (Path's can raise)


def recipe_of(arguments: Namespace) -> Recipe:
    if not (method := METHODS.get(arguments.method.lower())):
        raise Refusal(f"There is no method {quoted(arguments.method)}. Use {listing(list(METHODS), 99, 'or')}.")
    if malformed := [setting for setting in arguments.set if "=" not in setting]:
        raise Refusal(f"--set takes NAME=VALUE, not {quoted(malformed[0])}.")
    pairs = (setting.split("=", 1) for setting in arguments.set)
    given = {parameter_name(name): value for name, value in pairs}
    parameters = method.defaults.changed(given)
    if not 0 <= arguments.seed <= LARGEST_SEED:
        raise Refusal(f"--seed must be from 0 to {LARGEST_SEED:,}.")
    if arguments.task == "regress" and method.task not in (Task.PREDICT, Task.REGRESS):
        raise Refusal(f"{method.name} does not predict amounts.")
    if arguments.task == "classify" and method.task is Task.REGRESS:
        raise Refusal(f"{method.name} does not predict classes.")
    if not arguments.data and method.takes is not Takes.NOTHING:
        raise Refusal(f"{method.name} needs DATA. See workbench run --help.")
    if arguments.test and arguments.test.lower() != "none" and method.task is Task.CLUSTER:
        raise Refusal(f"{method.name} predicts nothing, so --test does not apply.")

    data = data_of(arguments) if arguments.data else Painting().dataset(Progress())
    features = (
        None
        if arguments.features is None
        else tuple(dict.fromkeys(data.column(name).name for name in arguments.features))
    )
    recipe = Recipe.default(data, method, arguments.target and data.column(arguments.target).name)
    preparation = recipe.preparation
    # A target that was only a default gives way to the features that were asked for.
    unwanted = method.task is Task.CLUSTER and not arguments.target and preparation.target in (features or ())
    preparation = replace(
        preparation,
        features=preparation.features if features is None else features,
        target=None if unwanted else preparation.target,
        scale=arguments.scale or preparation.scale,
        missing=arguments.missing or preparation.missing,
        one_hot=arguments.one_hot,
        binning=_binning(arguments.discretize) if arguments.discretize else None,
        sample=arguments.sample,
        pieces=_pieces(arguments.pieces) if arguments.pieces else None,
        thinning=arguments.thin,
        task=arguments.task,
    )
    if arguments.task == "regress" and preparation.target and not preparation.predicts_amounts(data, method.task):
        raise Refusal(
            f"{quoted(preparation.target)} holds labels, so it cannot be regressed on. Choose another target."
        )
    if arguments.thin and not (
        preparation.target and arguments.thin[0] in classes_of(data.column(preparation.target))[1]
    ):
        raise Refusal(f"--thin needs a class of the target, and {quoted(arguments.thin[0])} is none.")
    if arguments.test:
        preparation = replace(preparation, testing=_testing(arguments.test))
        if preparation.testing.scheme == "own":
            data = watched(
                partial(with_test_file, data, Path(arguments.test), read_options(arguments), preparation.columns)
            )
    return Recipe(data, preparation, method, parameters, arguments.seed).fitted(given)


def sweep_of(recipe: Recipe, name: str, low: float, high: float) -> Callable[[Run], Sweep[Any]]:
    """Refuses at once what cannot be swept, and makes the sweep when the run has ended."""
    if recipe.method.task is not Task.CLUSTER:
        sweep = ScoreSweep(recipe, name, low, high)
        return lambda _: sweep
    if name != SWEPT or not has_k(recipe):
        raise Refusal("Of a clustering’s parameters only k can be swept, as in --sweep k=1:10.")
    ends = spread_over(recipe, name, low, high)
    return partial(ClusterSweep, values=range(int(ends[0]), int(ends[-1]) + 1))


def _pieces(text: str) -> Pieces:
    kind, _, length = text.lower().partition(":")
    return Pieces(kind, int(length) if length.isdecimal() else 0) if length else Pieces.of_kind(kind)


def _binning(text: str) -> Binning:
    how, _, count = text.lower().partition(":")
    if how not in ("width", "frequency") or not (count or "5").isdecimal():
        raise Refusal(f"--discretize takes width:N or frequency:N, not {quoted(text)}.")
    return Binning("width" if how == "width" else "frequency", int(count or 5))


def _testing(text: str) -> Testing:
    scheme, _, amount = text.lower().partition(":")
    try:
        if scheme == "holdout" and amount:
            return Testing("holdout", share=float(amount.removesuffix("%")) / (100 if "%" in amount else 1))
        if scheme == "folds" and amount:
            return Testing("folds", folds=int(amount))
        if scheme in ("none", "holdout", "folds", "loo") and not amount:
            plain: Any = scheme
            return Testing(plain)
        if Path(text).exists():
            return Testing("own")
    except (ValueError, OSError):
        pass
    raise Refusal(f"--test takes none, holdout:0.25, folds:10, loo or an existing file, not {quoted(text)}.")
