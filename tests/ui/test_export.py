"""Other programs draw the files: Poppler the PDFs, librsvg the SVGs, and Qt what Pillow encoded."""

import csv
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFilter
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImageReader

from tests.driver import wait_until
from workbench.data.loading import Pasted
from workbench.ui.export.filming import MOST_FRAMES, frames_of

Key, BOTH = Qt.Key, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
NAMES = "a<b", "größe", '"x"', "&amp;"
needs_renderers = pytest.mark.skipif(
    not (shutil.which("pdftoppm") and shutil.which("rsvg-convert")), reason="poppler-utils and librsvg2-bin are needed"
)


def export(app, path):
    app.press(Key.Key_P, BOTH, settle=False)
    app.name_the_file(path)
    assert app.workspace.remark == f"Saved {path.name}"
    return path


def drawn(path):
    """Slightly blurred, since renderers smooth edges differently."""
    out = path.with_name(f"drawn-{path.suffix[1:]}")
    if path.suffix == ".pdf":
        subprocess.run(["pdftoppm", "-png", "-singlefile", "-scale-to", "1920", path, out], check=True)
    elif path.suffix == ".svg":
        subprocess.run(["rsvg-convert", "-w", "1920", "-o", f"{out}.png", path], check=True)
    with Image.open(path if path.suffix == ".png" else f"{out}.png") as image:
        return np.asarray(image.convert("RGB").filter(ImageFilter.GaussianBlur(4)), float)


def open_awkward_names(app):
    random = np.random.default_rng(0)
    rows = (
        f"{x:.2f}\t{y:.2f}\t{chr(34) * 3 + 'x' + chr(34) * 3 if x > y else '&amp;'}\n"
        for x, y in random.normal(size=(60, 2))
    )
    app.open(Pasted("a<b\tgröße\tclass\n" + "".join(rows)))


@needs_renderers
@pytest.mark.parametrize(
    ("method", "view"),
    [
        ("Decision tree (CART)", "Tree"),
        ("Nearest neighbours", "Neighbours"),
        ("Nearest neighbours", "Table"),
        ("Nearest neighbours", "Pairs"),
        ("Nearest neighbours", "Scores"),
        ("Least squares", "Fit"),
    ],
)
def test_every_format_shows_the_same_picture_with_names_intact(app, tmp_path, method, view):
    open_awkward_names(app)
    app.choose("Method", method)
    app.show_view(view)
    png, svg, pdf = (export(app, tmp_path / f"picture.{suffix}") for suffix in ("png", "svg", "pdf"))
    assert drawn(png).shape == (1080, 1920, 3)
    for other in (svg, pdf):
        assert np.mean(np.abs(drawn(other) - drawn(png)).max(axis=2) > 48) < 0.002, other.suffix
    in_svg = " ".join(ElementTree.parse(svg).getroot().itertext())
    in_pdf = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    assert all(name in in_svg and name in in_pdf for name in {"Scores": NAMES[2:], "Fit": ["größe"]}.get(view, NAMES))


def test_a_picture_is_what_the_projector_shows(app, tmp_path):
    app.press(Key.Key_End)
    app.add_slide("Title", "J is {distortion}")
    app.present((1920, 1080))
    app.view.plot.zoom(2)
    app.settle_fully()
    app.wait_for_a_tick()
    app.projector.grab().save(str(tmp_path / "screen.png"))
    app.window.exporter.film(False, tmp_path / "file.png")
    app.settle()
    assert np.mean(np.abs(drawn(tmp_path / "file.png") - drawn(tmp_path / "screen.png")).max(axis=2) > 64) < 0.015


def test_a_whole_run_is_exported_while_the_player_stays(app, tmp_path):
    app.press(Key.Key_Right)
    for name in ("run.gif", "run.pdf"):
        app.menu("Export the whole run…", settle=False)
        app.name_the_file(tmp_path / name)
    film = QImageReader(str(tmp_path / "run.gif"))
    assert film.imageCount() == app.player.count == (tmp_path / "run.pdf").read_bytes().count(b"/Type /Page\n")
    assert film.read() != film.read()
    assert app.player.index == 1


def test_an_export_shows_progress_and_can_be_cancelled(app, tmp_path):
    app.choose("Method", "Hierarchical clustering")
    (path := tmp_path / "out" / "run.pdf").parent.mkdir()
    path.write_text("old")
    app.window.exporter.film(True, path)
    wait_until(
        lambda: (
            app.stage.activity.status.text().startswith("Drawing step 3 of 345") or app.stage.activity.bar.value() > 0
        )
    )
    app.click("Cancel")
    wait_until(lambda: list(path.parent.iterdir()) == [path])
    assert path.read_text() == "old"


def test_the_clipboard_takes_the_picture_or_the_command(app):
    app.press(Key.Key_C, BOTH)
    assert QGuiApplication.clipboard().image().size().toTuple() == (1920, 1080)
    app.set_k(4)
    app.menu("Copy as a command line")
    assert QGuiApplication.clipboard().text() == "workbench run kmeans penguins --set k=4"
    QGuiApplication.clipboard().clear()


def test_the_scores_of_two_runs_are_exported_side_by_side(app, tmp_path):
    app.press(Key.Key_P, Qt.KeyboardModifier.ControlModifier)
    app.set_k(1)
    app.menu("Export the scores…", settle=False)
    app.name_the_file(tmp_path / "scores.csv")
    lines = {
        name: values for name, *values in csv.reader((tmp_path / "scores.csv").read_text("utf-8-sig").splitlines())
    }
    assert lines["measure"] == ["k-means on Penguins; Clusters, k: 3", "k-means on Penguins; Clusters, k: 1"]
    assert list(map(float, lines["distortion"])) == pytest.approx([160.7, 2 * 342], abs=4.1)


@pytest.mark.parametrize("steps", [1, 2, 37, MOST_FRAMES, MOST_FRAMES + 1, 10**6])
def test_a_film_has_every_step_or_both_ends(steps):
    frames = frames_of(steps)
    assert len(set(frames)) == min(steps, MOST_FRAMES)
    assert frames == list(range(steps)) if steps <= MOST_FRAMES else (frames[:3], frames[-1]) == ([0, 1, 2], steps - 1)
