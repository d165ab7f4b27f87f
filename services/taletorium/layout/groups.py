"""Sizes every item, and builds each group: one that stands free, with all that rests on it."""

import math
from collections.abc import Mapping

from taletorium.layout.scene import Box
from taletorium.layout.spots import box_at, room_in
from taletorium.layout.staging import Staging
from taletorium.layout.traits import FLAT_HEIGHT, Zone, height_for, visible

FULL_PAGE = 0.7  # the area that doodles may take before all are drawn smaller
FULL_ROW = 1.2  # and the width that those in the front row may take
SPARSE_PAGE_SCALE, FULL_ROW_SCALE = 1.2, 0.72
PROP_SHARE = 0.35  # of its width that a thing takes from the row, since it can stand before or behind someone
LARGEST_SUPPORT, LARGEST_SMALL_SUPPORT = 0.58, 0.3
LEAST_LEAD, LEAST_BEING, LEAST_THING = 0.21, 0.12, 0.08
STUNTED = 0.78  # of the height that a being could have


class Groups:
    def __init__(self, staging: Staging) -> None:
        self.staging = staging
        items, traits = staging.items, staging.traits
        self.roots = [number for number in range(len(items)) if number not in staging.attachments]
        self._children = [staging.children(number) for number in range(len(items))]
        self.heights = [height_for(t.extent, item.aspect, t.zone) for item, t in zip(items, traits, strict=True)]
        for number, item in enumerate(items):
            if item.box and not item.may_settle and not traits[number].is_being:  # a child chose its size
                self.heights[number] = item.box.height / SPARSE_PAGE_SCALE
        for root in self.roots:
            self._make_room(root)
        area = sum(self.heights[root] ** 2 * items[root].aspect for root in self.roots)
        row_scale = max(FULL_ROW_SCALE, FULL_ROW / max(sum(map(self._width_in_row, self.roots)), 0.1))
        self.scale = min(SPARSE_PAGE_SCALE, math.sqrt(FULL_PAGE / area), row_scale)

    def _width_in_row(self, root: int) -> float:
        zone, items = self.staging.traits[root].zone, self.staging.items
        held = [child for child in self._children[root] if self.staging.attachments[child].spot.is_hand]
        width = sum(self.heights[n] * items[n].aspect * (1 if n == root else 0.6) for n in (root, *held))
        if zone in (Zone.SKY, Zone.AIR):
            return 0
        return width * (1 if self.staging.has_being(root) else PROP_SHARE if zone == Zone.GROUND else 0)

    def _make_room(self, parent: int) -> None:
        """A bench grows part of the way to fit the bear on it, and the bear shrinks the rest."""
        item, traits = self.staging.items[parent], self.staging.traits[parent]
        box, need = Box.standing(0, 0, self.heights[parent] * item.aspect, self.heights[parent]), 1.0
        for child in self._children[parent]:
            self._make_room(child)
            _, spot, is_kept = self.staging.attachments[child]
            if not ((is_kept and not item.may_settle) or spot.is_hand or spot.is_fitted):
                room = room_in(spot, box, self.staging.items[child].aspect, len(self.staging.sharers(parent, spot)))
                need = max(need, self.heights[child] / room)
        largest = min(LARGEST_SUPPORT, max(LARGEST_SMALL_SUPPORT, (1.15 if traits.is_being else 1.4) * traits.extent))
        most = min(height_for(largest, item.aspect, traits.zone), FLAT_HEIGHT if traits.zone == Zone.FLAT else 1)
        self.heights[parent] *= max(1.0, min(math.pow(need, 0.7), most / box.height))

    def build(self, parent: int, box: Box, flips: Mapping[int, bool], scale: float) -> dict[int, Box]:
        """The boxes of an item and of all that rests on it, from back to front."""
        behind: dict[int, Box] = {}
        in_front: dict[int, Box] = {}
        for child in self._children[parent]:
            _, spot, is_kept = self.staging.attachments[child]
            place = self._kept_box if is_kept else self._new_box
            built = self.build(child, place(child, box, flips[parent], scale), flips, scale)
            (behind if spot.is_behind else in_front).update(built)
        return {**behind, parent: box, **in_front}

    def _new_box(self, child: int, parent_box: Box, flipped: bool, scale: float) -> Box:
        item, (parent, spot, _) = self.staging.items[child], self.staging.attachments[child]
        sharers = self.staging.sharers(parent, spot)
        room = room_in(spot, parent_box, item.aspect, len(sharers))
        traits = self.staging.traits[child]
        least = min(LEAST_LEAD if traits.is_lead else LEAST_BEING if traits.is_being else LEAST_THING, traits.extent)
        height = room if spot.is_fitted else min(room, self.heights[child] * scale)
        height = visible(max(height, height_for(least * min(1, self.scale), item.aspect)), item.aspect)
        size, turn = (height * item.aspect, height), sharers.index(child)
        return box_at(spot, self.staging.items[parent], parent_box, flipped, size, turn, len(sharers))

    def _kept_box(self, child: int, parent_box: Box, flipped: bool, scale: float) -> Box:
        """Where it was on its parent, following the parent's move, turn and change of size."""
        item, parent = self.staging.items[child], self.staging.items[self.staging.attachments[child].parent]
        assert item.box and parent.box
        zoom, turn = parent_box.height / parent.box.height, 1 if flipped == parent.flipped else -1
        if item.may_settle and self.staging.traits[child].is_being:
            afresh = self._new_box(child, parent_box, flipped, scale)
            # Its boat has gone and left it in the pond, or its pond has grown.
            fit = item.box.height * zoom / afresh.height
            if fit < STUNTED or (fit > 1 / STUNTED and parent.may_settle):
                return afresh
        if parent_box == parent.box and flipped == parent.flipped:
            return item.box
        height = visible(item.box.height * zoom, item.aspect)
        x = parent_box.x + turn * zoom * (item.box.x - parent.box.x)
        return Box.standing(x, parent_box.y1 + zoom * (item.box.y1 - parent.box.y1), height * item.aspect, height)
