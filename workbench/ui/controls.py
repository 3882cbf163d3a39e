"""Controls as this window wants them.

They show text as text, never as HTML; each has a name and a tooltip; and a mouse click leaves the keyboard
focus alone, so that Space and the arrows go on driving the player.
"""

import html
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from workbench.ui.guard import Guarded
from workbench.ui.icons import icon
from workbench.ui.painting import fitted
from workbench.ui.theme import theme

W = TypeVar("W", bound=QWidget)


HEADING = object()  # the value of an entry in a list that cannot be chosen
_PLAYER_KEYS = (
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_PageDown,
)


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def native_keys(text: str) -> str:
    return text.replace("Ctrl", "Cmd") if sys.platform == "darwin" else text


def described(widget: W, name: str, hint: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(native_keys(hint)))
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # a long word must not widen the pane
    return made


def rule() -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedHeight(1)
    return line


def _filled(layout: QBoxLayout, parts: Sequence[QWidget | QLayout | None], spacing: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: QWidget | QLayout | None, spacing: int = 6) -> QBoxLayout:
    """None stands for stretching space."""
    return _filled(QHBoxLayout(), parts, spacing)


def column(*parts: QWidget | QLayout | None, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def release_focus(widget: QWidget) -> None:
    """Before hiding it. Qt would pass the focus to some control, which would then take Space from the player."""
    focused = widget.window().focusWidget()
    if focused and (focused is widget or widget.isAncestorOf(focused)):
        leave(focused)


def leave(control: QWidget) -> None:
    """With the focus nowhere, Qt would give it to the first control when a dialog closes."""
    control.window().setFocus()


def show(widget: QWidget, is_shown: bool) -> None:
    if widget.isHidden() == is_shown:
        release_focus(widget)
        widget.setVisible(is_shown)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            release_focus(widget)
            widget.hide()
            widget.deleteLater()


def _is_letter(event: QKeyEvent) -> bool:
    return event.text().isalpha() and not event.modifiers() & Qt.KeyboardModifier.ControlModifier


class Button(Guarded, QPushButton):
    def __init__(self, name: str, hint: str, action: Callable[[], object], icon: str = "", role: str = "") -> None:
        """With an icon the name is not shown, unless `show_text` is called."""
        super().__init__()
        self._icon = icon
        described(self, name, hint)
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(18, 18))
        self.show_text("" if icon else name)
        self.show_icon(icon)
        self.clicked.connect(lambda: action())

    def show_text(self, text: str) -> None:
        self.setText(text.replace("&", "&&"))

    def show_icon(self, name: str) -> None:
        self._icon = name
        if name:
            self.setIcon(icon(name, "#ffffff" if self.property("role") == "primary" else theme().text, theme().faint))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.show_icon(self._icon)
        super().changeEvent(event)


class Tick(QCheckBox):
    def __init__(self, name: str, hint: str, ticked: Callable[[bool], object]) -> None:
        super().__init__(name)
        described(self, name, hint)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: ticked(self.isChecked()))


class Choice(Guarded, QComboBox):
    """Calls back only for the user's own choices."""

    def __init__(self, name: str, hint: str, chosen: Callable[..., object], role: str = "") -> None:
        super().__init__()
        self._options: Sequence[tuple[object, str]] = ()
        described(self, name, hint)
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setMaxVisibleItems(24)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.activated.connect(lambda at: chosen(self._options[at][0]))

    def offer(self, options: Sequence[tuple[object, str]], current: object) -> None:
        """`options` are pairs of a value and its label."""
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([text for _, text in options])
            for at in (at for at, (value, _) in enumerate(options) if value is HEADING):
                self.setItemData(at, Qt.ItemFlag.NoItemFlags, Qt.ItemDataRole.UserRole - 1)  # the item's flags
        self.setCurrentIndex(next((at for at, (value, _) in enumerate(options) if value == current), -1))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long entry off in the middle of a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        own = self.font()
        is_bold = own.weight() > QFont.Weight.Normal
        option.currentText, smaller = fitted(self.currentText(), self.width() - 38, own.pixelSize(), is_bold, False)
        painter = QStylePainter(self)
        with painter:
            painter.setFont(smaller)
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """While the list is closed, a letter is for the window: it must not choose an entry unseen."""
        event.ignore() if _is_letter(event) or event.key() in _PLAYER_KEYS else super().keyPressEvent(event)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(480, self.view().sizeHintForColumn(0) + 24))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the pane; it must not change what it passes over


class WholeNumber(Guarded, QSpinBox):
    def __init__(self, name: str, hint: str, limits: tuple[float, float], changed: Callable[[int], object]) -> None:
        super().__init__()
        described(self, name, hint)
        self.setRange(int(limits[0]), int(limits[1]))
        self.setKeyboardTracking(False)
        self.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(90)
        self.valueChanged.connect(changed)

    def show_value(self, value: int) -> None:
        if (value := min(value, self.maximum())) != self.value():  # Qt takes no more than 32 bits
            with QSignalBlocker(self):
                self.setValue(value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space or _is_letter(event):
            self.interpretText()
            event.ignore()
            return
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            leave(self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(Guarded, QSlider):
    """A press anywhere on the groove brings the handle there."""

    moved = Signal(int)

    def __init__(self, name: str, hint: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        described(self, name, hint)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.valueChanged.connect(self.moved)

    def show_value(self, value: int, low: int, high: int) -> None:
        with QSignalBlocker(self):
            self.setRange(low, high)
            self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            along = round(event.position().x()) - 8
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, self.width() - 16))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Fold(QWidget):
    """A heading that shows or hides what is under it."""

    def __init__(self, title: str, hint: str, content: QWidget, is_open: bool = False) -> None:
        super().__init__()
        self.content = content
        self.button = Button(title, hint, lambda: self.set_open(content.isHidden()), "next", "fold")
        self.button.setIconSize(QSize(14, 14))
        self.button.show_text(title)
        self.setLayout(column(self.button, content, spacing=4))
        self.set_open(is_open)

    def set_open(self, is_open: bool) -> None:
        self.content.setVisible(is_open)
        self.button.show_icon("down" if is_open else "next")


def form() -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(8)
    layout.setVerticalSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout
