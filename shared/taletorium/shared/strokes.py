"""Stroke geometry: checking a child's drawing, and fitting it to a node's grid."""

import math
import re
from collections.abc import Sequence

from taletorium.shared import limits
from taletorium.shared.errors import Refusal
from taletorium.v1.page_pb2 import PenStroke, Stroke

GRID = 255
CANVAS_ASPECT = 4 / 3
HORIZON_SHARE = 0.6
"""How far down the canvas the ground begins. The layout stands things on it, and the renderer draws it."""
FLATTEST = 12.0
FARTHEST = 1e12


def check_drawing(strokes: Sequence[PenStroke]) -> None:
    if not strokes:
        raise Refusal("the drawing has no strokes")
    limits.check_limit("the drawing", len(strokes), limits.STROKES, "strokes")
    limits.check_limit("the drawing", sum(len(stroke.x) for stroke in strokes), limits.POINTS, "points")
    for number, stroke in enumerate(strokes, 1):
        if len(stroke.x) != len(stroke.y):
            raise Refusal(f"stroke {number} has {len(stroke.x)} x values and {len(stroke.y)} y values")
        if not stroke.x:
            raise Refusal(f"stroke {number} has no points")
        for value in (*stroke.x, *stroke.y):
            if math.isnan(value):
                raise Refusal(f"stroke {number} has a point that is not a number (NaN)")
            if abs(value) > FARTHEST:
                raise Refusal(f"stroke {number} has a point at {value:g}; the limit is {FARTHEST:g} either way")
        if stroke.color_hex and not re.fullmatch(r"#[0-9a-fA-F]{6}", stroke.color_hex):
            raise Refusal(f"stroke {number} has a color_hex that is not of the form #rrggbb")


def fit_to_grid(strokes: Sequence[PenStroke]) -> tuple[list[Stroke], float]:
    """Stretches a checked drawing over 0..255 on each axis. Returns it with its width over its height."""
    xs, ys = [x for stroke in strokes for x in stroke.x], [y for stroke in strokes for y in stroke.y]
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    # A dot or a straight line is centred in a box that can be seen and touched.
    least = max(max(width, height) / FLATTEST, 1e-9)
    width, height = max(width, least), max(height, least)
    centre_x, centre_y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2

    def on_grid(values: Sequence[float], centre: float, extent: float) -> list[int]:
        return [min(GRID, max(0, round(((value - centre) / extent + 0.5) * GRID))) for value in values]

    fitted = [
        Stroke(x=on_grid(s.x, centre_x, width), y=on_grid(s.y, centre_y, height), color_hex=s.color_hex.lower())
        for s in strokes
    ]
    return fitted, width / height
