"""Voronoi cells and outlines of point sets."""

import numpy as np

from workbench.core.arrays import Floats

Point = tuple[float, float]


def voronoi_cells(centres: Floats, frame: tuple[float, float, float, float]) -> list[Floats]:
    """Each centre's cell within the frame (left, right, bottom, top). Of twin centres the first gets the cell."""
    left, right, bottom, top = frame
    places = centres.tolist()
    apart = np.hypot(*(centres[:, None] - centres).transpose(2, 0, 1))
    cells = []
    for own, (x, y) in enumerate(places):
        cell = [(left - x, bottom - y), (right - x, bottom - y), (right - x, top - y), (left - x, top - y)]
        for other in np.argsort(apart[own], kind="stable").tolist():
            dx, dy = places[other][0] - x, places[other][1] - y
            if not cell or dx * dx + dy * dy > 4 * max(px * px + py * py for px, py in cell):
                break  # this centre and all farther ones are out of the cell's reach
            if dx or dy:
                cell = _clipped(cell, dx, dy, (dx * dx + dy * dy) / 2)
            elif other < own:
                cell = []
        cells.append(np.array([(px + x, py + y) for px, py in cell]))
    return cells


def manhattan_cells(centres: Floats, frame: tuple[float, float, float, float]) -> list[Floats]:
    """Such a cell is not convex, but all of it can be seen from its centre. So its edge is found along many rays."""
    angles = np.linspace(0, 2 * np.pi, int(np.clip(2**16 // len(centres) ** 2, 24, 720)), endpoint=False) + 1e-6
    rays, signs = np.column_stack([np.cos(angles), np.sin(angles)]), np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    speeds = np.maximum(np.abs(rays).sum(axis=1, keepdims=True) + rays @ signs, 1e-12)
    farthest = np.abs(centres[:, :, None] - np.reshape(frame, (2, 2))).max() * 3
    cells = []
    for centre in centres:
        others = (centres - centre)[(centres != centre).any(axis=1)]
        reach = ((others @ signs)[:, None] / speeds).max(axis=2).min(axis=0, initial=farthest)
        corners = centre + rays * reach[:, None]
        before, after = corners - np.roll(corners, 1, axis=0), np.roll(corners, -1, axis=0) - corners
        turns = np.abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])
        cells.append(corners[turns > 1e-6 * np.hypot(*before.T) * np.hypot(*after.T)])
    return cells


def _clipped(cell: list[Point], dx: float, dy: float, limit: float) -> list[Point]:
    """The part of a convex polygon where x·dx + y·dy is at most the limit."""
    kept = []
    ax, ay = cell[-1]
    a_beyond = ax * dx + ay * dy - limit
    for bx, by in cell:
        b_beyond = bx * dx + by * dy - limit
        if (a_beyond > 0) != (b_beyond > 0):
            along = a_beyond / (a_beyond - b_beyond)
            kept.append((ax + along * (bx - ax), ay + along * (by - ay)))
        if b_beyond <= 0:
            kept.append((bx, by))
        ax, ay, a_beyond = bx, by, b_beyond
    return kept


def outline(points: Floats) -> Floats:
    """The outermost of the points, (2, n), in each of many directions: nearly their convex hull, in order."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    even = (points - points[:, :1]) / (np.ptp(points, axis=1, keepdims=True) + 1e-300)
    extremes = dict.fromkeys(int((np.array([np.cos(angle), np.sin(angle)]) @ even).argmax()) for angle in angles)
    return points[:, list(extremes)].T
