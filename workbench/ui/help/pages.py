"""The Help menu's dialogs."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QLayout, QPlainTextEdit, QScrollArea, QWidget

from workbench import __version__
from workbench.data.samples import SAMPLES
from workbench.ui.actions import Action
from workbench.ui.controls import Button, Choice, column, described, holder, label, native_keys, row
from workbench.ui.help.licences import licences
from workbench.ui.help.manual import PAGES, Manual
from workbench.workspace.recipe import Recipe

READING_SIZE = QSize(860, 620)
MOUSE = (
    ("Drag", "Pan; move a centre, a point or a line"),
    ("Scroll", "Zoom"),
    ("Click", "Select a point, branch, node or cell"),
    ("Shift and arrows", "Move the chosen centre or point"),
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


def manual_page(parent: QWidget, recipe: Recipe | None) -> QDialog:
    dialog = _dialog(parent, "Help", column(manual := Manual()))
    manual.show_method(recipe.method, recipe.parameters) if recipe else manual.show_page(PAGES[0])
    dialog.resize(READING_SIZE)
    return dialog


def licences_page(parent: QWidget) -> QDialog:
    terms, text = dict(licences()), described(QPlainTextEdit(), "Terms", "")
    text.setReadOnly(True)
    text.setProperty("role", "small")
    parts = Choice("Part", "A library or font that the program uses", lambda name: text.setPlainText(terms[name]))
    parts.offer([(name, name) for name in terms], first := next(iter(terms)))
    text.setPlainText(terms[first])
    dialog = _dialog(parent, "Third-party licences", column(parts, text))
    dialog.resize(READING_SIZE)
    return dialog


def keys_page(parent: QWidget, actions: Iterable[Action]) -> QDialog:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [
        (QKeySequence(a.keys.split()[0]).toString(native), a.text.replace("&", "").partition(" (")[0])
        for a in actions
        if a.keys
    ]
    keys = [(key, text) for key, text in keys if not text.startswith("Tab ")] + [
        (native_keys("Ctrl+1 to 9"), "Choose a view")
    ]
    entries = [*keys, *MOUSE]
    half = (len(entries) + 1) // 2
    scroller = described(QScrollArea(), "Keys", "")
    scroller.setWidget(tables := holder(row(_table(entries[:half]), _table(entries[half:]), spacing=28)))
    tables.setObjectName("side")
    dialog = _dialog(parent, "Keys and mouse", column(scroller))
    dialog.resize(min(1010, tables.width() + 60), READING_SIZE.height())
    return dialog


def about_page(parent: QWidget) -> QDialog:
    content = column(
        label(f"Stepwise Workbench {__version__}", "strong"),
        label("Classical machine learning that can be played, rewound and questioned."),
        label("SAMPLES", "heading"),
        _table((sample.title, sample.credit) for sample in SAMPLES.values()),
        label("It uses Qt and PySide6 under the LGPL 3, and is set in Inter, by Rasmus Andersson.", "muted"),
        row(Button("Third-party licences", "The terms of each library", lambda: licences_page(dialog).show()), None),
        spacing=10,
    )
    dialog: QDialog = _dialog(parent, "About", content)
    return dialog
