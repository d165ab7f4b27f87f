"""Where one doodle goes on another: in the hand, on the head, in the boat."""

from typing import NamedTuple

from taletorium.layout.scene import Box
from taletorium.layout.traits import Traits, Zone

UPRIGHT = 1.05  # a wider creature is seen from the side, with its head at the front
NO_BACK = 0.82  # a narrower one would have its face covered by a rider


class Spot(NamedTuple):
    """All in shares of the parent's box."""

    level: float  # of the child's feet, from the parent's top
    width: float  # the most that the child may take
    height: float
    ahead: float = 0.0  # from the parent's middle, the way it faces
    is_behind: bool = False
    is_hand: bool = False
    is_fitted: bool = False  # the child grows to fill it
    slope: float = 0.0  # how much lower it is away from the middle


TOP = Spot(0.06, 1.2, 1.7)
SEAT = Spot(0.5, 0.8, 1.4)
PEAK = Spot(0.2, 0.6, 0.8, slope=1.5)
BACK = Spot(0.45, 0.55, 0.8, ahead=-0.12)
HEAD = Spot(0.05, 0.9, 0.5)
CROWN = Spot(0.45, 0.65, 0.45)
INSIDE = Spot(0.85, 0.7, 0.7)
VESSEL = Spot(0.85, 0.75, 1.6, is_behind=True)
DECK = Spot(0.8, 0.6, 0.62)
DOOR = Spot(0.995, 0.55, 0.55)
SURFACE = Spot(0.62, 0.6, 3.0)
BENEATH = Spot(1.04, 0.6, 0.58)
SHADE = Spot(1.1, 0.6, 0.58, ahead=0.3)
OVERHEAD = Spot(-0.12, 2.0, 3.0)
COVER = Spot(0.08, 1.5, 0.8, is_fitted=True)
HANGING = Spot(0.85, 0.5, 0.45, ahead=0.32)
HAND = Spot(0.6, 0.8, 0.48, is_hand=True)
RAISED = Spot(0.1, 1.3, 0.7, is_hand=True, is_fitted=True)

_WORN_UPRIGHT = {
    "hat": Spot(0.1, 0.62, 0.36, is_fitted=True),
    "glasses": Spot(0.3, 0.6, 0.2, is_fitted=True),
    "collar": Spot(0.62, 0.5, 0.22, is_fitted=True),
    "clothes": Spot(0.85, 0.85, 0.42, is_fitted=True),
    "shoes": Spot(1.02, 0.6, 0.22, is_fitted=True),
}
_WORN_SIDEWAYS = {
    "hat": Spot(0.14, 0.34, 0.45, 0.28, is_fitted=True),
    "glasses": Spot(0.35, 0.3, 0.25, 0.3, is_fitted=True),
    "collar": Spot(0.68, 0.25, 0.3, 0.2, is_fitted=True),
    "clothes": Spot(0.8, 0.42, 0.5, -0.05, is_fitted=True),
    "shoes": Spot(1.02, 0.3, 0.25, 0.15, is_fitted=True),
}


def spot_for(relation: str, child: Traits, parent: Traits, parent_aspect: float) -> Spot:
    """`relation` reads from the child to the parent, but for "hold" and "wear"."""
    is_upright = parent_aspect < UPRIGHT
    match relation:
        case "hold":
            return RAISED if child.shape == "canopy" else HAND
        case "wear":
            worn = _WORN_UPRIGHT if is_upright else _WORN_SIDEWAYS
            return worn.get(child.shape, worn["hat"])
        case "above":
            return COVER if child.shape in ("canopy", "hat") else OVERHEAD
        case "under":
            return SHADE if parent.shape == "tree" else BENEATH
        case "hang from":
            return HANGING
    if parent.zone == Zone.FLAT:
        return SURFACE
    if parent.is_being and relation != "in":
        return HEAD if parent_aspect < NO_BACK else BACK
    if by_shape := {"tree": CROWN, "seat": SEAT, "ship": DECK, "hill": PEAK}.get(parent.shape):
        return by_shape
    if parent.shape == "vessel" and (relation != "on" or parent.water == "afloat"):
        return VESSEL
    if relation == "in":
        return DOOR if parent.shape == "building" else VESSEL if parent.shape in ("hat", "shoes") else INSIDE
    return PEAK if parent.zone == Zone.DISTANCE else TOP


def room_in(spot: Spot, parent: Box, aspect: float, sharers: int) -> float:
    """The greatest height that a child of this aspect may have there."""
    width = spot.width if spot.is_hand else min(spot.width, max(spot.width, 1.05) / sharers)
    return min(spot.height * parent.height, width * parent.width / aspect)


def box_at(spot: Spot, parent: Box, flipped: bool, size: tuple[float, float], turn: int, sharers: int) -> Box:
    """The box of the child whose `turn` it is, of those who share the spot."""
    (width, height), facing = size, -1 if flipped else 1
    bottom = parent.y0 + spot.level * parent.height
    if spot.is_hand:
        side = facing if turn % 2 == 0 else -facing
        bottom = min(bottom + height / 2 + turn // 2 * parent.height / 2.5, parent.y1)
        return Box.standing(parent.x + side * (parent.width / 2 + 0.3 * width), bottom, width, height)
    ahead = spot.ahead if sharers == 1 else max(spot.width, 1.05) * (0.5 - (turn + 0.5) / sharers)
    bottom += spot.slope * abs(ahead) * parent.height
    if spot.is_behind:  # its face must show over the rim
        bottom = min(bottom, parent.y0 + 0.35 * height)
    return Box.standing(parent.x + facing * ahead * parent.width, bottom, width, height)
