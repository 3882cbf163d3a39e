"""Bytes as lines of text."""

import io
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from workbench.core.arrays import blocks
from workbench.core.errors import Refusal

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
SAMPLE_LINES = 300
BLOCK = 2**19


@dataclass(frozen=True)
class Text:
    content: bytes
    encoding: str

    def lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.content), "utf_8_sig" if self.encoding == "utf_8" else self.encoding)

    @cached_property
    def line_count(self) -> int:
        parts = [np.frombuffer(self.content, np.uint8)[block] for block in blocks(len(self.content), BLOCK)]
        return next(filter(None, (sum(int(np.count_nonzero(part == end)) for part in parts) for end in b"\n\r")), 0)

    @property
    def most_lines(self) -> int:
        """Even if the line ends are of mixed kinds."""
        return (
            1
            + self.line_count
            + (self.content.count(b"\r") - self.content.count(b"\r\n") if b"\r" in self.content else 0)
        )

    def sample(self) -> list[str]:
        return [line.removeprefix("\ufeff") for line in islice(self.lines(), SAMPLE_LINES)]


def _excerpt(content: bytes) -> bytes:
    """The first block with more than ASCII in it, to a character's end. A whole large file would stall the window."""
    start = next((part.start for part in blocks(len(content), BLOCK) if not content[part].isascii()), 0)
    line_end = content.find(b"\n", start + BLOCK)
    return content[start:] if line_end < 0 else content[start : line_end + line_end % 2]


def decode(content: bytes, encoding: str | None) -> Text:
    from charset_normalizer import from_bytes

    if not encoding:
        # The library ranks readings by how much they look like prose, which tables do not: take the plainest.
        found = from_bytes(_excerpt(content), cp_isolation=ENCODINGS, threshold=9)
        best = min(
            found,
            key=lambda r: ("\n" not in str(r), "\0" in str(r), r.encoding != "utf_8", r.encoding != "cp1252"),
            default=None,
        )
        encoding = best.encoding if best else None
    text = Text(content, encoding or "latin_1")
    lines = text.sample()
    for at in (at for at, line in enumerate(lines) if re.search(r"[\x00-\x08\x0e-\x19]", line)):
        raise Refusal(
            "It is not a text file, nor of any other kind that is read here:"
            f" line {at + 1} holds a control character. Save the table as CSV."
        )
    if not encoding:
        raise Refusal("Its text is not in UTF-8, UTF-16 or Western Windows letters. Choose its encoding.")
    if not any(re.search(r'[^\s,;|"]', line) for line in lines):
        raise Refusal("It is empty.")
    return text
