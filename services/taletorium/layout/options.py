"""The places that a group may take, and what each costs whatever the others do."""

import math
from typing import NamedTuple

import numpy as np

from taletorium.layout.geometry import Array, centre_x
from taletorium.layout.groups import Groups
from taletorium.layout.scene import HORIZON, WIDTH, Box
from taletorium.layout.traits import Zone, visible

MARGIN = 0.03
COLUMNS, ROWS = 29, 4
SHRINKS = {1.0: 0.0, 0.84: 0.45, 0.68: 1.2}  # each with its cost
PERSPECTIVE = 1.1  # the share by which a doodle on the ground shrinks, for each unit that it stands further up
TALLEST_GROUP, TALLEST_IN_THE_SKY = 0.88, 0.62
MOVING, MOVING_SCENERY, SHUFFLING = 1.3, 2.4, 0.45
OFF_CENTRE = 1.1
MISFIT, OUT_OF_BAND = 7.0, 7.0
TOLERANCE, THINGS_TOLERANCE = 0.16, 0.4  # of the logarithm of a size
BULKY = 0.27


class Band(NamedTuple):
    """The highest and lowest that a doodle's bottom edge may be, where it looks best, and the cost of straying."""

    highest: float
    lowest: float
    best: float
    pull: float = 1.2


# Characters share one shallow row, as on a stage: one who stands far behind another seems to stand on their head.
ROW, PROPS, FURNITURE = Band(0.79, 0.955, 0.9, 5.0), Band(0.8, 0.97, 0.93, 2.5), Band(0.7, 0.91, 0.77)
OFFSHORE = Band(0.625, 0.625, 0.625)  # its ripples fall on the backdrop's strip of water
BANDS = {
    Zone.SKY: Band(0.16, 0.48, 0.26),
    Zone.AIR: Band(0.38, 0.74, 0.56),
    Zone.DISTANCE: Band(0.62, 0.68, 0.63),
    Zone.SCENERY: Band(0.65, 0.83, 0.71),
    Zone.FLAT: Band(0.7, 0.975, 0.88, 0.8),
}
PEOPLED = {Zone.SKY: Band(0.44, 0.66, 0.6), Zone.AIR: BANDS[Zone.AIR], Zone.FLAT: Band(0.85, 0.975, 0.96, 2.0)}


class Options(NamedTuple):
    root: int
    members: list[int]
    band: Band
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
    band, fit = _band(root, groups), _fit(root, groups)
    has_lead = any(groups.staging.traits[member].is_lead for member in members)
    can_stay = item.box is not None and (item.pinned or _may_stay(root, item.box, groups))
    if item.box and can_stay:
        boxes = np.array([list(_footprint(root, item.box, groups, groups.scale).values())])
        parts.append((boxes, np.array([groups.scale]), np.array([_staying_cost(root, item.box, band, fit, groups)])))
    for shrink, cost in () if item.pinned else SHRINKS.items():
        boxes, scales = _grid(root, band, groups, fit * shrink)
        own = boxes[:, members.index(root)]
        costs = cost * (3 if has_lead else 1) + band.pull * np.abs(own[:, 3] - band.best)
        costs += OFF_CENTRE * (traits.is_being + item.is_cast) / 2 * (centre_x(own) - WIDTH / 2) ** 2
        if item.box:  # a step aside to make room is less of a move than a walk across the page
            distance = np.abs(centre_x(own) - item.box.x)
            whole = MOVING_SCENERY if traits.is_fixture or not item.may_settle else MOVING
            costs += whole * np.minimum(SHUFFLING + 2 * distance, 1) + 0.5 * distance
        parts.append((boxes, scales, costs))
    boxes, scales, costs = (np.concatenate(columns) for columns in zip(*parts, strict=True))
    return Options(root, members, band, boxes, scales, costs, can_stay)


def _band(root: int, groups: Groups) -> Band:
    traits = groups.staging.traits[root]
    if groups.staging.has_being(root):
        return PEOPLED.get(traits.zone, ROW)
    if traits.is_offshore:
        return OFFSHORE
    if traits.is_setting and traits.zone == Zone.FLAT:  # as far back as it can lie
        return Band(HORIZON, ROW.highest, HORIZON)
    return BANDS.get(traits.zone, FURNITURE if traits.true_extent > BULKY else PROPS)


def _staying_cost(root: int, box: Box, band: Band, fit: float, groups: Groups) -> float:
    """One who shrank to fit a boat grows again on leaving it, and a bench grows for the bear who sits down."""
    item, staging = groups.staging.items[root], groups.staging
    misfit = math.log(box.height / visible(groups.heights[root] * fit, item.aspect))
    if not item.may_settle:
        return MISFIT * max(-misfit - TOLERANCE, 0) if staging.children(root) and not item.pinned else 0
    is_matter_of_size = staging.traits[root].is_being or (misfit < 0 and staging.children(root))
    astray = max(band.highest - box.y1, box.y1 - band.lowest, 0)
    excess = max(abs(misfit) - (TOLERANCE if is_matter_of_size else THINGS_TOLERANCE), 0)
    return MISFIT * excess * (1 + staging.traits[root].is_lead) + OUT_OF_BAND * astray


def _may_stay(root: int, box: Box, groups: Groups) -> bool:
    """Not if it is too high for what now rests on it, or was left adrift by what held it."""
    members = _footprint(root, box, groups, groups.scale).values()
    return not any(member.y0 < -member.height / 6 for member in members) and not _is_adrift(root, box, groups)


def _is_adrift(root: int, box: Box, groups: Groups) -> bool:
    item, traits = groups.staging.items[root], groups.staging.traits[root]
    is_raised = any(link.subject == root and link.relation == "above" for link in groups.staging.links)
    highest = HORIZON + 0.04 * item.may_settle if traits.zone == Zone.GROUND else HORIZON - 0.01
    is_airborne = traits.zone not in (Zone.SKY, Zone.AIR) and not is_raised and box.y1 < highest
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
    tallest = TALLEST_IN_THE_SKY if groups.staging.traits[root].zone == Zone.SKY else TALLEST_GROUP
    return float(groups.scale * min(1, tallest / height, (WIDTH - 2 * MARGIN) / width))


def _grid(root: int, band: Band, groups: Groups, scale: float) -> tuple[Array, Array]:
    """The group's boxes in each place, and the scale at which it is drawn there."""
    zone, rows, scales = groups.staging.traits[root].zone, [], []
    for row in np.linspace(band.highest, band.lowest, ROWS).tolist():
        seen = scale * (1 - PERSPECTIVE * max(ROW.best - row, 0) if zone == Zone.GROUND else 1)
        boxes = _at_origin(root, groups, seen)
        (left, top), (right, bottom) = boxes[:, :2].min(0), boxes[:, 2:].max(0)
        height = visible(groups.heights[root] * seen, groups.staging.items[root].aspect)
        highest = max(MARGIN - top, HORIZON + 0.02 + height if zone == Zone.FLAT and band != OFFSHORE else 0)
        y = np.full(COLUMNS, min(max(row, highest), 1 - MARGIN / 2 - bottom))
        x = np.linspace(MARGIN - left, WIDTH - MARGIN - right, COLUMNS)
        rows.append(boxes + np.stack([x, y, x, y], -1)[:, None])
        scales += [seen] * COLUMNS
    return np.concatenate(rows), np.array(scales)
