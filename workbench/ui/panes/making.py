"""The controls for data that is generated or painted."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.data.generators import GENERATORS, Generated, Generator, Making
from workbench.data.painting import CLASS_LETTERS, Painting
from workbench.ui.controls import Button, Choice, Slider, column, described, label, row
from workbench.ui.items.markers import draw_marker
from workbench.ui.panes.parameter_form import ParameterForm
from workbench.workspace.easel import Tool
from workbench.workspace.workspace import Workspace

TOOL_HINTS = {
    "brush": "Put single points along the stroke",
    "spray": "Scatter points round the pointer",
    "eraser": "Remove the points that you rub over",
    "move": "Drag a point, and see the model follow",
}


class GeneratorControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.wanted = Generated(GENERATORS["blobs"])  # ahead of the workspace while rows are being made
        self._shape = Choice("Shape", "What kind of data to make", self._choose_shape)
        self._form = ParameterForm(Making(), self._change)
        self.setLayout(column(self._shape, self._form))

    def show_source(self, source: Generated) -> None:
        if not self._workspace.crew.progress("load"):
            self.wanted = source
        self._shape.offer([(each, each.title) for each in GENERATORS.values()], self.wanted.generator)
        self._form.show_values(self.wanted.making)

    def _choose_shape(self, generator: Generator) -> None:
        self.wanted = replace(self.wanted, generator=generator)
        self._workspace.open(self.wanted)

    def _change(self, changes: Mapping[str, object]) -> None:
        self.wanted = replace(self.wanted, making=self.wanted.making.changed(changes))
        self._workspace.open(self.wanted, again=True)


class Swatch(Button):
    def __init__(self, number: int, workspace: Workspace) -> None:
        super().__init__("", "", partial(workspace.choose_tool, of_class=number))
        self._number = number
        self.setCheckable(True)
        self.setMinimumWidth(24)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_marker(painter, QRectF(self.rect()).center() + QPointF(0, 0.5), 6.5, self._number)


class PaintControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._cleared: dict[str, Painting] = {}
        self._tools = {
            tool: Button(tool.title(), TOOL_HINTS[tool], partial(workspace.choose_tool, tool=tool))
            for tool in get_args(Tool)
        }
        tools = QGridLayout()
        tools.setSpacing(4)
        for at, button in enumerate(self._tools.values()):
            button.setCheckable(True)
            tools.addWidget(button, *divmod(at, 2))
        self._swatches = [Swatch(number, workspace) for number in range(len(CLASS_LETTERS))]
        self._size = Slider("Size", "How far the spray and the eraser reach")
        self._size.moved.connect(lambda radius: workspace.choose_tool(radius=radius))
        self._clear = Button("Clear", "Remove every point, or bring them back", self._clear_or_restore, role="link")
        self.status = label("", "muted", wrap=True)
        self.setLayout(
            column(tools, row(*self._swatches, spacing=3), self.status, row(label("Size"), self._size, self._clear))
        )

    def show_source(self, painting: Painting) -> None:
        easel, recipe = self._workspace.easel, self._workspace.recipe
        can_paint = recipe is not None and painting.is_shown_plainly(
            recipe.preparation.features, bool(recipe.preparation.binning)
        )
        painted = f"Painting class {painting.class_names[easel.of_class]}"
        self.status.setText(painted if can_paint else "To paint, tick both features and use no bins.")
        for tool, button in self._tools.items():
            button.setEnabled(can_paint)
            button.setChecked(tool == easel.tool)
        for number, swatch in enumerate(self._swatches):
            described(swatch, f"Class {painting.class_names[number]}", f"Paint class {painting.class_names[number]}")
            swatch.setChecked(number == easel.of_class)
        self._size.show_value(easel.radius, 8, 120)
        self._clear.show_text("Restore" if painting.title in self._cleared and not len(painting.points) else "Clear")

    def _clear_or_restore(self) -> None:
        if not isinstance(painting := self._workspace.source, Painting):
            return
        if len(painting.points):
            self._cleared[painting.title] = painting
            self._workspace.paint(painting.without(np.ones(len(painting.points), bool)))
        else:
            self._workspace.paint(self._cleared.get(painting.title, painting))
