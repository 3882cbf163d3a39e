"""How large an input may be. Anything larger is refused before it is read."""

from workbench.core.errors import Refusal

MOST_BYTES = 4 * 2**30
MOST_ROWS = 10_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 400_000_000
MOST_CLASSES = 1_000
MOST_ONE_HOT_CATEGORIES = 1_000
LARGEST_SEED = 2**31 - 1  # that the window's number box can show


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal(f"It holds {size / 2**30:.1f} GiB, and the limit is {MOST_BYTES >> 30} GiB. Use a part of it.")


def check_shape(rows: int, columns: int) -> None:
    for amount, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if amount > most:
            raise Refusal(f"It has {amount:,} {what}, and the limit is {most:,}. Use a part of it.")
