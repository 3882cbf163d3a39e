from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QWidget

from tests.driver import wait_until
from workbench.core import progress
from workbench.ui.pacer import Pacer


def test_other_events_come_between_long_stages_and_a_held_paint_is_asked_for_again(qtbot, monkeypatch):
    monkeypatch.setattr(progress, "WAITING_SECONDS", (-1, 0))  # all work counts as long
    happened = []

    class Watched(QWidget):
        def event(self, event):
            if event.type() == QEvent.Type.UpdateRequest:
                happened.append("paint")
            return super().event(event)

    def first(_):
        happened.append("first")
        QTimer.singleShot(0, lambda: happened.append(pacer.holds_back(window, QEvent(QEvent.Type.UpdateRequest))))

    window, pacer = Watched(), Pacer(first, lambda _: happened.append("second"))
    pacer.start()
    wait_until(lambda: "paint" in happened)
    pacer.stop()
    assert happened[:3] == ["first", True, "second"]
