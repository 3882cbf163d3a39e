"""Over each of two runs: the settings in which it differs from the other, and its scores."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from workbench.desk.settings import differences
from workbench.ui.drawings import Drawing
from workbench.ui.painting import LEFT, NO_PEN, draw_text
from workbench.ui.theme import BODY, LARGE, colour, theme
from workbench.workspace.outcome import HEADLINES, spell
from workbench.workspace.workspace import Workspace

LINE = 22
MOST_SCORES = 3


class RunHeading(Drawing):
    def __init__(self, own: Workspace, other: Workspace, name: str) -> None:
        super().__init__()
        self._own, self._other, self._name = own, other, name
        self._shown: object = None
        self.settings = self.scores = ""
        self._is_trouble = False
        self.setFixedHeight(2 * LINE + 6)

    def tick(self, is_named: bool) -> None:
        recipe, other, outcome, trouble = self._own.recipe, self._other.recipe, self._own.outcome(), self._own.trouble
        if not recipe or not other or self._shown == (state := (recipe, other, outcome, trouble, is_named)):
            return
        self._shown, self._is_trouble = state, bool(trouble and not self._own.finished_run)
        parts = [recipe.method.name] * (recipe.method is not other.method) + differences(recipe, other)
        self.settings = " · ".join([self._name] * is_named + parts) or recipe.method.name
        figures = outcome.figures if outcome else {}
        names = [name for name in HEADLINES if name in figures and (name != "clusters" or "noise" in figures)]
        scores = "   ".join(f"{HEADLINES[name]} {spell(name, figures[name])}" for name in names[:MOST_SCORES])
        self.scores = trouble.message if trouble and self._is_trouble else scores
        self.setAccessibleName(self.tip_at(QPointF()))
        self.update()

    def tip_at(self, place: QPointF) -> str:
        return f"{self.settings}\nAt the end of the run: {self.scores}"

    def draw(self, painter: QPainter) -> None:
        painter.setPen(NO_PEN)
        painter.setBrush(colour(theme().warning_wash if self._is_trouble else theme().accent_wash))
        painter.drawRoundedRect(QRectF(self.rect()), 6, 6)
        line = QRectF(8, 3, self.width() - 16, LINE)
        draw_text(painter, line, self.settings, theme().text, LARGE - 1, True, LEFT)
        draw_text(painter, line.translated(0, LINE), self.scores, theme().text, BODY, align=LEFT)
