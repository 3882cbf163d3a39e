"""The frame that views put round a scatter plot."""

from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from workbench.ui.controls import Button, Choice, column, holder, label, row
from workbench.ui.drawings import Remark
from workbench.ui.geometry.plane import amounts_among
from workbench.ui.items.legend import Legend
from workbench.ui.items.scatter import Dots, Scatter
from workbench.ui.views.view import Framed, View

Picture = TypeVar("Picture")


ZOOM_STEP = 1.4


class ScatterView(View[Picture]):
    """A legend or a hint, and tools, above the picture; below it, with more than two features, the choice of axes."""

    def arrange(self, scatter: Scatter, body: QWidget, zoomed: list[Framed], *tools: QWidget, hint: str = "") -> None:
        self.scatter, self._zoomed = scatter, zoomed
        self.legend, self._hint = Legend(), hint
        self.colours = Choice("Colour by", "What the colours show", lambda by: self.workspace.look(colour_by_class=by))
        self.colours.setFixedWidth(152)
        self.note = Remark()
        self.across = Choice("Across", "What the level axis shows", partial(self._choose_axis, 0))
        self.up = Choice("Up", "What the upright axis shows", partial(self._choose_axis, 1))
        footer = row(self.note, label("Axes", "tool"), self.across, self.up)
        for stretch, widget in ((4, self.note), (2, self.across), (2, self.up)):
            footer.setStretchFactor(widget, stretch)
        self._footer = holder(footer)
        fit = Button("Fit to view", "Fit the picture to the view (Ctrl+0)", self._fit, "fit", "flat")
        layout = column(row(self.legend, *tools, self.colours, fit, spacing=4), body, self._footer, spacing=2)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self.commands |= {
            "fit": self._fit,
            "zoom in": partial(self._zoom, ZOOM_STEP),
            "zoom out": partial(self._zoom, 1 / ZOOM_STEP),
        }

    def _fit(self) -> None:
        for part in (self.scatter, *self._zoomed):
            part.fit()

    def _zoom(self, factor: float) -> None:
        part = self.scatter if self.scatter.hasFocus() or not self._zoomed else self._zoomed[0]
        part.zoom(factor)

    def draw_dots(self, dots: Dots, note: str = "", hint: str = "", is_shown: bool = True) -> None:
        problem, plane, old = dots.problem, dots.plane, self.scatter.dots
        self.scatter.show_dots(dots)
        self.legend.hint = hint or (
            "Drag over the canvas to paint" if problem.data.canvas and not self.is_bare else self._hint
        )
        self.legend.show_entries(dots.legend)
        self.legend.update()
        # Once there, it stays for the whole run, so that the picture does not jump.
        stays = self.is_narrow or (old is not None and old.plane is plane and not self.legend.isHidden())
        self.legend.setVisible(not self.is_bare or stays or bool(dots.legend or self.legend.hint))
        self.note.show_text(
            note
            or (
                "A map drawn from the distances"
                if problem.is_mapped
                else f"A projection of {len(problem.features):,} dimensions"
            )
        )
        by_class = self.workspace.lens.colour_by_class
        self.colours.offer([(False, "Colour: cluster"), (True, f"Colour: {problem.target}")], by_class)
        self._footer.setVisible(is_shown and not plane.is_whole_space)
        if old and old.plane is plane:
            return
        self.colours.setVisible(bool(problem.classes) and dots.distances_matter)
        features = [(at, feature.name) for at, feature in enumerate(problem.features)]
        for axis, choice in enumerate((self.across, self.up)):
            component = [(None, f"Component {axis + 1}")] * (len(amounts_among(problem.features)) >= 2)
            choice.offer([*component, *features], plane.features[axis] if len(plane.features) > 1 else None)

    def _choose_axis(self, axis: int, feature: int | None) -> None:
        if not (dots := self.scatter.dots) or feature is None:
            self.workspace.look(axes="components")
            return
        shown = list(dots.plane.features or (0, 1))
        if shown[1 - axis] == feature:
            shown[1 - axis] = shown[axis]
        shown[axis] = feature
        self.workspace.look(axes=tuple(dots.problem.features[at].name for at in shown))
