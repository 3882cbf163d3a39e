"""The controls for parameters, built from their declarations."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.core.parameters import Parameters, Setting
from workbench.ui.controls import Choice, Fold, Slider, WholeNumber, column, described, holder, label, row
from workbench.ui.panes.side_pane import form

Show = Callable[[Any], None]  # puts a value in a control


class ParameterForm(QWidget):
    def __init__(self, parameters: Parameters, changed: Callable[[Mapping[str, object]], None]) -> None:
        super().__init__()
        self._changed = changed
        self._shows: dict[str, Show] = {}
        common, self.rare = form(), form()
        for name, setting in parameters.settings().items():
            layout, change = self.rare if setting.rare else common, partial(self._change, name)
            if len(setting.choices) > 1:
                self._shows[name] = _add_choice(layout, setting, change)
            elif setting.limits:
                add = _add_whole_number if parameters.is_whole(name) else _add_amount
                self._shows[name] = add(layout, setting, change)
        self._column = column(common)
        self.setLayout(self._column)

    def fold_rare(self) -> None:
        self._column.addWidget(Fold("More", "Settings that are seldom needed", holder(self.rare)))

    def _change(self, name: str, value: object) -> None:
        self._changed({name: value})

    def show_values(self, parameters: Parameters) -> None:
        for name, show in self._shows.items():
            show(getattr(parameters, name))


def _add_choice(layout: QFormLayout, setting: Setting, change: Show) -> Show:
    choice = Choice(setting.label, setting.help, change)
    layout.addRow(label(setting.label), choice)
    return partial(choice.offer, list(setting.choices.items()))


def _add_whole_number(layout: QFormLayout, setting: Setting, change: Show) -> Show:
    """An open value lies just below the box's range, and just past the slider's end."""
    assert setting.limits
    low, high = map(int, setting.limits)
    spare, top = int(bool(setting.unset)), setting.slider or 0
    box = WholeNumber(setting.label, setting.help, (low - spare, high), lambda n: change(n if n >= low else None))
    box.setSpecialValueText(setting.unset or "")
    layout.addRow(row(label(setting.label), None, box))
    slider = Slider(setting.label, setting.help) if top else None
    if slider:
        slider.setPageStep(1)
        slider.moved.connect(lambda n: change(n if n <= top else None))
        layout.addRow(slider)

    def show(value: int | None) -> None:
        box.show_value(low - 1 if value is None else value)
        if slider:
            slider.show_value(top + 1 if value is None else min(value, top), low, top + spare)

    return show


def _add_amount(layout: QFormLayout, setting: Setting, change: Show) -> Show:
    box = described(QLineEdit(), setting.label, setting.help)
    box.setFixedWidth(90)
    box.editingFinished.connect(lambda: change(box.text().replace(",", ".")) if box.isModified() else None)
    box.returnPressed.connect(box.clearFocus)
    layout.addRow(row(label(setting.label), None, box))
    return lambda value: None if box.hasFocus() else box.setText(f"{value:g}")
