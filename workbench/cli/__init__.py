"""The command line: open the window, describe data, or run a recipe without a display."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence

from workbench.cli.parsers import describe_parser, run_parser, window_parser
from workbench.cli.recipes import data_of, read_options, source_of, workspace_of
from workbench.cli.running import run
from workbench.core.errors import Refusal, TooManyRows
from workbench.core.reading import Unclear
from workbench.core.wording import listing
from workbench.workspace.results import describe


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

    return run_application(
        (workspace_of(arguments.data) or source_of(arguments)) if arguments.data else None, read_options(arguments)
    )


def _describe(arguments: Namespace) -> dict[str, object]:
    return describe(data_of(arguments))


_COMMANDS = {"describe": (describe_parser, _describe), "run": (run_parser, run)}
