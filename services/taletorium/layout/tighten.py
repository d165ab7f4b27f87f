"""Makes the relations that the search left unmet hold, by a linear programme that changes the page as little as it can.

Each box has three unknowns: its centre's x, its bottom and its height. Everything that is asked of them is a linear
amount with a limit, and has a price for each unit by which it is exceeded.
"""

from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from taletorium.layout.clutter import APART
from taletorium.layout.geometry import DEEDS, INVERSES, Array, conditions, miss
from taletorium.layout.options import BULKY
from taletorium.layout.scene import HORIZON, WIDTH, Box, Link
from taletorium.layout.staging import Staging, is_out_of_reach
from taletorium.layout.traits import Zone, visible

SPATIAL, DEED = 60.0, 8.0
MOVING, MOVING_AGAIN, SLIPPING = 1.0, 3.0, 4.0
CROWDING, CROWDING_FACES = 4.0, 10.0
OUT_OF_ZONE, OFF_CANVAS = 200.0, 5000.0
CLEARANCE = 0.002  # so that rounding the boxes breaks nothing
SMALLEST, LARGEST_BEING, LARGEST, LARGEST_FIXTURE = 0.6, 1.15, 1.5, 3.0  # times its height


def tighten(staging: Staging, boxes: dict[int, Box]) -> dict[int, Box]:
    """A deed is kept true, but is no reason to crowd the page: two who hold one cup need not both reach it."""
    stated = [link for link in staging.stated if link.relation != "leave" and not is_out_of_reach(link, staging)]
    links = [link for link in stated if link.relation not in DEEDS or _holds(link, boxes)]
    if all(_holds(link, boxes) for link in links):
        return boxes
    tightened = _Programme(staging, boxes, links).solve()
    # Half way to a relation that cannot hold is worse than not trying.
    held = [link for link in links if _holds(link, tightened)]
    return tightened if held == links else _Programme(staging, boxes, held).solve()


def _holds(link: Link, boxes: dict[int, Box]) -> bool:
    return bool(miss(boxes[link.subject], link.relation, boxes[link.object]) == 0)


class _Programme:
    def __init__(self, staging: Staging, boxes: dict[int, Box], links: list[Link]) -> None:
        self._staging, self._boxes, count = staging, boxes, len(boxes)
        self._now = np.array([(boxes[n].x, boxes[n].y1, boxes[n].height) for n in range(count)]).ravel()
        self._unknowns = np.eye(3 * count).reshape(count, 3, -1)
        x, bottom, height = self._unknowns.transpose(1, 0, 2)
        half = height * np.array([boxes[n].width / boxes[n].height / 2 for n in range(count)])[:, None]
        self._edges = np.stack([x - half, bottom - height, x + half, bottom], -1)
        self._asked: list[tuple[Array, float, float]] = []
        for link in links:
            self._relate(link)
        self._keep_apart(links)
        for number in range(count):
            self._keep_in_place(number)
            self._keep_in_zone(number, links)

    def solve(self) -> dict[int, Box]:
        amounts, limits, prices = (np.array(column) for column in zip(*self._asked, strict=True))
        bounds = [bound for n in range(len(self._boxes)) for bound in self._bounds(n)] + [(0, np.inf)] * len(limits)
        less_excess = sparse.csr_array(sparse.hstack([sparse.coo_array(amounts), -sparse.eye_array(len(limits))]))
        solved = milp(
            np.concatenate([np.zeros(len(self._now)), prices]),
            bounds=Bounds(*np.transpose(bounds)),
            constraints=LinearConstraint(less_excess, ub=limits),
        )
        assert solved.x is not None, "every limit may be exceeded at a price, so there is always a solution"
        edges = np.einsum("iue,u->ie", self._edges, solved.x[: len(self._now)])
        return {n: box if np.allclose(edges[n], box) else Box(*edges[n].tolist()) for n, box in self._boxes.items()}

    def _ask(self, amount: Array, most: float, price: float) -> None:
        self._asked.append((amount, most, price))

    def _keep(self, amount: Array, price: float) -> None:
        for signed in (amount, -amount):
            self._ask(signed, signed @ self._now, price)

    def _relate(self, link: Link) -> None:
        for amount, most in conditions(self._edges[link.subject], link.relation, self._edges[link.object]):
            self._ask(amount, most - CLEARANCE, DEED if link.relation in DEEDS else SPATIAL)

    def _keep_apart(self, links: list[Link]) -> None:
        """Two who need not touch stay apart, on the side where they now have the most room."""
        traits = self._staging.traits
        touching = {frozenset((link.subject, link.object)) for link in links if link.relation not in APART}
        for a, b in combinations(range(len(self._boxes)), 2):
            if {a, b} not in touching and not (traits[a].is_fixture or traits[b].is_fixture):
                first, second = self._edges[a].T, self._edges[b].T
                intrusions = np.concatenate([first[2:] - second[:2], second[2:] - first[:2]])
                least = intrusions[(intrusions @ self._now).argmin()]
                price = CROWDING_FACES if traits[a].is_being and traits[b].is_being else CROWDING
                self._ask(least, max(least @ self._now, 0), price)

    def _keep_in_place(self, number: int) -> None:
        item, traits, box = self._staging.items[number], self._staging.traits[number], self._boxes[number]
        own = self._unknowns[number]
        if attachment := self._staging.attachments.get(number):
            parent = self._unknowns[attachment.parent]
            for offset in (own[0] - parent[0], own[1] - parent[1], own[2]):
                self._keep(offset - parent[2] * (offset @ self._now) / (parent[2] @ self._now), SLIPPING)
        else:
            price = MOVING_AGAIN if item.box == box else MOVING
            self._keep(own[0], price)
            self._keep(own[1], 2 * price)
            self._keep(own[2], price * (1.5 if traits.is_being else 0.4) / box.height)

    def _keep_in_zone(self, number: int, links: list[Link]) -> None:
        """What stands on the ground leaves it only for something that lifts it."""
        x0, y0, x1, y1 = self._edges[number].T
        for amount, most in ((-x0, 0), (-y0, 0), (x1, WIDTH), (y1, 1)):
            self._ask(amount, most, OFF_CANVAS)
        zone, bottom = self._staging.traits[number].zone, self._boxes[number].y1
        upright = (Link(b, INVERSES[name], a) if name in INVERSES else Link(a, name, b) for a, name, b in links)
        is_lifted = any(a == number and name in ("above", "on", "ride", "in", "hang from") for a, name, _ in upright)
        if zone == Zone.SKY and not is_lifted:
            self._ask(y1, max(HORIZON, bottom), OUT_OF_ZONE)
        elif zone not in (Zone.SKY, Zone.AIR) and not is_lifted and number not in self._staging.attachments:
            self._ask(-y1, -min(HORIZON + 0.05, bottom), OUT_OF_ZONE)

    def _bounds(self, number: int) -> list[tuple[float, float]]:
        item, box = self._staging.items[number], self._boxes[number]
        if item.pinned:
            return [(box.x, box.x), (box.y1, box.y1), (box.height, box.height)]
        traits = self._staging.traits[number]
        is_roomy = traits.is_fixture or (traits.zone == Zone.SKY and traits.true_extent > BULKY)
        largest = LARGEST_FIXTURE if is_roomy else LARGEST_BEING if traits.is_being else LARGEST
        least, most = (visible(box.height * times, item.aspect) for times in (SMALLEST, largest))
        return [(-np.inf, np.inf), (-np.inf, np.inf), (least, most)]
