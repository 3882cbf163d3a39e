"""The player's controls."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.core.offers.clusters import Centres
from workbench.ui.controls import Button, Choice, Slider, column, label, row
from workbench.ui.guard import Guarded
from workbench.ui.painting import CENTRED, text_width
from workbench.workspace.player import SPEEDS
from workbench.workspace.run import Run
from workbench.workspace.workspace import Workspace

NARROWEST_IN_ONE_LINE = 680


class Transport(Guarded, QWidget):
    def __init__(self, workspace: Workspace, is_small: bool = False) -> None:
        super().__init__()
        self._workspace, player = workspace, workspace.player
        self._shown: object = None
        self._is_small = is_small
        self.first = Button("First step", "Go to the first step (Home)", partial(player.seek, 0), "first", "flat")
        self.back = Button("Step back", "Step back (Left)", partial(player.step, -1), "back", "flat")
        self.play = Button("Play or pause", "Play or pause (Space)", player.toggle, "play", "primary")
        self.play.setFixedSize(38, 38)
        self.play.setIconSize(QSize(22, 22))
        self.forward = Button("Step forward", "Take the next step (Right)", partial(player.step, 1), "next", "strong")
        self.forward.setFixedWidth(156)
        self.forward.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts the icon after the text
        self.last = Button("Last step", "Go to the last step (End)", player.to_end, "last", "flat")
        self.scrubber = Slider("Step", "Drag through the steps")
        self.scrubber.moved.connect(player.seek)
        self.counter = label(role="strong")
        self.counter.setAlignment(CENTRED)
        self.speed = Choice("Speed", "Playing speed ([ and ])", partial(setattr, player, "speed"))
        self.speed.setFixedWidth(72)
        parts = self.first, self.back, self.play, self.forward, self.last, self.scrubber, self.counter, self.speed
        self._buttons, self._above = row(*parts, spacing=5), row()
        if is_small:
            for part in (self.first, self.last, self.speed):
                part.hide()
            self.forward.setFixedWidth(38)
        self.setLayout(column(self._above, self._buttons, spacing=0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the scrubber gets a line of its own."""
        is_narrow = self.width() < NARROWEST_IN_ONE_LINE and not self._is_small
        if is_narrow != bool(self._above.count()):
            at = self._buttons.indexOf(self.last) + 1
            self._buttons.takeAt(at)
            if is_narrow:
                self._above.addWidget(self.scrubber)
                self._buttons.insertStretch(at, 1)
            else:
                self._above.takeAt(0)
                self._buttons.insertWidget(at, self.scrubber)

    def tick(self) -> None:
        player, run = self._workspace.player, self._workspace.run
        index, count = player.index, player.count
        if self._shown == (state := (index, count, player.playing, player.speed, id(run), run and run.complete)):
            return
        self._shown = state
        is_last = index >= count - 1
        for button, usable in (
            (self.first, index),
            (self.back, index),
            (self.forward, not is_last),
            (self.last, not is_last),
        ):
            if not usable and button.hasFocus():
                self.play.setFocus()
            button.setEnabled(bool(usable))
        self.play.setEnabled(count > 0)
        self.play.show_icon("pause" if player.playing else "play")
        self.forward.show_text(
            "" if self._is_small else "Next" if run and len(run.steps) <= index + 1 < count else _coming(run, index)
        )
        self.scrubber.show_value(index, 0, max(0, count - 1))
        self.counter.setText(f"{index + 1:,} / {count:,}" if count else "")
        self.counter.setFixedWidth(round(text_width(f"{count:,} / {count:,}".translate(_WIDEST_DIGITS), bold=True)) + 6)
        self.speed.offer([(speed, f"{speed:g}×") for speed in SPEEDS], player.speed)


def _coming(run: Run | None, index: int) -> str:
    if run and index + 1 < len(run.steps):
        return run.steps[index + 1].action
    if not run or not run.complete:
        return "Next"
    return "Your turn" if isinstance(last := run.steps[-1], Centres) and last.awaits_centre else "Finished"


_WIDEST_DIGITS = str.maketrans("0123456789", "4" * 10)
