"""The command line: open the window, describe data, or run a recipe without a display."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from workbench.cli.parsers import describe_parser, run_parser, window_parser
from workbench.cli.recipes import data_of, read_options, recipe_of, source_of, sweep_of, watched
from workbench.core.errors import Refusal, TooManyRows
from workbench.core.offers.trees import Growing
from workbench.core.reading import Unclear
from workbench.core.wording import listing
from workbench.workspace.dot import export_dot
from workbench.workspace.results import describe, export_rows, final_step, summarise
from workbench.workspace.run import Run


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments and arguments[0] in _COMMANDS:
            parser, command = _COMMANDS[arguments[0]]
            print(json.dumps(command(parser().parse_intermixed_args(arguments[1:])), indent=2, allow_nan=False))
            return 0
        return _window(window_parser().parse_args(arguments))
    except Unclear as unclear:
        answers = [f"--{a.option.replace('_', '-')} {a.value} ({a.label.lower()})" for a in unclear.answers]
        print(f"{unclear} Add {listing(answers, joint='or')}.", file=sys.stderr)
    except TooManyRows as refusal:
        print(f"{refusal} Add --sample N to use N rows drawn at random.", file=sys.stderr)
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2


def _window(arguments: Namespace) -> int:
    from workbench.ui.application import run_application

    return run_application(source_of(arguments) if arguments.data else None, read_options(arguments))


def _describe(arguments: Namespace) -> dict[str, object]:
    return describe(data_of(arguments))


def _run(arguments: Namespace) -> dict[str, object]:
    for output, name in product((arguments.output, arguments.dot), (arguments.data, arguments.test)):
        with suppress(OSError):  # one of the two does not exist
            if output and name and output.samefile(name):
                raise Refusal(f"Writing {output} would overwrite the input. Choose another name.")
    run = Run(recipe_of(arguments))
    make_sweep = arguments.sweep and sweep_of(run.recipe, *arguments.sweep)
    watched(run.execute)
    summary, step = summarise(run), final_step(run)
    if arguments.dot:
        if not isinstance(step, Growing):
            raise Refusal(f"{run.recipe.method.name} gives no single tree, so --dot does not apply.")
        watched(partial(export_dot, arguments.dot, step, run.problem))
    if make_sweep:
        watched((sweep := make_sweep(run)).execute)
        summary["sweep"] = sweep.summary()
    if arguments.output:
        watched(partial(export_rows, arguments.output, run.recipe.data, (run, step, True), None))
    return summary


_COMMANDS = {"describe": (describe_parser, _describe), "run": (run_parser, _run)}
