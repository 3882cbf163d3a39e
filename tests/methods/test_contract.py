"""What every listed method must do. tests/ui/test_view_contract.py draws the same runs."""

from dataclasses import fields, is_dataclass

import numpy as np
import pytest

from tests.helpers import execute
from tests.methods.contract import AWKWARD_DATA, contract_recipe, ordinary_data
from workbench.core.errors import Cancelled, Refusal
from workbench.core.method import Task
from workbench.core.offers.clusters import Clustering
from workbench.core.offers.general import Predicting
from workbench.core.progress import Progress
from workbench.methods import METHODS
from workbench.ui.panes.narration import typeset
from workbench.workspace.results import final_step, summarise
from workbench.workspace.run import Run

pytestmark = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


def answers_of(step):
    """A demonstration has none."""
    if isinstance(step, Predicting):
        return step.test_predictions()
    return step.clusters() if isinstance(step, Clustering) else np.empty(0)


def snapshot(step):
    return type(step), step.explain(), step.report(), answers_of(step).tolist()


def test_the_same_recipe_gives_the_same_steps_and_they_never_change(method):
    recipe = contract_recipe(method, *ordinary_data())
    finished = execute(recipe)
    steps = method.run(finished.problem, recipe.parameters, recipe.random(), Progress())
    assert [snapshot(step) for step in steps] == [snapshot(step) for step in finished.steps]


def test_inputs_never_change(method):
    recipe = contract_recipe(method, *ordinary_data())
    before = [column.values.copy() for column in recipe.data.columns]
    run = execute(recipe)
    assert all(map(np.array_equal, before, (column.values for column in recipe.data.columns)))
    assert not run.problem.train.x.flags.writeable


def test_steps_are_small_and_frozen(method):
    run = execute(contract_recipe(method, *ordinary_data()))
    for step in run.steps:
        assert is_dataclass(step)
        arrays = [value for field in fields(step) if isinstance(value := getattr(step, field.name), np.ndarray)]
        assert all(array.size < max(len(run.problem.train), 3) and not array.flags.writeable for array in arrays)
        with pytest.raises(AttributeError):
            setattr(step, fields(step)[0].name, None)


def choices_of(method):
    settings = method.defaults.settings()
    others = ({name: value} for name, setting in settings.items() for value in list(setting.choices)[1:])
    return [{}, *(choice for choice in others if not {"given", "hand", "variance", "text"} & set(choice.values()))]


def test_every_step_explains_itself(method):
    for parameters in choices_of(method):
        run = execute(contract_recipe(method, *ordinary_data(), parameters))
        for step in run.steps:
            assert step.action
            assert method.pseudo_code(run.recipe.parameters)[step.line]
            assert any(map(str.isdigit, step.explain().sentence))
            assert step.explain().sentence.endswith(".")
        for step in {type(step): step.read(run.recipe.parameters) for step in run.steps}.values():
            assert b"<path" in typeset(step.explain().formula)


class CancelAt(Progress):
    def __init__(self, checks):
        super().__init__()
        self.left = checks

    def check(self):
        self.left -= 1
        if self.left < 0:
            raise Cancelled


def test_cancelling_at_any_point_stops_the_run_there(method):
    recipe, counter = contract_recipe(method, *ordinary_data()), CancelAt(10**9)
    whole = Run(recipe)
    whole.execute(counter)
    checks = 10**9 - counter.left
    assert checks > len(whole.steps)
    for allowed in np.linspace(0, checks - 1, 8).astype(int):
        run = Run(recipe)
        with pytest.raises(Cancelled):
            run.execute(CancelAt(allowed))
        assert len(run.steps) <= allowed
        assert not run.complete


def answers(run):
    return answers_of(final_step(run))


@pytest.mark.parametrize("kind", ["constant column", "huge offsets"])
def test_what_carries_no_information_changes_no_answer(method, kind):
    # Of the similarities, only the distance ignores where the origin is.
    parameters = {"similarity": "euclidean"} if "similarity" in method.defaults.settings() else {}
    plain = execute(contract_recipe(method, *ordinary_data(), parameters))
    awkward = execute(contract_recipe(method, *AWKWARD_DATA[kind](), parameters))
    np.testing.assert_allclose(answers(awkward), answers(plain), atol=1e-3)


@pytest.mark.parametrize(
    ("kind", "causes"),
    [
        ("one row", r"only 1\b|second row|needs test images"),
        ("equal rows", "only 1 distinct|better than guessing"),
        ("duplicate rows", None),
        ("missing values", "not numbers"),
    ],
)
def test_degenerate_data_gives_a_result_or_names_the_cause(method, kind, causes):
    refusal = None
    try:
        run = execute(contract_recipe(method, *AWKWARD_DATA[kind]()))
    except Refusal as error:
        refusal = error
    if refusal:
        assert causes
        with pytest.raises(Refusal, match=causes):
            raise refusal
        return
    said = str(summarise(run)["metrics"]) + "".join(str(step.explain()) for step in run.steps)
    assert "nan" not in said
    assert np.isfinite(answers(run)).all()
    assert method.task is Task.REGRESS or answers(run).min(initial=0) >= -getattr(final_step(run), "leaves_noise", 0)
    if kind == "duplicate rows" and isinstance(final_step(run), Clustering):
        assert np.array_equal(*np.split(answers(run), 2))
