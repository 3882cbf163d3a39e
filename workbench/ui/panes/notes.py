"""What was decided about the data, with a switch for each decision that could have gone another way."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea

from workbench.core.dataset import Dataset
from workbench.core.reading import Alternative
from workbench.core.wording import Noun
from workbench.ui.controls import Button, Fold, clear, column, holder, label
from workbench.ui.guard import Guarded
from workbench.workspace.workspace import Workspace

NOTES = Noun("note", "notes")
MOST_NOTES, MOST_ALTERNATIVES = 50, 6
TALLEST = 130  # pixels; more notes scroll, so that the features stay in sight


class Notes(Guarded, Fold):
    def __init__(self, workspace: Workspace) -> None:
        self.text, self._scroller, self._switches = label("", "muted", wrap=True), QScrollArea(), column(spacing=0)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.text.setObjectName("side")
        self._scroller.setWidget(self.text)
        self._scroller.setWidgetResizable(True)
        self._scroller.setAccessibleName("Notes")
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        content = holder(column(self._scroller, self._switches, spacing=3))
        super().__init__("Notes", "What was decided in reading and preparing the data", content)
        self._workspace = workspace
        self._data: Dataset | None = None
        self._alternatives: tuple[Alternative, ...] = ()
        self.hide()

    def show_notes(self, data: Dataset, notes: tuple[str, ...], unasked: bool) -> None:
        self.text.setText("\n".join(f"• {note}" for note in notes[:MOST_NOTES]))
        self.button.show_text(NOTES.count(len(notes)))
        self.setVisible(bool(notes))
        self._fit_text()
        if data is not self._data:
            self._data = data
            self.set_open(unasked and bool(data.notes))
        alternatives = data.reading.alternatives[:MOST_ALTERNATIVES] if data.reading else ()
        if alternatives != self._alternatives:
            self._alternatives = alternatives
            clear(self._switches)
            for each in alternatives:
                switch = Button(each.label, each.label, partial(self._workspace.reload, each), role="link")
                self._switches.addWidget(switch, alignment=Qt.AlignmentFlag.AlignLeft)

    def _fit_text(self) -> None:
        self._scroller.setFixedHeight(min(TALLEST, self.text.heightForWidth(self.width()) + 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()
