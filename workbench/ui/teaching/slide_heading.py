"""A slide's title, its one or two controls, and its caption. Without a slide, the method and its first settings."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.core.method import Takes
from workbench.desk.desk import Desk
from workbench.desk.snapshot import Slide
from workbench.ui.controls import Choice, clear, column, holder, label, row
from workbench.ui.drawings import Drawing
from workbench.ui.painting import LEFT, draw_text, draw_wrapped
from workbench.ui.panes.parameter_form import Control, control_for
from workbench.ui.panes.preparation_form import SCALES
from workbench.ui.theme import font, theme
from workbench.workspace.recipe import Recipe
from workbench.workspace.workspace import Workspace

TITLE_TYPE, PLAIN_TITLE_TYPE, CAPTION_TYPE, WINDOW_CAPTION_TYPE = 25, 20, 18, 15
MOST_CAPTION_LINES = 4
SCALE = "scale"


def controls_on_offer(workspace: Workspace) -> dict[str, str]:
    """Their labels, by name."""
    settings = workspace.recipe.parameters.settings() if workspace.recipe else {}
    return {name: setting.label for name, setting in settings.items()} | {SCALE: "Scaling"}


def _plain_heading(recipe: Recipe) -> tuple[str, Sequence[str]]:
    on_data = f" on {recipe.data.name}" * (recipe.method.takes is not Takes.NOTHING)
    names = [name for name, setting in recipe.active_settings.items() if not setting.rare]
    return recipe.method.name + on_data, sorted(names, key=lambda name: name != "k")[:2]


class Title(Drawing):
    text, type_size = "", TITLE_TYPE

    def draw(self, painter: QPainter) -> None:
        draw_text(painter, QRectF(self.rect()), self.text, theme().text, self.type_size, True, LEFT)


class Caption(Drawing):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.text, self._size = "", size

    def show_text(self, text: str) -> None:
        self.text, metrics = text, QFontMetricsF(font(self._size))
        needed = metrics.boundingRect(QRectF(0, 0, self.width(), 0), Qt.TextFlag.TextWordWrap, text[:1000]).height()
        lines = min(max(1, round(needed / metrics.lineSpacing())), MOST_CAPTION_LINES) * bool(text)
        self.setFixedHeight(round(lines * (metrics.lineSpacing() + 1)))
        self.setAccessibleName(text)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_text(self.text)

    def tip_at(self, place: QPointF) -> str:
        return self.text

    def draw(self, painter: QPainter) -> None:
        draw_wrapped(painter, QRectF(self.rect()), self.text, self._size, Qt.AlignmentFlag.AlignTop)


class SlideHeading(QWidget):
    def __init__(self, desk: Desk, has_title: bool, has_controls: bool) -> None:
        super().__init__()
        self._deck, self._workspace, self._has_controls = desk.deck, desk.workspace, has_controls
        self.title, self.caption = Title(), Caption(CAPTION_TYPE if has_title else WINDOW_CAPTION_TYPE)
        self.title.setFixedHeight(34)
        self.place, self._tools = label("", "muted"), row(spacing=14)
        self._controls: dict[str, Control] = {}
        self._made_for: object = None
        self._shown: tuple[Slide | None, Recipe | None] = None, None
        top = row(self.title, self._tools, self.place, spacing=14)
        top.setStretchFactor(self.title, 1)
        self.setLayout(column(above := holder(top), self.caption, spacing=2))
        above.setVisible(has_title)
        self.setContentsMargins(0, 0 if has_title else 6, 0, 0)

    def tick(self) -> None:
        deck, recipe, slide = self._deck, self._workspace.recipe, self._deck.showing
        if not recipe or not (slide or self._has_controls):
            return
        if self._shown[0] is not slide or self._shown[1] is not recipe:
            self._shown = slide, recipe
            self._show(slide, recipe)
        if not slide:
            self.place.clear()
        elif self._has_controls:
            player = self._workspace.player
            step = f"step {player.index + 1:,} of {player.count:,} · " * slide.moves
            step = "working…   " if self._workspace.out_of_date and self._workspace.progress else step
            self.place.setText(f"{step}slide {deck.at + 1} / {len(deck.slides)}")
        if (caption := deck.caption() if slide else "") != self.caption.text:
            self.caption.show_text(caption)

    def _show(self, slide: Slide | None, recipe: Recipe) -> None:
        title, names = (slide.title, slide.controls) if slide else _plain_heading(recipe)
        if (title, names, recipe.method) != self._made_for:
            self._made_for, self.title.text = (title, names, recipe.method), title
            self.title.type_size = TITLE_TYPE if slide else PLAIN_TITLE_TYPE
            self.title.setAccessibleName(title)
            self.title.update()
            self._make_controls(names, recipe)
        for control in self._controls.values():
            control.show(recipe.parameters, recipe.outline)

    def _make_controls(self, wanted: Sequence[str], recipe: Recipe) -> None:
        clear(self._tools)
        names, self._controls = controls_on_offer(self._workspace), {}
        for name in (name for name in wanted if name in names and self._has_controls):
            control = self._controls[name] = self._scaling() if name == SCALE else self._parameter(recipe, name)
            for wide in control.widgets if len(control.widgets) > 1 else ():
                wide.setFixedWidth(96 if wide is control.widgets[1] else 72)
            if isinstance(choice := control.widgets[0], Choice):
                choice.setFixedWidth(156)
            self._tools.addWidget(holder(row(label(names[name], "strong"), *control.widgets[::-1])))

    def _scaling(self) -> Control:
        choice = Choice("Scaling", "Of each column", lambda scale: self._workspace.prepare(scale=scale))
        workspace = self._workspace
        return Control(
            (choice,), lambda *_: choice.offer(SCALES, workspace.recipe and workspace.recipe.preparation.scale)
        )

    def _parameter(self, recipe: Recipe, name: str) -> Control:
        return control_for(recipe.parameters, name, self._workspace.set_parameters)
