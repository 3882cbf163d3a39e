"""The controls for parameters, built from their declarations."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.core.parameters import Outline, Parameters, Setting
from workbench.ui.controls import HEADING, Choice, Fold, Slider, WholeNumber, column, described, holder, label, row
from workbench.ui.panes.side_pane import form

Show = Callable[[Any], None]  # puts a value in a control


class ParameterForm(QWidget):
    def __init__(self, parameters: Parameters, changed: Callable[[Mapping[str, object]], None]) -> None:
        super().__init__()
        self._changed = changed
        self._choices: dict[str, Choice] = {}
        self._shows: dict[str, Show] = {}
        self._rows: dict[str, tuple[QFormLayout, range]] = {}
        common, self.rare = form(), form()
        for name, setting in parameters.settings().items():
            layout, change = self.rare if setting.rare else common, partial(self._change, name)
            first = layout.rowCount()
            if setting.choices:
                self._choices[name] = Choice(setting.label, setting.help, change)
                layout.addRow(label(setting.label), self._choices[name])
            else:
                add = _add_whole_number if parameters.is_whole(name) else _add_amount
                self._shows[name] = add(layout, setting, change)
            self._rows[name] = layout, range(first, layout.rowCount())
        self._column = column(common)
        self.setLayout(self._column)

    def fold_rare(self) -> None:
        self._column.addWidget(Fold("More", "Settings that are seldom needed", holder(self.rare)))

    def _change(self, name: str, value: object) -> None:
        self._changed({name: value})

    def show_values(self, parameters: Parameters, outline: Outline | None = None) -> None:
        """Choices that would make no sense give way to the reason."""
        for name, show in self._shows.items():
            show(getattr(parameters, name))
        for name, choice in self._choices.items():
            objections = parameters.objections(name, outline) if outline else {}
            sensible = [each for each in parameters.settings()[name].choices.items() if each[0] not in objections]
            reasons = [(HEADING, reason) for reason in dict.fromkeys(objections.values())]
            choice.offer([*sensible, *reasons], getattr(parameters, name))
        for name, (layout, rows) in self._rows.items():
            for at in rows:
                layout.setRowVisible(at, parameters.applies(name))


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
    box.setPlaceholderText(setting.unset or "")

    def typed() -> None:
        if box.isModified():
            change(box.text().replace(",", ".").strip() or None)

    box.editingFinished.connect(typed)
    box.returnPressed.connect(box.clearFocus)
    layout.addRow(row(label(setting.label), None, box))
    return lambda value: None if box.hasFocus() else box.setText("" if value is None else f"{value:g}")
