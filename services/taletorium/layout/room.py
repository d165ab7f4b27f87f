"""Finds a place for a drawing that a child adds with no box."""

from dataclasses import replace

import numpy as np

from taletorium.layout.compose import compose
from taletorium.layout.geometry import Array, area, centre_x, overlap
from taletorium.layout.network import Proposer
from taletorium.layout.options import COLUMNS, MARGIN, SHRINKS
from taletorium.layout.scene import WIDTH, Box, Item, Scene
from taletorium.layout.traits import traits_of, visible

GENEROUS = 0.22
GRAZE = 0.08  # the share of a doodle that may be covered unnoticed
HIDING, HIDING_SCENERY = 20.0, 1.0


def find_room(item: Item, neighbours: list[Item], proposer: Proposer) -> Box:
    """Where it belongs, large enough to be proud of; or, if it would hide someone there, the nearest free place."""
    generous = replace(item, size=item.size * max(1.0, GENEROUS / traits_of(item).extent))
    placed = [replace(other, pinned=True) for other in neighbours if other.box]
    scene = Scene([generous, *placed], [])
    fitting = next(box for number, box, _ in compose(scene, proposer.propose([scene])[0]) if number == 0)
    others = np.array([other.box for other in placed]).reshape(-1, 4)
    is_scenery = np.array([traits_of(other).is_fixture for other in placed], dtype=bool)
    if (overlap(fitting, others[~is_scenery]) < GRAZE).all():
        return fitting
    boxes = np.concatenate(
        [_everywhere(visible(fitting.height * share, item.aspect), item.aspect) for share in SHRINKS]
    )
    costs = overlap(boxes[:, None], others, MARGIN / 2) @ np.where(is_scenery, HIDING_SCENERY, HIDING)
    costs += 1 - area(boxes) / fitting.area + 0.3 * abs(centre_x(boxes) - fitting.x) + 2 * abs(boxes[:, 3] - fitting.y1)
    return Box(*boxes[costs.argmin()].tolist())


def _everywhere(height: float, aspect: float) -> Array:
    size = np.array([height * aspect, height])
    spare = np.maximum([WIDTH, 1] - size, 0)
    margin = np.minimum(MARGIN, spare / 2)
    corners = np.stack(np.meshgrid(*np.linspace(margin, spare - margin, COLUMNS).T), -1).reshape(-1, 2)
    return np.hstack([corners, corners + size])
