"""Tells from the last page's boxes what rested on what, so that it stays there when the text is silent."""

from taletorium.layout.geometry import TOUCHING, gaps, shared_area
from taletorium.layout.scene import Box, Link
from taletorium.layout.traits import WEARABLE, Traits, Zone

MOSTLY = 0.75
FRONT_ROW = 0.78


def resting_relation(item: Box, traits: Traits, other: Box, other_traits: Traits) -> str | None:
    """How `item` rests on `other`, if it does. In "wear" and "hold" the other is the subject."""
    across, down = gaps(item, other)
    if across > 0 or down > TOUCHING or traits.zone == Zone.FLAT:
        return None
    is_centred = other.x0 <= item.x <= other.x1
    foot = (item.y1 - other.y0) / other.height
    if other_traits.is_being and not traits.is_being and not traits.is_fixture:
        if is_centred and traits.shape in WEARABLE:
            return "wear"
        if item.area < other.area / 2 and foot > 0.35 and item.y < other.y0 + 0.7 * other.height:
            return "hold"
    if not is_centred or foot > 1 or (traits.is_fixture and other_traits.zone != Zone.FLAT):
        return None
    if other_traits.zone == Zone.FLAT:
        return "in" if other_traits.water == "water" and traits.water != "afloat" else "on"
    if item.y1 > FRONT_ROW and other_traits.shape not in ("seat", "vessel", "ship"):  # it is on the ground nearby
        return None
    if item.area > 2 * other.area or (traits.zone == Zone.SKY and other_traits.zone != Zone.SKY and foot < 0.2):
        return None
    if foot < 0.25 or ((other_traits.shape == "seat" or other_traits.is_being) and foot < 0.7):
        return "on"
    is_inside = shared_area(item, other) > MOSTLY * item.area or other_traits.shape in ("vessel", "ship")
    is_at_the_trunk = other_traits.shape == "tree" and foot > 0.8
    return "in" if is_inside and not is_at_the_trunk and not other_traits.is_being else None


def resting_link(item: int, relation: str, support: int) -> Link:
    return Link(support, relation, item) if relation in ("wear", "hold") else Link(item, relation, support)
