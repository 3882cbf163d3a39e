"""The pages of docs/, to read offline."""

import re
from importlib.resources import files

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QTextBrowser, QWidget

from workbench.core.method import Method
from workbench.core.parameters import Parameters
from workbench.ui.controls import Choice, column, described
from workbench.ui.theme import colour, theme

PAGES = "window.md", "teaching.md", "data.md", "methods.md", "command-line.md", "workspace-format.md", "installing.md"
_HEADING = re.compile(r"(?m)^(?=#{1,3} )")


def _text_of(page: str) -> str:
    text = files("workbench.docs").joinpath(page).read_text(encoding="utf-8")
    return re.sub(r"!\[.*?\]\(.*?\)\n*", "", text)  # the pictures are of the window itself


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).strip().replace(" ", "-")


def _in_brief(method: Method, parameters: Parameters) -> str:
    """What the model pane and its tooltips say, with the names that the rest of the page uses."""
    steps = (f"{'  ' * (len(line) - len(line.lstrip()))}- {line.strip()}" for line in method.pseudo_code(parameters))
    settings = [
        f"| **{each.label}** | {' '.join(each.help.split())} | `{name}` |"
        for name, each in parameters.settings().items()
    ]
    table = ["## Settings", "| In the window | Meaning | Name below |", "|---|---|---|", *settings] * bool(settings)
    return "\n".join([f"# {method.name}", method.summary, "## Steps", *steps, "", *table, "", "# In detail", ""])


def section_about(method: Method) -> str:
    """The anchor of the first that names it in its heading or, failing that, anywhere."""
    sections = _HEADING.split(_text_of("methods.md"))
    named = sorted(
        (each for each in sections if f"`{method.id}`" in each),
        key=lambda each: f"`{method.id}`" not in each.partition("\n")[0],
    )
    return _anchor(named[0].partition("\n")[0])


class Manual(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pages = Choice("Page", "A page of the manual", self.show_page, "strong")
        self.text = described(QTextBrowser(), "Manual", "")
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(column(self.pages, self.text))
        self._page = PAGES[0]

    def show_method(self, method: Method, parameters: Parameters) -> None:
        self.show_page("methods.md", section_about(method), _in_brief(method, parameters))

    def show_page(self, page: str, anchor: str = "", preface: str = "") -> None:
        """From that heading on, so that it is at the top however the text is laid out; a link leads to the rest."""
        self._page, sections = page, _HEADING.split(_text_of(page))[1:]
        self.pages.offer([(each, _text_of(each).partition("\n")[0].removeprefix("# ")) for each in PAGES], page)
        first = next((at for at, each in enumerate(sections) if _anchor(each.partition("\n")[0]) == anchor), 0)
        text = preface + f"[From the top of this page]({page})\n\n" * bool(first) + "".join(sections[first:])
        self.text.document().setMarkdown(
            text, QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
        )
        self.text.document().setDocumentMargin(14)
        self._space_out()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.text.setFocus()

    def _space_out(self) -> None:
        for table in (each for each in self.text.document().rootFrame().childFrames() if isinstance(each, QTextTable)):
            look = table.format()
            look.setCellPadding(5)
            look.setBorderCollapse(True)
            look.setBorder(1)
            look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            look.setBorderBrush(colour(theme().border))
            look.setBottomMargin(12)
            table.setFormat(look)
        block = self.text.document().begin()
        while block.isValid():
            if (spacing := block.blockFormat()).headingLevel():
                spacing.setTopMargin(16)
                spacing.setBottomMargin(8)
                QTextCursor(block).setBlockFormat(spacing)
            block = block.next()

    def _follow(self, link: QUrl) -> None:
        if (page := link.path() or self._page) in PAGES:
            self.show_page(page, link.fragment())
