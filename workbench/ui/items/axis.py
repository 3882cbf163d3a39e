"""An axis whose ticks are in the file's units, whatever the model's space is."""

import html
import math

import pyqtgraph as pg

from workbench.core.dataset import spell_date
from workbench.core.problem import Feature
from workbench.core.wording import brief, number, shortened
from workbench.ui.guard import Guarded
from workbench.ui.painting import fitted, pen, text_width
from workbench.ui.theme import BODY, font, theme

TICK_TYPE = 13
LONGEST_LABEL = 14
RIGHT_MARGIN = 10  # of a plot; a label that would not fit into it is left out


def round_spacing(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least so large."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


class Axis(Guarded, pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        self.feature: Feature | None = None
        self._whole, self._suffix = False, ""
        self.least, self.most = -math.inf, math.inf  # no ticks beyond these
        self.is_root_scale = False  # places are then the square roots of their labels
        self.is_log_scale = False
        self._title: object = fitted("", 40, BODY, False), theme()
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=font(TICK_TYPE), tickLength=4, tickTextOffset=4, hideOverlappingLabels=False)

    def measure(self, feature: Feature | None, low: float, high: float, whole: bool = False, suffix: str = "") -> None:
        """With no feature the axis is blank. The range fixes its width, so that the plot never jumps."""
        self.feature, self._whole, self._suffix = feature, whole, suffix
        title = 20 if feature and feature.name else 0
        if self.orientation == "left":
            labels = [text for _, text in self.marks(low, high, 400)]
            self.setWidth(max((text_width(text, TICK_TYPE) for text in labels), default=0) + 14 + title)
        else:
            self.setHeight(24 + title if feature else 4)
        self.restyle()
        self.parentItem().layout.activate()  # left to Qt, it would come after a first paint at the old size

    def restyle(self) -> None:
        self.setPen(pen(theme().border))
        self.setTextPen(pen(theme().muted))
        self.resizeEvent()

    def resizeEvent(self, event: object = None) -> None:
        """The title is no longer than the plot."""
        length = (self.height() if self.orientation == "left" else self.width()) + 4
        title = fitted(self.feature.name[:60] if self.feature else "", max(40, int(length)), BODY, False)
        if (title, theme()) != self._title:
            self._title = title, theme()
            self.setLabel(html.escape(title[0]), color=theme().text)  # pyqtgraph reads titles as HTML
            self.label.setFont(title[1])
        super().resizeEvent(event)

    def marks(self, low: float, high: float, pixels: float) -> list[tuple[float, str]]:
        """Places along the axis and their labels."""
        feature = self.feature
        if feature is None or pixels <= 0 or not low < high:
            return []
        if self.is_root_scale:
            return _root_marks(low, high, pixels)
        if self.is_log_scale:
            return _log_marks(low, high, pixels)
        if feature.levels:
            codes = range(max(0, math.ceil(low)), min(len(feature.levels), math.floor(high) + 1))
            names = [feature.levels[code] for code in codes[:: max(1, len(codes) // 40)]]
            fitting = int((pixels / (high - low) - 8) / 7.5)  # a name cut short says more than none
            most = fitting if self.orientation == "bottom" and fitting >= 4 else LONGEST_LABEL
            stride = math.ceil(self._room([shortened(name, most) for name in names], 2) * (high - low) / pixels)
            return [(code, shortened(feature.levels[code], most)) for code in codes[::stride]]
        start, stop = feature.in_file_units(low), feature.in_file_units(high)
        spacing = (stop - start) * 24 / pixels
        marks: list[tuple[float, str]] = []
        while spacing > 1e-14 * abs(start):  # widen it until the labels have room
            spacing = round_spacing(max(spacing, 1) if self._whole or feature.is_date else spacing)
            marks = self._every(spacing, feature, start, stop)
            wanted = (
                self._room([text for _, text in marks], 10)
                if len(marks) <= 3
                else max(40, self._room([text for _, text in marks], 20))
            )
            if len(marks) <= 1 or spacing / (stop - start) * pixels >= wanted:
                break
            spacing *= 1.5
        return [mark for mark in marks if self.least <= mark[0] <= self.most]

    def _every(self, spacing: float, feature: Feature, start: float, stop: float) -> list[tuple[float, str]]:
        digits = 2 + max(0, math.ceil(math.log10(max(abs(start), abs(stop)) / spacing)))
        amounts = (n * spacing for n in range(math.ceil(start / spacing), math.floor(stop / spacing) + 1))
        return [
            (
                (amount - feature.offset) / feature.scale,
                (spell_date(amount) if feature.is_date else (brief if digits <= 5 else number)(amount, digits))
                + self._suffix,
            )
            for amount in amounts
        ]

    def _room(self, labels: list[str], gap: float) -> float:
        if self.orientation == "left":
            return TICK_TYPE + gap / 2
        return max((text_width(text, TICK_TYPE) for text in labels), default=0) + gap

    def paint(self, *arguments: object) -> None:
        super().paint(*arguments)  # here, so that it is guarded

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        marks = self.marks(low, high, pixels)
        if marks and self.orientation == "bottom":
            beyond = (high - marks[-1][0]) / (high - low) * pixels + RIGHT_MARGIN
            marks = marks[:-1] if len(marks) > 1 and text_width(marks[-1][1], TICK_TYPE) / 2 > beyond + 1 else marks
        self._labels = dict(marks)
        return [(1, list(self._labels))]

    def tickStrings(self, places: list[float], scale: float, spacing: float) -> list[str]:
        return [self._labels[place] for place in places]


def _log_marks(low: float, high: float, pixels: float) -> list[tuple[float, str]]:
    decade = pixels / (high - low)
    powers = range(math.floor(low) if decade > 180 else math.ceil(low), math.ceil(high) + 1, math.ceil(44 / decade))
    amounts = (factor * 10.0**power for power in powers for factor in ((1, 2, 5) if decade > 180 else (1,)))
    return [(math.log10(amount), brief(amount, 2)) for amount in amounts if low <= math.log10(amount) <= high]


def _root_marks(low: float, high: float, pixels: float) -> list[tuple[float, str]]:
    gap, marks = 30 * (high - low) / pixels, []
    place = max(0.0, low)
    while place <= high:
        spacing = round_spacing(((place + gap) ** 2 - place**2) * 0.8)
        amount = math.ceil(place**2 / spacing) * spacing
        marks.append((math.sqrt(amount), number(amount, 12)))
        place = math.sqrt(amount) + gap
    return [mark for mark in marks if mark[0] <= high]
