"""What each relation means for two boxes. Every function also takes arrays of boxes, with the four edges last."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

TOUCHING = 0.02
NEAR = 0.2
IN_SIGHT = 0.45
CLEARLY = 0.01
SLIP = 0.025  # a child's aim is not exact
# What is done, rather than where. Every other relation is spatial.
DEEDS = ("hold", "wear", "face", "follow")
INVERSES = {"contain": "in", "under": "above", "right of": "left of", "in front of": "behind"}


def _edges(boxes: ArrayLike) -> tuple[Array, Array, Array, Array]:
    array = np.asarray(boxes, dtype=np.float64)
    return array[..., 0], array[..., 1], array[..., 2], array[..., 3]


def centre_x(boxes: ArrayLike) -> Array:
    x0, _, x1, _ = _edges(boxes)
    return (x0 + x1) / 2


def area(boxes: ArrayLike) -> Array:
    x0, y0, x1, y1 = _edges(boxes)
    return (x1 - x0) * (y1 - y0)


def gaps(a: ArrayLike, b: ArrayLike) -> tuple[Array, Array]:
    """The space between the boxes along each axis, which is negative by as much as they overlap."""
    (ax0, ay0, ax1, ay1), (bx0, by0, bx1, by1) = _edges(a), _edges(b)
    return np.maximum(ax0, bx0) - np.minimum(ax1, bx1), np.maximum(ay0, by0) - np.minimum(ay1, by1)


def shared_area(a: ArrayLike, b: ArrayLike, margin: float = 0.0) -> Array:
    across, down = gaps(a, b)
    return np.maximum(margin - across, 0) * np.maximum(margin - down, 0)


def overlap(a: ArrayLike, b: ArrayLike, margin: float = 0.0) -> Array:
    """The share of the smaller box that the other covers. With a margin, boxes that nearly touch count a little."""
    return shared_area(a, b, margin) / np.minimum(area(a), area(b))


def conditions(a: ArrayLike, relation: str, b: ArrayLike) -> list[tuple[Array, float]]:
    """What "a relation b" asks, as amounts with the most that each may be. All but "leave" are linear in the edges."""
    if relation in INVERSES:
        return conditions(b, INVERSES[relation], a)
    (ax0, ay0, ax1, ay1), (bx0, by0, bx1, by1) = _edges(a), _edges(b)
    ax, ay, bx, by = (ax0 + ax1) / 2, (ay0 + ay1) / 2, (bx0 + bx1) / 2, (by0 + by1) / 2
    knee = (ay + ay1) / 2

    def across(most: float) -> list[tuple[Array, float]]:
        return [(ax0 - bx1, most), (bx0 - ax1, most)]

    def down(most: float) -> list[tuple[Array, float]]:
        return [(ay0 - by1, most), (by0 - ay1, most)]

    match relation:
        case "on" | "ride":
            return [(bx0 - ax, 0), (ax - bx1, 0), *down(TOUCHING), (ay1 - by1, 0)]
        case "in":
            return [(bx0 - ax, 0), (ax - bx1, 0), (by0 - knee, 0), (knee - by1, 0)]
        case "above":
            return [(ay - by, -CLEARLY), *across(0)]
        case "left of":
            return [(ax - bx, -CLEARLY)]
        case "behind":
            return [(ay1 - by1, -CLEARLY), *across(NEAR)]
        case "wear":
            return [(ax0 - bx, 0), (bx - ax1, 0), *down(TOUCHING)]
        case "hold" | "hang from":
            return [*across(TOUCHING), *down(TOUCHING)]
        case "face" | "follow":
            return across(IN_SIGHT)
        case "leave":
            return [(-gaps(a, b)[0], 0)]
    return [*across(NEAR), *down(NEAR)]


def miss(a: ArrayLike, relation: str, b: ArrayLike) -> Array:
    """How far "a relation b" is from being true: zero when it holds."""
    total: Array = np.maximum([amount - most for amount, most in conditions(a, relation, b)], 0).sum(0)
    return total
