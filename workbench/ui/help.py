"""The two pages of the Help menu."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QLayout, QWidget

from workbench import __version__
from workbench.data.samples import SAMPLES
from workbench.ui.actions import Action
from workbench.ui.controls import Button, column, label, row

MOUSE = (
    ("Drag", "Pan; move a centre, a point or a line"),
    ("Scroll", "Zoom"),
    ("Click", "Select a point, branch, node or cell"),
    ("Shift and drag", "Select points"),
    ("Double-click", "Add a centre; fold a node"),
    ("Right-click", "Remove a centre"),
    ("Drop a file", "Open it"),
)


def _table(entries: Iterable[tuple[str, str]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(4)
    grid.setAlignment(Qt.AlignmentFlag.AlignTop)
    for at, (name, meaning) in enumerate(entries):
        grid.addWidget(label(name, "strong"), at, 0)
        grid.addWidget(label(meaning), at, 1)
    return grid


def _dialog(parent: QWidget, title: str, content: QLayout) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    layout = column(content, row(None, Button("Close", "Close this page", dialog.close)))
    layout.setContentsMargins(20, 16, 20, 14)
    dialog.setLayout(layout)
    return dialog


def keys_page(parent: QWidget, actions: Iterable[Action]) -> QDialog:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [(QKeySequence(a.keys.split()[0]).toString(native), a.text.replace("&", "")) for a in actions if a.keys]
    keys = [(key, text) for key, text in keys if not text.startswith("Tab ")] + [("Ctrl+1 to 9", "Choose a view")]
    entries = [*keys, *MOUSE]
    half = (len(entries) + 1) // 2
    return _dialog(parent, "Keys and mouse", row(_table(entries[:half]), _table(entries[half:]), spacing=32))


def about_page(parent: QWidget) -> QDialog:
    content = column(
        label(f"Stepwise Workbench {__version__}", "strong"),
        label("Classical machine learning that can be played, rewound and questioned."),
        label("SAMPLES", "heading"),
        _table((sample.title, sample.credit) for sample in SAMPLES.values()),
        label("Set in Inter, by Rasmus Andersson, under the SIL Open Font License.", "muted"),
        spacing=10,
    )
    return _dialog(parent, "About", content)
