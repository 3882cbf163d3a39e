"""What every view is."""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, Protocol, TypeVar, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea, QScrollBar, QSplitter, QWidget

from workbench.core.method import Step
from workbench.ui.controls import Button, Choice, Tick, WholeNumber
from workbench.ui.guard import Guarded
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace

Picture = TypeVar("Picture")


@runtime_checkable
class Framed(Protocol):
    def zoom(self, factor: float) -> None: ...
    def fit(self) -> None: ...
    def frame_like(self, other: Any) -> None: ...


class View(Guarded, QWidget, Generic[Picture]):
    title: ClassVar[str]
    icon: ClassVar[str] = ""  # for a view of the data itself; it stands for the title where room is short
    offer: ClassVar[type[Step]]  # what a step must offer, unless the view decides by `fits` itself

    main_part: ClassVar[int] = 0  # of its two halves, the one that stays when two runs share the stage

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.is_bare = self.is_narrow = False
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

    def strip(self) -> None:
        """Leaves only the picture, for a slide or a file."""
        self.is_bare = True
        for part in self.findChildren(QWidget):
            role = part.property("role")
            if role == "tool" or (isinstance(part, Button | Choice | Tick | WholeNumber) and role != "content"):
                self._put_away(part)

    def _put_away(self, part: QWidget) -> None:
        """Where the view can go on showing and hiding it, to no effect."""
        attic = QWidget(self)
        attic.hide()
        part.setParent(attic)

    def narrow(self) -> None:
        """Beside another run, whose headings give the scores."""
        for line in self.findChildren(QWidget, "scores"):
            self._put_away(line)
        halves = self.findChild(QSplitter, options=Qt.FindChildOption.FindDirectChildrenOnly)
        if halves and halves.orientation() == Qt.Orientation.Horizontal:
            halves.setSizes([int(at == self.main_part) for at in range(halves.count())])

    def frame_like(self, other: "View[Any]") -> None:
        """Zoomed, parted and scrolled as another view of the same picture is."""
        for own, theirs in zip(self._adjustable(), other._adjustable(), strict=False):
            if isinstance(own, QSplitter) and isinstance(theirs, QSplitter):
                own.setSizes(theirs.sizes())
            elif isinstance(own, QScrollBar) and isinstance(theirs, QScrollBar):
                own.setValue(theirs.value())
            elif isinstance(own, Framed) and type(own) is type(theirs):
                own.frame_like(theirs)

    def _adjustable(self) -> list[QWidget]:
        shown = [part for part in self.findChildren(QWidget) if part.isVisibleTo(self)]
        found = [part for part in shown if isinstance(part, QSplitter | Framed)]
        areas = [area for area in shown if isinstance(area, QAbstractScrollArea)]
        return found + [bar for area in areas for bar in (area.horizontalScrollBar(), area.verticalScrollBar())]


ViewType = type[View[Any]]


def side_by_side(*parts: tuple[QWidget, int], orientation: Qt.Orientation = Qt.Orientation.Horizontal) -> QSplitter:
    """Widgets with their shares of the room, and a handle between them."""
    splitter = QSplitter(orientation)
    splitter.setHandleWidth(8)
    for at, (widget, share) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(at, share)
    splitter.setSizes([100 * share for _, share in parts])
    return splitter
