"""A recipe's settings in words, to tell recipes apart."""

from workbench.core.method import Task
from workbench.core.pieces import KINDS, USUAL_LENGTHS
from workbench.core.wording import POINTS, Noun, listing
from workbench.workspace.recipe import Recipe

CHANGES, FEATURES = Noun("change", "changes"), Noun("feature", "features")


def _parameters(recipe: Recipe, with_idle: bool) -> dict[str, str]:
    own = recipe.parameters
    shown = own.settings() if with_idle else recipe.active_settings
    return {setting.label: setting.spell(getattr(own, name)) for name, setting in shown.items()}


def _preparation(recipe: Recipe) -> dict[str, str]:
    own, features = recipe.preparation, recipe.preparation.features
    test = {
        "holdout": f"{own.testing.share:.0%} held out",
        "folds": f"{own.testing.folds} folds",
        "loo": "one left out",
    }
    length = f" of {own.pieces.length}" if own.pieces and own.pieces.kind in USUAL_LENGTHS else ""
    return {
        "Features": listing(features) if 0 < len(features) <= 3 else FEATURES.count(len(features)),
        "Target": own.target or "none",
        "Scaling": own.scale,
        "Gaps": own.missing.replace("-", " "),
        "One-hot": "on" if own.one_hot else "off",
        "Bins": f"{own.binning.bins} by {own.binning.how}" if own.binning else "none",
        "Pieces": KINDS[own.pieces.kind].lower() + length if own.pieces else "automatic",
        "Thinned": f"{own.thinning[0]} to {own.thinning[1]:.0%}" if own.thinning else "none",
        "Rows": f"{own.sample:,}" if own.sample else "all",
        **({} if recipe.method.task is Task.CLUSTER else {"Test": test.get(own.testing.scheme, own.testing.scheme)}),
        "Predict": own.task or "automatic",
    }


def _settings(recipe: Recipe, with_idle: bool = True) -> dict[str, str]:
    by_hand = [CHANGES.count(len(recipe.edits))] * bool(recipe.edits)
    by_hand += [f"{POINTS.count(len(recipe.data.moved_rows))} moved"] * bool(recipe.data.moved_rows)
    more = {"Seed": str(recipe.seed), "By hand": listing(by_hand) if by_hand else "nothing"}
    return _parameters(recipe, with_idle) | _preparation(recipe) | more


def differences(recipe: Recipe, other: Recipe) -> list[str]:
    """The first recipe's side of them. Of a parameter that the other method lacks, only a value that was chosen."""
    usual = _settings(Recipe.default(recipe.data, recipe.method))
    own, theirs = _settings(recipe, with_idle=False), usual | _settings(other)
    if recipe.preparation.features != other.preparation.features and own["Features"] == theirs["Features"]:
        only = [name for name in recipe.preparation.features if name not in other.preparation.features]
        own["Features"] += f", with {listing(only, 2)}" if only else ", in this order"
    if recipe.method is not other.method:  # two methods' defaults go without saying
        theirs |= {label: usual[label] for label in _parameters(recipe, True) if label not in _chosen(other)}
    return [f"{label}: {value}" for label, value in own.items() if value != theirs.get(label)]


def _chosen(recipe: Recipe) -> set[str]:
    return {setting.label for setting in recipe.changed_settings.values()}


def title_of(recipe: Recipe, *others: Recipe) -> str:
    """With what differs from the defaults, or from the others."""
    compared = Recipe.default(recipe.data, recipe.method), *others
    changes = dict.fromkeys(change for other in compared for change in differences(recipe, other))
    return "; ".join([f"{recipe.method.name} on {recipe.data.name}", *changes])
