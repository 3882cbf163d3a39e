"""Learning from mistakes: the row on the wrong side, the turning boundary, and the exemplars."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats
from workbench.core.offers.kernels import Boundary, Separating
from workbench.ui.geometry.plane import Plane
from workbench.ui.items.markers import Looks, draw_marker, sized
from workbench.ui.items.plot import Frame
from workbench.ui.items.shapes import draw_arrow, draw_rings
from workbench.ui.painting import NO_PEN, draw_lines, draw_tag, pen
from workbench.ui.theme import colour, theme
from workbench.ui.views.dots import slice_note
from workbench.ui.views.model import ModelView, Scene, scene_of
from workbench.workspace.moment import Moment


class PerceptronView(ModelView):
    title = "Boundary"
    offer = Separating

    @staticmethod
    def derive(moment: Moment) -> Scene:
        step, problem, scene = moment.offer(Separating), moment.problem, scene_of(moment)
        dots, plane, exemplars = scene.dots, scene.dots.plane, step.exemplars()
        if exemplars is not None:
            sizes = np.where(exemplars > 0, 0.8 + 0.5 * np.sqrt(exemplars), 0.5)
            dots = replace(dots, looks=Looks.of(sized(dots.styles, np.append(sizes, np.full(len(problem.test), 0.6)))))
        held = slice_note(moment, plane)[0]
        lines = [_on_the_plane(each, plane, held) for each in step.boundaries()] if plane.features else []
        ringed = None if (row := step.mistaken) is None else (plane.points[:, row], int(dots.styles[row]))
        makers = {"Mistakes": step.mistakes}
        return replace(scene, dots=dots, overlay=partial(_draw, lines, ringed)).with_panels(moment, makers)


def _on_the_plane(boundary: Boundary, plane: Plane, held: Floats) -> tuple[Floats, float]:
    """Its normal, and the score at the plane's origin."""
    return boundary.weights @ plane.basis, float(boundary.weights @ plane.shifted(held, np.zeros(2)) + boundary.offset)


def _draw(
    lines: list[tuple[Floats, float]], ringed: tuple[Floats, int] | None, painter: QPainter, frame: Frame
) -> None:
    middle, reach = frame.place(frame.rect.center()), frame.right - frame.left + frame.top - frame.bottom
    for age, (normal, score) in reversed(list(enumerate(lines))):
        if not normal.any():
            continue
        foot = middle - normal * (normal @ middle + score) / (normal @ normal)
        along = normal[::-1] * (reach, -reach) / np.hypot(*normal)
        painter.setPen(pen(theme().muted, 2, Qt.PenStyle.DashLine) if age else pen(theme().text, 3))
        draw_lines(painter, frame.pixels(np.array([foot - along, foot + along])).reshape(1, 4))
        if not age:
            start = frame.pixels(foot)
            way = frame.pixels(foot + normal * reach / np.hypot(*normal) / 100) - start
            draw_arrow(painter, start, way, 70, theme().text)
            draw_tag(painter, QPointF(*(start + 86 * way / np.hypot(*way))), "w", frame.rect)
    if ringed:
        pixel = frame.pixels(ringed[0])
        painter.setPen(NO_PEN)
        painter.setBrush(colour(theme().surface, 0.85))  # or its neighbours could be taken for it
        painter.drawEllipse(QPointF(*pixel), 14, 14)
        draw_marker(painter, QPointF(*pixel), 7, ringed[1])
        draw_rings(painter, pixel[None], 15)
