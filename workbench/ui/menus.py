"""Menus and shortcuts from the table of actions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QKeyCombination, QPoint, QRect, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from workbench.ui.actions import MENUS, Action
from workbench.ui.theme import BODY


class Menus:
    def __init__(self, bar: QMenuBar, actions: list[Action]) -> None:
        self._bar = bar
        self._menus: dict[str, QMenu] = {}
        self.items: list[tuple[Action, QAction]] = []
        self.shortcuts: list[QAction] = []  # those with Ctrl, which work wherever the focus is
        self._by_plain_key: dict[int, Action] = {}
        for title in MENUS:
            self._menu(title)
        self.add(actions)

    def add(self, actions: list[Action]) -> None:
        for action in actions:
            menu = self._menu(action.menu)
            if action.starts_group:
                menu.addSeparator()
            item = menu.addAction(action.text)
            item.setCheckable(action.checked is not None)
            item.triggered.connect(partial(_run, action))
            keys = [QKeySequence(key) for key in action.keys.split()]
            if keys and "Ctrl" not in action.keys:
                # A plain key goes first to the focused control, so that Space can still tick a box. It is no
                # shortcut, which the menu bar of macOS would take before any control, so the menu only names it.
                item.setText(f"{action.text}\t{keys[0].toString(QKeySequence.SequenceFormat.NativeText)}")
                self._by_plain_key |= {int(_first_key(key).key()): action for key in keys}
            elif keys:
                item.setShortcuts(keys)
                self.shortcuts.append(item)
            self.items.append((action, item))

    def _menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            menu = self._menus[path] = (self._menu(parent) if parent else self._bar).addMenu(title)
            menu.aboutToShow.connect(partial(self._refresh, True))
            menu.aboutToHide.connect(partial(self._refresh, False))
        return self._menus[path]

    def fill_on_show(self, path: str, entries: Callable[[], list[tuple[str, Callable[[], None]]]]) -> None:
        """Puts entries that change above those of the table."""
        menu = self._menu(path)
        line = menu.insertSeparator(menu.actions()[0])

        def fill() -> None:
            for item in menu.actions()[: menu.actions().index(line)]:
                menu.removeAction(item)
                item.deleteLater()
            for text, run in entries():
                item = QAction(text.replace("&", "&&"), menu)
                item.triggered.connect(lambda checked=False, run=run: run())
                menu.insertAction(line, item)

        menu.aboutToShow.connect(fill)

    def pop_up(self, path: str, over: QWidget) -> None:
        self._refresh(False)
        menu = _copy_of(self._menu(path), over)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setStyleSheet(f"QMenu {{ font-size: {max(BODY, over.height() // 38)}px; }}")
        menu.popup(over.mapToGlobal(over.rect().center() - QRect(QPoint(), menu.sizeHint()).center()))
        # Down lights the first item, to show where the keys are. setActiveAction would also open its submenu.
        down = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Down, Qt.KeyboardModifier.NoModifier)
        QCoreApplication.sendEvent(menu, down)

    def _refresh(self, is_showing: bool) -> None:
        """Items are greyed only while a menu shows: a shortcut must not stay off after it would work again."""
        for action, item in self.items:
            item.setEnabled(not is_showing or bool(action.enabled()))
            if action.checked:
                item.setChecked(action.checked())

    def take_key(self, event: QKeyEvent) -> bool:
        """For a key that no control wanted."""
        action, held = self._by_plain_key.get(event.key()), Qt.KeyboardModifier
        is_typed = event.text() in ("[", "]")  # on many keyboards with AltGr, which Windows reports as Ctrl and Alt
        if not action or (
            event.modifiers() & (held.ControlModifier | held.AltModifier | held.MetaModifier) and not is_typed
        ):
            return False
        _run(action)
        return True


def _copy_of(menu: QMenu, parent: QWidget) -> QMenu:
    copy = QMenu(menu.title(), parent)
    below = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for item in menu.actions():
        copy.addMenu(_copy_of(below[item], copy)) if item in below else copy.addAction(item)
    return copy


def _run(action: Action, checked: bool = False) -> None:
    if action.enabled():
        action.run()


def _first_key(sequence: QKeySequence) -> QKeyCombination:
    first: QKeyCombination = sequence[0]  # type: ignore[index]
    return first
