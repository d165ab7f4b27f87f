"""From a scene and the network's proposals to a composed page."""

from dataclasses import replace

import numpy as np

from taletorium.layout.geometry import Array
from taletorium.layout.groups import Groups
from taletorium.layout.options import options_for
from taletorium.layout.scene import WIDTH, Box, Item, Link, Placement, Scene
from taletorium.layout.search import Search
from taletorium.layout.staging import Staging, stage
from taletorium.layout.traits import Traits, Zone, traits_of, visible

CROWD = 14  # with more groups than this, only one proposal is refined
MISSHAPEN = 0.01
NUDGE = 0.08
WITHOUT_CAST, LEAD_EXTENT = 1.15, 0.3
LOPSIDED = 0.3  # by how much one side's empty margin is wider than the other's
LAYERS = {Zone.SKY: -3.0, Zone.DISTANCE: -2.0, Zone.FLAT: -1.0}


def compose(scene: Scene, proposals: Array) -> list[Placement]:
    """One placement for each item, from back to front. `proposals` holds poses as (proposal, item, 3)."""
    if not scene.items:
        return []
    items = [_in_shape(item) for item in scene.items]
    traits = [traits_of(item, extent) for item, extent in zip(items, proposals[..., 2].mean(0).tolist(), strict=True)]
    if not any(item.is_cast for item in items):
        traits = _with_leads(items, traits)
    staging = stage(items, traits, scene.links)
    groups = Groups(staging)
    # Newcomers choose first and scenery last, so that it is the fox who walks to the house.
    roots = sorted(groups.roots, key=lambda root: (items[root].box is not None, traits[root].is_fixture))
    options = [options_for(root, groups) for root in roots]
    search = Search(staging, options)
    _, choices = min(map(search.refine, _varied(proposals, scene)[: 1 if len(roots) > CROWD else None]))

    chosen = list(zip(options, choices, strict=True))
    rough = {
        n: Box(*box)
        for group, choice in chosen
        for n, box in zip(group.members, group.boxes[choice].tolist(), strict=True)
    }
    flips = _flips(staging, scene.links, rough)
    placements = []
    for group, choice in sorted(chosen, key=lambda pair: _depth(pair[0].root, staging, rough)):
        boxes = groups.build(group.root, rough[group.root], flips, float(group.scales[choice]))
        placements += [Placement(number, box.on_canvas(), flips[number]) for number, box in boxes.items()]
    return _centred(placements, items)


def _with_leads(items: list[Item], traits: list[Traits]) -> list[Traits]:
    """A fable has no cast, so its characters take the room: even a page of mice has one as large as a hero."""
    leads = [number for number, item in enumerate(items) if item.is_character and traits[number].is_being]
    zoom = max(WITHOUT_CAST, LEAD_EXTENT / max((traits[number].extent for number in leads), default=1))
    return [replace(t, extent=t.extent * zoom, is_lead=True) if n in leads else t for n, t in enumerate(traits)]


def _centred(placements: list[Placement], items: list[Item]) -> list[Placement]:
    """When all who are left stand to one side, the view turns to them. Not if a child has put something there."""
    left, right = min(box.x0 for _, box, _ in placements), WIDTH - max(box.x1 for _, box, _ in placements)
    if abs(left - right) < LOPSIDED or any(item.pinned or (item.box and not item.may_settle) for item in items):
        return placements
    shift = (right - left) / 2
    return [p._replace(box=p.box._replace(x0=p.box.x0 + shift, x1=p.box.x1 + shift)) for p in placements]


def _varied(proposals: Array, scene: Scene) -> Array:
    """The seed nudges each proposal, and mirrors half of the pages that have no left and right yet."""
    random, varied = np.random.default_rng(scene.seed), proposals.copy()
    has_sides = any(item.box for item in scene.items) or any(x.relation in ("left of", "right of") for x in scene.links)
    if random.random() < 0.5 and not has_sides:
        varied[..., 0] = WIDTH - varied[..., 0]
    varied[..., 0] += random.normal(0, NUDGE, varied.shape[:2])
    return varied


def _in_shape(item: Item) -> Item:
    """An old box that is too small, or not of the doodle's shape, is mended where it stands."""
    if item.box is None or item.pinned:
        return item
    height = visible((item.box.area / item.aspect) ** 0.5, item.aspect)
    mended = Box.standing(item.box.x, item.box.y1, height * item.aspect, height).on_canvas()
    is_large_enough = min(item.box.width / WIDTH, item.box.height) >= 0.04
    is_true = abs(item.box.width / item.box.height / item.aspect - 1) < MISSHAPEN
    return item if is_large_enough and is_true else replace(item, box=mended)


def _flips(staging: Staging, links: list[Link], boxes: dict[int, Box]) -> dict[int, bool]:
    """An unmirrored doodle faces right. Only beings turn, and what they wear or carry turns with them."""
    flips: dict[int, bool] = {}
    for number in sorted(boxes, key=lambda number: len(staging.lineage(number))):
        item, attachment = staging.items[number], staging.attachments.get(number)
        flips[number] = item.flipped
        if item.pinned:
            continue
        if attachment and staging.traits[attachment.parent].is_being and attachment.spot.level >= 0:
            has_turned = flips[attachment.parent] != staging.items[attachment.parent].flipped
            flips[number] = item.flipped != has_turned if attachment.is_kept else flips[attachment.parent]
        elif staging.traits[number].is_being:
            flips[number] = _faces_left(number, staging, links, boxes)
    return flips


def _faces_left(number: int, staging: Staging, links: list[Link], boxes: dict[int, Box]) -> bool:
    """Towards whoever it has most to do with; with nobody, into the page, or as it faced before."""
    pull = 0.0
    for subject, relation, target in links:
        if number not in (subject, target):
            continue
        other = target if number == subject else subject
        if number in staging.lineage(other) or other in staging.lineage(number):
            continue
        is_away = relation in (("leave", "behind") if number == subject else ("follow",))  # a face must peep out
        weight = (3 if staging.traits[other].is_being else 1) * (2 if relation in ("face", "follow", "leave") else 1)
        pull += (weight + 0.5 * (number == subject)) * (1 if (boxes[other].x > boxes[number].x) != is_away else -1)
    if pull:
        return pull < 0
    item = staging.items[number]
    if item.box and abs(item.box.x - boxes[number].x) < MISSHAPEN:
        return item.flipped
    company = [box.x for other, box in boxes.items() if other != number and staging.traits[other].is_being]
    return boxes[number].x > (sum(company) / len(company) if company else WIDTH / 2 + 0.1)


def _depth(root: int, staging: Staging, boxes: dict[int, Box]) -> float:
    """The lower on the page, the nearer. Scenery stays behind, unless someone is to be behind it."""
    traits = staging.traits[root]
    hidden = [
        boxes[staging.lineage(a if relation == "behind" else b)[-1]].y1
        for a, relation, b in staging.links
        if (relation, root) in (("behind", b), ("in front of", a))
    ]
    if hidden:
        return max(boxes[root].y1, max(hidden) + 0.001)
    return boxes[root].y1 + LAYERS.get(traits.zone, -0.4 if traits.is_fixture else 0.0)
