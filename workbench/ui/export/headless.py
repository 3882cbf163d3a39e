"""A picture for the command line, which has no display."""

import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from workbench.core.errors import Refusal
from workbench.core.wording import listing, quoted
from workbench.desk.desk import Desk
from workbench.ui.application import fit_for_threads
from workbench.ui.export.filming import Filming
from workbench.ui.theme import LIGHT, apply_theme
from workbench.ui.views import views_of


def export_figure(desk: Desk, path: Path, has_every_step: bool) -> None:
    platform = ["-platform", "offscreen"] * (sys.platform != "win32")  # there it would lack the system's fonts
    application = QApplication.instance() or QApplication(["workbench", *platform])
    apply_theme(LIGHT)
    with fit_for_threads():
        filming = Filming(desk, None, path, has_every_step)
        try:
            while filming.tick():
                application.processEvents()
                time.sleep(0.002)
                desk.poll(0)
        finally:
            filming.end()
        while desk.workspace.crew.progress("export"):
            time.sleep(0.01)
            desk.poll(0)
    if (trouble := desk.workspace.trouble) and trouble.pane == "data":
        raise Refusal(trouble.message)


def choose_view(desk: Desk, name: str) -> None:
    sight = desk.workspace.sight()
    titles = {view.title.lower().replace(" ", "-"): view.title for view in (views_of(sight) if sight else ())}
    if not (title := titles.get(name.strip().lower().replace(" ", "-").replace("_", "-"))):
        raise Refusal(f"This run has no view {quoted(name)}. Use {listing(list(titles), 20, 'or')}.")
    desk.workspace.look(view=title, data_view=None)
