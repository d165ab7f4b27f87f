"""Where one doodle goes on another: in the hand, on the head, in the boat."""

from typing import NamedTuple

from taletorium.layout.outline import face_of, is_side_on
from taletorium.layout.scene import Box, Item, Outline
from taletorium.layout.traits import Traits, Zone

STURDY = 0.16
LOWEST_TOP = 0.8


class Spot(NamedTuple):
    """All in shares of the parent's box."""

    level: float  # of the child's feet, from the parent's top
    width: float  # the most that the child may take
    height: float
    ahead: float = 0.0  # from the parent's middle, the way it faces
    is_behind: bool = False
    is_hand: bool = False
    is_fitted: bool = False  # the child grows to fill it
    is_on_top: bool = False  # the level is from the parent's own top edge there, and not from its box's


TOP = Spot(0.06, 1.2, 1.7, is_on_top=True)
PERCH = Spot(0.25, 3.0, 3.5, is_on_top=True)
SEAT = Spot(0.55, 0.8, 1.4)
PEAK = Spot(0.12, 0.6, 1.2, is_on_top=True)
CROWN = Spot(0.48, 0.65, 0.48)
PLATFORM = Spot(0.6, 0.5, 0.36, ahead=0.24)
INSIDE = Spot(0.85, 0.7, 0.7)
VESSEL = Spot(0.85, 0.75, 1.7, is_behind=True)
AMID = Spot(0.95, 2.2, 2.6, is_behind=True)
DECK = Spot(0.8, 0.6, 0.62)
DOOR = Spot(1.03, 0.55, 0.6)
SURFACE = Spot(0.62, 0.6, 3.0)
BENEATH = Spot(1.04, 0.6, 0.58)
SHADE = Spot(1.12, 0.62, 0.62, ahead=0.32)
OVERHEAD = Spot(-0.12, 2.0, 3.0)
COVER = Spot(0.08, 1.5, 0.8, is_fitted=True)
HANGING = Spot(0.85, 0.5, 0.45, ahead=0.32)
HAND = Spot(0.64, 0.8, 0.45, is_hand=True)
RAISED = Spot(0.1, 1.3, 0.7, is_hand=True, is_fitted=True)

_FITTINGS = {"window": Spot(0.82, 0.34, 0.3, 0.2), "door": Spot(1, 0.34, 0.44, -0.17)}
_BY_SHAPE = {"tree": CROWN, "seat": SEAT, "ship": DECK, "hill": PEAK, "tuft": AMID, "platform": PLATFORM}


def spot_for(relation: str, child: Traits, parent: Traits, parent_item: Item) -> Spot:
    """`relation` reads from the child to the parent, but for "hold" and "wear"."""
    match relation:
        case "hold":
            return RAISED if child.shape == "canopy" else HAND
        case "wear":
            return _worn(child.shape, parent_item)
        case "above":
            return COVER if child.shape in ("canopy", "hat") else OVERHEAD
        case "under":
            return SHADE if parent.shape == "tree" else BENEATH
        case "hang from":
            return HANGING
    if child.shape in _FITTINGS and parent.shape == "building":
        return _FITTINGS[child.shape]
    if parent.zone == Zone.FLAT:
        return SURFACE
    if parent.is_being and relation != "in":
        return _mounted(parent_item)
    if relation == "in" and parent.zone == Zone.SKY and not parent.shape:  # up to the waist in a cloud
        return VESSEL
    if by_shape := _BY_SHAPE.get(parent.shape):
        return by_shape
    if parent.shape == "vessel" and (relation != "on" or parent.water == "afloat"):
        return VESSEL
    is_too_small = child.is_being and parent.true_extent < min(STURDY, child.true_extent)
    if relation != "in":
        return PEAK if parent.zone == Zone.DISTANCE else PERCH if is_too_small or parent.is_label else TOP
    if parent.shape in ("hat", "shoes") or (parent.is_label and not child.is_being):
        return VESSEL
    return DOOR if parent.shape in ("building", "door") else AMID if is_too_small or parent.is_label else INSIDE


def _worn(shape: str, wearer: Item) -> Spot:
    face, breadth = face_of(wearer), 0.55 if is_side_on(wearer) else 1.0
    ahead = face.x - 0.5
    match shape:
        case "glasses":
            return Spot(face.y + 0.03, 0.6 * breadth, 0.2, ahead, is_fitted=True)
        case "collar":
            return Spot(min(face.y1 + 0.2, 0.9), 0.5 * breadth, 0.22, 0.7 * ahead, is_fitted=True)
        case "clothes" if is_side_on(wearer):
            return Spot(0.8, 0.42, 0.5, -0.05, is_fitted=True)
        case "clothes":
            return Spot(0.9, 0.85, max(0.9 - face.y1, 0.2), is_fitted=True)
        case "shoes":
            return Spot(1.02, 0.6 * breadth, 0.22, 0.5 * ahead, is_fitted=True)
    forehead = (wearer.outline.features or face).y0 - wearer.outline.top_at(0.5 + 0.85 * ahead)
    return Spot(min(max(forehead - 0.03, 0), 0.12), 0.66 * breadth, 0.38, 0.85 * ahead, is_fitted=True, is_on_top=True)


def _mounted(mount: Item) -> Spot:
    """On the back of one who has a back to spare, and otherwise on the head."""
    if is_side_on(mount):
        return Spot(0.16, 0.55, 0.85, -0.1, is_on_top=True)
    return Spot(0.05, 0.9, 0.55, is_on_top=True)


def room_in(spot: Spot, parent: Box, aspect: float, sharers: int) -> float:
    """The greatest height that a child of this aspect may have there."""
    width = spot.width if spot.is_hand else min(spot.width, max(spot.width, 1.05) / sharers)
    return min(spot.height * parent.height, width * parent.width / aspect)


def level_of(spot: Spot, outline: Outline, ahead: float) -> float:
    return spot.level + (min(outline.top_at(0.5 + ahead), LOWEST_TOP - spot.level) if spot.is_on_top else 0)


def box_at(spot: Spot, item: Item, parent: Box, flipped: bool, size: tuple[float, float], turn: int, of: int) -> Box:
    """The box of the child whose `turn` it is, `of` those who share the spot on this item."""
    (width, height), facing = size, -1 if flipped else 1
    if spot.is_hand:
        level, side, reach = spot.level + turn // 2 / 2.5, facing * (-1) ** turn, 0.22
        if is_side_on(item):  # with no hands, it carries everything in its mouth
            level, side, reach = min(spot.level, face_of(item).y1 + 0.06) + 0.3 * turn, facing, 0.15
        bottom = min(parent.y0 + level * parent.height + height / 2, parent.y1)
        return Box.standing(parent.x + side * (parent.width / 2 + reach * width), bottom, width, height)
    ahead = spot.ahead if of == 1 else min(max(spot.width, 1.05), 1.2) * (0.5 - (turn + 0.5) / of)
    bottom = parent.y0 + level_of(spot, item.outline, ahead) * parent.height
    if spot.is_behind:  # its face must show over the rim
        bottom = min(bottom, parent.y0 + item.outline.top_at(0.5 + ahead) * parent.height / 2 + 0.35 * height)
    return Box.standing(parent.x + facing * ahead * parent.width, bottom, width, height)
