"""Texts as counts of their pieces. Every string kernel is the dot product of two such vectors."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from operator import mul

from workbench.core.errors import Refusal

KINDS = {"words": "Words", "shared-words": "Shared words", "ngrams": "Word n-grams", "spectrum": "k letters"}
USUAL_LENGTHS, LONGEST_PIECE = {"ngrams": 2, "spectrum": 5}, 50


@cache
def _word() -> re.Pattern[str]:
    """To `re`, the vowel signs of Hindi and separate accents are no letters."""
    marks = "".join(letter for letter in map(chr, range(0x300, 0x10000)) if unicodedata.category(letter)[0] == "M")
    run = rf"[^\W_]+(?:[{marks}]+[^\W_]*)*"
    return re.compile(rf"{run}(?:['’]{run})*")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


@dataclass(frozen=True)
class Pieces:
    kind: str
    length: int = 1

    def __post_init__(self) -> None:
        if self.kind not in KINDS or not 1 <= self.length <= (LONGEST_PIECE if self.kind in USUAL_LENGTHS else 1):
            raise Refusal(
                f"Text is cut into words, shared-words, ngrams:N or spectrum:N, with N up to {LONGEST_PIECE}."
            )

    @classmethod
    def of_kind(cls, kind: str) -> "Pieces":
        return cls(kind, USUAL_LENGTHS.get(kind, 1))

    @classmethod
    def suiting(cls, texts: Sequence[str]) -> "Pieces":
        """Letters where texts are mostly one long word, as DNA is; pairs of them in scripts such as Chinese."""
        first = list(islice(filter(str.strip, texts), 100))
        if 2 * sum(" " in text.strip() for text in first) >= len(first):
            return cls("words")
        return cls.of_kind("spectrum") if "".join(first).isascii() else cls("spectrum", 2)

    @property
    def takes_the_smaller(self) -> bool:
        """Of two counts, rather than their product."""
        return self.kind == "shared-words"

    def cut(self, text: str) -> list[str]:
        text, n = _plain(text), self.length
        if self.kind == "spectrum":
            return [text[at : at + n] for at in range(len(text) - n + 1)]
        words = _word().findall(text.replace("’", "'"))
        return words if n == 1 else [" ".join(words[at : at + n]) for at in range(len(words) - n + 1)]

    def located(self, text: str) -> list[tuple[str, int, int]]:
        """Each piece with where it lies. Lower case and joined accents can change a text's length."""
        if self.kind != "spectrum":
            units = [found.span() for found in _word().finditer(text)]
        else:
            starts = [at for at, letter in enumerate(text) if not (at and unicodedata.combining(letter))]
            letters = zip(starts, [*starts[1:], len(text)], strict=False)
            units = [(start, end) for start, end in letters for _ in _plain(text[start:end])]
        spans = zip(self.cut(text), units, units[self.length - 1 :], strict=False)
        return [(piece, first[0], last[1]) for piece, first, last in spans]

    def compared(self, first: str, second: str) -> tuple[list[tuple[str, int, int, int]], tuple[int, int, int]]:
        """Each shared piece with both its counts and its term, largest first; and a · b, a · a and b · b."""
        a, b, combine = Counter(self.cut(first)), Counter(self.cut(second)), min if self.takes_the_smaller else mul
        shared = [(piece, a[piece], b[piece], combine(a[piece], b[piece])) for piece in a if piece in b]
        own, other = (sum(combine(uses, uses) for uses in counts.values()) for counts in (a, b))
        return sorted(shared, key=lambda each: -each[3]), (sum(each[3] for each in shared), own, other)

    def keys(self, text: str) -> list[str]:
        """With a column for a word's first use, its second, and so on, a dot product sums the smaller counts."""
        if not self.takes_the_smaller:
            return self.cut(text)
        return [f"{word}\0{use}" for word, uses in Counter(self.cut(text)).items() for use in range(uses)]
