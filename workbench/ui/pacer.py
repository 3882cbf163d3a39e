"""The window's clock. After any long piece of work, keys and clicks get their turn before the next."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import QWidget

from workbench.core.progress import long_bursts, right_of_way

TICK_MILLISECONDS, TURN_MILLISECONDS = 16, 2
LONGEST_TICK_SECONDS = 0.25  # after a stall, playback goes on from where it was


class Pacer:
    """Calls each of the stages at every tick, with the seconds since the last."""

    def __init__(self, *stages: Callable[[float], None]) -> None:
        self._stages, self._ticked_at, self._bursts = stages, 0.0, 0
        self._waiting: list[Callable[[], object]] = []
        self._turn = QTimer(interval=TURN_MILLISECONDS, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._turn.timeout.connect(self._go_on)
        self._clock = QTimer(interval=TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)

    def start(self) -> None:
        self._ticked_at = time.perf_counter()
        self._clock.start()

    def stop(self) -> None:
        self._clock.stop()
        self._waiting.clear()

    def holds_back(self, window: QWidget, event: QEvent) -> bool:
        """A paint that would follow straight on long work is asked for again after the turn."""
        if is_held := event.type() == QEvent.Type.UpdateRequest and self._clock.isActive() and self._owes_a_turn():
            self._waiting.append(partial(QCoreApplication.postEvent, window, QEvent(event.type())))
        return is_held

    def _owes_a_turn(self) -> bool:
        if self._bursts != long_bursts():
            self._bursts = long_bursts()
            self._turn.start()
        return self._turn.isActive()

    def _tick(self) -> None:
        if not self._waiting:
            now = time.perf_counter()
            seconds, self._ticked_at = min(now - self._ticked_at, LONGEST_TICK_SECONDS), now
            self._waiting = [partial(stage, seconds) for stage in self._stages]
        self._go_on()

    def _go_on(self) -> None:
        while self._waiting and not self._owes_a_turn():
            with right_of_way():
                self._waiting.pop(0)()
