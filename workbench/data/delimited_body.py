"""The rows of a delimited file, split into cells by pandas a chunk at a time."""

import csv
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.arrays import Array
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.data.cells import Cells, TextCollector
from workbench.data.limits import check_shape
from workbench.data.numbers import LABEL_GAPS
from workbench.data.table import NO_ROWS
from workbench.data.text import Text

CELLS_PER_CHUNK = 2**19


@dataclass(frozen=True)
class Body:
    text: Text
    separator: str
    quoted: bool
    lines_above: int
    mark: int  # the decimal mark of the plain columns
    whole_only: bool  # nothing has shown which mark the file uses, so a fraction needs a closer look
    progress: Progress

    def lines(self) -> Any:
        stream = self.text.lines()
        for _ in range(self.lines_above):
            stream.readline()
        return stream

    def read(self, width: int, plain: set[int]) -> list[Cells]:
        """Every column, and one more that catches the cells of rows that are too long.

        The `plain` columns are parsed as numbers at once. One that turns out to hold more is read again as text.
        """
        import pandas as pd

        while True:
            try:
                columns = self._read(width + 1, plain)
            except pd.errors.ParserError as error:
                if not (longer := re.search(r"Expected \d+ fields in line \d+, saw (\d+)", str(error))):
                    raise Refusal("Its rows cannot be split into cells. Look for an unclosed quotation mark.") from None
                width = int(longer[1])
                check_shape(self.text.content.count(b"\n"), width)
                continue
            if isinstance(columns, list):
                return columns
            plain = plain - columns

    def _read(self, width: int, plain: set[int]) -> list[Cells] | set[int]:
        """The columns, or those of the supposedly plain ones that are not."""
        import pandas as pd

        stream = self.lines()
        numbers: dict[int, list[Array]] = {at: [] for at in plain}
        texts = {at: TextCollector() for at in range(width) if at not in plain}
        gaps: Any = {at: list(LABEL_GAPS) for at in plain}
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        failed, rows = set(), 0
        with pd.read_csv(
            stream,
            sep=r"\s+" if self.separator == " " else self.separator,
            header=None,
            names=list(range(width)),
            index_col=False,
            dtype=dict.fromkeys(texts, object),
            decimal=".,"[self.mark if plain else 0],
            quoting=quoting,
            keep_default_na=False,
            na_values=gaps,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=max(2048, CELLS_PER_CHUNK // width),
        ) as chunks:
            for chunk in chunks:
                self.progress.report("Reading", stream.buffer.tell() / len(self.text.content))
                rows += len(chunk)
                for at, (_, cells) in enumerate(chunk.items()):
                    if at in texts:
                        texts[at].add(cells.to_numpy())
                    elif self._are_plain(values := cells.to_numpy()):
                        numbers[at].append(values)
                    else:
                        failed.add(at)
        if not rows:
            raise Refusal(NO_ROWS)
        return failed or [
            np.concatenate(numbers.pop(at), dtype=np.float64) if at in plain else texts[at].cells(self.progress)
            for at in range(width)
        ]

    def _are_plain(self, values: Array) -> bool:
        if values.dtype.kind == "i":
            return bool(np.abs(values).max(initial=0) < 10**15)
        return values.dtype.kind == "f" and not self.whole_only and not np.isinf(values).any()
