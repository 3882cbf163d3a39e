"""The real window at 1280×720: frame rates, waits, and the longest pause of the GUI thread."""

import sys
import tempfile
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, Qt

from tests.benchmarks.launch import launch
from tests.benchmarks.reading import csv_file, mixed, numbers
from tests.benchmarks.screen import Watch, paint_now, window_on
from tests.benchmarks.timing import timed
from tests.driver import wait, wait_until
from tests.helpers import blobs
from workbench.data.samples import SAMPLES
from workbench.desk import exports
from workbench.methods import METHODS

HEADING = "| In the window | Measured | Longest pause |\n|---|---|---|"


def play_kmeans(rows):
    """Three seconds from the middle of a long run, played so fast that every frame has a new step to show."""
    with window_on(blobs(rows, 2, 8, 4, seed=7)[0]) as app:
        app.workspace.set_parameters({"k": 8, "start": "random", "restarts": 4})
        app.settle()
        app.player.seek(20)
        app.player.speed = 100 * app.player.step_seconds()
        frames, draw = [], app.view.plot.draw
        app.view.plot.draw = lambda *arguments: (frames.append(app.stage.shown.sight.index), draw(*arguments))
        with Watch() as watch:
            app.press(Qt.Key.Key_Space, settle=False)
            wait(3)
        assert app.player.playing
        rates = len(frames) / watch.seconds, len(set(frames)) / watch.seconds
        return f"{rates[0]:.0f} frames and {rates[1]:.0f} new steps a second", watch.pause


def mnist():
    with window_on() as app, Watch() as watch:
        app.open(SAMPLES["mnist"])
    return f"{watch.seconds:.2f} s to read, match and show", watch.pause


def draw_a_digit():
    """From each move of the pen to its matches among all 60,000 on screen."""
    with window_on() as app:
        app.open(SAMPLES["mnist"])
        app.show_view("Draw")
        app.settle_fully()
        turns = np.linspace(0, 6, 60)
        loop, waits = tuple(zip(0.5 + 0.2 * np.sin(turns), 0.5 - 0.35 * np.cos(turns), strict=True)), []
        with Watch() as watch:
            for length in range(2, len(loop)):
                started = time.perf_counter()
                app.view.pad.set_strokes((loop[:length],))
                wait_until(lambda: app.stage.is_up_to_date)
                waits.append(1000 * (time.perf_counter() - started))
        assert app.view.verdict.text() == "Predicted: 0"
        return f"{np.median(waits):.0f} ms to its matches, at worst {max(waits):.0f}", watch.pause


def predictor(method, rows, changes):
    with window_on(*blobs(rows, 2, 3, 3, seed=7)) as app, Watch() as watch:
        waits = []
        for act in (
            partial(app.workspace.choose_method, METHODS[method]),
            partial(app.workspace.set_parameters, changes),
        ):
            started = time.perf_counter()
            act()
            app.settle()
            waits.append(time.perf_counter() - started)
    return f"{waits[0]:.2f} s to the screen, {waits[1]:.2f} s after a change of {', '.join(changes)}", watch.pause


def open_csv(make):
    with csv_file(make) as path, window_on() as app, Watch() as watch:
        app.workspace.open(path)
        wait_until(lambda: app.workspace.source == path)
    return f"{watch.seconds:.2f} s to read", watch.pause


def explore():
    with csv_file(mixed) as path, window_on() as app:
        app.open(path)
        waits = []
        with Watch() as watch:
            for title in ("Table", "Columns", "Pairs"):
                started = time.perf_counter()
                app.show_view(title)
                if title == "Table":
                    app.workspace.look(sort=(1, False))
                    app.settle()
                waits.append(f"{title} {time.perf_counter() - started:.2f} s")
        return ", ".join(waits), watch.pause


