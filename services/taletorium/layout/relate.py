"""Turns the modifier's guesses into the edges of a doodle that a child has placed."""

from collections.abc import Sequence

import numpy as np

from taletorium.layout.geometry import NEAR, SLIP, gaps, miss
from taletorium.layout.modifier import Modifier
from taletorium.layout.scene import Item, Link

RESTING, BEARING = ("ride", "on", "in"), ("wear", "hold")
NEIGHBOURLY = ("beside", "under", "above")
LIKELY = 0.5


def relate(items: Sequence[Item], modifier: Modifier) -> list[Link]:
    """How the first item stands to the others: what it rests on, what rests on it, or else its nearest neighbour."""
    boxes = {number: item.box for number, item in enumerate(items) if item.box}
    distances = {n: float(np.hypot(*np.maximum(gaps(boxes[0], box), 0))) for n, box in boxes.items() if n}
    near = [number for number, distance in distances.items() if distance <= NEAR]
    if not near:
        return []
    pairs = [pair for other in near for pair in ((0, other), (other, 0))]
    chances = dict(zip(pairs, modifier.chances([(items[a], items[b]) for a, b in pairs]), strict=True))

    def guess(a: int, b: int, relations: Sequence[str]) -> tuple[float, Link]:
        """The chance of any of these, among all that the boxes allow, and the likeliest of them."""
        allowed = {name: p for name, p in chances[a, b].items() if miss(boxes[a], name, boxes[b]) <= SLIP}
        asked = [allowed.get(name, 0) for name in relations]
        return sum(asked) / (sum(allowed.values()) or 1), Link(a, relations[int(np.argmax(asked))], b)

    def support(child: int, parent: int) -> tuple[float, Link]:
        """A hat that is worn is also on its wearer, and the first says more."""
        borne = guess(parent, child, BEARING)
        return (1 + borne[0], borne[1]) if borne[0] >= LIKELY else guess(child, parent, RESTING)

    chance, link = max(support(0, other) for other in near)
    links = [link] if chance >= LIKELY else []
    borne = [support(other, 0) for other in near if not (links and other in (link.subject, link.object))]
    links += [link for chance, link in borne if chance >= LIKELY]
    return links or [guess(0, min(near, key=lambda other: (distances[other], boxes[other].area)), NEIGHBOURLY)[1]]
