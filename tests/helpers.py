"""Ways for tests and benchmarks to make data and to run recipes."""

import json
import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.data.generators import GENERATORS, Generated, Making
from workbench.data.loading import load
from workbench.data.samples import SAMPLES
from workbench.methods import METHODS
from workbench.workspace.recipe import Recipe
from workbench.workspace.run import Run

CASES = Path(__file__).parent / "cases"
WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")


def read(source, **options):
    return load(source, ReadOptions(**options), Progress())


@cache
def sample(name):
    return read(SAMPLES[name])


def generated(name, **making):
    return read(Generated(GENERATORS[name], Making().changed(making)))


def labels(name, values):
    levels, codes = np.unique(values, return_inverse=True)
    return Column(name, Kind.CATEGORICAL, codes.astype(np.int32), [str(level) for level in levels])


def table(x, y=None):
    """Numeric columns x0, x1, ... and, if given, a target y."""
    x = np.asarray(x, float)
    columns = [Column(f"x{at}", Kind.NUMERIC, x[:, at].copy()) for at in range(x.shape[1])]
    if y is None:
        return Dataset("table", tuple(columns))
    return Dataset("table", (*columns, labels("y", y)), starting_target="y")


def recipe(method, data, parameters=None, seed=0, **preparation):
    default = Recipe.default(data, METHODS[method], preparation.pop("target", None))
    return replace(
        default,
        preparation=replace(default.preparation, **preparation),
        parameters=default.parameters.changed(parameters or {}),
        seed=seed,
    ).fitted(parameters or ())


def execute(recipe, earlier=None):
    run = Run(recipe, earlier)
    run.execute(Progress())
    return run


def run(*arguments, **options):
    return execute(recipe(*arguments, **options))


def blobs(rows, columns=2, centres=3, spread=1.0, seed=0):
    random = np.random.default_rng(seed)
    y = random.integers(centres, size=rows)
    return random.uniform(-10, 10, (centres, columns))[y] + spread * random.normal(size=(rows, columns)), y


def awkward_points(kind, random, rows=120, columns=3):
    """The inputs on which shortcuts go wrong."""
    normal = random.normal(size=(rows, columns))
    return {
        "plain": normal,
        "grid": random.integers(4, size=(rows, columns)).astype(float),
        "offset": normal + 1.7e9,
        "far groups": normal * 1e-3 + random.integers(2, size=(rows, 1)) * 1e6,
        "tiny": normal * 1e-30,
        "uneven": normal * np.logspace(-4, 4, columns),
    }[kind]


AWKWARD = ("plain", "grid", "offset", "far groups", "tiny", "uneven")


def write_idx(path, array):
    header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
    path.write_bytes(header + array.astype(np.uint8).tobytes())


def cells(data):
    return {column.name: column.cells(slice(None)) for column in data.columns}


def kinds(data):
    return [column.kind for column in data.columns]


def rewritten(workspace, folder, change=None, members=None):
    """A copy of a workspace file, with its index changed in place or other members replaced."""
    with ZipFile(workspace) as old, ZipFile(copy := folder / "changed.workbench", "w") as new:
        index = json.loads(old.read("workspace.json"))
        if change:
            change(index)
        contents = {name: old.read(name) for name in old.namelist()} | {"workspace.json": json.dumps(index)}
        for name, content in (contents | (members or {})).items():
            new.writestr(name, content)
    return copy


def settled(desk):
    """A desk without a window, once its jobs have ended."""
    desk.poll(0)
    while any(side.progress or side.crew.progress("outcome") for side in (desk.workspace, desk.comparison.pinned)):
        time.sleep(0.001)
        desk.poll(0)
    desk.poll(0)
    return desk
