"""Many texts as sparse vectors, with a column for each piece."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.components import turned_alike
from workbench.core.errors import Refusal
from workbench.core.pieces import Pieces
from workbench.core.progress import Progress
from workbench.core.vectors import Vectors

MOST_CHARACTERS = 200_000_000


MAP_DIRECTIONS = 6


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

    def vectors_of(self, texts: Iterable[str], progress: Progress) -> Vectors:
        """Of further texts. A piece that has no column counts only towards their lengths."""
        squares = []

        def known_columns(text: str) -> list[int]:
            progress.check()
            keys = self.pieces.keys(text)
            squares.append(sum(uses**2 for uses in Counter(keys).values()))
            return [self.columns[key] for key in keys if key in self.columns]

        return Vectors(_counted(map(known_columns, texts), self.columns).values, np.array(squares, np.float64))

    def vector(self, text: str) -> Vectors:
        return self.vectors_of([text], Progress())

    def drawn_as_a_map(self) -> Floats:
        """The leading principal components of the normalised vectors, by subspace iteration."""
        rows = self.vectors.normalised().values
        basis = np.random.default_rng(0).standard_normal((rows.shape[0], MAP_DIRECTIONS + 6))
        for _ in range(6):
            basis = np.linalg.qr(rows @ (rows.T @ (basis - basis.mean(axis=0))))[0]
        basis -= basis.mean(axis=0)
        along = rows.T @ basis
        strengths, turns = np.linalg.eigh(along.T @ along)
        return turned_alike((basis @ turns * np.sqrt(strengths.clip(0)))[:, ::-1][:, :MAP_DIRECTIONS])