def dendrogram(linkage):
    with window_on(blobs(10_000, 2, 8, 2, seed=7)[0]) as app, Watch() as watch:
        app.workspace.choose_method(METHODS["hierarchical"])
        app.workspace.set_parameters({"linkage": linkage})
        app.settle()
        wait(0.001)
    return f"{watch.seconds:.2f} s to the screen", watch.pause


def clustering(method, rows):
    """From choosing the method to its last step, and then through the views that judge it."""
    with window_on(*blobs(rows, 2, 5, 2, seed=7)) as app:
        app.workspace.choose_target("class")
        app.settle()
        waits = []
        with Watch() as watch:
            app.workspace.choose_method(METHODS[method])
            for view in (None, "Quality", "Profiles"):
                started = time.perf_counter()
                app.show_view(view) if view else app.settle()
                waits.append(f"{view or 'Result'} {time.perf_counter() - started:.2f} s")
        return ", ".join(waits), watch.pause


def big_tree(rows):
    with window_on(*blobs(rows, 2, 3, 5, seed=7)) as app:
        with Watch() as watch:
            app.workspace.choose_method(METHODS["cart"])
            app.workspace.set_parameters({"max_depth": None})
            app.settle()
            wait(0.001)
        diagram, times = app.view.diagram, []
        for _ in range(60):
            started = time.perf_counter()
            diagram.zoom(1.09, QPointF(250, 150))
            diagram.camera.pan(QPointF(-20, 0))
            paint_now(app, diagram)
            times.append(1000 * (time.perf_counter() - started))
        nodes, zooming = len(diagram.growth.tree), f"{np.median(times):.0f} ms a frame, at worst {max(times):.0f}"
        return (
            f"{nodes:,} nodes in {watch.seconds:.2f} s; zooming and panning {zooming}",
            watch.pause,
        )


def cancel(start, x=None):
    with window_on(x) as app:
        delays = []
        with Watch() as watch:
            for seconds in (0.05, 0.15, 0.25, 0.35, 0.45):
                start(app.workspace, seconds)
                wait(seconds)
                assert app.workspace.progress, "the work ended before it could be cancelled"
                started = time.perf_counter()
                app.press(Qt.Key.Key_Escape, settle=False)
                wait_until(lambda: not any(thread.name == "job" for thread in threading.enumerate()))
                delays.append(time.perf_counter() - started)
        return f"worker stopped in at most {1000 * max(delays):.0f} ms", watch.pause


def _waits(app, acts):
    """From each act to its picture on the screen."""
    waits = []
    with Watch() as watch:
        for name, act in acts.items():
            started = time.perf_counter()
            act()
            app.settle()
            waits.append(f"{name} {time.perf_counter() - started:.2f} s")
    return ", ".join(waits), watch.pause


def by_hand(rows):
    with window_on(blobs(rows, 2, 3, 4, seed=7)[0]) as app:
        plot, scrubber, shift = app.view.plot, app.stage.transport.scrubber, Qt.KeyboardModifier.ShiftModifier
        draws = []
        for index in range(3, 12):
            app.player.seek(index)
            app.settle_fully()
            picture = app.view.derive(replace(app.workspace.sight(), index=index + 1))
            draws.append(
                timed(lambda picture=picture: (app.view.draw(picture), paint_now(app, plot.viewport())), most=1)[0]
            )
        app.player.seek(4)
        app.settle_fully()
        acts = {
            "step": partial(app.press, Qt.Key.Key_Right),
            "scrub": partial(app.click, scrubber),
            "drag": lambda: app.drag(plot, QPointF(*plot.frame.pixels(plot.places[0])), QPointF(60, 60)),
            "select": partial(app.drag, plot, QPointF(20, 300), QPointF(250, 100), shift),
            "zoom": partial(app.press, Qt.Key.Key_Plus),
            "switch view": partial(app.show_view, "Table"),
        }
        waits, pause = _waits(app, acts)
        return f"drawing a step {1000 * np.median(draws):.0f} ms; {waits}", pause


def sweep():
    with window_on(blobs(100_000, 2, 5, 2, seed=7)[0]) as app:
        return _waits(app, {"Choose k": lambda: (app.show_view("Choose k"), app.settle_fully())})


