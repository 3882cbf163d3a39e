"""The rows of a delimited file, split into cells by pandas, several pieces of the file at a time."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.core.arrays import Array
from workbench.core.errors import Refusal
from workbench.core.parallel import gather, stream
from workbench.core.progress import Progress
from workbench.data.cells import Cells, TextCells
from workbench.data.limits import check_shape
from workbench.data.numbers import LABEL_GAPS
from workbench.data.separator import Quoting, records
from workbench.data.table import NO_ROWS
from workbench.data.text import Text

LEAST_PIECE, PIECE_PER_COLUMN = 2**22, 2**14  # bytes
_LINE_END = re.compile(rb"\r\n?|\n")


@dataclass(frozen=True)
class _Piece:
    numbers: list[Array]
    texts: list[tuple[Array, Array]]
    rows: int
    failed: set[int]  # plain columns that hold more than plain numbers


@dataclass(frozen=True)
class Body:
    text: Text
    separator: str
    quoting: Quoting
    lines_above: int
    mark: int  # the decimal mark of the plain columns
    whole_only: bool  # nothing has shown which mark the file uses, so a fraction needs a closer look
    recurring: set[int]  # columns whose texts repeat, which pandas can then number without making a string of each
    least: dict[int, int]  # for plain columns in which a smaller number needs a closer look
    progress: Progress

    def lines(self) -> io.TextIOWrapper:
        lines = self.text.lines()
        for _ in range(self.lines_above):
            lines.readline()
        return lines

    def read(self, width: int, plain: set[int]) -> list[Cells]:
        """As many columns as the longest row has cells.

        The `plain` columns are parsed as numbers at once. One that turns out to hold more is read again as text.
        """
        import pandas as pd

        # pandas reports a row that is too long, except at the start of a piece, where it drops the extra cells.
        content = self._content[0]
        cuts = self._cuts(max(LEAST_PIECE, PIECE_PER_COLUMN * width))
        firsts = (
            io.TextIOWrapper(io.BytesIO(content[cut.start : cut.start + 2**16 + 64 * width]), "utf_8", "ignore")
            for cut in cuts
        )
        width = max([width, *(len(next(records(lines, self.separator, self.quoting), [])) for lines in firsts)])
        while True:
            try:
                columns = self._read(cuts, width, sorted(plain))
            except pd.errors.ParserError as error:
                if not (longer := re.search(r"Expected \d+ fields in line \d+, saw (\d+)", str(error))):
                    raise Refusal("Its rows cannot be split into cells. Look for an unclosed quotation mark.") from None
                width = int(longer[1])
                check_shape(self.text.line_count, width)
                continue
            if isinstance(columns, list):
                return columns
            plain = plain - columns

    @cached_property
    def _content(self) -> tuple[bytes, int]:
        """As UTF-8, and where the first row of data starts."""
        if self.text.encoding != "utf_8":
            lines, parts = self.lines(), []
            while part := lines.read(2**20):
                self.progress.check()
                parts.append(part.encode())
            return b"".join(parts), 0
        start = 0
        for _ in range(self.lines_above):
            start = _line_end(self.text.content, start)
        return self.text.content, start

    def _cuts(self, size: int) -> list[slice]:
        """At line ends that lie outside any quoted cell."""
        (content, start), cuts = self._content, []
        while start < len(content):
            stop = _line_end(content, start + size)
            if self.quoting is Quoting.OVER_LINES:
                quotes = content.count(b'"', start, stop)
                while quotes % 2 and stop < len(content):
                    quotes += content.count(b'"', stop, stop := _line_end(content, stop))
            cuts.append(slice(start, start := stop))
        return cuts

    def _read(self, cuts: list[slice], width: int, plain: list[int]) -> list[Cells] | set[int]:
        """The columns, or those of the plain ones that turn out not to be."""
        others = sorted(set(range(width)) - set(plain))
        parse = self._parser(plain, others)
        room = self.text.most_lines
        numbers = [np.empty(room) for _ in plain]
        texts, failed, rows = [], set[int](), 0
        for done, piece in enumerate(stream(parse, cuts, self.progress), 1):
            self.progress.report("Reading", done / len(cuts))
            failed |= piece.failed
            start, rows = rows, rows + piece.rows
            if not failed:
                for column, values in zip(numbers, piece.numbers, strict=True):
                    column[start:rows] = values
                texts.append(piece.texts)
        if not rows:
            raise Refusal(NO_ROWS)
        if failed:
            return failed
        cells = gather(self._joined, list(zip(*texts, strict=True)), self.progress)
        columns: dict[int, Cells] = dict(
            zip([*plain, *others], [*(column[:rows] for column in numbers), *cells], strict=True)
        )
        return [columns[at] for at in range(width)]

    def _parser(self, plain: list[int], others: list[int]) -> Callable[[slice], _Piece]:
        import pandas as pd

        width = len(plain) + len(others)
        gaps: Any = {at: list(LABEL_GAPS) for at in plain} if others else list(LABEL_GAPS)

        def parse(cut: slice, recurring: set[int] = self.recurring) -> _Piece:
            piece = self._content[0][cut]
            table = pd.read_csv(
                io.BytesIO(piece),
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                names=list(range(width)),
                index_col=False,
                dtype={at: "category" if at in recurring else object for at in others},
                decimal="," if self.mark and self.separator != "," else ".",
                quoting=self.quoting.for_csv,
                keep_default_na=False,
                na_values=gaps,
                skipinitialspace=b" " in piece,  # it slows the parser by a third
                skip_blank_lines=False,
                low_memory=False,
            )
            columns = [column.array for _, column in table.items()]
            numbers = [np.asarray(columns[at]) for at in plain]
            failed = {at for at, values in zip(plain, numbers, strict=True) if not self._are_plain(at, values)}
            texts = [_numbered(columns[at]) for at in others]
            if not all(isinstance(text, str) for distinct, _ in texts for text in distinct[:1]) and recurring:
                return parse(cut, set())  # pandas took a column's categories for numbers, and lost their spelling
            return _Piece(numbers, texts, len(table), failed)

        return parse

    def _are_plain(self, at: int, values: Array) -> bool:
        if values.dtype.kind in "if" and at in self.least and (values < self.least[at]).any():
            return False
        if values.dtype.kind == "i":
            return bool(values.min(initial=0) > -(10**15) and values.max(initial=0) < 10**15)
        if values.dtype.kind != "f" or self.whole_only:
            return values.dtype.kind == "f" and bool(np.isnan(values).all())
        largest = np.fmax.reduce(np.abs(values), initial=0)
        may_be_codes = 1e15 <= largest < 1e20 and not (values % 1 > 0).any()  # a gap has made floats of them
        return bool(largest < np.inf and not may_be_codes)

    def _joined(self, chunks: Sequence[tuple[Array, Array]]) -> TextCells:
        cells = TextCells.of([texts for texts, _ in chunks], self.progress)
        by_chunk = np.split(cells.codes, np.cumsum([len(texts) for texts, _ in chunks[:-1]], dtype=int))
        return replace(
            cells, codes=np.concatenate([own[codes] for own, (_, codes) in zip(by_chunk, chunks, strict=True)])
        )


def _numbered(column: Any) -> tuple[Array, Array]:
    """Texts, and each row's place among them."""
    if hasattr(column, "categories"):
        return column.categories.to_numpy(object), column.codes
    return np.asarray(column), np.arange(len(column), dtype=np.int32)


def _line_end(content: bytes, start: int) -> int:
    found = _LINE_END.search(content, start)
    return found.end() if found else len(content)
