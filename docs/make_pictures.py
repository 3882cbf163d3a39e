"""Makes the pictures in docs/pictures from the real window: packaging/run python -m docs.make_pictures"""

import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from tests.driver import Driver, wait
from workbench.ui.application import fit_for_threads
from workbench.ui.theme import DARK, LIGHT

PICTURES = Path(__file__).parent / "pictures"


def save(app, name, step):
    app.player.seek(step % app.player.count)
    app.settle_fully()
    wait(0.1)
    app.window.grab().save(str(PICTURES / f"{name}.png"))


os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
application = QApplication([])
PICTURES.mkdir(exist_ok=True)
with tempfile.TemporaryDirectory() as folder, fit_for_threads():
    app = Driver(Path(folder, "settings.ini"))
    app.window.set_theme(LIGHT)
    save(app, "k-means", 8)
    app.choose("Method", "Decision tree (CART)")
    save(app, "tree", -2)
    app.window.set_theme(DARK)
    app.choose("Method", "Hierarchical clustering")
    save(app, "dendrogram", -5)
    app.choose("Data", "MNIST digits")
    app.click("Mistakes")
    save(app, "matches", app.view.gallery.listed[130])
    app.close()
