"""Numbers and lists as they appear in sentences and formulas."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Noun:
    one: str
    many: str

    def count(self, amount: int) -> str:
        return f"{amount:,} {self.one if amount == 1 else self.many}"


ROWS = Noun("row", "rows")
POINTS = Noun("point", "points")
CLUSTERS = Noun("cluster", "clusters")
STEPS = Noun("step", "steps")
MISTAKES = Noun("mistake", "mistakes")


def number(value: float, digits: int = 4) -> str:
    """About `digits` significant digits; the whole part is never rounded away."""
    size = abs(value)
    if size == 0:
        return "0"
    if not 1e-4 <= size < 1e15:
        return f"{value:.{digits - 1}e}".replace("-", "−")
    grouping = "," if size >= 9999.5 else ""  # years read badly with it
    text = f"{value:{grouping}.{max(0, digits - 1 - math.floor(math.log10(size)))}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def digits_apart(first: float, second: float, least: int = 4) -> int:
    """How many significant digits it takes to tell two numbers apart."""
    apart = (digits for digits in range(least, 18) if number(first, digits) != number(second, digits))
    return next(apart, least)


def tex(value: float, digits: int = 4) -> str:
    """`number` for a LaTeX formula."""
    mantissa, _, exponent = number(value, digits).replace("−", "-").replace(",", "{,}").partition("e")
    mantissa = f"{{{mantissa}}}" if value < 0 else mantissa  # a sign, not a subtraction
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa


def tex_tuple(values: Sequence[float], most: int, digits: int = 4) -> str:
    """Thin spaces group the digits, since commas part the values."""
    shown = [tex(value, digits).replace("{,}", r"\,") for value in values[:most]] + [r"\ldots"] * (len(values) > most)
    return f"({', '.join(shown)})"


def brief(value: float, digits: int = 4) -> str:
    """`number` for where room is short."""
    if abs(value) < 1e7:
        return number(value, digits)
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{number(float(mantissa), digits)}e{int(exponent)}"


def percent(share: float, decimals: int = 1) -> str:
    """A share that is not quite all never reads as 100%."""
    return f"{min(share, 1 - 10.0 ** -(decimals + 2)) if share < 1 else share:.{decimals}%}"


def tex_percent(share: float, decimals: int = 1) -> str:
    return percent(share, decimals).replace("%", r"\%")


def listing(items: Sequence[str], most: int = 6, joint: str = "and") -> str:
    shown = list(items) if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def ordinal(count: int) -> str:
    ending = "th" if count % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th")
    return f"{count:,}{ending}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def quoted(text: str, most: int = 40) -> str:
    return f"“{shortened(text, most)}”"
