"""What the pointer does on painted data."""

from dataclasses import dataclass
from typing import Literal

Tool = Literal["brush", "spray", "eraser", "move"]


@dataclass(frozen=True)
class Easel:
    tool: Tool = "spray"
    of_class: int = 0
    radius: int = 36  # pixels
