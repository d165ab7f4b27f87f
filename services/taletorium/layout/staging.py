"""Reads a scene's edges as a picture would: who rests on whom, and which relations are left for the search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

from taletorium.layout.geometry import SLIP, miss
from taletorium.layout.resting import resting_link, resting_relation
from taletorium.layout.scene import HORIZON, Box, Item, Link
from taletorium.layout.spots import Spot, level_of, spot_for
from taletorium.layout.traits import WEARABLE, Traits, Zone

# An item rests on one thing only, and the lowest number wins: what is both worn and on a table is worn.
ATTACHING = {"wear": 0, "ride": 1, "hold": 2, "on": 3, "in": 3, "hang from": 4, "under": 5, "above": 6}
IN_CONTACT = ATTACHING.keys() - {"under", "above"}
SHARERS = 4
DEEPEST = 5
PORTABLE, ROOMY = 0.27, 0.2
HOLLOW = ("vessel", "hat", "shoes")
AT_ITS_SPOT, NEAR_ITS_SPOT = 0.04, 0.3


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
    # Every edge as it is to be drawn, and those of them that no attachment makes true.
    stated: list[Link] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    def children(self, parent: int) -> list[int]:
        return [child for child, attachment in self.attachments.items() if attachment.parent == parent]

    def sharers(self, parent: int, spot: Spot) -> list[int]:
        return [child for child in self.children(parent) if self.attachments[child].spot == spot]

    def family(self, item: int) -> list[int]:
        """The item and all that rests on it."""
        return [item, *(member for child in self.children(item) for member in self.family(child))]

    def has_being(self, item: int) -> bool:
        return any(self.traits[member].is_being for member in self.family(item))

    def storeys(self, item: int) -> int:
        """How many stand on one another, from this one up."""
        return 1 + max(map(self.storeys, self.children(item)), default=0)

    def lineage(self, item: int) -> list[int]:
        """The item, what it rests on, and so on down to the one that rests on nothing."""
        return [item, *self.lineage(self.attachments[item].parent)] if item in self.attachments else [item]


def stage(items: Sequence[Item], traits: Sequence[Traits], links: Sequence[Link]) -> Staging:
    staging = Staging(items, traits)
    drawn = (link for link in links if link.subject != link.object and not is_shown_by_backdrop(link, traits))
    stated = list(dict.fromkeys(_as_drawn(link, traits) for link in drawn))
    attaching = sorted((link for link in stated if _can_attach(link, traits)), key=lambda x: _rank(x, traits))
    attached = [link for link in attaching if _attach(staging, link)]
    left_out = [link for link in attaching if link not in attached and _is_cramped(link, staging)]
    staging.stated = [link._replace(relation="beside") if link in left_out else link for link in stated]
    staging.links = [link for link in staging.stated if link not in attached]
    for link in _as_before(staging, stated):
        _attach(staging, link, is_kept=True)
    for link in _by_nature(staging):
        _attach(staging, link)
    # Those who were there first move along for a newcomer.
    taken = {(parent, spot) for parent, spot, is_kept in staging.attachments.values() if not is_kept}
    for child, (parent, spot, _) in staging.attachments.items():
        if (parent, spot) in taken:
            staging.attachments[child] = Attachment(parent, spot, is_kept=False)
    return staging


def is_shown_by_backdrop(link: Link, traits: Sequence[Traits]) -> bool:
    """On a page in the forest, nobody need huddle under its one tree to be in it."""
    return traits[link.object].is_setting and link.relation in ("in", "on", "under")


def _rank(link: Link, traits: Sequence[Traits]) -> tuple[int, float]:
    """Of two supports, a being takes the roomier, and a cake its plate rather than the table. A building comes last."""
    room = 0 if traits[link.object].shape == "building" else traits[link.object].true_extent
    return ATTACHING[link.relation], -room if traits[link.subject].is_being else room or 1


def _as_drawn(link: Link, traits: Sequence[Traits]) -> Link:
    """An edge as a picture shows it: a hat on a head is worn, and one who is in the sun is under it."""
    a, relation, b = link
    subject, target = traits[a], traits[b]
    match relation:
        case "contain":
            return _as_drawn(Link(b, "in", a), traits)
        case "wear" if not subject.is_being and subject.shape in WEARABLE:  # "the hat was put on the table"
            return _as_drawn(Link(a, "on", b), traits)
        case "hold" if not subject.is_being and subject.shape in HOLLOW:
            return _as_drawn(Link(b, "in", a), traits)
        case "in" if subject.is_being and target.shape in ("clothes", "glasses", "collar"):
            return Link(a, "wear", b)
        case "in" if target.shape == "place" and target.zone == Zone.SKY:
            return Link(b, "above", a)
        case "on" if target.is_being and subject.shape in WEARABLE:
            return Link(b, "wear", a)
        case "in" if target.is_being and not subject.is_being:
            return Link(b, "hold", a)
        case "above" if target.zone == Zone.FLAT and subject.is_fixture and subject.zone != Zone.SKY:
            return Link(a, "on", b)
        case "under" if target.zone == Zone.FLAT and target.water == "water":
            return Link(a, "in", b)
        case "under" if target.zone in (Zone.SKY, Zone.AIR) or target.shape in ("canopy", "hat"):
            return Link(b, "above", a)
    return link


def _can_attach(link: Link, traits: Sequence[Traits]) -> bool:
    """Nobody carries a castle, and a sun is not lowered to what it shines on. Such edges are left to the search."""
    subject, target = traits[link.subject], traits[link.object]
    match link.relation:
        case "hold" | "wear" if target.is_being:  # a cat is carried, but a dog stands by
            most = min(0.7 * subject.true_extent, max(ROOMY, subject.true_extent / 2))
            return subject.is_being and target.true_extent < most
        case "hold" | "wear":
            return not target.is_fixture and target.true_extent < max(PORTABLE, 0.7 * subject.true_extent)
        case "above" | "under":
            return subject.zone != Zone.SKY and not subject.is_fixture and target.zone != Zone.SKY
    can_bear = target.is_fixture or not subject.is_fixture
    return link.relation in ATTACHING and subject.zone != Zone.FLAT and target.shape != "place" and can_bear


def child_and_parent(link: Link) -> tuple[int, int]:
    return (link.object, link.subject) if link.relation in ("hold", "wear") else (link.subject, link.object)


def _attach(staging: Staging, link: Link, is_kept: bool = False) -> bool:
    child, parent = child_and_parent(link)
    items, traits = staging.items, staging.traits
    spot = spot_for(link.relation, traits[child], traits[parent], items[parent])
    lineage = staging.lineage(parent)
    if child in staging.attachments or child in lineage or items[child].pinned:
        return False
    if len(lineage) + staging.storeys(child) > DEEPEST:
        return False
    if not is_kept and (len(staging.sharers(parent, spot)) >= SHARERS or _is_cramped(link, staging)):
        return False
    if (was := items[child].box) and (support := items[parent].box):
        is_by_a_child = not (items[child].may_settle and items[parent].may_settle)
        stray = 0 if is_by_a_child else _stray(was, spot, items[parent], support)
        boxes = {child: was, parent: support}
        holds = miss(boxes[link.subject], link.relation, boxes[link.object]) <= SLIP * is_by_a_child
        # One who only happens to stand before a bridge or a hill is not on it.
        if is_kept and was.y1 > HORIZON + 0.08 and stray > AT_ITS_SPOT and traits[parent].zone != Zone.FLAT:
            return False
        is_kept = is_kept or bool(holds and stray < NEAR_ITS_SPOT)
    staging.attachments[child] = Attachment(parent, spot, is_kept)
    return True


def _is_cramped(link: Link, staging: Staging) -> bool:
    """A stool has room for one bear, and the next stands beside it."""
    being, support = staging.traits[link.subject], staging.traits[link.object]
    is_taken = any(staging.traits[other].is_being for other in staging.children(link.object))
    is_small = support.true_extent < min(being.true_extent + 0.01, ROOMY) and support.shape != "tuft"
    return link.relation in ("on", "ride", "in") and being.is_being and is_small and is_taken


def _stray(box: Box, spot: Spot, parent: Item, support: Box) -> float:
    """How far its feet are from the level of its spot, in shares of the taller box."""
    ahead = (box.x - support.x) / support.width * (-1 if parent.flipped else 1)
    level = support.y0 + level_of(spot, parent.outline, ahead) * support.height
    return max(box.y1 - level, 0 if spot.is_behind else level - box.y1) / max(support.height, box.height)


def _as_before(staging: Staging, stated: list[Link]) -> Iterator[Link]:
    """A hat stays on its head, and an owl in its tree, until the text says something else of it."""
    on_stage = {number: item.box for number, item in enumerate(staging.items) if item.box}
    movers = {link.subject for link in stated if link.relation not in ("face", "hold", "wear")}
    pairs = {frozenset((link.subject, link.object)) for link in stated if link.relation != "face"}
    for child, box in on_stage.items():
        for parent in sorted(on_stage, key=lambda other: on_stage[other].area):
            if child not in movers and parent != child and {child, parent} not in pairs:
                relation = resting_relation(box, staging.traits[child], on_stage[parent], staging.traits[parent])
                if relation and _can_still_bear(parent, child, staging):
                    yield resting_link(child, relation, parent)


def _can_still_bear(parent: int, child: int, staging: Staging) -> bool:
    """Whoever was in the sock gets out when someone else puts it on."""
    traits, attachment = staging.traits[parent], staging.attachments.get(parent)
    is_taken = attachment and attachment.spot.is_fitted and staging.traits[child].is_being
    return not (traits.is_label or traits.is_setting or traits.shape == "place" or is_taken)


def _by_nature(staging: Staging) -> Iterator[Link]:
    """Boats and fish take to the water, and a window goes on its house, when either is new to the page."""
    for (a, one), (b, other) in permutations(enumerate(staging.traits), 2):
        floats = one.water == "afloat" and other.water == "water"
        fits = one.shape in ("door", "window") and other.shape == "building" and other.zone == Zone.SCENERY
        is_new = staging.items[a].box is None or staging.items[b].box is None
        if is_new and not other.is_setting and (floats or (fits and not staging.children(a))):
            yield Link(a, "on" if floats else "in", b)


def is_out_of_reach(link: Link, staging: Staging) -> bool:
    """The moon stays in the sky, whoever is said to be beside it."""
    a, b = (staging.traits[staging.lineage(end)[-1]].zone == Zone.SKY for end in (link.subject, link.object))
    return a != b and link.relation in ("beside", "face", "follow", "hold")
