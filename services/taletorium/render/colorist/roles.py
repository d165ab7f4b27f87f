"""From the network's votes to one role for each region, with the promises that a vote alone cannot keep."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from taletorium.render.colorist.palette import AIR, HAIR, LIGHT, MAIN, ROLES, SKIN
from taletorium.render.colorist.regions import Region

Votes = NDArray[np.float32]  # region, role

SURELY_A_HOLE, LIKELY_A_GAP = 0.85, 0.3
SURE_ENOUGH = 0.4  # below this, a part is more likely a blotch than a roof
WEB_OPENNESS, LARGEST_WEB = 0.1, 0.45  # of its outline, and of the closed shapes' area
ROUNDEST_WEB = 0.72  # a head is rounder
LEAST_MAIN = 0.2  # of the painted area
LARGEST_HAND = 0.2  # of the face's area
LEAST_ROUND, FAINTEST_FACE = 0.6, 0.02  # so that neither a halo nor a chest is taken for a face
BARE = (SKIN, "cream", "tan")


def choose_roles(
    regions: Sequence[Region], numbers: Sequence[int], votes: Votes, *, is_human: bool, keeps_holes: bool
) -> list[str]:
    """`numbers` are the regions' in the picture. Without `keeps_holes`, every closed shape is painted."""
    areas = np.array([region.area.area for region in regions])
    roles = [_role(*pair, is_human, keeps_holes) for pair in zip(regions, votes, strict=True)]
    roles = [role if number else MAIN for role, number in zip(roles, numbers, strict=True)]
    body = sum(region.area.area for region in regions if region.is_closed)
    roles = [AIR if role == MAIN and _is_web(one, body) else role for one, role in zip(regions, roles, strict=True)]
    has_say = np.array([region.leader is None for region in regions])
    if is_human:
        _dress(regions, roles, votes[:, ROLES.index(SKIN)] * has_say)
    for at, region in enumerate(regions):
        if region.leader is not None and roles[at] != AIR and not (region.is_closed and roles[region.leader] == AIR):
            roles[at] = roles[region.leader]
    _show_main(regions, roles, areas, (votes[:, ROLES.index(MAIN)] + 0.05) * areas * has_say)
    return roles


def _role(region: Region, vote: Votes, is_human: bool, keeps_holes: bool) -> str:
    chances = dict(zip(ROLES, vote.tolist(), strict=True))
    air = chances.pop(AIR)
    if air > (SURELY_A_HOLE if region.is_closed else LIKELY_A_GAP):
        return AIR if keeps_holes or not region.is_closed else LIGHT
    if not is_human:
        del chances[SKIN], chances[HAIR]
    best = max(chances, key=chances.__getitem__)
    return best if chances[best] > SURE_ENOUGH * sum(chances.values()) else MAIN


def _is_web(region: Region, body: float) -> bool:
    """The slot between two whiskers or stick legs, on a body of that area. A leg with no foot looks the same."""
    is_slot = not region.is_closed and region.leader is None and region.openness > WEB_OPENNESS
    return is_slot and region.area.area < LARGEST_WEB * body and _roundness(region.area.convex_hull) < ROUNDEST_WEB


def _roundness(shape: BaseGeometry) -> float:
    return 4 * np.pi * shape.area / shape.convex_hull.length**2


def _dress(regions: Sequence[Region], roles: list[str], skin_votes: Votes) -> None:
    """A person's face is of skin. Nothing below it has a skin's colour but the hands, and with no face nothing has."""
    shapes = np.array([shapely.Polygon(region.area.exterior) for region in regions])
    left, top, right, bottom = shapely.bounds(shapes).T
    uprightness = (1.5 * (bottom - top) / (right - left)).clip(max=1)
    roundness = np.array([_roundness(shape) for shape in shapes]) * uprightness
    claims = skin_votes * shapely.area(shapes) ** 0.5 * roundness**2 * (roundness > LEAST_ROUND)
    chin, largest_hand = -np.inf, 0.0
    if skin_votes[face := claims.argmax()] > FAINTEST_FACE and claims[face]:
        roles[face], size = SKIN, shapes[face].area
        chin, largest_hand = shapes[face].bounds[3], LARGEST_HAND * size
    bare = BARE if largest_hand else (*BARE, HAIR)
    for at, shape in enumerate(shapes):
        if roles[at] in bare and shape.centroid.y > chin and shape.area > largest_hand:
            roles[at] = MAIN


def _show_main(regions: Sequence[Region], roles: list[str], areas: NDArray[np.float64], claims: Votes) -> None:
    """The doodle's own colour must be seen, so the regions with the best claim take it until it is."""
    is_free = ~np.isin(roles, (AIR, SKIN, HAIR))
    for chosen in np.argsort(-claims, kind="stable"):
        if areas[np.equal(roles, MAIN)].sum() >= LEAST_MAIN * areas[is_free].sum():
            return
        if is_free[chosen]:
            for at, region in enumerate(regions):
                if is_free[at] and chosen in (at, region.leader):
                    roles[at] = MAIN
