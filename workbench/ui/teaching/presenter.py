"""Going to the projector, on the chosen display, and coming back."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QScreen
from PySide6.QtWidgets import QWidget

from workbench.desk.desk import Desk
from workbench.ui.teaching.projector import Projector
from workbench.ui.theme import apply_theme, theme, theme_for


class Presenter:
    def __init__(self, window: QWidget, desk: Desk, settings: QSettings) -> None:
        self._window, self._desk, self._settings = window, desk, settings
        self.projector: Projector | None = None

    @property
    def display(self) -> QScreen:
        """The chosen one while it is plugged in, or else one that the window is not on."""
        own, chosen = self._window.screen(), self._settings.value("display")
        return min(QGuiApplication.screens(), key=lambda each: (each.name() != chosen, each is own))

    @property
    def covers_window(self) -> bool:
        return self.projector is not None and self.projector.screen() is self._window.screen()

    def displays(self) -> list[tuple[str, Callable[[], None]]]:
        return [
            (
                f"{at + 1}: {each.model() or each.name()} {each.size().width()}×{each.size().height()}"
                + " (chosen)" * (each is self.display),
                partial(self.choose_display, each.name()),
            )
            for at, each in enumerate(QGuiApplication.screens())
        ]

    def choose_display(self, name: str | None) -> None:
        self._settings.setValue("display", name)
        if self.projector:
            self._place(self.projector)

    def start(self, take_key: Callable[[QKeyEvent], bool], shortcuts: list[QAction]) -> None:
        if not self.projector:
            apply_theme(theme_for(theme().is_dark, True))
            self.projector = Projector(self._desk, take_key, float(str(self._settings.value("projector size", 1.0))))
            self.projector.setWindowTitle(self._window.windowTitle())
            self.projector.addActions(shortcuts)
            self.projector.closed.connect(self._come_back)
            self._place(self.projector)
        self.projector.activateWindow()
        self.projector.setFocus()

    def stop(self) -> None:
        if self.projector:
            self.projector.close()

    def _place(self, projector: Projector) -> None:
        projector.hide()
        projector.setScreen(display := self.display)
        projector.setGeometry(display.geometry())
        projector.showFullScreen()

    def _come_back(self) -> None:
        if self.projector:
            self._settings.setValue("projector size", self.projector.type_size)
        self.projector = None
        apply_theme(theme_for(theme().is_dark, False))
        self._window.activateWindow()
