"""The step's sentence, and its formula typeset off the GUI thread."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from workbench.core.method import Explanation
from workbench.core.progress import become_a_worker
from workbench.ui.drawings import Drawing
from workbench.ui.painting import LEFT, draw_wrapped, text_width
from workbench.ui.theme import LARGE, Theme, theme

SENTENCE_HEIGHT, FORMULA_HEIGHT, LOW_HEIGHT = 44, 52, 63
SENTENCE_SHARE = 0.42
# Long enough for the next formula to arrive without a blink, and too short for the old one to be read.
STALE_SECONDS = 0.15


@lru_cache(256)
def typeset(formula: str) -> bytes:
    """SVG, with currentColor for ink."""
    import ziamath

    ziamath.config.svg2 = False  # Qt cannot draw SVG 2's symbols
    flat = formula.replace(r"\frac", r"\dfrac").replace(r"\sum_", r"{\sum}_")  # limits go beside a sum, not under it
    svg: str = ziamath.Latex(flat, size=20, inline=True, color="currentColor").svg()
    return svg.replace("<svg ", '<svg stroke="none" stroke-width="0" ', 1).encode()  # or a PDF outlines each letter


class Narration(Drawing):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(SENTENCE_HEIGHT + FORMULA_HEIGHT)
        self.setAccessibleName("What this step does")
        self.explanation = Explanation("", "")
        self.typeset_formula = ""  # the one in the drawing
        self._svg = b""
        self._renderer: tuple[QSvgRenderer, Theme] | None = None
        self._stale_for, self._is_beside = 0.0, False
        self._typesetter = ThreadPoolExecutor(1, "formulas", become_a_worker)
        self._pending: tuple[str, Future[bytes]] | None = None

    def show_explanation(self, explanation: Explanation, has_formula: bool, is_low: bool) -> None:
        """On a wide, low stage the formula stands beside the sentence."""
        explanation = explanation if has_formula else Explanation(explanation.sentence, "")
        height = LOW_HEIGHT if is_low else SENTENCE_HEIGHT + FORMULA_HEIGHT * has_formula
        if explanation != self.explanation or height != self.height():
            self.explanation, self._is_beside = explanation, is_low and has_formula
            self.setFixedHeight(height)
            self.setAccessibleDescription(explanation.sentence)
            self.update()

    @property
    def is_typeset(self) -> bool:
        return self.typeset_formula == self.explanation.formula

    def tick(self, seconds: float, is_hurried: bool) -> None:
        """Steps that pass too fast to read get no formula, which would only slow them."""
        wanted = self.explanation.formula
        if self._pending and self._pending[1].done():
            (formula, future), self._pending = self._pending, None
            if formula == wanted:
                self._show(formula, b"")  # so that a formula which fails is not tried again and again
                self._show(formula, future.result())
        if wanted == self.typeset_formula:
            return
        is_new, self._stale_for = not self._stale_for, self._stale_for + seconds + 1e-9
        if self._svg and self._stale_for > STALE_SECONDS:
            self._show("", b"")
        if wanted and not self._pending and not is_hurried and not is_new:  # painting its picture goes first
            self._pending = wanted, self._typesetter.submit(typeset, wanted)

    def _show(self, formula: str, svg: bytes) -> None:
        self.typeset_formula, self._svg, self._renderer, self._stale_for = formula, svg, None, 0.0
        self.update()

    def shut_down(self) -> None:
        self._typesetter.shutdown(cancel_futures=True)

    def tip_at(self, place: QPointF) -> str:
        return self.explanation.sentence

    def draw(self, painter: QPainter) -> None:
        whole, sentence = QRectF(self.rect()), self.explanation.sentence
        if self._is_beside:
            words = QRectF(0, 0, whole.width() * SENTENCE_SHARE, whole.height())
            draw_wrapped(painter, words, sentence, LARGE, LEFT)
            self._draw_formula(painter, whole.adjusted(words.width() + 10, 0, 0, 0))
            return
        # On one line if it fits, else on two of about equal length.
        length, height = text_width(sentence, LARGE), LOW_HEIGHT if whole.height() == LOW_HEIGHT else SENTENCE_HEIGHT
        spare = 0 if length <= whole.width() else max(0, whole.width() - length / 2 - 70)
        draw_wrapped(painter, QRectF(spare / 2, 0, whole.width() - spare, height), sentence, LARGE)
        self._draw_formula(painter, whole.adjusted(0, height, 0, 0))

    def _draw_formula(self, painter: QPainter, room: QRectF) -> None:
        if not self._svg or room.isEmpty():
            return
        if not self._renderer or self._renderer[1] is not theme():
            self._renderer = QSvgRenderer(self._svg.replace(b"currentColor", theme().text.encode())), theme()
        size = self._renderer[0].viewBoxF().size()
        place = QRectF(QPointF(), size * min(1, (room.width() - 8) / size.width(), (room.height() - 2) / size.height()))
        place.moveCenter(room.center())
        self._renderer[0].render(painter, place)
