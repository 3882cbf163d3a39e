"""What every view is."""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.core.method import Step
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace

Picture = TypeVar("Picture")


class View(QWidget, Generic[Picture]):
    title: ClassVar[str]
    icon: ClassVar[str] = ""  # for a view of the data itself; it stands for the title where room is short
    offer: ClassVar[type[Step]]  # what a step must offer, unless the view decides by `fits` itself

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        # What the menus can ask of this view, by name.
        self.commands: dict[str, Callable[[], None]] = {}

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return isinstance(sight, Moment) and isinstance(sight.run.steps[0], cls.offer)

    @staticmethod
    def derive(sight: Any, /) -> Picture:
        """From a sight that it fits. Runs off the GUI thread, so it must touch no Qt object."""
        raise NotImplementedError

    def draw(self, picture: Picture) -> None:
        raise NotImplementedError

    def animate(self, seconds: float) -> None:
        pass


def side_by_side(*parts: tuple[QWidget, int], orientation: Qt.Orientation = Qt.Orientation.Horizontal) -> QSplitter:
    """Widgets with their shares of the room, and a handle between them."""
    splitter = QSplitter(orientation)
    splitter.setHandleWidth(8)
    for at, (widget, share) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(at, share)
    splitter.setSizes([100 * share for _, share in parts])
    return splitter
