import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl

from workbench.methods import METHODS
from workbench.ui.help.licences import licences
from workbench.ui.help.manual import Manual, _anchor, section_about

ROOT = Path(__file__).parent.parent.parent


def test_f1_opens_the_manual_at_the_method(app):
    app.choose("Method", "DBSCAN")
    app.press(Qt.Key.Key_F1)
    manual = app.window.findChild(Manual)
    in_brief, _, in_detail = manual.text.toPlainText().partition("In detail")
    assert in_brief.startswith(f"DBSCAN\n{METHODS['dbscan'].summary}")
    for method in METHODS.values():
        manual.show_method(method, method.defaults)
        said = [each.help for each in method.defaults.settings().values()] + [*method.pseudo_code(method.defaults)]
        assert [words for words in said if " ".join(words.split()) not in manual.text.toPlainText()] == []
    assert "A core row has at least min_points" in in_detail[:120]
    manual.text.anchorClicked.emit(QUrl("data.md#limits"))
    assert (manual.pages.currentText(), "4 GiB" in manual.text.toPlainText()[:400]) == ("Data", True)


@pytest.mark.parametrize("method", METHODS.values(), ids=list(METHODS))
def test_the_manual_names_every_parameter(method):
    text = (ROOT / "docs" / "methods.md").read_text(encoding="utf-8")
    assert section_about(method) not in ("methods", "distances", "sources")
    assert [name for name in method.defaults.settings() if not re.search(f"`{name}[`=]", text)] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_the_manuals_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (path := page.parent / target if target else page).exists()
        if anchor:
            assert anchor in map(_anchor, re.findall(r"(?m)^#+ .*", path.read_text(encoding="utf-8")))


def test_about_gives_the_terms_of_every_library(app):
    app.menu("About")
    app.click("Third-party licences")
    terms = dict(licences())
    assert app.control("Part").count() == len(terms)
    assert {"numpy", "scipy", "pandas", "pyqtgraph", "Qt", "Python"} <= {name.split()[0] for name in terms}
    assert [name for name, text in terms.items() if len(text) < 3] == []
