"""Drawings as arrays, and the geometry that the models and the figures share."""

import numpy as np
import shapely
from numpy.typing import NDArray

Line = NDArray[np.float64]  # one row of (x, y) for each point, with y downwards
Lines = list[Line]

SHARP_TURN = np.radians(72)
CURVE_STEPS = 5


def bounds(lines: Lines) -> tuple[Line, Line]:
    """The top left corner, and the width and height."""
    points = np.concatenate(lines)
    corner = points.min(0)
    return corner, points.max(0) - corner


def centred(lines: Lines) -> Lines:
    """The same shape in the middle of the unit square, which its longer side fills."""
    corner, size = bounds(lines)
    middle, side = corner + size / 2, size.max() or 1.0
    return [(line - middle) / side + 0.5 for line in lines]


def swayed(lines: Lines, random: np.random.Generator, amount: float) -> Lines:
    """As another hand would draw it: stretched, slanted and gently bent. Lines that met still meet."""
    slant = np.eye(2) + amount * random.uniform(-1, 1, (2, 2)) * [[1.5, 0.3], [0.8, 1.5]]
    directions = random.normal(0, 1, (2, 4)) * [3, 3, 9, 18]
    phases = random.uniform(0, 2 * np.pi, 4)
    pushes = amount * random.uniform(-1, 1, (4, 2)) * [[0.4], [0.4], [0.12], [0.05]]
    return [line @ slant + np.sin(line @ directions + phases) @ pushes for line in centred(lines)]


def smoothed(line: Line) -> Line:
    """A curve through the same points, which rounds gentle bends and keeps sharp corners."""
    line = line.compress(np.append(True, np.diff(line, axis=0).any(1)), axis=0)
    if len(line) < 3:
        return line
    steps = np.diff(line, axis=0)
    lengths = np.linalg.norm(steps, axis=1, keepdims=True)
    headings = steps / lengths
    gentle = (headings[:-1] * headings[1:]).sum(1, keepdims=True) > np.cos(SHARP_TURN)
    # The shorter neighbour sets a bend's reach, so a long straight line stays straight.
    bends = (headings[:-1] + headings[1:]) / 2 * np.minimum(lengths[:-1], lengths[1:]) * gentle
    tangents = np.pad(bends, ((1, 1), (0, 0)))
    t = np.linspace(0, 1, CURVE_STEPS, endpoint=False)[:, None, None]
    curve = line[:-1] + (3 - 2 * t) * t**2 * steps + t * (1 - t) * ((1 - t) * tangents[:-1] - t * tangents[1:])
    return np.vstack([curve.transpose(1, 0, 2).reshape(-1, 2), line[-1:]])


def thinned(line: Line, tolerance: float) -> Line:
    """Without the points that make no visible difference."""
    return shapely.get_coordinates(shapely.simplify(shapely.LineString(line), tolerance)) if len(line) > 2 else line
