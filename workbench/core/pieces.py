"""Texts as counts of their pieces. Every string kernel is the dot product of two such vectors."""

import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, islice
from operator import mul

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.vectors import Vectors

KINDS = {"words": "Words", "shared-words": "Shared words", "ngrams": "Word n-grams", "spectrum": "k letters"}
USUAL_LENGTHS, LONGEST_PIECE = {"ngrams": 2, "spectrum": 5}, 50
MOST_CHARACTERS = 200_000_000
MAP_DIRECTIONS = 6


@cache
def _word() -> re.Pattern[str]:
    """To `re`, the vowel signs of Hindi and separate accents are no letters."""
    marks = "".join(letter for letter in map(chr, range(0x300, 0x10000)) if unicodedata.category(letter)[0] == "M")
    run = rf"[^\W_]+(?:[{marks}]+[^\W_]*)*"
    return re.compile(rf"{run}(?:['’]{run})*")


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
        text, n = unicodedata.normalize("NFC", text.lower()), self.length
        if self.kind == "spectrum":
            return [text[at : at + n] for at in range(len(text) - n + 1)]
        words = _word().findall(text.replace("’", "'"))
        return words if n == 1 else [" ".join(words[at : at + n]) for at in range(len(words) - n + 1)]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each piece lies."""
        units = (
            [(at, at + 1) for at in range(len(text))]
            if self.kind == "spectrum"
            else [m.span() for m in _word().finditer(text)]
        )
        return [(first[0], last[1]) for first, last in zip(units, units[self.length - 1 :], strict=False)]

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


def _counted(columns: Iterable[Iterable[int]], width: Mapping[str, int]) -> Vectors:
    from scipy.sparse import csr_array

    flat, ends = array("i"), [0]
    for each in columns:
        flat.extend(each)
        ends.append(len(flat))
    counts = csr_array((np.ones(len(flat)), np.array(flat, np.int32), ends), shape=(len(ends) - 1, max(1, len(width))))
    counts.sum_duplicates()
    return Vectors(counts, np.asarray(counts.power(2).sum(axis=1), np.float64))


@dataclass(frozen=True, eq=False)
class Corpus:
    pieces: Pieces
    columns: Mapping[str, int]
    texts: Sequence[str]  # by row of the data set
    vectors: Vectors

    @classmethod
    def of(cls, texts: Sequence[str], rows: Ints, pieces: Pieces, progress: Progress) -> "Corpus":
        """With a vector for each of the rows."""
        if sum(len(texts[row]) for row in rows.tolist()) > MOST_CHARACTERS:
            raise Refusal(f"The texts hold more than {MOST_CHARACTERS:,} characters. Use a sample of the rows.")
        columns = defaultdict[str, int](count().__next__)

        def columns_of(done: int, row: int) -> Iterable[int]:
            progress.report("Cutting the texts into pieces", done / len(rows))
            return map(columns.__getitem__, pieces.keys(texts[row]))

        vectors = _counted((columns_of(*each) for each in enumerate(rows.tolist())), columns)
        if not columns:
            raise Refusal("No text is long enough to hold one piece. Choose shorter pieces.")
        return cls(pieces, dict(columns), texts, vectors)

    def among(self, places: Ints) -> "Corpus":
        return replace(self, vectors=self.vectors[places])

    def vector(self, text: str) -> Vectors:
        keys = self.pieces.keys(text)
        known = _counted([[self.columns[key] for key in keys if key in self.columns]], self.columns)
        return Vectors(known.values, np.array([float(sum(uses**2 for uses in Counter(keys).values()))]))

    def drawn_as_a_map(self) -> Floats:
        """The leading principal components of the normalised vectors, by subspace iteration."""
        rows = self.vectors.normalised().values
        basis = np.random.default_rng(0).standard_normal((rows.shape[0], MAP_DIRECTIONS + 6))
        for _ in range(6):
            basis = np.linalg.qr(rows @ (rows.T @ (basis - basis.mean(axis=0))))[0]
        basis -= basis.mean(axis=0)
        along = rows.T @ basis
        strengths, turns = np.linalg.eigh(along.T @ along)
        coordinates: Floats = (basis @ turns * np.sqrt(strengths.clip(0)))[:, ::-1][:, :MAP_DIRECTIONS]
        return coordinates
