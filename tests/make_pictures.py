"""Makes docs/pictures and the lessons' thumbnails from the real window.

packaging/run python -m tests.make_pictures
"""

import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from tests.driver import Driver, wait, wait_until
from workbench.desk.lessons import LESSONS
from workbench.ui.application import fit_for_threads
from workbench.ui.items.centres import GLIDE_SECONDS
from workbench.ui.teaching.gallery import THUMBNAIL

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
THUMBNAIL_SLIDES = 1, 1, 9, 8, 3
KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio


def save(app, name, step):
    app.player.seek(step % app.player.count)
    app.settle_fully()
    wait(0.1)
    app.window.grab().save(str(PICTURES / f"{name}.png"))


def film(app, name):
    """The whole window, with the glides between the steps."""
    frames, lengths = [], []
    app.view.animate = lambda _: None  # the clock must not move the centres
    for index in range(app.player.count):
        app.player.seek(index)
        app.settle()
        wait_until(lambda: app.stage.live.picture.narration.is_typeset)
        glides = app.workspace.run.steps[index].action.startswith("Move") and index < 10
        for share in [1 / 6] * 6 if glides else [1]:
            app.view.plot.animate(share * GLIDE_SECONDS)
            image = app.window.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
            frames.append(Image.frombytes("RGBX", image.size().toTuple(), bytes(image.constBits())).convert("RGB"))
            lengths.append(70)
        lengths[-1] = 900 if index < 10 else 350
    del app.view.animate
    first, *others = (each.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE) for each in frames)
    first.save(PICTURES / f"{name}.gif", save_all=True, append_images=others, duration=[*lengths[:-1], 2500], loop=0)


os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
application = QApplication([])
PICTURES.mkdir(exist_ok=True)
with tempfile.TemporaryDirectory() as folder, fit_for_threads():
    app = Driver(Path(folder, "settings.ini"))
    film(app, "k-means")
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
