"""An image of one's own, drawn or distorted, put to any model of whole images."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from workbench.core.arrays import Floats
from workbench.core.offers.general import Modelling
from workbench.core.offers.neighbours import Matches, Neighbourly, Reading
from workbench.core.sketches import Distortion, drawn, shifted
from workbench.core.wording import capital, number
from workbench.ui.controls import Button, Slider, Tick, column, form, holder, label, row
from workbench.ui.items.heat_map import Heat, HeatMap
from workbench.ui.items.image_pairs import MATCHES_SHOWN, BestMatches, Likeness
from workbench.ui.items.pad import Pad
from workbench.ui.items.pictures import Greys
from workbench.ui.views.view import View, side_by_side
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace

FARTHEST_SLIDE = 8
SLIDERS = {  # by field of a distortion: the label, the hint and the range
    "across": ("Across", "Shift it sideways, in pixels", -FARTHEST_SLIDE, FARTHEST_SLIDE),
    "down": ("Down", "Shift it up or down, in pixels", -FARTHEST_SLIDE, FARTHEST_SLIDE),
    "turn": ("Turn", "Rotate it, in degrees", -90, 90),
    "size": ("Size", "Resize it, in per cent", 40, 160),
    "weight": ("Weight", "Thin or thicken its strokes", -4, 8),
}


@dataclass(frozen=True, eq=False)
class Asked:
    verdict: str
    likeness: Likeness
    slide: Heat | None


class DrawingView(View[Asked]):
    title = "Draw"
    offer = Modelling

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.pad, self.best = Pad(lambda strokes: self._sketch(strokes=strokes or None)), BestMatches()
        self.verdict = label("", "verdict", wrap=True)
        self.normalised = Tick(
            "Size and centre it", "As MNIST’s digits were", lambda on: self._sketch(is_normalised=on)
        )
        self.sliders, self._values, rows = dict[str, Slider](), dict[str, QLabel](), form()
        for name, (title, hint, _, _) in SLIDERS.items():
            slider, value = self.sliders[name], self._values[name] = Slider(title, hint), label()
            slider.moved.connect(lambda amount, name=name: self._distort(**{name: amount}))
            value.setFixedWidth(30)
            rows.addRow(label(title), row(slider, value))
        rows.setVerticalSpacing(0)
        self.slide = HeatMap(
            "Sliding", "Its score with the best match of its unshifted self, at each shift. Click one", self._slide_to
        )
        clear = Button("Clear", "Rub out the drawing, and undo the distortions", self._clear, role="link")
        left = column(self.pad, row(self.normalised, clear), rows, spacing=4)
        left.setStretchFactor(self.pad, 1)
        self._below = row(self.verdict, self.slide)
        right = side_by_side((self.best, 58), (holder(self._below), 42), orientation=Qt.Orientation.Vertical)
        self.setLayout(column(side_by_side((holder(left), 31), (right, 69))))

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and isinstance(sight, Moment) and sight.problem.is_of_whole_images

    @staticmethod
    def derive(moment: Moment) -> Asked:
        step, problem, sketch, greys = moment.offer(Modelling), moment.problem, moment.lens.sketch, Greys.of(moment)
        row = moment.row_in_question(step.query if isinstance(step, Matches | Reading) else 0)
        plain, title = greys.images[row] - greys.darkest, capital(problem.data.row_name(row))
        if sketch.strokes:
            plain, title = (
                drawn(sketch.strokes, plain.shape, sketch.is_normalised) * (greys.brightest - greys.darkest),
                "Yours",
            )

        def inputs(images: Floats) -> Floats:
            return problem.in_model_units(images.reshape(-1, plain.size) + greys.darkest)

        image = sketch.distortion.applied_to(plain.astype(np.float64))
        matches, scores, name, slide = np.empty(0, np.intp), np.empty(0), "", None
        if isinstance(step, Matches):
            (matches, scores), name = step.best_matches(MATCHES_SHOWN, inputs(image)[0]), step.score_name
            verdict, across, down = problem.train.y[matches[0]], sketch.distortion.across, sketch.distortion.down
            still = replace(sketch.distortion, across=0, down=0).applied_to(plain.astype(np.float64))
            partner = int((step.best_matches(1, inputs(still)[0])[0] if across or down else matches)[0])
            shifts = range(-FARTHEST_SLIDE, FARTHEST_SLIDE + 1)
            table = step.scores(
                inputs(np.array([shifted(still, x, y) for y, x in product(shifts, shifts)])), partner
            ).reshape(len(shifts), -1)
            marked = down + FARTHEST_SLIDE, across + FARTHEST_SLIDE
            slide = Heat(
                table,
                marked,
                lambda y, x: f"{shifts[x]} across, {shifts[y]} down: {number(table[y, x])}",
                None,
                "Sliding",
                "distance" in name,
            )
        elif isinstance(step, Neighbourly):
            near = step.asking(tuple(inputs(image)[0].tolist())).neighbourhood()
            matches, scores = near.rows[:MATCHES_SHOWN], near.distances[:MATCHES_SHOWN]
            verdict, name = near.answer, "distance"
        else:
            verdict = step.predict(inputs(image))[0]
        likeness = Likeness(problem, greys, title, greys.levels_of(image + greys.darkest), -1, matches, scores, name)
        return Asked(f"Predicted: {problem.spell_answer(verdict)}", likeness, slide)

    def draw(self, picture: Asked) -> None:
        sketch = self.workspace.lens.sketch
        self.pad.strokes = sketch.strokes or ()
        self.pad.update()
        self.normalised.setChecked(sketch.is_normalised)
        for name, (_, _, low, high) in SLIDERS.items():
            self.sliders[name].show_value(amount := getattr(sketch.distortion, name), low, high)
            self._values[name].setText(number(amount))
        self.verdict.setText(picture.verdict)
        self.best.show_likeness(picture.likeness)
        self.slide.setVisible(picture.slide is not None)
        if picture.slide:
            self.slide.show_heat(picture.slide)

    def _sketch(self, **changes: Any) -> None:
        self.workspace.look(sketch=replace(self.workspace.lens.sketch, **changes))

    def _distort(self, **changes: int) -> None:
        self._sketch(distortion=replace(self.workspace.lens.sketch.distortion, **changes))

    def _slide_to(self, down: int, across: int) -> None:
        self._distort(down=down - FARTHEST_SLIDE, across=across - FARTHEST_SLIDE)

    def _clear(self) -> None:
        self._sketch(strokes=None, distortion=Distortion())
