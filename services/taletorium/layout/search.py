"""Refines a proposal: each group in turn takes its cheapest place, given where the others are."""

from collections.abc import Sequence

import numpy as np

from taletorium.layout.clutter import Clutter
from taletorium.layout.geometry import Array, area, centre_x, gaps, miss
from taletorium.layout.options import MARGIN, ROW, Options
from taletorium.layout.scene import WIDTH, Link
from taletorium.layout.staging import Staging, is_out_of_reach
from taletorium.layout.traits import Zone

SWEEPS = 4
BROKEN_EDGE = 3.5
FROM_PROPOSAL = 0.45
FORGIVEN = 3.0  # of the clutter between two who both stay
LOPSIDED, HUDDLED = 1.6, 0.5
# The space that looks best between two related doodles. One who is behind another must be partly hidden.
GAPS = {
    "beside": 0.05,
    "face": 0.1,
    "follow": 0.13,
    "leave": 0.35,
    "hold": -0.01,
    "behind": -0.07,
    "in front of": -0.14,
}


class Search:
    def __init__(self, staging: Staging, groups: Sequence[Options]) -> None:
        self._staging, self._groups, self._count = staging, groups, len(staging.items)
        self._clutter = Clutter(staging)
        self._links = [
            [link for link in staging.links if (link.subject in group.members) != (link.object in group.members)]
            for group in groups
        ]
        self._others = [np.setdiff1d(np.arange(self._count), group.members) for group in groups]
        self._roots = np.array([staging.lineage(number)[-1] for number in range(self._count)])
        self._in_sky = np.array([staging.traits[root].zone == Zone.SKY for root in self._roots])
        self._is_pinned = np.array([item.pinned for item in staging.items])
        self._is_as_before = [
            all(staging.attachments[member].is_kept for member in group.members if member != group.root)
            for group in groups
        ]

    def refine(self, proposal: Array, from_a_row: bool) -> tuple[float, list[int]]:
        """The cost of the page, and the option that each group takes."""
        priors = [group.costs + self._from_proposal(group, proposal) for group in self._groups]
        choices = [int(prior.argmin()) for prior in priors]
        if from_a_row:
            choices = self._in_a_row(choices)
        boxes, staying = np.zeros((self._count, 4)), np.zeros(self._count, dtype=bool)

        def take(number: int, choice: int) -> None:
            group, choices[number] = self._groups[number], choice
            boxes[group.members] = group.boxes[choice]
            staying[group.members] = group.can_stay and choice == 0 and self._is_as_before[number]

        for number, choice in enumerate(choices):
            take(number, choice)
        for _ in range(SWEEPS):
            before, total = list(choices), 0.0
            for number, prior in enumerate(priors):
                shared = self._among_others(number, boxes, staying)
                take(number, int((prior + shared).argmin()))
                total += float(prior[choices[number]] + shared[choices[number]] / 2)
            if choices == before:
                break
        return total, choices

    def _in_a_row(self, choices: list[int]) -> list[int]:
        """The front row spaced evenly, in the same order. Moving one at a time, a crowd would never get there."""
        row = {
            number: group.boxes[choices[number]]
            for number, group in enumerate(self._groups)
            if group.band == ROW and len(group.costs) > 1
        }
        widths = {number: float(boxes[:, 2].max() - boxes[:, 0].min()) for number, boxes in row.items()}
        stretch, left, spaced = (WIDTH - 2 * MARGIN) / (sum(widths.values()) or 1), MARGIN, list(choices)
        for number in sorted(row, key=lambda number: centre_x(row[number]).mean()):
            group, middle = self._groups[number], left + stretch * widths[number] / 2
            costs = group.costs + 20 * abs(centre_x(group.root_boxes) - middle)
            spaced[number], left = int(costs.argmin()), left + stretch * widths[number]
        return spaced

    def _from_proposal(self, group: Options, proposal: Array) -> Array:
        """The network's x, and its depth brought from a photograph's range into the band's."""
        x, bottom, _ = proposal[group.root]
        depth = np.interp(bottom, (0.3, 1), group.band[:2])
        spread = WIDTH / 2 + 1.4 * (x - WIDTH / 2)
        costs: Array = FROM_PROPOSAL * (abs(centre_x(group.root_boxes) - spread) + abs(group.root_boxes[:, 3] - depth))
        if group.can_stay:
            costs[0] = 0
        return costs

    def _among_others(self, number: int, boxes: Array, staying: np.ndarray) -> Array:
        group, others = self._groups[number], self._others[number]
        clutter = self._clutter.between(group, others, boxes[others], boxes[self._roots[others], 3])
        costs = self._composition(group, boxes[others], self._in_sky[others])
        if group.can_stay:  # what was good enough for the last page is no reason to move
            is_settled = staying[others] & self._is_as_before[number] & ~self._is_pinned[others]
            clutter[0, is_settled], costs[0] = np.maximum(clutter[0, is_settled] - FORGIVEN, 0), costs.min()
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
        if is_out_of_reach(link, self._staging):
            return missed / 10
        taste = np.zeros_like(missed)
        if link.relation in GAPS and self._in_sky[link.subject] == self._in_sky[link.object]:
            taste += (4 if GAPS[link.relation] < 0 else 1.5) * abs(gaps(a, b)[0] - GAPS[link.relation])
        other = link.object if link.subject in group.members else link.subject
        if group.can_stay and staying[other]:
            taste[0] = 0
        return BROKEN_EDGE * (missed > 0) + 4 * missed + taste
