"""The one table of colours and sizes, and the style that follows from it."""

from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

RESOURCES = Path(str(files("workbench.resources")))

FAMILY = "Inter"
SMALL, BODY, LARGE, HUGE = 12, 14, 17, 30  # type sizes in pixels

_MORE_SERIES = (
    "#7b5cd6", "#9c6b3c", "#e8458b", "#8cb82b", "#17b8be", "#b8342f", "#b69df8", "#5f7f3a",
    "#ff9478", "#5468ff", "#c24fd6", "#6fcf97", "#3f8088", "#c9a66b", "#a8527a", "#7f9cc0",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    window: str
    surface: str
    control: str
    border: str
    grid: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_fill: str
    accent_wash: str
    warning: str
    warning_wash: str
    right: str
    wrong: str
    # Okabe and Ito's colours come first, adjusted where the background would swallow them.
    series: tuple[str, ...]
    is_dark: bool = False
    weight: float = 1.0  # of lines and markers


LIGHT = Theme(
    name="light",
    window="#eef0f4",
    surface="#ffffff",
    control="#ffffff",
    border="#cfd5df",
    grid="#e9ecf1",
    text="#18202e",
    muted="#535d6e",
    faint="#a3abb9",
    accent="#2450c8",
    accent_fill="#2c5be0",
    accent_wash="#e0e8fc",
    warning="#b45309",
    warning_wash="#fdf1dc",
    right="#00795a",
    wrong="#c2410c",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#c4b400", "#3c3c3c", *_MORE_SERIES),
)
DARK = Theme(
    name="dark",
    window="#13161c",
    surface="#1c2029",
    control="#262b37",
    border="#3a4252",
    grid="#282d39",
    text="#edf0f5",
    muted="#a9b2c2",
    faint="#677183",
    accent="#93b2ff",
    accent_fill="#3d6bea",
    accent_wash="#263557",
    warning="#f5b54a",
    warning_wash="#3a2e18",
    right="#3ddbab",
    wrong="#ff8f5c",
    series=("#3d9be0", "#f0ac1f", "#1fbf90", "#de8fbb", "#f0702a", "#a5dcf8", "#f0e442", "#d9d9d9", *_MORE_SERIES),
    is_dark=True,
)
# A projector washes out pale greys and thin lines.
BRIGHT = replace(
    LIGHT,
    name="light, projected",
    text="#000000",
    muted="#2b3340",
    faint="#7d8696",
    border="#8f99a9",
    grid="#d5dae2",
    weight=1.25,
)
DEEP = replace(
    DARK,
    name="dark, projected",
    text="#ffffff",
    muted="#d9dee8",
    faint="#8a94a6",
    border="#69738a",
    grid="#39404f",
    weight=1.25,
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK, BRIGHT, DEEP)}
SERIES = len(LIGHT.series)
_applied: list[Theme] = []  # the one in force, once there is one


def theme() -> Theme:
    return _applied[-1] if _applied else LIGHT


def theme_for(is_dark: bool, is_projected: bool) -> Theme:
    return ((LIGHT, BRIGHT), (DARK, DEEP))[is_dark][is_projected]


def colour(name: str, opacity: float = 1.0) -> QColor:
    shade = QColor(name)
    shade.setAlphaF(opacity)
    return shade


def series_colour(number: int, opacity: float = 1.0) -> QColor:
    """A class's or cluster's colour; grey for -1."""
    return colour(theme().series[number % SERIES] if number >= 0 else theme().faint, opacity)


def ink_on(background: QColor) -> QColor:
    brightness = 0.299 * background.redF() + 0.587 * background.greenF() + 0.114 * background.blueF()
    return QColor(LIGHT.text if brightness > 0.56 else "#ffffff")


@cache
def font(size: int = BODY, bold: bool = False) -> QFont:
    _load_fonts()
    chosen = QFont(FAMILY)
    chosen.setPixelSize(size)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    chosen.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return chosen


@cache
def _load_fonts() -> None:
    for path in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFontFromData(path.read_bytes())


def style_sheet(chosen: Theme) -> str:
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    sizes = {"small": SMALL, "large": LARGE, "tip": round(BODY * chosen.weight**2)}
    return sheet.substitute(asdict(chosen) | sizes, icons=(RESOURCES / "icons").as_posix())


def apply_theme(chosen: Theme) -> None:
    """Between light and dark, every widget gets a StyleChange event, on which those that cache colours restyle.

    That takes a while, so a projected theme changes only what is painted; the projector has its own style sheet.
    """
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    is_first, was_dark = not _applied, theme().is_dark
    _applied[:] = [chosen]
    if is_first:
        application.setStyle("Fusion")
        application.setFont(font())
    elif was_dark == chosen.is_dark:
        return
    plain = theme_for(chosen.is_dark, False)
    palette, role = QPalette(QColor(plain.control), QColor(plain.window)), QPalette.ColorRole
    for shade, roles in (
        (plain.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (plain.surface, (role.Base, role.AlternateBase, role.ToolTipBase)),
        (plain.accent_wash, (role.Highlight,)),
        (plain.muted, (role.PlaceholderText,)),
        (plain.accent, (role.Link,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(shade))
    application.setPalette(palette)
    application.setStyleSheet(style_sheet(plain))
