"""A row to type, with its way through a tree."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea, QWidget

from workbench.core.dataset import Column
from workbench.core.wording import shortened
from workbench.ui.controls import clear, column, described, form, holder, label, leave

MOST_LEVELS_LISTED = 200


@dataclass(frozen=True, eq=False)
class Journey:
    columns: list[Column]  # those that the tree tests
    texts: Mapping[str, str]  # of every column, as typed or as in the data
    title: str
    verdict: str
    stages: list[str]


class RowForm(QScrollArea):
    def __init__(self, typed: Callable[[Mapping[str, str]], None]) -> None:
        super().__init__()
        self.setAccessibleName("Follow a row")
        self._typed = typed
        self.journey: Journey | None = None
        self.boxes: dict[str, QLineEdit] = {}
        self.title, self.verdict, self.stages = label("", "muted", True), label("", "verdict", True), label(wrap=True)
        self._place = column()
        content = holder(column(self.verdict, self.title, self._place, self.stages, None))
        content.setObjectName("side")
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_journey(self, journey: Journey) -> None:
        old, self.journey = self.journey, journey
        if not old or old.columns != journey.columns:
            clear(self._place)
            rows, self.boxes = form(), {}
            for each in journey.columns:
                rows.addRow(label(shortened(each.name, 18)), self._box_for(each))
            self._place.addWidget(holder(rows))
        for name, box in self.boxes.items():
            if not (box.hasFocus() and box.isModified()):
                box.setText(journey.texts[name])
        self.title.setText(journey.title)
        self.verdict.setText(journey.verdict)
        self.stages.setText("\n".join(f"• {stage}" for stage in journey.stages))

    def _box_for(self, shown: Column) -> QWidget:
        box = self.boxes[shown.name] = QLineEdit()
        control: QWidget = box
        if shown.coded:
            control = choice = QComboBox(insertPolicy=QComboBox.InsertPolicy.NoInsert)
            choice.setLineEdit(box)
            choice.setCompleter(None)  # type: ignore[arg-type]
            choice.addItems(list(shown.levels[:MOST_LEVELS_LISTED]))
            choice.activated.connect(self._read)
        box.setPlaceholderText("missing")
        box.editingFinished.connect(self._read)
        box.returnPressed.connect(lambda: leave(control))
        control.setMinimumWidth(60)
        return described(control, shown.name, "Type any value, or leave it empty for a gap")

    def _read(self) -> None:
        if (
            self.journey
            and (texts := {**self.journey.texts, **{n: b.text() for n, b in self.boxes.items()}}) != self.journey.texts
        ):
            self._typed(texts)
