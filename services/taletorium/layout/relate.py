"""Reads a relation from where a thing was put."""

from collections.abc import Sequence

import numpy as np

from taletorium.layout.geometry import NEAR, TOUCHING, gaps, overlap, shared_area
from taletorium.layout.scene import Box, Item, Link
from taletorium.layout.traits import WEARABLE, Traits, Zone, traits_of

MOSTLY = 0.75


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
        if item.area < other.area / 2 and foot > 0.35 and item.y < other.y0 + 0.75 * other.height:
            return "hold"
    if not is_centred or foot > 1 or (traits.is_fixture and not other_traits.is_fixture):
        return None
    if other_traits.zone == Zone.FLAT:
        return "in" if other_traits.water == "water" and traits.water != "afloat" else "on"
    if item.area > 2 * other.area or (traits.zone == Zone.SKY and other_traits.zone != Zone.SKY and foot < 0.2):
        return None
    if foot < 0.25 or ((other_traits.shape == "seat" or other_traits.is_being) and foot < 0.7):
        return "on"
    is_inside = shared_area(item, other) > MOSTLY * item.area or other_traits.shape in ("vessel", "ship")
    is_at_the_trunk = other_traits.shape == "tree" and foot > 0.8
    return "in" if is_inside and not is_at_the_trunk and not other_traits.is_being else None


def relate(items: Sequence[Item]) -> list[Link]:
    """How the first item stands to the others: what it rests on, what rests on it, or else its nearest neighbour."""
    placed = {number: (item.box, traits_of(item)) for number, item in enumerate(items) if item.box}
    box, traits = placed.pop(0)
    others = sorted(placed, key=lambda other: (-overlap(box, placed[other][0]), placed[other][0].area))
    supports = [
        resting_link(0, name, other) for other in others if (name := resting_relation(box, traits, *placed[other]))
    ]
    links = supports[:1]
    for other in others:
        is_linked = any(other in (link.subject, link.object) for link in links)
        if not is_linked and (name := resting_relation(*placed[other], box, traits)):
            links.append(resting_link(other, name, 0))
    if links or not others:
        return links
    nearest = min(others, key=lambda other: np.hypot(*np.maximum(gaps(box, placed[other][0]), 0)))
    name = _neighbourly_relation(box, *placed[nearest])
    return [Link(0, name, nearest)] if name else []


def resting_link(item: int, relation: str, support: int) -> Link:
    return Link(support, relation, item) if relation in ("wear", "hold") else Link(item, relation, support)


def _neighbourly_relation(item: Box, other: Box, other_traits: Traits) -> str | None:
    if max(gaps(item, other)) > NEAR:
        return None
    if other.x0 <= item.x <= other.x1 or item.x0 <= other.x <= item.x1:
        if item.y1 < other.y:
            return "above"
        if item.y0 > other.y0 + other.height / 3 and not (other_traits.is_being or other_traits.zone == Zone.FLAT):
            return "under"
    return "beside"
