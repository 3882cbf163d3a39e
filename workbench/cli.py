"""The command line: open the window, describe data, or run a recipe without a display."""

import argparse
import csv
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn, TypeVar, get_args

import numpy as np

from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal
from workbench.core.method import Task
from workbench.core.progress import Progress
from workbench.core.wording import listing, quoted
from workbench.data.joining import with_test_rows
from workbench.data.kinds import DATE_ORDERS, DECIMAL_MARKS
from workbench.data.loading import find_source, load
from workbench.data.options import ReadOptions, Unclear
from workbench.data.preparation import Missing, Scale
from workbench.data.testing import Testing
from workbench.data.writing import write_rows
from workbench.methods import METHODS
from workbench.workspace.job import Job
from workbench.workspace.recipe import Recipe
from workbench.workspace.results import describe, final_step, result_columns, summarise
from workbench.workspace.run import Run

Result = TypeVar("Result")

DATA_HELP = "a file, a folder of IDX files, or a sample's name"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments and arguments[0] in _COMMANDS:
            parser, command = _COMMANDS[arguments[0]]
            print(json.dumps(command(parser().parse_args(arguments[1:])), indent=2, allow_nan=False))
            return 0
        return _window(_window_parser().parse_args(arguments))
    except Unclear as unclear:
        option = "--" + unclear.option.replace("_", "-")
        answers = [f"{option} {answer} for {meaning}" for answer, meaning in unclear.answers.items()]
        print(f"{unclear} Add {listing(answers, joint='or')}.", file=sys.stderr)
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2


def _window_parser() -> _Parser:
    parser = _Parser(
        prog="workbench",
        description="Open the window.",
        epilog="Without a display: workbench describe DATA, or workbench run METHOD DATA. Each has its own --help.",
    )
    parser.add_argument("data", nargs="?", metavar="DATA", help=DATA_HELP)
    parser.add_argument("--version", action="version", version=version("stepwise-workbench"))
    _add_reading_options(parser)
    return parser


def _describe_parser() -> _Parser:
    parser = _Parser(prog="workbench describe", description="Print, as JSON, how the data was read.")
    parser.add_argument("data", metavar="DATA", help=DATA_HELP)
    _add_reading_options(parser)
    return parser


def _run_parser() -> _Parser:
    parameters = (f"  {id}: {', '.join(method.defaults.settings())}" for id, method in METHODS.items())
    parser = _Parser(
        prog="workbench run",
        description="Run a method to its end and print the result as JSON.",
        epilog="parameters for --set:\n" + "\n".join(parameters),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("method", metavar="METHOD", type=str.lower, choices=METHODS, help=", ".join(METHODS))
    add("data", metavar="DATA", help=DATA_HELP)
    add("--features", metavar="A,B", help="the columns to use")
    add("--target", metavar="COLUMN", help="what is predicted, or what clusters are compared with")
    add(
        "--task",
        type=str.lower,
        choices=("classify", "regress"),
        help="classify takes any numbers as classes",
    )
    add("--scale", type=str.lower, choices=get_args(Scale), help="per column")
    add("--missing", type=str.lower, choices=get_args(Missing), help="what to do with gaps (default: fill)")
    add("--one-hot", action="store_true", help="one-hot encode categories for a tree too")
    add("--test", metavar="SCHEME", help="none, holdout:0.25, folds:10, loo, or a file of test rows")
    add("--seed", type=int, default=0, metavar="N")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a method's parameter; repeatable")
    add("--output", type=Path, metavar="OUT.csv", help="write the rows with their cluster or prediction")
    _add_reading_options(parser)
    return parser


def _add_reading_options(parser: _Parser) -> None:
    add = parser.add_argument_group("reading, where the file leaves it open").add_argument
    add("--decimal", type=str.lower, choices=DECIMAL_MARKS, help="the decimal mark")
    add("--date-order", type=str.lower, choices=DATE_ORDERS, help="for dates such as 01/02/2024")


def _read_options(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(arguments.decimal, arguments.date_order)


def _window(arguments: argparse.Namespace) -> int:
    from workbench.ui.application import run_application

    return run_application(find_source(arguments.data) if arguments.data else None, _read_options(arguments))


def _watched(work: Callable[[Progress], Result]) -> Result:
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


def _load(name: str, arguments: argparse.Namespace) -> Dataset:
    return _watched(partial(load, find_source(name), _read_options(arguments)))


def _describe(arguments: argparse.Namespace) -> dict[str, object]:
    return describe(_load(arguments.data, arguments))


def _run(arguments: argparse.Namespace) -> dict[str, object]:
    output = arguments.output
    for name in (arguments.data, arguments.test):
        if output and name and output.exists() and Path(name).exists() and output.samefile(name):
            raise Refusal(f"--output would overwrite the input {name}. Choose another name.")
    run = Run(_recipe(arguments))
    _watched(run.execute)
    summary = summarise(run)
    if output:
        data = run.recipe.data
        columns = [*data.columns, *result_columns(run, final_step(run))]
        _watched(partial(write_rows, output, columns, np.arange(data.rows)))
    return summary


def _recipe(arguments: argparse.Namespace) -> Recipe:
    method = METHODS[arguments.method]
    if malformed := [setting for setting in arguments.set if "=" not in setting]:
        raise Refusal(f"--set takes NAME=VALUE, not {quoted(malformed[0])}.")
    pairs = (setting.split("=", 1) for setting in arguments.set)
    parameters = method.defaults.changed({name.strip().lower().replace("-", "_"): value for name, value in pairs})
    if arguments.seed < 0:
        raise Refusal("--seed must be 0 or more.")
    if arguments.task == "regress":
        raise Refusal(f"{method.name} does not predict amounts.")
    if arguments.test and arguments.test.lower() != "none" and method.task is Task.CLUSTER:
        raise Refusal(f"{method.name} predicts nothing, so --test does not apply.")

    data = _load(arguments.data, arguments)
    features = None if arguments.features is None else _column_names(data, arguments.features)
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
        numbers_are_classes=arguments.task == "classify",
    )
    if arguments.test:
        preparation = replace(preparation, testing=_testing(arguments.test))
        if preparation.testing.scheme == "own":
            needed = (*preparation.features, preparation.target or "")
            data = with_test_rows(data, _load(arguments.test, arguments), needed)
    return Recipe(data, preparation, method, parameters, arguments.seed)


def _column_names(data: Dataset, listed: str) -> tuple[str, ...]:
    """A name that holds a comma goes in double quotes, as in a CSV file."""
    names = next(csv.reader([listed], skipinitialspace=True), [])
    return tuple(dict.fromkeys(data.column(name).name for name in names if name.strip()))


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
    except ValueError:
        pass
    raise Refusal(f"--test takes none, holdout:0.25, folds:10, loo or an existing file, not {quoted(text)}.")


_COMMANDS = {"describe": (_describe_parser, _describe), "run": (_run_parser, _run)}
