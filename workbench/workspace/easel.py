"""What the pointer does on painted data."""

from dataclasses import dataclass, replace
from typing import Literal

from workbench.data.painting import PLAIN_CANVAS, Painting

Tool = Literal["brush", "spray", "eraser", "move"]


@dataclass(frozen=True)
class Easel:
    tool: Tool = "spray"
    of_class: int = 0
    radius: int = 36  # pixels


def next_title(paintings: dict[str, Painting]) -> str:
    return f"{PLAIN_CANVAS} {len(paintings) + 1}"


def kept(paintings: dict[str, Painting], painting: Painting, before: object) -> dict[str, Painting]:
    """With this one too. Painting on an older version, such as a slide's, must not wipe out the newest."""
    newest, title = paintings.get(painting.title, painting), next_title(paintings)
    is_at_risk = newest not in (painting, before) and len(newest.points)
    return paintings | ({title: replace(newest, title=title)} if is_at_risk else {}) | {painting.title: painting}
