"""The controls for parameters, built from their declarations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.core.parameters import Outline, Parameters, Setting
from workbench.ui.controls import (
    HEADING,
    Choice,
    Fold,
    Slider,
    WholeNumber,
    column,
    described,
    form,
    holder,
    label,
    leave,
    row,
)

Changed = Callable[[Mapping[str, object]], None]


@dataclass(frozen=True)
class Control:
    widgets: tuple[QWidget, ...]  # a list or a box, and any slider
    show: Callable[[Parameters, Outline | None], None]


def control_for(parameters: Parameters, name: str, changed: Changed) -> Control:
    setting = parameters.settings()[name]
    make = _choice if setting.choices else _whole_number if parameters.is_whole(name) else _amount
    return make(name, setting, lambda value: changed({name: value}))


class ParameterForm(QWidget):
    def __init__(self, parameters: Parameters, changed: Changed) -> None:
        super().__init__()
        self._controls: dict[str, tuple[Control, QFormLayout, range]] = {}
        common, self.rare = form(), form()
        for name, setting in parameters.settings().items():
            layout, control = self.rare if setting.rare else common, control_for(parameters, name, changed)
            first, (box, *sliders) = layout.rowCount(), control.widgets
            if setting.choices:
                layout.addRow(label(setting.label), box)
            else:
                layout.addRow(row(label(setting.label), None, box))
            for slider in sliders:
                layout.addRow(slider)
            self._controls[name] = control, layout, range(first, layout.rowCount())
        self._column = column(common)
        self.setLayout(self._column)

    def fold_rare(self) -> None:
        self._column.addWidget(Fold("More", "Settings that are seldom needed", holder(self.rare)))

    def show_values(self, parameters: Parameters, outline: Outline | None = None) -> None:
        for name, (control, layout, rows) in self._controls.items():
            control.show(parameters, outline)
            for at in rows:
                layout.setRowVisible(at, parameters.applies(name, outline))


def _choice(name: str, setting: Setting, change: Callable[[Any], None]) -> Control:
    """Choices that would make no sense give way to the reason."""
    choice = Choice(setting.label, setting.help, change)

    def show(parameters: Parameters, outline: Outline | None) -> None:
        objections = parameters.objections(name, outline) if outline else {}
        sensible = [each for each in setting.choices.items() if each[0] not in objections]
        reasons = [(HEADING, reason) for reason in dict.fromkeys(objections.values())]
        choice.offer([*sensible, *reasons], getattr(parameters, name))

    return Control((choice,), show)


def _whole_number(name: str, setting: Setting, change: Callable[[Any], None]) -> Control:
    """An open value lies just below the box's range, and just past the slider's end."""
    assert setting.limits
    low, high = map(int, setting.limits)
    spare, top = int(bool(setting.unset)), setting.slider or 0
    box = WholeNumber(setting.label, setting.help, (low - spare, high), lambda n: change(n if n >= low else None))
    box.setSpecialValueText(setting.unset or "")
    sliders = [Slider(setting.label, setting.help)] if top else []
    for slider in sliders:
        slider.setPageStep(1)
        slider.moved.connect(lambda n: change(n if n <= top else None))

    def show(parameters: Parameters, outline: Outline | None) -> None:
        value = getattr(parameters, name)
        box.show_value(low - 1 if value is None else value)
        for slider in sliders:
            slider.show_value(top + 1 if value is None else min(value, top), low, top + spare)

    return Control((box, *sliders), show)


def _amount(name: str, setting: Setting, change: Callable[[Any], None]) -> Control:
    box = described(QLineEdit(), setting.label, setting.help)
    box.setFixedWidth(90)
    box.setPlaceholderText(setting.unset or "")

    def typed() -> None:
        if box.isModified():
            change(box.text().replace(",", ".").strip() or None)

    def show(parameters: Parameters, outline: Outline | None) -> None:
        if not box.hasFocus():
            box.setText("" if (value := getattr(parameters, name)) is None else f"{value:g}")

    box.editingFinished.connect(typed)
    box.returnPressed.connect(lambda: leave(box))
    return Control((box,), show)
