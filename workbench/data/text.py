"""Bytes as lines of text."""

import io
import re
from dataclasses import dataclass
from itertools import islice

from workbench.core.errors import Refusal

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
SAMPLE_LINES = 300


@dataclass(frozen=True)
class Text:
    content: bytes
    encoding: str

    def lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.content), "utf_8_sig" if self.encoding == "utf_8" else self.encoding)

    def sample(self) -> list[str]:
        return [line.removeprefix("\ufeff") for line in islice(self.lines(), SAMPLE_LINES)]


def decode(content: bytes, encoding: str | None) -> Text:
    from charset_normalizer import from_bytes

    if not encoding:
        # The library ranks readings by how much they look like prose, which tables do not: take the plainest.
        found = from_bytes(content, cp_isolation=ENCODINGS, threshold=9)
        best = min(found, key=lambda r: ("\0" in str(r), r.encoding != "utf_8", r.encoding != "cp1252"), default=None)
        encoding = best.encoding if best else None
    text = Text(content, encoding or "latin_1")
    lines = text.sample()
    if any(re.search(r"[\x00-\x08\x0e-\x19]", line) for line in lines):
        raise Refusal("It is not a text file, nor of any other kind that is read here. Save the table as CSV.")
    if not encoding:
        raise Refusal("Its text is not in UTF-8, UTF-16 or Western Windows letters. Choose its encoding.")
    if not any(re.search(r'[^\s,;|"]', line) for line in lines):
        raise Refusal("It is empty.")
    return text
