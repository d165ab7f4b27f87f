"""The places that a group may take, and what each costs whatever the others do."""

from typing import NamedTuple

import numpy as np

from taletorium.layout.geometry import Array, centre_x
from taletorium.layout.groups import STUNTED, Groups
from taletorium.layout.scene import HORIZON, WIDTH, Box
from taletorium.layout.traits import Zone, visible

MARGIN = 0.03
COLUMNS, ROWS = 25, 5
SHRINKS = {1.0: 0.0, 0.82: 0.45, 0.66: 1.1}  # each with its cost
TALLEST_GROUP = 0.86
MOVING, MOVING_SCENERY = 1.3, 2.4
OUTGROWN = 1.3
OFF_CENTRE = 1.3

# The highest and lowest that a doodle's bottom edge may be, and where it looks best.
BOTTOMS = {
    Zone.SKY: (0.16, 0.48, 0.26),
    Zone.AIR: (0.35, 0.75, 0.56),
    Zone.DISTANCE: (0.62, 0.68, 0.63),
    Zone.SCENERY: (0.64, 0.84, 0.7),
    Zone.FLAT: (0.7, 0.975, 0.93),
    Zone.GROUND: (0.71, 0.96, 0.89),
}


class Options(NamedTuple):
    root: int
    members: list[int]
    # As (option, member, edge). Facing is settled last, so each box covers its member facing either way.
    boxes: Array
    scales: Array
    costs: Array
    # Whether the first option is to stay where it was.
    can_stay: bool

    @property
    def root_boxes(self) -> Array:
        return self.boxes[:, self.members.index(self.root)]


def options_for(root: int, groups: Groups) -> Options:
    item, traits = groups.staging.items[root], groups.staging.traits[root]
    members, parts = list(_footprint(root, Box(0, 0, 1, 1), groups, 1.0)), []
    fit = _fit(root, groups)
    # One who shrank to fit a boat grows again on leaving it, if there is room. A lead makes room.
    full_height = groups.heights[root] * fit
    is_stunted = bool(item.box and item.may_settle and traits.is_being and item.box.height < STUNTED * full_height)
    can_stay = item.box is not None and (item.pinned or _may_stay(root, item.box, groups))
    if item.box and can_stay:
        boxes = np.array([list(_footprint(root, item.box, groups, groups.scale).values())])
        parts.append((boxes, np.array([groups.scale]), np.array([is_stunted * (MOVING + 1 + 2 * traits.is_lead)])))
    if not item.pinned:
        for shrink, cost in SHRINKS.items():
            if item.box and is_stunted and shrink * full_height < item.box.height / STUNTED:
                continue  # it would move, and be hardly larger
            boxes = _grid(root, groups, fit * shrink)
            own = boxes[:, members.index(root)]
            costs = cost * (1.5 if traits.is_lead else 1) + 1.2 * np.abs(own[:, 3] - BOTTOMS[traits.zone][2])
            costs += OFF_CENTRE * (traits.is_being + item.is_cast) * (centre_x(own) - WIDTH / 2) ** 2
            if item.box:
                costs += (MOVING_SCENERY if traits.is_fixture else MOVING) + 0.5 * np.abs(centre_x(own) - item.box.x)
            parts.append((boxes, np.full(len(boxes), fit * shrink), costs))
    boxes, scales, costs = (np.concatenate(columns) for columns in zip(*parts, strict=True))
    return Options(root, members, boxes, scales, costs, can_stay)


def _may_stay(root: int, box: Box, groups: Groups) -> bool:
    """Not if it is too small or too high for what now rests on it, or was left adrift by what held it."""
    members = _footprint(root, box, groups, groups.scale).values()
    sticks_out = any(member.y0 < -member.height / 6 for member in members)
    return groups.growth[root] < OUTGROWN and not sticks_out and not _is_adrift(root, box, groups)


def _is_adrift(root: int, box: Box, groups: Groups) -> bool:
    item, traits = groups.staging.items[root], groups.staging.traits[root]
    is_raised = any(link.subject == root and link.relation == "above" for link in groups.staging.links)
    is_airborne = traits.zone == Zone.GROUND and not is_raised and box.y1 < HORIZON + 0.04 * item.may_settle
    return is_airborne and (item.may_settle or item.is_cast)


def _footprint(root: int, box: Box, groups: Groups, scale: float) -> dict[int, Box]:
    items, traits = groups.staging.items, groups.staging.traits
    ways = [
        groups.build(root, box, {n: way if traits[n].is_being else item.flipped for n, item in enumerate(items)}, scale)
        for way in (False, True)
    ]
    return {
        member: Box(min(a.x0, b.x0), a.y0, max(a.x1, b.x1), a.y1)
        for (member, a), b in zip(ways[0].items(), ways[1].values(), strict=True)
    }


def _at_origin(root: int, groups: Groups, scale: float) -> Array:
    aspect = groups.staging.items[root].aspect
    height = visible(groups.heights[root] * scale, aspect)
    return np.array(list(_footprint(root, Box.standing(0, 0, height * aspect, height), groups, scale).values()))


def _fit(root: int, groups: Groups) -> float:
    """The page's scale, or less for a group that would be too large for the canvas, or for the sky."""
    boxes = _at_origin(root, groups, groups.scale)
    width, height = boxes[:, 2:].max(0) - boxes[:, :2].min(0)
    tallest = HORIZON - 2 * MARGIN if groups.staging.traits[root].zone == Zone.SKY else TALLEST_GROUP
    return float(groups.scale * min(1, tallest / height, (WIDTH - 2 * MARGIN) / width))


def _grid(root: int, groups: Groups, scale: float) -> Array:
    zone = groups.staging.traits[root].zone
    boxes = _at_origin(root, groups, scale)
    (left, top), (right, bottom) = boxes[:, :2].min(0), boxes[:, 2:].max(0)
    highest, lowest, _ = BOTTOMS[zone]
    if zone == Zone.FLAT:
        highest = HORIZON + 0.02 + visible(groups.heights[root] * scale, groups.staging.items[root].aspect)
    lowest = min(max(lowest, MARGIN - top), 1 - MARGIN - bottom)
    highest = min(max(highest, MARGIN - top), lowest)
    xs, ys = np.meshgrid(
        np.linspace(MARGIN - left, WIDTH - MARGIN - right, COLUMNS), np.linspace(highest, lowest, ROWS)
    )
    placed: Array = boxes + np.stack([xs, ys, xs, ys], -1).reshape(-1, 1, 4)
    return placed
