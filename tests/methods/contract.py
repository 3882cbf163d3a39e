"""The data on which the contract tests run every method."""

import numpy as np

from tests.helpers import blobs, recipe, table
from workbench.core.method import Takes, Task
from workbench.data.images import image_set, label_column


def ordinary_data():
    x, y = blobs(90, 4, spread=4.0)
    return np.round(x * 8) / 8, y  # eighths, so that adding an offset loses nothing


def _changed(change):
    x, y = ordinary_data()
    return change(x), y


AWKWARD_DATA = {
    "one row": lambda: tuple(part[:1] for part in ordinary_data()),
    "equal rows": lambda: _changed(np.ones_like),
    "duplicate rows": lambda: tuple(np.concatenate([part, part]) for part in ordinary_data()),
    "constant column": lambda: _changed(lambda x: np.column_stack([x, np.full(len(x), 0.1)])),
    "missing values": lambda: _changed(lambda x: np.where(np.arange(x.size).reshape(x.shape) % 11, x, np.nan)),
    "huge offsets": lambda: _changed(lambda x: x + 1.7e12),
}


def contract_recipe(method, x, y, parameters=None):
    if method.task is Task.REGRESS:
        few_steps = {"max_steps": 100} if "max_steps" in method.defaults.settings() else {}
        parameters = few_steps | (parameters or {})
        return recipe(method.id, table(np.column_stack([x, y])), parameters, target=f"x{x.shape[1]}")
    data = image_set("images", [x], label_column([y])) if method.takes is Takes.IMAGES else table(x, y)
    return recipe(method.id, data, parameters, scale="none")
