"""A recipe as the command line that repeats it."""

import csv
import io
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path

from workbench.core.errors import Refusal
from workbench.core.method import Takes, Task
from workbench.core.pieces import USUAL_LENGTHS
from workbench.core.reading import SEPARATOR_NAMES, ReadOptions
from workbench.data.generators import Generated, Making
from workbench.data.samples import Sample
from workbench.workspace.recipe import Recipe
from workbench.workspace.work import Work

Option = tuple[str, object]  # True stands for an option without a value


def command_of(work: Work, saved_as: Path | None) -> str:
    """`saved_as` is a workspace file that holds this work, for what options cannot say."""
    source, recipe = work.source, work.recipe
    lacks_test_file = recipe.data.without_test_file and (
        not recipe.data.test_path or recipe.method.task is Task.CLUSTER
    )
    lacks_target = not recipe.preparation.target and Recipe.default(recipe.data, recipe.method).preparation.target
    is_beyond_options = recipe.edits or recipe.data.unmoved or lacks_test_file or lacks_target
    words: list[str]
    if recipe.method.takes is Takes.NOTHING:
        words = [recipe.method.id, *_spelt(_parameters(recipe))]
    elif isinstance(source, Sample | Generated | Path) and not is_beyond_options:
        name = (
            source.id
            if isinstance(source, Sample)
            else source.generator.id
            if isinstance(source, Generated)
            else source
        )
        options = *_reading(work.options), *_making(source), *_preparation(recipe), *_parameters(recipe)
        words = [recipe.method.id, str(name), *_spelt(options)]
    elif saved_as:
        words = [str(saved_as)]
    else:
        raise Refusal("A command cannot hold this data, or changes made by hand. Save the workspace, and ask again.")
    return " ".join(["workbench", "run", *map(for_powershell if os.name == "nt" else shlex.quote, words)])


def for_powershell(word: str) -> str:
    """Within single quotes it expands nothing, and takes curly ones for straight."""
    return word if re.fullmatch(r"[A-Za-z-][\w=-]*", word) else "'" + re.sub("(['‘’\u201a\u201b])", r"\1\1", word) + "'"


def _spelt(options: Iterable[Option]) -> Iterator[str]:
    for name, value in options:
        if value is True:
            yield f"--{name}"
        elif str(value).startswith("-") or not str(value):
            yield f"--{name}={value}"
        else:
            yield from (f"--{name}", str(value))


def _listed(entries: Iterable[str]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="").writerow(entries)
    return text.getvalue()


def _reading(options: ReadOptions) -> Iterator[Option]:
    for name, value in ((field.name, getattr(options, field.name)) for field in fields(options)):
        if name == "kinds":
            yield from (("kind", f"{column}={kind}") for column, kind in value.items())
        elif value is not None:
            named = SEPARATOR_NAMES.get(value, value) if name == "separator" else value
            yield name.replace("_", "-"), _listed(value) if isinstance(value, tuple) else named


def _making(source: object) -> Iterator[Option]:
    for name, value in source.making if isinstance(source, Generated) else ():
        if value != getattr(Making(), name):
            yield name.replace("seed", "data-seed"), value


def _preparation(recipe: Recipe) -> Iterator[Option]:
    own, data = recipe.preparation, recipe.data.without_test_file or recipe.data
    if own.target and own.target != Recipe.default(data, recipe.method).preparation.target:
        yield "target", own.target
    usual = Recipe.default(data, recipe.method, own.target).preparation
    testing, pieces = own.testing, own.pieces
    test = {"holdout": f"holdout:{testing.share!r}", "folds": f"folds:{testing.folds}", "own": recipe.data.test_path}
    is_tested_otherwise = recipe.method.task is not Task.CLUSTER and (testing != usual.testing or recipe.data.test_path)
    options = {
        "features": own.features != usual.features and _listed(own.features),
        "task": recipe.method.task is Task.PREDICT and own.task,
        "scale": own.scale != usual.scale and own.scale,
        "missing": own.missing != usual.missing and own.missing,
        "one-hot": own.one_hot,
        "discretize": own.binning and f"{own.binning.how}:{own.binning.bins}",
        "pieces": pieces and pieces.kind + f":{pieces.length}" * (pieces.kind in USUAL_LENGTHS),
        "thin": own.thinning and f"{own.thinning[0]}:{own.thinning[1]!r}",
        "sample": own.sample,
        "test": is_tested_otherwise and test.get(testing.scheme, testing.scheme),
    }
    yield from ((name, value) for name, value in options.items() if value)


def _parameters(recipe: Recipe) -> Iterator[Option]:
    yield from (("set", f"{name}={str(getattr(recipe.parameters, name)).lower()}") for name in recipe.changed_settings)
    if recipe.seed:
        yield "seed", recipe.seed
