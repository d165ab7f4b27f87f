"""Refines a proposal: each group in turn takes its cheapest place, given where the others are."""

from collections.abc import Sequence

import numpy as np

from taletorium.layout.geometry import Array, area, centre_x, gaps, miss, overlap
from taletorium.layout.options import BOTTOMS, Options
from taletorium.layout.scene import WIDTH, Link
from taletorium.layout.staging import Staging
from taletorium.layout.traits import Traits, Zone

SWEEPS = 4
BREATHING_ROOM = 0.03
BROKEN_EDGE = 3.5
FROM_PROPOSAL = 0.45
LOPSIDED, HUDDLED = 1.6, 0.5
# The space that looks best between two related doodles. One who is behind another must be partly hidden.
GAPS = {"beside": 0.06, "face": 0.13, "follow": 0.13, "leave": 0.35, "behind": -0.07, "in front of": -0.14}


class Search:
    def __init__(self, staging: Staging, groups: Sequence[Options]) -> None:
        self._groups, self._count = groups, len(staging.items)
        self._zones = [traits.zone for traits in staging.traits]
        self._clutter = np.array([[_clutter(a, b) for b in staging.traits] for a in staging.traits])
        for a, relation, b in staging.links:
            if relation not in ("beside", "face", "follow", "leave", "left of", "right of", "above"):
                self._clutter[a, b] = self._clutter[b, a] = self._clutter[a, b] / 5
        self._links = [
            [link for link in staging.links if (link.subject in group.members) != (link.object in group.members)]
            for group in groups
        ]
        self._others = [np.setdiff1d(np.arange(self._count), group.members) for group in groups]
        self._in_sky = np.array([staging.traits[staging.lineage(n)[-1]].zone == Zone.SKY for n in range(self._count)])

    def refine(self, proposal: Array) -> tuple[float, list[int]]:
        """The cost of the page, and the option that each group takes."""
        priors = [group.costs + self._from_proposal(group, proposal) for group in self._groups]
        choices = [int(prior.argmin()) for prior in priors]
        boxes, staying = np.zeros((self._count, 4)), np.zeros(self._count, dtype=bool)

        def take(number: int, choice: int) -> None:
            group, choices[number] = self._groups[number], choice
            boxes[group.members], staying[group.members] = group.boxes[choice], group.can_stay and choice == 0

        for number, choice in enumerate(choices):
            take(number, choice)
        for _ in range(SWEEPS):
            before, total = list(choices), 0.0
            for number, prior in enumerate(priors):
                costs = prior + self._among_others(number, boxes, staying)
                take(number, int(costs.argmin()))
                total += float(costs.min())
            if choices == before:
                break
        return total, choices

    def _from_proposal(self, group: Options, proposal: Array) -> Array:
        """The network's x, and its depth brought from a photograph's range into the zone's."""
        x, bottom, _ = proposal[group.root]
        highest, lowest, _ = BOTTOMS[self._zones[group.root]]
        depth = np.interp(bottom, (0.3, 1), (highest, lowest))
        spread = WIDTH / 2 + 1.4 * (x - WIDTH / 2)
        costs: Array = FROM_PROPOSAL * (abs(centre_x(group.root_boxes) - spread) + abs(group.root_boxes[:, 3] - depth))
        if group.can_stay:
            costs[0] = 0
        return costs

    def _among_others(self, number: int, boxes: Array, staying: np.ndarray) -> Array:
        group, others = self._groups[number], self._others[number]
        covered = overlap(group.boxes[:, :, None], boxes[others], BREATHING_ROOM)
        # A corner that touches matters little, and a doodle that is half hidden matters much.
        clutter = (covered * (1 + covered) * self._clutter[group.members][:, others]).sum(1)
        costs = self._composition(group, boxes[others], self._in_sky[others])
        if group.can_stay:  # what was good enough for the last page is no reason to move
            clutter[0, staying[others]], costs[0] = 0, costs.min()
        for link in self._links[number]:
            costs += self._link_cost(link, group, boxes, staying)
        total: Array = costs + clutter.sum(1)
        return total

    def _composition(self, group: Options, others: Array, others_in_sky: np.ndarray) -> Array:
        """The page's weight belongs in the middle, and its doodles across the whole width."""
        x, weight = centre_x(group.root_boxes), area(group.boxes).sum(1)
        centre = (x * weight + centre_x(others) @ area(others)) / (weight + area(others).sum())
        closeness = np.exp(-(((x[:, None] - centre_x(others)) / 0.28) ** 2))
        closeness *= np.where(others_in_sky == self._in_sky[group.root], 1, 0.4)
        costs: Array = LOPSIDED * abs(centre - WIDTH / 2) + HUDDLED * closeness.sum(1) / max(len(others), 1) ** 0.5
        return costs

    def _link_cost(self, link: Link, group: Options, boxes: Array, staying: np.ndarray) -> Array:
        a, b = (
            group.boxes[:, group.members.index(end)] if end in group.members else boxes[end]
            for end in (link.subject, link.object)
        )
        missed = miss(a, link.relation, b)
        taste = np.zeros_like(missed)
        zones = {self._zones[link.subject], self._zones[link.object]}
        if link.relation in GAPS and (Zone.SKY not in zones or len(zones) == 1):
            taste += (4 if GAPS[link.relation] < 0 else 1.5) * abs(gaps(a, b)[0] - GAPS[link.relation])
            if GAPS[link.relation] > 0 and zones == {Zone.GROUND}:
                taste += abs(a[..., 3] - b[..., 3])
        elif Zone.SKY in zones and link.relation not in ("above", "under", "left of", "right of"):
            return missed / 10  # the moon stays in the sky, whoever is said to be beside it
        other = link.object if link.subject in group.members else link.subject
        if group.can_stay and staying[other]:
            taste[0] = 0
        return BROKEN_EDGE * (missed > 0) + 4 * missed + taste


def _clutter(a: Traits, b: Traits) -> float:
    """How much it matters that two doodles overlap: most for two faces, least for one who stands before the hills."""
    zones = {a.zone, b.zone}
    if a.is_being and b.is_being:
        return 9.0
    if a.is_fixture == b.is_fixture or Zone.SKY in zones:
        return 2.0 if Zone.DISTANCE in zones and Zone.SKY not in zones else 6.0
    return 3.5 if Zone.FLAT in zones else 0.7 if Zone.DISTANCE in zones else 1.6
