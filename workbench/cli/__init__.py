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


def main(arguments: Sequence[str] | None = None, has_console: bool = True) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments and arguments[0] in _COMMANDS:
            parser, command = _COMMANDS[arguments[0]]
            print(json.dumps(command(parser().parse_intermixed_args(arguments[1:])), indent=2, allow_nan=False))
            return 0
        return _window(window_parser().parse_args(arguments))
    except Refusal as refusal:
        if has_console:
            print(f"{refusal}{_way_out(refusal)}", file=sys.stderr)
        else:
            from workbench.ui.application import show_refusal

            show_refusal(refusal)
        return 2
    except KeyboardInterrupt:
        return 130


def _way_out(refusal: Refusal) -> str:
    if isinstance(refusal, Unclear):
        answers = [f"--{a.option.replace('_', '-')} {a.value} ({a.label.lower()})" for a in refusal.answers]
        return f" Add {listing(answers, joint='or')}."
    return " Add --sample N to use N rows drawn at random." * isinstance(refusal, TooManyRows)


def _window(arguments: Namespace) -> int:
    from workbench.ui.application import run_application

    return run_application(
        (workspace_of(arguments.data) or source_of(arguments)) if arguments.data else None, read_options(arguments)
    )


def _describe(arguments: Namespace) -> dict[str, object]:
    return describe(data_of(arguments))


_COMMANDS = {"describe": (describe_parser, _describe), "run": (run_parser, run)}
