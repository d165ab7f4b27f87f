"""Indoors, the sky is seen through the backdrop's window."""

from dataclasses import replace

from taletorium.layout.scene import Box, Item, Scene
from taletorium.layout.staging import ATTACHING
from taletorium.layout.traits import visible

# Those whose backdrop has the window, and the middles of its panes. A test holds them to render/backdrops.toml.
ROOMS = ("attic", "bedroom", "hall", "kitchen", "room", "school", "shop")
PANES = ((1.087, 0.197), (0.971, 0.197), (0.971, 0.311), (1.087, 0.311))
PANE = 0.092
FAR_AWAY = ("moon", "sun", "star", "cloud", "rain", "lightning", "rainbow")


def with_sky_in_window(scene: Scene) -> list[Item]:
    """One to a pane. Not what has come into the room, nor what a child drew or moved."""
    items = list(scene.items)
    touched = {end for link in scene.links if link.relation in ATTACHING for end in (link.subject, link.object)}
    outside = [
        number
        for kind in FAR_AWAY
        for number, item in enumerate(items)
        if item.kind == kind and item.may_settle and not (item.is_cast or item.pinned or number in touched)
    ]
    for number, (x, y) in zip(outside, PANES if scene.place in ROOMS else (), strict=False):
        aspect = items[number].aspect
        height = visible(PANE / max(aspect, 1), aspect)
        box = Box.standing(x, y + height / 2, height * aspect, height).on_canvas()
        items[number] = replace(items[number], box=box, pinned=True)
    return items
