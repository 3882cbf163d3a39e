"""The commands' arguments."""

import argparse
import codecs
import csv
from os.path import expanduser
from pathlib import Path
from typing import NoReturn, get_args

from workbench import __version__
from workbench.core.dataset import Kind
from workbench.core.errors import Refusal
from workbench.core.reading import DATE_ORDERS, DECIMAL_MARKS, SEPARATOR_NAMES
from workbench.data.preparation import Missing, Scale
from workbench.desk.lessons import LESSONS
from workbench.methods import METHODS

DATA_HELP = "a file, a folder of IDX files, or the name of a sample or a generator"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}. See {self.prog} --help.")


class RunParser(Parser):
    def format_help(self) -> str:
        """Listing the parameters imports every method, so it waits until it is asked for."""
        parameters = (f"  {id}: {', '.join(method.defaults.settings())}\n" for id, method in METHODS.items())
        return f"{super().format_help()}\nparameters for --set:\n{''.join(parameters)}"


def window_parser() -> Parser:
    parser = Parser(
        prog="workbench",
        description="Open the window.",
        epilog="Without a display: workbench describe DATA, or workbench run METHOD DATA. Each has its own --help.",
    )
    parser.add_argument(
        "data",
        nargs="?",
        type=expanduser,
        metavar="DATA",
        help=f"{DATA_HELP}; a .workbench file; or a lesson: {', '.join(LESSONS)}",
    )
    parser.add_argument("--version", action="version", version=__version__)
    _add_data_options(parser)
    return parser


def describe_parser() -> Parser:
    parser = Parser(prog="workbench describe", description="Print, as JSON, how the data was read.")
    parser.add_argument("data", type=expanduser, metavar="DATA", help=DATA_HELP)
    _add_data_options(parser)
    return parser


def run_parser() -> Parser:
    parser = RunParser(
        prog="workbench run",
        description="Run a method to its end and print the result as JSON.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "method",
        type=expanduser,
        metavar="METHOD",
        help=f"{', '.join(METHODS)}; or a .workbench file or a lesson, with no DATA",
    )
    add("data", type=expanduser, metavar="DATA", nargs="?", help=f"{DATA_HELP}; a demonstration needs none")
    add("--features", type=listed, metavar="A,B", help="the columns to use")
    add("--target", metavar="COLUMN", help="what is predicted, or what clusters are compared with")
    add(
        "--task",
        type=str.lower,
        choices=("classify", "regress"),
        help="whether a target of numbers holds classes or amounts",
    )
    add("--scale", type=str.lower, choices=get_args(Scale), help="per column")
    add(
        "--missing",
        type=str.lower,
        choices=get_args(Missing),
        help="what to do with gaps (default: fill; for c45, keep)",
    )
    add("--one-hot", action="store_true", help="one-hot encode categories for a tree too")
    add("--discretize", metavar="HOW:N", help="cut numeric features into N bins: width:5 or frequency:5")
    add("--pieces", metavar="KIND", help="of texts: words, shared-words, ngrams:2 or spectrum:5")
    add("--thin", type=thinning, metavar="CLASS:SHARE", help="train on only a share of one class, such as Gentoo:0.1")
    add("--test", type=expanduser, metavar="SCHEME", help="none, holdout:0.25, folds:10, loo, or a file of test rows")
    add("--sample", type=positive_number, metavar="N", help="use only N rows, drawn at random")
    add("--sweep", type=sweep, metavar="NAME=LOW:HIGH", help="also try a range of one parameter, and suggest a value")
    add("--seed", type=int, default=0, metavar="N")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a method's parameter; repeatable")
    add("--output", type=path, metavar="OUT.csv", help="write the rows with their cluster or prediction")
    add("--dot", type=path, metavar="OUT.dot", help="write the tree for Graphviz")
    add("--scores", type=path, metavar="OUT.csv", help="write the scores")
    add("--save", type=path, metavar="OUT.workbench", help="write the workspace")
    add("--figure", type=picture, metavar="OUT.png", help="write a picture: .png, .svg, .pdf, or .gif for all steps")
    add("--view", metavar="NAME", help="the picture’s view, as its tab names it (default: the first)")
    add("--step", type=step, metavar="N", help="the picture’s step, from 1 (default: the last); all for a PDF of each")
    add("--slide", type=positive_number, metavar="N", help="of a workspace or a lesson, in place of its present run")
    _add_data_options(parser)
    return parser


