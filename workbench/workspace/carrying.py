"""What carries over when the data or the recipe changes."""

from dataclasses import replace
from itertools import chain

from workbench.core.dataset import Dataset
from workbench.core.method import Method
from workbench.methods import FAMILIES, METHODS
from workbench.workspace.lens import Lens
from workbench.workspace.recipe import Recipe, suits


def method_for(data: Dataset, in_use: Method | None) -> Method:
    """The one in use if it suits. Texts with classes are first shown to a method that was made for them."""
    is_text = any(data.column(name).holds_sentences for name in data.starting_features)
    others = sorted(METHODS.values(), key=lambda each: each.sample != "novels") if is_text else METHODS.values()
    first = in_use or next(iter(others))
    return next((method for method in chain([first], others) if suits(method, data)), first)


def lens_for(lens: Lens, old: Recipe, new: Recipe) -> Lens:
    """Without what has no meaning under the new recipe."""
    if new.data.original is not old.data.original:
        lens = replace(lens, selection=None, sort=None, first_column=0, typed=None, query=None, text=None, pair=None)
    if new.preparation.features != old.preparation.features:
        lens = replace(lens, query=None)
    if new.run_key != old.run_key:
        lens = replace(lens, probe=None, folded=frozenset(), quiz=None)
    if new.method is not old.method:
        is_akin = any(new.method.id in family and old.method.id in family for family in FAMILIES.values())
        lens = replace(lens, swept=None, data_view=lens.data_view if is_akin else None)
    return lens
