"""Made-up data that shows where a method works and where it fails."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from numpy.random import Generator as Random

from workbench.core.arrays import Array, Floats, Ints, blocks
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.parameters import Parameters, Setting
from workbench.core.progress import Progress
from workbench.core.wording import POINTS, Noun
from workbench.data.limits import LARGEST_SEED

MOST_ROWS = 1_000_000
MOTIF, STRAND_LENGTH = "GATTACAG", 40
GOODS = ("fruit", "vegetables", "bread", "cheese", "meat", "sweets", "snacks", "drinks")


class Making(Parameters):
    rows: Annotated[int, Setting("Rows", "How many rows to make.", limits=(10, MOST_ROWS))] = 300
    noise: Annotated[int, Setting("Noise", "How far rows stray, from 0 to 100.", limits=(0, 100), slider=100)] = 25
    seed: Annotated[int, Setting("Data seed", "Another seed gives other rows.", limits=(0, LARGEST_SEED))] = 0


# From the number of rows and the noise, which is 1 at its default.
Make = Callable[[int, float, Random, Progress], list[Column]]


@dataclass(frozen=True, eq=False)
class Generator:
    id: str
    title: str
    make: Make
    noun: Noun = POINTS
    target: str | None = "group"


@dataclass(frozen=True)
class Generated:
    generator: Generator
    making: Making = field(default_factory=Making)

    def dataset(self, progress: Progress) -> Dataset:
        generator, making = self.generator, self.making
        progress.report("Making rows")
        columns = generator.make(making.rows, making.noise / 25, np.random.default_rng(making.seed), progress)
        return Dataset(
            generator.title, tuple(columns), noun=generator.noun, starting_target=generator.target, is_made=True
        )


def _groups(rows: int, shares: list[float], random: Random) -> Ints:
    """In their shares as exactly as the rows allow, shuffled."""
    return random.permutation(np.searchsorted(np.cumsum(shares), (np.arange(rows) + 0.5) / rows * sum(shares)))


def _group_column(groups: Ints, names: tuple[str, ...]) -> Column:
    return Column("group", Kind.CATEGORICAL, groups.astype(np.int32), names)


def _plane(points: Floats, groups: Ints | None = None, names: tuple[str, ...] = ("A", "B")) -> list[Column]:
    columns = [Column(name, Kind.NUMERIC, points[:, at].round(4)) for at, name in enumerate("xy")]
    return columns if groups is None else [*columns, _group_column(groups, names)]


def _scatter(rows: int, spread: float, random: Random) -> Floats:
    return spread * random.standard_normal((rows, 2))


def _around(angles: Floats, radii: Array | float) -> Floats:
    return np.column_stack([np.cos(angles) * radii, np.sin(angles) * radii])


_TRIANGLE = np.array([(-4.0, -2.5), (4.0, -2.0), (0.0, 4.0)])


def _blobs(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    groups = _groups(rows, [1, 1, 1], random)
    return _plane(_TRIANGLE[groups] + _scatter(rows, noise, random), groups, ("A", "B", "C"))


def _stretched(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    groups = _groups(rows, [1, 1, 1], random)
    along, across = 3.5 * random.standard_normal(rows), 2.4 * (groups - 1) + 0.35 * noise * random.standard_normal(rows)
    return _plane(np.column_stack([along, across]) @ [(0.87, 0.5), (-0.5, 0.87)], groups, ("A", "B", "C"))


def _unequal(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    groups = _groups(rows, [8, 1, 1], random)
    centres, spreads = np.array([(-2.0, 0), (5, 1.5), (5, -1.5)]), np.array([2.0, 0.4, 0.4])
    return _plane(centres[groups] + _scatter(rows, noise, random) * spreads[groups, None], groups, ("A", "B", "C"))


def _rings(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    groups = _groups(rows, [1, 2], random)
    points = _around(random.uniform(0, 2 * np.pi, rows), 2.0 + 3 * groups)
    return _plane(points + _scatter(rows, 0.25 * noise, random), groups, ("inner", "outer"))


def _moons(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    groups = _groups(rows, [1, 1], random)
    upper = _around(random.uniform(0, np.pi, rows), 4.0) - (2, 1)
    return _plane(upper * (1 - 2 * groups[:, None]) + _scatter(rows, 0.3 * noise, random), groups)


def _bridge(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    """The bridge's points are evenly spaced, and closer together than the sparsest of the groups' own."""
    groups = _groups(rows, [46, 46, 8], random)
    points = _around(random.uniform(0, 2 * np.pi, rows), 2 * np.sqrt(random.random(rows)))
    points[:, 0] += 8 * groups - 4
    points += _scatter(rows, 0.2 * noise, random)
    crossing = np.count_nonzero(groups == 2)
    points[groups == 2] = np.linspace((-2.2, 0), (2.2, 0), crossing) + _scatter(int(crossing), 0.02 * noise, random)
    return _plane(points, groups, ("left", "right", "bridge"))


def _outliers(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    groups = _groups(rows, [32, 32, 32, max(4, 100 / rows)], random)
    far = _around(random.uniform(0, 2 * np.pi, rows), random.uniform(10, 16, rows))
    near = _TRIANGLE[groups % 3] + _scatter(rows, 0.8 * noise, random)
    return _plane(np.where(groups[:, None] == 3, far, near), groups, ("A", "B", "C", "outlier"))


def _uniform(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    return _plane(random.uniform(-5, 5, (rows, 2)) + _scatter(rows, 0.1 * noise, random))


def _xor(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])[quarters := _groups(rows, [1] * 4, random)]
    return _plane(corners * random.uniform(0.5, 5, (rows, 2)) + _scatter(rows, 0.2 * noise, random), quarters % 2)


def _lanes(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    """The nearest row is often in the next lane, until the space is stretched across them."""
    lanes = _groups(rows, [1] * 6, random)
    across = (lanes - 2.5 + 0.1 * noise * random.standard_normal(rows)) * 75 / max(rows, 100)
    return _plane(np.column_stack([random.uniform(-6, 6, rows), across]), lanes, tuple("ABCDEF"))


def _spirals(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    groups, along = _groups(rows, [1, 1], random), np.sqrt(random.uniform(0.02, 1, rows))
    points = _around(3 * np.pi * along + np.pi * groups, 6 * along)
    return _plane(points + _scatter(rows, 0.15 * noise, random), groups)


def _line(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    x = random.uniform(0, 10, rows)
    return _plane(np.column_stack([x, 2 + 0.7 * x + 0.7 * noise * random.standard_normal(rows)]))


def _curve(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    x = random.uniform(0, 10, rows)
    return _plane(np.column_stack([x, 3 * np.sin(0.75 * x) + 0.5 * noise * random.standard_normal(rows)]))


def _shoppers(rows: int, noise: float, random: Random, _: Progress) -> list[Column]:
    """Three tastes, each at any volume: correlation finds the tastes, and Euclidean distance the volumes."""
    tastes = np.array([(6, 7, 4, 3, 2, 2, 2, 3), (2, 3, 6, 6, 7, 2, 3, 3), (3, 2, 3, 2, 3, 7, 6, 6)])
    groups, volumes = _groups(rows, [1, 1, 1], random), np.array([1, 4, 10])[_groups(rows, [1, 1, 1], random)]
    spent = tastes[groups] * (volumes * random.uniform(0.9, 1.1, rows))[:, None]
    spent *= np.exp(0.1 * noise * random.standard_normal(spent.shape))
    columns = [Column(name, Kind.NUMERIC, spent[:, at].round(2)) for at, name in enumerate(GOODS)]
    return [*columns, _group_column(groups, ("greens", "hearty", "treats"))]


def _dna(rows: int, noise: float, random: Random, progress: Progress) -> list[Column]:
    """Half the strands carry the motif somewhere; noise mutates its letters."""
    groups, letters = _groups(rows, [1, 1], random), np.frombuffer(b"ACGT", np.uint8)
    strands = letters[random.integers(4, size=(rows, STRAND_LENGTH), dtype=np.uint8)]
    carriers = np.flatnonzero(groups == 1)[:, None]
    places = random.integers(STRAND_LENGTH - len(MOTIF) + 1, size=carriers.shape) + np.arange(len(MOTIF))
    mutated = random.random(places.shape) < 0.04 * noise
    strands[carriers, places] = np.where(mutated, strands[carriers, places], np.frombuffer(MOTIF.encode(), np.uint8))
    texts: list[str] = []
    for block in blocks(rows, 20_000):
        progress.check()
        texts += (strand.decode() for strand in strands[block].view(f"S{STRAND_LENGTH}")[:, 0].tolist())
    return [
        Column("strand", Kind.TEXT, np.arange(rows, dtype=np.int32), texts),
        _group_column(groups, ("plain", "motif")),
    ]


GENERATORS = {
    generator.id: generator
    for generator in (
        Generator("blobs", "Blobs", _blobs),
        Generator("stretched", "Stretched blobs", _stretched),
        Generator("unequal", "Unequal blobs", _unequal),
        Generator("rings", "Rings", _rings),
        Generator("moons", "Moons", _moons),
        Generator("bridge", "Thin bridge", _bridge),
        Generator("outliers", "Blobs with outliers", _outliers),
        Generator("uniform", "Uniform noise", _uniform, target=None),
        Generator("xor", "XOR", _xor),
        Generator("spirals", "Spirals", _spirals),
        Generator("lanes", "Narrow lanes", _lanes),
        Generator("line", "Noisy line", _line, target=None),
        Generator("curve", "Noisy curve", _curve, target=None),
        Generator("shoppers", "Shoppers", _shoppers, Noun("shopper", "shoppers")),
        Generator("dna", "DNA with a motif", _dna, Noun("strand", "strands")),
    )
}