def _add_data_options(parser: Parser) -> None:
    add = parser.add_argument_group("reading (by default decided from the file)").add_argument
    add("--encoding", type=encoding, metavar="NAME", help="such as utf-8, cp1250 or shift-jis")
    add("--separator", type=separator, metavar="CHAR", help=f"one character, or {', '.join(SEPARATOR_NAMES.values())}")
    add("--sheet", metavar="NAME", help="a workbook's sheet or an .npz file's array, by name or number")
    add("--header-row", type=row_number, metavar="N", help="from 1; 0 or none for no header")
    add("--decimal", type=str.lower, choices=DECIMAL_MARKS, help="the decimal mark")
    add("--date-order", type=str.lower, choices=DATE_ORDERS, help="for dates such as 01/02/2024")
    add("--missing-marks", type=listed, metavar="A,B", help='what stands for a gap; "" keeps NA as a label')
    add("--letter-case", type=str.lower, choices=("merge", "keep"), help="for labels that differ only in case")
    add("--short-last-row", type=str.lower, choices=("keep", "drop"), help="for a file that may be cut off")
    add("--other-rows", type=str.lower, choices=("drop", "keep"), help="those that look like totals or footnotes")
    add("--kind", type=column_kind, action="append", default=[], metavar="COLUMN=KIND", help=", ".join(Kind))
    add = parser.add_argument_group("generators").add_argument
    add("--rows", metavar="N", help="default: 300")
    add("--noise", metavar="N", help="0 to 100 (default: 25)")
    add("--data-seed", metavar="N", help="default: 0")


# argparse names these in its messages, as in "invalid encoding value".
def encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except LookupError:
        raise ValueError from None
    return codecs.lookup(name).name.replace("-", "_")


def separator(text: str) -> str:
    character = {name: character for character, name in SEPARATOR_NAMES.items()}.get(
        text.lower(), text.replace("\\t", "\t")
    )
    if len(character) != 1 or not character.isascii() or character in '"\r\n':
        raise ValueError
    return character


def row_number(text: str) -> int:
    if text.lower() != "none" and int(text) < 0:
        raise ValueError
    return 0 if text.lower() == "none" else int(text)


def positive_number(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def path(text: str) -> Path:
    """Not every shell expands a ~."""
    return Path(expanduser(text))  # noqa: PTH111 (Path's can raise)


def picture(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg", ".pdf", ".gif"):
        raise argparse.ArgumentTypeError("the name must end in .png, .svg, .pdf or .gif")
    return path(text)


def step(text: str) -> int | str:
    if text.lower() != "all" and not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError("steps are counted from 1, as in the player")
    return int(text) if text.isdecimal() else "all"


def sweep(text: str) -> tuple[str, float, float]:
    name, _, ends = text.partition("=")
    low, high = map(float, ends.split(":"))
    return parameter_name(name), low, high


def thinning(text: str) -> tuple[str, float]:
    name, _, share = text.rpartition(":")
    if not 0 <= float(share) <= 1:
        raise ValueError
    return name.strip(), float(share)


def parameter_name(text: str) -> str:
    return text.strip().lower().replace("-", "_")


def listed(text: str) -> tuple[str, ...]:
    """An entry that holds a comma goes in double quotes, as in a CSV file."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return tuple(entry.strip() for row in rows for entry in row if entry.strip())


def column_kind(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    return name.strip(), str(Kind(kind.strip().lower()))
