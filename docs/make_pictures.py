"""Makes docs/pictures and the lessons' thumbnails from the real window: packaging/run python -m docs.make_pictures"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.driver import Driver, wait
from workbench.desk.lessons import LESSONS
from workbench.ui.application import fit_for_threads
from workbench.ui.teaching.gallery import THUMBNAIL

PICTURES = Path(__file__).parent / "pictures"
THUMBNAIL_SLIDES = 1, 1, 9, 8, 3
KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio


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
    save(app, "k-means", 8)
    app.choose("Method", "Decision tree (CART)")
    save(app, "tree", -2)
    app.window.toggle_dark()
    app.choose("Method", "Hierarchical clustering")
    save(app, "dendrogram", -5)
    app.choose("Data", "MNIST digits")
    app.click("Mistakes")
    save(app, "matches", app.view.gallery.listed[130])
    app.window.toggle_dark()
    app.present()
    for lesson, slide in zip(LESSONS.values(), THUMBNAIL_SLIDES, strict=True):
        app.open_lesson(lesson, slide - 1)
        app.settle_fully()
        wait(0.1)
        picture = app.stage.live.picture.view.grab()
        small = picture.scaled(2 * THUMBNAIL, KEEP_SHAPE, Qt.TransformationMode.SmoothTransformation)
        small.save(str(lesson.thumbnail))
    app.open_lesson(LESSONS["k-means-to-mixtures"], 10)
    app.settle_fully()
    app.projector.grab().save(str(PICTURES / "projector.png"))
    app.close()
