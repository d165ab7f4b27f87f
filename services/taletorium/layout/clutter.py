"""How much it matters that two doodles overlap: most for a face, and least for one who stands before the hills."""

import numpy as np
from numpy.typing import NDArray

from taletorium.layout.geometry import Array, area, centre_x, shared_area
from taletorium.layout.options import Options
from taletorium.layout.outline import face_of
from taletorium.layout.staging import IN_CONTACT, Staging
from taletorium.layout.traits import Traits, Zone

BREATHING_ROOM = 0.025
LAYERS = {Zone.SKY: -3.0, Zone.DISTANCE: -2.0, Zone.FLAT: -1.0}
SCENERY_LAYER = -0.4
FACE, WADING, JUMBLE = 12.0, 3.0, 1.6
APART = ("beside", "face", "follow", "leave", "left of", "right of", "above", "hold")


def layer_of(root: int, staging: Staging) -> float:
    """Added to a group's bottom edge, this gives its depth: the lower on the page, the nearer."""
    traits = staging.traits[root]
    if traits.is_fixture and staging.has_being(root):  # one who swims in the pond is not behind the trees
        return SCENERY_LAYER / 2
    return LAYERS.get(traits.zone, SCENERY_LAYER if traits.is_fixture else 0.0)


class Clutter:
    def __init__(self, staging: Staging) -> None:
        traits, count = staging.traits, len(staging.items)
        self._layers = np.array([layer_of(staging.lineage(number)[-1], staging) for number in range(count)])
        self._hiding = np.array([[_hiding(rear, front) for front in traits] for rear in traits])
        self._jumble = JUMBLE * np.array([[not (a.is_fixture or b.is_fixture) for b in traits] for a in traits])
        self._wading = WADING * np.array([[_is_no_footing(rear, front) for front in traits] for rear in traits])
        self._face_weights = FACE * np.array([[rear.is_being] * count for rear in traits])
        for a, relation, b in staging.links:
            is_put_there = relation in IN_CONTACT and (staging.items[a].pinned or staging.items[b].pinned)
            for weights in (self._hiding, self._jumble, self._wading):
                weights[[a, b], [b, a]] *= 0 if is_put_there else 1 if relation in APART else 0.2
            self._face_weights[[a, b], [b, a]] *= not is_put_there
        # It may face either way.
        faces = np.array([face_of(item) for item in staging.items])
        faces[:, 0] = np.minimum(faces[:, 0], 1 - faces[:, 2])
        faces[:, 2] = 1 - faces[:, 0]
        self._faces = faces

    def between(self, group: Options, others: NDArray[np.int_], boxes: Array, bottoms: Array) -> Array:
        """As (option, other). `bottoms` are those of the groups that the others belong to."""
        mine, own = np.array(group.members)[:, None], group.boxes[:, :, None]
        is_rear = group.root_boxes[:, 3, None] + self._layers[group.root] < bottoms + self._layers[others]
        shared = shared_area(own, boxes, BREATHING_ROOM)
        hidden, hiding = self._cost(mine, own, others, boxes, shared), self._cost(others, boxes, mine, own, shared)
        jumble = self._jumble[mine, others] * shared / np.minimum(area(own), area(boxes))
        costs: Array = (np.where(is_rear[:, None], hidden, hiding) + jumble).sum(1)
        return costs

    def _cost(self, rear: NDArray[np.int_], back: Array, front: NDArray[np.int_], fore: Array, shared: Array) -> Array:
        """A corner that is covered matters little, and a doodle that is half hidden matters much."""
        hidden = shared / area(back)
        face = np.tile(back[..., :2], 2) + self._faces[rear] * np.tile(back[..., 2:] - back[..., :2], 2)
        is_wading = (abs(centre_x(fore) - centre_x(back)) < (back[..., 2] - back[..., 0]) / 2 + BREATHING_ROOM) & (
            (back[..., 1] < fore[..., 3]) & (fore[..., 3] <= back[..., 3])
        )
        costs: Array = (
            self._hiding[rear, front] * hidden * (1 + hidden)
            + self._face_weights[rear, front] * shared_area(face, fore) / area(face)
            + self._wading[rear, front] * is_wading
        )
        return costs


def _hiding(rear: Traits, front: Traits) -> float:
    if rear.zone == Zone.SKY or not rear.is_fixture:
        return 3.5 if rear.true_extent > 0.27 and not rear.is_being and front.is_being else 8.0
    if rear.zone == Zone.DISTANCE:
        return 2.0 if front.is_fixture else 0.7
    return 5.0 if front.is_fixture else 2.2


def _is_no_footing(rear: Traits, front: Traits) -> bool:
    """Feet within a pond's box are wet, and feet within a tower's seem to stand on its wall."""
    return rear.zone == Zone.FLAT != front.zone or (rear.zone == Zone.SCENERY and front.zone == Zone.GROUND)
