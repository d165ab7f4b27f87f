"""A whole page, from a finished setting and finished sprites."""

from collections.abc import Callable
from dataclasses import replace

from PIL import Image

from taletorium.render.backdrop import is_painted, standing_nodes
from taletorium.render.colorist.sprite import Sprite
from taletorium.render.doodles import strokes_of
from taletorium.render.painting.figures import paint_figure
from taletorium.render.painting.ground import paint_footings
from taletorium.render.setting.scenery import Light, Scenery
from taletorium.shared.catalogue import figure_of
from taletorium.v1.page_pb2 import Node, Page

SHINING = frozenset({"campfire", "candle", "lantern", "light bulb", "lightning", "moon", "star", "sun"})
WARM_GLOW, MOONLIGHT = "#ffe9a8", "#dfe6ff"
# How much of the setting's tint each takes. Those whom the page is about stay the brightest.
LEAD_TINT, THING_TINT = 0.4, 0.68
DUSK = 0.12  # the darkness from which figures get a halo


def compose(
    page: Page, scenery: Scenery, sprite_of: Callable[[Node], Sprite], pause: Callable[[], None]
) -> Image.Image:
    picture, light = scenery.picture, scenery.light
    darkness = 1 - (0.3 * light.tint[0] + 0.59 * light.tint[1] + 0.11 * light.tint[2])
    paint_footings(picture, [node for node in standing_nodes(page) if not is_painted(node, page.setting)], scenery)
    for node in page.nodes:
        pause()
        shown = _without_patch(node) if is_painted(node, page.setting) else node
        if not shown.strokes:
            continue
        sprite = sprite_of(shown)
        pause()
        figure = paint_figure(shown, sprite, _light_on(node, light), pause)
        if node.category in SHINING:
            figure.glow_on(picture, WARM_GLOW, reach=max(6, min(figure.image.size) // 6), strength=0.3 + darkness / 3)
        elif darkness > DUSK:  # dark lines would be lost on a dark setting
            figure.glow_on(picture, MOONLIGHT, reach=6, strength=darkness * (1 if _is_lead(node) else 0.5))
        figure.lay_on(picture)
    if scenery.overlay:
        picture.paste(scenery.overlay, mask=scenery.overlay)
    return picture


def _without_patch(node: Node) -> Node:
    bare = Node()
    bare.CopyFrom(node)
    bare.ClearField("strokes")
    bare.strokes.extend(strokes_of(node, without_patch=True))
    return bare


def _is_lead(node: Node) -> bool:
    return node.drawn_by_child or node.name != node.kind or bool(figure_of(node.drawn_as or node.kind))


def _light_on(node: Node, light: Light) -> Light:
    share = 0 if node.category in SHINING else LEAD_TINT if _is_lead(node) else THING_TINT
    red, green, blue = (1 - share * (1 - part) for part in light.tint)
    return replace(light, tint=(red, green, blue))