def _exports(app, is_whole_run, suffixes):
    with tempfile.TemporaryDirectory() as folder:
        film = partial(app.window.exporter.film, is_whole_run)
        return _waits(app, {suffix.upper(): partial(film, Path(folder, f"a.{suffix}")) for suffix in suffixes})


def export_pictures():
    with window_on(blobs(100_000, 2, 3, 4, seed=7)[0]) as app:
        return _exports(app, False, ("png", "svg", "pdf"))


def export_run():
    with window_on() as app:
        waits, pause = _exports(app, True, ("gif", "pdf"))
        return f"{app.player.count} steps: {waits}", pause


def save_and_open():
    with csv_file(mixed) as path, window_on() as app:
        app.open(path)
        saved = path.with_suffix(".workbench")
        acts = {
            "rows as CSV": partial(exports.rows, app.workspace, False, path.with_name("rows.csv")),
            "save": partial(app.desk.save, saved),
            "open and run again": partial(app.desk.open, saved),
        }
        return _waits(app, acts)


def project():
    with window_on(blobs(100_000, 2, 3, 4, seed=7)[0]) as app:
        app.press(Qt.Key.Key_Home)
        step = partial(app.press, Qt.Key.Key_PageDown)
        return _waits(
            app, {"enter": partial(app.present, (1920, 1080)), "step": step, "leave": app.window.presenter.stop}
        )


def _start_mnist(workspace, _):
    workspace.open(SAMPLES["mnist"])


def _start_average(workspace, seconds):
    workspace.choose_method(METHODS["hierarchical"])
    workspace.set_parameters({"linkage": "average"})
    workspace.set_seed(round(100 * seconds))


SIZES = ("300", 300), ("10k", 10_000), ("100k", 100_000), ("1M", 1_000_000)
CASES = {
    "launch from source": partial(launch, [sys.executable, "-m", "workbench"]),
    "launch the bundle": partial(launch, [Path(__file__).parents[2] / "dist" / "workbench" / "workbench"]),
    **{f"play k-means, {name} points": partial(play_kmeans, rows) for name, rows in SIZES[1:]},
    "open MNIST": mnist,
    "open a 1M × 10 CSV of numbers": partial(open_csv, numbers),
    "open a 1M × 10 CSV with labels, dates and ids": partial(open_csv, mixed),
    "explore 1M rows: a sorted table, the columns, the pairs": explore,
    "dendrogram of 10k rows, Ward": partial(dendrogram, "ward"),
    "dendrogram of 10k rows, average": partial(dendrogram, "average"),
    "mixture of 200k rows": partial(clustering, "mixture", 200_000),
    "DBSCAN of 200k rows": partial(clustering, "dbscan", 200_000),
    "k-medoids of 10k rows": partial(clustering, "kmedoids", 10_000),
    "draw a digit": draw_a_digit,
    "kNN with its regions, 300 rows": partial(predictor, "knn", 300, {"k": 9}),
    "kNN with its regions, 200k rows": partial(predictor, "knn", 200_000, {"k": 9}),
    "kernel perceptron with its regions, 5k rows": partial(predictor, "kernel-perceptron", 5000, {"passes": 10}),
    "a large tree": partial(big_tree, 13_000),
    "a huge tree": partial(big_tree, 70_000),
    **{f"k-means by hand, {name} points": partial(by_hand, rows) for name, rows in SIZES},
    "sweep k from 1 to 10, 100k points": sweep,
    "export PNG, SVG and PDF, 100k points": export_pictures,
    "export a run as GIF and PDF": export_run,
    "export, save and reopen 1M × 10": save_and_open,
    "the projector at 1920 × 1080, 100k points": project,
    "cancel MNIST": partial(cancel, _start_mnist),
    "cancel a dendrogram of 10k rows": lambda: cancel(_start_average, blobs(10_000, 8)[0]),
}
