"""Ways to choose the first centres. Each returns row numbers."""

import math
from functools import partial

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.duplicates import distinct_rows
from workbench.core.nearest_centres import Points
from workbench.core.progress import Progress


def first_rows(points: Points, k: int, random: np.random.Generator, progress: Progress) -> Ints:
    return np.arange(k)


def random_rows(points: Points, k: int, random: np.random.Generator, progress: Progress) -> Ints:
    return distinct_rows(points.x, k, progress, random.permutation(len(points.x)))


def _distances_to(points: Points, row: int, progress: Progress) -> Floats:
    return points.squared_distances(points.x[row].astype(np.float64), None, progress)


def farthest_first(points: Points, k: int, random: np.random.Generator, progress: Progress) -> Ints:
    chosen, nearest = [int(random.integers(len(points.x)))], np.full(len(points.x), np.inf)
    while len(chosen) < k:
        nearest = np.minimum(nearest, _distances_to(points, chosen[-1], progress))
        chosen.append(int(nearest.argmax()))
    return np.array(chosen)


def kmeans_plus_plus(points: Points, k: int, random: np.random.Generator, progress: Progress) -> Ints:
    """Draw a few rows with chance D(x)², and keep the one that lowers J most (the greedy variant)."""
    distances_to = partial(_distances_to, points, progress=progress)
    chosen = [int(random.integers(len(points.x)))]
    nearest = distances_to(chosen[0])
    while len(chosen) < k:
        progress.report("Choosing centres", len(chosen) / k)
        running = np.cumsum(nearest)
        drawn = np.searchsorted(running, random.random(2 + int(math.log(k))) * running[-1], side="right")
        trials = ((np.minimum(nearest, distances_to(row)), row) for row in drawn.clip(max=len(running) - 1))
        nearest, best = min(trials, key=lambda trial: trial[0].sum())
        chosen.append(int(best))
    return np.array(chosen)


STARTS = {"kmeans++": kmeans_plus_plus, "random": random_rows, "farthest": farthest_first, "first": first_rows}
