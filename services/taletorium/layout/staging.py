"""Reads a scene's edges as a picture would: who rests on whom, and which relations are left for the search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from taletorium.layout.geometry import miss
from taletorium.layout.relate import resting_link, resting_relation
from taletorium.layout.scene import Item, Link
from taletorium.layout.spots import Spot, spot_for
from taletorium.layout.traits import WEARABLE, Traits, Zone

# An item rests on one thing only, and the lowest number wins: what is both worn and on a table is worn.
ATTACHING = {"wear": 0, "ride": 1, "hold": 2, "on": 3, "in": 3, "hang from": 4, "under": 5, "above": 6}
SHARERS = 4
DEEPEST = 5
PORTABLE, ROOMY, STURDY = 0.27, 0.2, 0.16
HOLLOW = ("vessel", "hat", "shoes")
NEAR_ITS_SPOT = 0.3


class Attachment(NamedTuple):
    parent: int
    spot: Spot
    # Whether it was already there on the page before, and so keeps its place on the parent.
    is_kept: bool


@dataclass
class Staging:
    items: Sequence[Item]
    traits: Sequence[Traits]
    attachments: dict[int, Attachment] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)

    def children(self, parent: int) -> list[int]:
        return [child for child, attachment in self.attachments.items() if attachment.parent == parent]

    def sharers(self, parent: int, spot: Spot) -> list[int]:
        return [child for child in self.children(parent) if self.attachments[child].spot == spot]

    def storeys(self, item: int) -> int:
        """How many stand on one another, from this one up."""
        return 1 + max(map(self.storeys, self.children(item)), default=0)

    def lineage(self, item: int) -> list[int]:
        """The item, what it rests on, and so on down to the one that rests on nothing."""
        return [item, *self.lineage(self.attachments[item].parent)] if item in self.attachments else [item]


def stage(items: Sequence[Item], traits: Sequence[Traits], links: Sequence[Link]) -> Staging:
    staging = Staging(items, traits)
    stated = list(dict.fromkeys(_as_drawn(link, traits) for link in links if link.subject != link.object))
    attaching = sorted((link for link in stated if link.relation in ATTACHING), key=lambda x: _rank(x, traits))
    attached = [link for link in attaching if _attach(staging, link)]
    staging.links = [link for link in stated if link not in attached]
    for link in _as_before(staging, stated):
        _attach(staging, link, is_kept=True)
    for link in _afloat(staging):
        _attach(staging, link)
    # Those who were there first move along for a newcomer.
    taken = {(parent, spot) for parent, spot, is_kept in staging.attachments.values() if not is_kept}
    for child, (parent, spot, _) in staging.attachments.items():
        if (parent, spot) in taken:
            staging.attachments[child] = Attachment(parent, spot, is_kept=False)
    return staging


def _rank(link: Link, traits: Sequence[Traits]) -> tuple[int, float]:
    """Of two supports, a being takes the roomier, and a cake its plate rather than the table."""
    room = traits[link.object].true_extent
    return ATTACHING[link.relation], -room if traits[link.subject].is_being else room


def _as_drawn(link: Link, traits: Sequence[Traits]) -> Link:
    """What can be drawn of an edge: nobody holds a castle, and to be in a forest is to stand by its tree."""
    a, relation, b = link
    subject, target = traits[a], traits[b]
    match relation:
        case "contain":
            return _as_drawn(Link(b, "in", a), traits)
        case "wear" if not subject.is_being:  # "the hat was put on the table"
            return _as_drawn(Link(a, "on", b), traits)
        case "hold" if not subject.is_being:
            return _as_drawn(Link(b, "in", a), traits)
        case "hold" | "wear" if not _can_carry(subject, target):
            return Link(a, "face", b)
        case "in" if subject.is_being and target.shape in ("clothes", "glasses", "collar"):
            return Link(a, "wear", b)
        case "in" if subject.is_being and target.zone == Zone.SKY and not target.shape:  # nobody shows inside a cloud
            return _as_drawn(Link(a, "on", b), traits)
        case "on" | "in" | "ride" if target.shape == "place" or not _can_rest(subject, target):
            return Link(a, "beside", b)
        case "on" | "in" | "ride" | "above" if subject.is_being and not _can_bear(target, subject, relation):
            return Link(a, "beside", b)
        case "on" if target.is_being and subject.shape in WEARABLE:
            return Link(b, "wear", a)
        case "in" if target.is_being and not subject.is_being and _can_carry(target, subject):
            return Link(b, "hold", a)
        case "above" if target.zone == Zone.FLAT and subject.is_fixture:
            return Link(a, "on", b)
        case "above" if subject.is_fixture or target.zone == Zone.SKY:
            return Link(b, "under", a)
        case "under" if target.zone == Zone.FLAT:
            return Link(a, "in", b)
        case "under" if target.zone in (Zone.SKY, Zone.AIR) or target.shape in ("canopy", "hat"):
            return Link(b, "above", a)
    return link


def _can_carry(carrier: Traits, load: Traits) -> bool:
    if load.is_being:
        return load.true_extent < 0.7 * carrier.true_extent
    return not load.is_fixture and load.true_extent < max(PORTABLE, 0.7 * carrier.true_extent)


def _can_rest(item: Traits, support: Traits) -> bool:
    return item.zone != Zone.FLAT and (support.is_fixture or not item.is_fixture)


def _can_bear(support: Traits, being: Traits, relation: str) -> bool:
    """An ant may stand on an apple, and a bear may not. What is made to be sat on or in grows to fit."""
    if support.is_label:
        return False
    is_for_sitting = support.shape in ("seat", "ship") or (relation == "in" and support.shape in HOLLOW)
    is_large = support.is_fixture or support.is_being or support.zone == Zone.SKY
    return is_large or is_for_sitting or support.true_extent >= min(STURDY, being.true_extent)


def _attach(staging: Staging, link: Link, is_kept: bool = False) -> bool:
    is_inverse = link.relation in ("hold", "wear")
    child, parent = (link.object, link.subject) if is_inverse else (link.subject, link.object)
    items, traits = staging.items, staging.traits
    spot = spot_for(link.relation, traits[child], traits[parent], items[parent].aspect)
    lineage = staging.lineage(parent)
    if child in staging.attachments or child in lineage or items[child].pinned:
        return False
    if len(lineage) + staging.storeys(child) > DEEPEST:
        return False
    # The sun is not lowered to what it shines on, nor a house lifted by what it stands under.
    if link.relation in ("above", "under") and (traits[child].zone == Zone.SKY or traits[child].is_fixture):
        return False
    is_cramped = traits[parent].true_extent < min(traits[child].true_extent, ROOMY)
    if not is_kept and len(staging.sharers(parent, spot)) >= (1 if is_cramped and traits[child].is_being else SHARERS):
        return False
    if not is_kept and (was := items[child].box) and (support := items[parent].box):
        stray = abs(was.y1 - support.y0 - spot.level * support.height) / max(support.height, was.height)
        holds = miss(support, link.relation, was) if is_inverse else miss(was, link.relation, support)
        is_kept = bool(holds == 0 and stray < NEAR_ITS_SPOT)
    staging.attachments[child] = Attachment(parent, spot, is_kept)
    return True


def _as_before(staging: Staging, stated: list[Link]) -> Iterator[Link]:
    """A hat stays on its head, and an owl in its tree, until the text says something else of it."""
    on_stage = {number: item.box for number, item in enumerate(staging.items) if item.box}
    movers = {link.subject for link in stated if link.relation not in ("face", "hold", "wear")}
    pairs = {frozenset((link.subject, link.object)) for link in stated if link.relation != "face"}
    for child, box in on_stage.items():
        for parent in sorted(on_stage, key=lambda other: on_stage[other].area):
            if child not in movers and parent != child and {child, parent} not in pairs:
                relation = resting_relation(box, staging.traits[child], on_stage[parent], staging.traits[parent])
                if relation and not staging.traits[parent].is_label:
                    yield resting_link(child, relation, parent)


def _afloat(staging: Staging) -> Iterator[Link]:
    """Boats and fish take to the water, when either is new to the page."""
    items = staging.items
    waters = [number for number, traits in enumerate(staging.traits) if traits.water == "water"]
    for number, traits in enumerate(staging.traits):
        for water in waters if traits.water == "afloat" else []:
            if items[number].box is None or items[water].box is None:
                yield Link(number, "on", water)
