"""Choosing, adding, editing, ordering and deleting slides."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.desk.desk import Desk
from workbench.ui.controls import Button, Choice, row, show
from workbench.ui.teaching.slide_editor import add_slide, edit_slide


class SlideBar(QWidget):
    def __init__(self, desk: Desk, present: Callable[[], None]) -> None:
        super().__init__()
        self._deck = deck = desk.deck
        self.slides = Choice("Slide", "Go to a slide. Page Down and Page Up go through them", deck.go, "strong")
        self._earlier = Button("Move earlier", "Move this slide earlier", partial(deck.move, -1), "up", "flat")
        self._later = Button("Move later", "Move this slide later", partial(deck.move, 1), "down", "flat")
        self.setLayout(
            row(
                Button("Back", "One step or slide back (Page Up)", deck.back, "back", "flat"),
                Button("Forward", "One step or slide on (Page Down)", deck.forward, "next", "flat"),
                self.slides,
                Button(
                    "Add a slide",
                    "Add what is on screen as a slide (Ctrl+I)",
                    partial(add_slide, self, desk),
                    "plus",
                    "flat",
                ),
                Button("Edit the slide", "Edit this slide (F2)", partial(edit_slide, self, desk), "pencil", "flat"),
                self._earlier,
                self._later,
                Button("Delete the slide", "Delete this slide", deck.delete, "bin", "flat"),
                Button("Present", "Show the slides on the projector (F5)", present, role="strong"),
                spacing=2,
            )
        )
        desk.workspace.on_change(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        deck = self._deck
        self.slides.offer([(at, f"{at + 1}. {slide.title}") for at, slide in enumerate(deck.slides)], deck.at)
        self._earlier.setEnabled(deck.at > 0)
        self._later.setEnabled(deck.at < len(deck.slides) - 1)
        show(self, bool(deck.slides))
