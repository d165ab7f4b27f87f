"""What joins a figure to the ground: its shadow, or at sea its ripples or its sandbank."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageStat

from taletorium.render.backdrop import HEIGHT, HORIZON, WIDTH, floats
from taletorium.render.painting.figures import LINE_SHADE, in_light
from taletorium.render.painting.layers import Layer, rasterize
from taletorium.render.setting.scenery import Light, Scenery
from taletorium.v1.page_pb2 import Box, Node

SHADOW, FOAM, WET_SAND, SAND = "#2a2450", "#eaf7fb", "#dcc088", "#f3dda6"
WATER = "#62b8e2"
HILL_LINE, HILL_PAINT, HILL_FOOT = (0.62, 0.74, 0.8), (0.9, 0.95, 0.97), 0.2
SHADOW_STEP = 4  # shadows are soft, so they are drawn this much smaller
FAINTEST_SHADOW, DARKEST_SHADOW = 0.2, 0.42


def paint_footings(page: Image.Image, standing: Sequence[Node], scenery: Scenery) -> None:
    if scenery.ground == "water":
        for node in standing:
            _paint_at_sea(page, node, scenery.light)
        standing = [node for node in standing if not floats(node)]
    _paint_shadows(page, standing, scenery.light)


def as_land(figure: Layer, land: str, page: Image.Image, light: Light) -> Layer:
    """In the setting's own colours, and with no dark line: a hill is of the ground that it stands on."""
    if land == "water":
        line, paint = (np.multiply(ImageColor.getrgb(color), light.tint) for color in (FOAM, WATER))
    else:
        ground = np.array(ImageStat.Stat(page.crop((0, HORIZON + 60, WIDTH, HORIZON + 160))).median)
        line, paint, figure = ground * HILL_LINE, ground * HILL_PAINT, figure.sunk(HILL_FOOT)
    grey, alpha = figure.image.convert("LA").split()
    usual = np.median(np.asarray(grey)[np.asarray(alpha) > 0]) if alpha.getbbox() else 255
    shares = (np.arange(256)[:, None] / max(usual, 1) - LINE_SHADE) / (1 - LINE_SHADE)
    grey.putpalette((line + (paint - line) * shares.clip(0, 1.3)).clip(0, 255).astype(np.uint8).tobytes())
    image = grey.convert("RGB")
    image.putalpha(alpha)
    return Layer(image, figure.left, figure.top)


def _paint_shadows(page: Image.Image, standing: Sequence[Node], light: Light) -> None:
    mask = Image.new("L", (WIDTH // SHADOW_STEP, HEIGHT // SHADOW_STEP))
    pen, darkness = ImageDraw.Draw(mask), FAINTEST_SHADOW + (DARKEST_SHADOW - FAINTEST_SHADOW) * light.strength
    # A wide, faint one that falls away from the light, and then a dark one where the feet touch.
    for spread, lean, share in ((0.56, 0.22, 0.6), (0.4, 0.06, 1)):
        for node in standing:
            x, y, across, down = _oval(node.box, spread)
            x -= light.direction * lean * across
            corners = [value / SHADOW_STEP for value in (x - across, y - down, x + across, y + down)]
            pen.ellipse(corners, fill=round(255 * darkness * share))
    page.paste(SHADOW, mask=mask.filter(ImageFilter.GaussianBlur(1.2)).resize(page.size, Image.Resampling.BILINEAR))


def _paint_at_sea(page: Image.Image, node: Node, light: Light) -> None:
    group = Element("g")
    x, y, across, down = _oval(node.box, 0.56 if floats(node) else 0.72)

    def oval(wider: float, lower: float, paint: dict[str, str]) -> None:
        shape = {"cx": x, "cy": y + lower, "rx": across + wider, "ry": down + wider / 2.5}
        SubElement(group, "ellipse", {name: f"{value:.1f}" for name, value in shape.items()} | paint)

    ripple = {"fill": "none", "stroke": FOAM, "stroke-width": "3", "stroke-linecap": "round", "opacity": "0.7"}
    oval(26, 4, ripple | {"stroke-dasharray": "70 26 22 26"})
    if not floats(node):
        oval(12, 4, {"fill": FOAM, "opacity": "0.8"})
        oval(5, 3, {"fill": WET_SAND})
        oval(0, -1, {"fill": SAND})
    bounds = Box(x0=(x - across) / WIDTH, x1=(x + across) / WIDTH, y0=(y - down) / HEIGHT, y1=(y + down) / HEIGHT)
    in_light(rasterize(group, bounds, margin=30), light).lay_on(page)


def _oval(box: Box, spread: float) -> tuple[float, float, float, float]:
    """Its middle and its two radii, under the box."""
    across = spread * (box.x1 - box.x0) * WIDTH
    return (box.x0 + box.x1) / 2 * WIDTH, box.y1 * HEIGHT - 4, across, min(across / 4.5, 44 * spread)
