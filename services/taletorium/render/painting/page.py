"""A whole page, from a finished setting and finished sprites."""

from collections.abc import Callable
from dataclasses import replace

from PIL import Image

from taletorium.render.backdrop import floats, standing_nodes
from taletorium.render.colorist.sprite import Sprite
from taletorium.render.painting.belonging import as_shown, land_of
from taletorium.render.painting.figures import paint_figure, shines
from taletorium.render.painting.ground import as_land, paint_footings
from taletorium.render.setting.scenery import Light, Scenery
from taletorium.shared.catalogue import figure_of
from taletorium.v1.page_pb2 import Node, Page

WARM_GLOW, HALO = "#ffe9a8", "#fff8e4"
# How much of the setting's tint each takes. Those whom the page is about stay the brightest.
LEAD_TINT, THING_TINT = 0.33, 0.62
DRAUGHT = 0.08
SHELTER = 0.7  # how much of the rain, snow or fog is kept off a character
FAINTEST_HALO = 0.4
DUSK = 0.25  # the darkness from which things get a halo too


def compose(
    page: Page, scenery: Scenery, sprite_of: Callable[[Node], Sprite], pause: Callable[[], None]
) -> Image.Image:
    picture, light = scenery.picture, scenery.light
    darkness = 1 - (0.3 * light.tint[0] + 0.59 * light.tint[1] + 0.11 * light.tint[2])
    nodes = [shown for node in page.nodes if (shown := as_shown(node, page))]
    standing = [node for node in standing_nodes(page) if node in nodes and not _land(node, scenery)]
    paint_footings(picture, standing, scenery)
    for node in nodes:
        pause()
        sprite = sprite_of(node)
        pause()
        figure = paint_figure(node, sprite, _light_on(node, light), pause)
        if scenery.ground == "water" and node in standing and floats(node) and not node.drawn_by_child:
            figure = figure.sunk(DRAUGHT)
        if land := _land(node, scenery):
            figure = as_land(figure, land, picture, light)
        elif shines(node):
            figure.glow_on(picture, WARM_GLOW, reach=max(6, min(figure.image.size) // 6), strength=0.3 + darkness / 3)
        elif _is_lead(node):  # else a frog is lost on the grass, and any dark line in the night
            figure.glow_on(picture, HALO, reach=6, strength=max(FAINTEST_HALO, darkness))
        elif darkness > DUSK:
            figure.glow_on(picture, HALO, reach=6, strength=darkness / 2)
        figure.lay_on(picture)
        if scenery.overlay and _is_lead(node):  # snowflakes on a face look like spots
            figure.clear_from(scenery.overlay, SHELTER)
    if scenery.overlay:
        picture.paste(scenery.overlay, mask=scenery.overlay)
    return picture


def _land(node: Node, scenery: Scenery) -> str:
    return land_of(node) if scenery.ground in ("grass", "sand", "snow") else ""


def _is_lead(node: Node) -> bool:
    return node.drawn_by_child or node.name != node.kind or bool(figure_of(node.drawn_as or node.kind))


def _light_on(node: Node, light: Light) -> Light:
    share = 0 if shines(node) else LEAD_TINT if _is_lead(node) else THING_TINT
    red, green, blue = (1 - share * (1 - part) for part in light.tint)
    return replace(light, tint=(red, green, blue))
