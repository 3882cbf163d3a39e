"""Every view that a step offers draws it, for every method, on ordinary and on awkward data."""

import pytest
from PySide6.QtCore import QPointF

from tests.helpers import execute
from tests.methods.contract import AWKWARD_DATA, contract_recipe, ordinary_data
from workbench.core.errors import Refusal
from workbench.methods import METHODS
from workbench.ui.theme import LIGHT, apply_theme
from workbench.ui.views import GROUPS
from workbench.workspace.cache import Cache
from workbench.workspace.lens import Lens, Selection
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

DATA = {
    "ordinary": ordinary_data,
    "one feature": lambda: (ordinary_data()[0][:, :1], ordinary_data()[1]),
    "two features": lambda: (ordinary_data()[0][:, :2], ordinary_data()[1]),
    **AWKWARD_DATA,
}


def runs_of(method):
    for make in DATA.values():
        try:
            yield execute(contract_recipe(method, *make()))
        except Refusal:
            continue  # tests/methods/test_contract.py checks the refusals


def colours_in(widget):
    image = widget.grab().toImage()
    return {image.pixel(x, y) for x in range(0, image.width(), 9) for y in range(0, image.height(), 9)}


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_offered_view_draws_every_kind_of_step(qtbot, method):
    apply_theme(LIGHT)
    views = {}
    for run in runs_of(method):
        selection = Selection(run.recipe.data.columns[-1].values == 0)
        for index in {type(step): at for at, step in enumerate(run.steps)}.values():
            lens = Lens(selection=selection) if index % 2 else Lens(axes="components", colour_by_class=True)
            moment = Moment(
                run.recipe.data,
                run.recipe.preparation,
                lens,
                Cache(),
                run,
                index,
                len(run.steps),
                True,
                run.recipe.parameters,
            )
            for kind in (view for group in GROUPS for view in group() if view.fits(moment)):
                if kind not in views:
                    views[kind] = kind(Workspace())
                    qtbot.addWidget(views[kind])
                    views[kind].resize(800, 460)
                    views[kind].show()
                views[kind].draw(kind.derive(moment))
                assert len(colours_in(views[kind])) > 8, kind
                for part in views[kind].findChildren(object):
                    if hasattr(part, "tip_at"):
                        assert isinstance(part.tip_at(QPointF(part.rect().center())), str)
    assert len(views) >= 2
