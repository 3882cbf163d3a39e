"""A slide's words, and what Page Down does on it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimerEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from workbench.desk.desk import Desk
from workbench.desk.snapshot import Slide, Snapshot
from workbench.ui.controls import Button, Choice, Tick, WholeNumber, column, described, form, label, row
from workbench.ui.guard import Guarded
from workbench.ui.teaching.slide_heading import controls_on_offer
from workbench.workspace.outcome import spell

LONGEST_TITLE = 120


def add_slide(parent: QWidget, desk: Desk) -> None:
    if draft := desk.deck.draft():
        SlideEditor(parent, desk, draft, desk.deck.add, is_new=True).open()


def edit_slide(parent: QWidget, desk: Desk) -> None:
    if slide := desk.deck.current:
        if not desk.deck.showing:
            desk.deck.go(desk.deck.at)
        SlideEditor(parent, desk, slide, partial(desk.deck.change, slide), is_new=False).open()


class SlideEditor(Guarded, QDialog):
    def __init__(self, parent: QWidget, desk: Desk, slide: Slide, keep: Callable[[Slide], None], is_new: bool) -> None:
        super().__init__(parent.window())
        self._desk, self._slide, self._keep = desk, slide, keep
        self.setWindowTitle("New slide" if is_new else "Edit the slide")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.title = described(QLineEdit(slide.title), "Title", "At the top of the slide")
        self.title.setMaxLength(LONGEST_TITLE)
        self.title.selectAll()
        self.caption = described(QPlainTextEdit(), "Caption", "Two or three lines. A name in braces gives its figure")
        self.caption.setPlainText(slide.caption)
        self.caption.setTabChangesFocus(True)
        self.figures = Choice("Insert a figure", "A number that follows the run", self._insert)
        self.steps = WholeNumber("Steps", "Page Down takes so many, one at a time", (0, 10_000), lambda _: None)
        self.steps.show_value(slide.steps)
        self.plays = Tick("Then play to the end", "One more Page Down plays the rest of the run", lambda _: None)
        self.plays.setChecked(slide.plays)
        self.retake = Tick("Show what is on screen now", "Its settings, step and view replace the slide’s", self._allow)
        self._at_end = label("This slide shows the last step, so there are none to take.", "muted")
        self._names = [(None, "None"), *controls_on_offer(desk.workspace).items()]
        self.controls = [
            Choice(f"Control {at}", "Stays within reach on the projector", lambda _: None) for at in (1, 2)
        ]
        for choice, name in zip(self.controls, (*slide.controls, None, None), strict=False):
            choice.offer(self._names, name)

        rows = form()
        rows.addRow(label("Title"), self.title)
        rows.addRow(label("Caption"), column(self.caption, self.figures))
        rows.addRow(label("Steps"), column(row(self.steps, self.plays, None), self._at_end))
        rows.addRow(label("Controls"), row(*self.controls))
        done = Button("Add the slide" if is_new else "Keep", "Keep this slide", self.accept, role="strong")
        done.setDefault(True)
        layout = column(rows, row(self.retake, None, Button("Cancel", "Change nothing", self.reject), done), spacing=12)
        layout.setContentsMargins(18, 16, 18, 14)
        self.setLayout(layout)
        self.retake.setVisible(not is_new)
        self.resize(600, 340)
        self._allow(False)
        self.startTimer(50)
        self._offer_figures()

    def timerEvent(self, event: QTimerEvent) -> None:
        self._offer_figures()

    def _offer_figures(self) -> None:
        """They arrive when the runs have ended."""
        sides = {"": self._desk.workspace, "pinned.": self._desk.comparison.pinned}
        figures = {prefix: outcome.figures for prefix, side in sides.items() if (outcome := side.outcome())}
        listed = [
            (prefix + name, f"{prefix}{name}: {spell(name, value)}")
            for prefix, each in figures.items()
            for name, value in each.items()
        ]
        if len(listed) + 1 != self.figures.count():
            self.figures.offer([(None, "Insert a figure…"), *listed], None)

    def _insert(self, name: str | None) -> None:
        self.caption.insertPlainText(f"{{{name}}}" if name else "")
        self.figures.setCurrentIndex(0)
        self.caption.setFocus()

    @property
    def _snapshot(self) -> Snapshot:
        return (self.retake.isChecked() and self._desk.comparison.snapshot()) or self._slide.snapshot

    def _allow(self, _: bool) -> None:
        has_steps = self._snapshot.step is not None
        self.steps.setEnabled(has_steps)
        self.plays.setEnabled(has_steps)
        self._at_end.setVisible(not has_steps)

    def accept(self) -> None:
        self.steps.interpretText()
        names = dict.fromkeys(self._names[max(0, choice.currentIndex())][0] for choice in self.controls)
        words = self.title.text().strip() or self._slide.title, self.caption.toPlainText().strip()
        self._keep(
            Slide(self._snapshot, *words, self.steps.value(), self.plays.isChecked(), tuple(filter(None, names)))
        )
        super().accept()
