"""From a scene and the network's proposals to a composed page."""

from dataclasses import replace

import numpy as np

from taletorium.layout.clutter import layer_of
from taletorium.layout.facing import flips_of
from taletorium.layout.geometry import Array, shared_area
from taletorium.layout.groups import Groups
from taletorium.layout.options import options_for
from taletorium.layout.outline import face_of
from taletorium.layout.scene import WIDTH, Box, Item, Placement, Scene
from taletorium.layout.search import Search
from taletorium.layout.staging import IN_CONTACT, Staging, child_and_parent, stage
from taletorium.layout.tighten import tighten
from taletorium.layout.traits import Traits, traits_of, visible
from taletorium.layout.window import with_sky_in_window

CROWD = 14  # with more groups than this, only one proposal is refined
MISSHAPEN = 0.01
NUDGE = 0.08
WITHOUT_CAST, LEAD_EXTENT = 1.15, 0.3
LOPSIDED = 0.3  # by how much one side's empty margin is wider than the other's


def compose(scene: Scene, proposals: Array) -> list[Placement]:
    """One placement for each item, from back to front. `proposals` holds poses as (proposal, item, 3)."""
    if not scene.items:
        return []
    items = [_in_shape(item) for item in with_sky_in_window(scene)]
    extents = proposals[..., 2].mean(0).tolist()
    traits = [traits_of(item, extent, scene.place) for item, extent in zip(items, extents, strict=True)]
    if not any(item.is_cast for item in items):
        traits = _with_leads(items, traits)
    staging = stage(items, traits, scene.links)
    groups = Groups(staging)
    # Newcomers choose first and scenery last, so that it is the fox who walks to the house.
    roots = sorted(groups.roots, key=lambda root: (items[root].box is not None, traits[root].is_fixture))
    options = [options_for(root, groups) for root in roots]
    search = Search(staging, options)
    starts = _varied(proposals, scene)[: 1 if len(roots) > CROWD else None]
    _, choices = min(search.refine(proposal, from_a_row=number % 2 == 1) for number, proposal in enumerate(starts))

    chosen = list(zip(options, choices, strict=True))
    rough = {
        n: Box(*box)
        for group, choice in chosen
        for n, box in zip(group.members, group.boxes[choice].tolist(), strict=True)
    }
    flips = flips_of(staging, scene.links, rough)
    built = {
        group.root: groups.build(group.root, rough[group.root], flips, float(group.scales[choice]))
        for group, choice in chosen
    }

    def back_to_front(boxes: dict[int, Box]) -> list[Placement]:
        in_order = sorted(built, key=lambda root: _depth(root, staging, boxes))
        return [Placement(n, boxes[n].on_canvas(), flips[n]) for root in in_order for n in built[root]]

    searched = {n: box.on_canvas() for group in built.values() for n, box in group.items()}
    pages = back_to_front(tighten(staging, searched)), back_to_front(searched)
    # No relation is worth the face of one of the cast.
    return _centred(min(pages, key=lambda page: _hidden_faces(page, staging)), items)


def _hidden_faces(page: list[Placement], staging: Staging) -> int:
    count = 0
    for depth, (number, box, flipped) in enumerate(page):
        face = face_of(staging.items[number])
        x = box.x + (face.x - 0.5) * box.width * (-1 if flipped else 1)
        seen = Box.standing(x, box.y0 + face.y1 * box.height, face.width * box.width, face.height * box.height)
        strangers = (other.box for other in page[depth + 1 :] if number not in staging.lineage(other.item))
        count += staging.items[number].is_cast and any(shared_area(seen, other) > seen.area / 4 for other in strangers)
    return count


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


def _depth(root: int, staging: Staging, boxes: dict[int, Box]) -> float:
    """The lower on the page, the nearer. Scenery stays behind, unless someone is to be behind it.

    A hat that a child has pinned to a head is no part of its wearer's group, but is drawn over them all the same.
    """
    in_order = [
        (link.object, link.subject) if link.relation == "behind" else child_and_parent(link)
        for link in staging.links
        if link.relation in ("behind", "in front of")
        or (link.relation in IN_CONTACT and staging.items[child_and_parent(link)[0]].pinned)
    ]
    hidden = [boxes[staging.lineage(rear)[-1]].y1 + 0.001 for front, rear in in_order if front == root]
    return max(boxes[root].y1, *hidden) if hidden else boxes[root].y1 + layer_of(root, staging)
