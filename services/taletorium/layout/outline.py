"""Reads from a doodle's strokes where its top and its face are, so that a hat sits on the head and not on the box."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from taletorium.layout.scene import Box, Item, Outline
from taletorium.shared.strokes import GRID

COLUMNS = 15
STEPS = np.linspace(0, 1, COLUMNS)[:, None, None]
UPRIGHT = 0.92  # a wider creature is seen from the side, with its head at the front
FACE_UPRIGHT, FACE_SIDEWAYS = Box(0.25, 0.1, 0.75, 0.4), Box(0.68, 0.1, 0.98, 0.5)
CHEEK = 0.07


class Line(NamedTuple):
    x: Sequence[int]
    y: Sequence[int]
    feature: str = ""


def outline_of(lines: Sequence[Line]) -> Outline:
    drawn = [(np.clip(np.column_stack([line.x, line.y]) / GRID, 0, 1), line.feature) for line in lines if line.x]
    if not drawn:
        return Outline()
    starts = np.concatenate([points for points, _ in drawn])
    ends = np.concatenate([np.vstack([points[1:], points[-1]]) for points, _ in drawn])
    x, y = (starts + STEPS * (ends - starts)).reshape(-1, 2).T
    skyline = np.ones(COLUMNS)
    np.minimum.at(skyline, np.minimum(x * COLUMNS, COLUMNS - 1).astype(int), y)
    # An ear, a horn or a chimney bears nothing.
    level = np.median(np.lib.stride_tricks.sliding_window_view(np.pad(skyline, 2, "edge"), 5), 1)
    marked = [points for points, feature in drawn if feature]
    corners = [*np.concatenate(marked).min(0).tolist(), *np.concatenate(marked).max(0).tolist()] if marked else None
    return Outline(tuple(level.tolist()), Box(*corners) if corners else None)


def face_of(item: Item) -> Box:
    """In shares of its unmirrored box. With no marked features, it is guessed from the shape."""
    if found := item.outline.features:
        return Box(found.x0 - CHEEK, found.y0 - CHEEK, found.x1 + CHEEK, found.y1 + CHEEK)
    return FACE_UPRIGHT if item.aspect < UPRIGHT else FACE_SIDEWAYS


def is_side_on(item: Item) -> bool:
    return face_of(item).x > 0.62
