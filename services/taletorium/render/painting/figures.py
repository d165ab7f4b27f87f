"""One node in paint: its sprite, shaded and lit by the setting, under its lines."""

from collections.abc import Callable
from functools import cache
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageColor
from shapely.affinity import translate

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.colorist.palette import nearest_paint
from taletorium.render.colorist.sprite import Sprite
from taletorium.render.doodles import PAPER, ROUND_PEN, draw_label, draw_lines, line_of, on_canvas, path_of, pen_lines
from taletorium.render.painting.layers import MARGIN, Layer, rasterize, scribbled
from taletorium.render.setting.scenery import Light
from taletorium.shared.catalogue import figure_of
from taletorium.shared.faces import shown_strokes
from taletorium.v1.page_pb2 import Node

Color = NDArray[np.float64]

SHINING = frozenset({"campfire", "candle", "lantern", "light bulb", "lightning", "moon", "star", "sun"})
FIERY = ("yellow", "orange", "cream")  # a fire's logs and a lantern's lid do not shine
LINE_SHADE = 0.52
LIFT, SHINING_LIFT = 0.07, 0.4  # how far paint is mixed with the sheen, to be as bright as the setting
SHADE, SHEEN = np.array([0.84, 0.79, 0.86]), np.array([255.0, 250, 225])  # a shade is cool, and a sheen warm
SHADE_DEPTH, SHEEN_DEPTH = 0.17, 0.07  # in shares of a patch's thickness
DEEPEST_SHADE, THINNEST_SHADED = 22, 9  # in pixels
MOST_SHADED = 40
MOST_INK = 60_000  # in pixels of line, which take resvg about a twentieth of a second


def paint_figure(node: Node, sprite: Sprite, light: Light, pause: Callable[[], None]) -> Layer:
    strokes = shown_strokes(node)
    group = Element("g", ROUND_PEN | {"fill-rule": "evenodd"})
    for number, patch in enumerate(sprite.patches):
        area = shapely.transform(patch.area, lambda points: on_canvas(points, node))
        is_alight = shines(node) and nearest_paint(patch.color) in FIERY
        paint = _lifted(np.array(ImageColor.getrgb(patch.color)), SHINING_LIFT if is_alight else LIFT)
        _fill(group, area, paint)
        if number < MOST_SHADED:
            _shade(group, area, paint, light)
    for stroke in strokes:
        if stroke.feature and len(stroke.x) > 2 and (stroke.x[0], stroke.y[0]) == (stroke.x[-1], stroke.y[-1]):
            SubElement(group, "path", d=path_of(line_of(stroke, node)), fill=stroke.color_hex or node.color_hex)
    lines = pen_lines(node, strokes, 0 if shines(node) else LINE_SHADE)
    is_scribble = sum(np.linalg.norm(np.diff(line.points, axis=0), axis=1).sum() for line in lines) > MOST_INK
    draw_lines(group, [] if is_scribble else lines)
    draw_label(group, node)
    for label in group.iter("text"):  # the paint behind it may be dark
        label.attrib |= {"stroke": PAPER, "stroke-width": "6", "paint-order": "stroke"}
    layer = rasterize(group, node.box)
    return in_light(scribbled(layer, lines, pause) if is_scribble else layer, light)


def shines(node: Node) -> bool:
    return node.category in SHINING and not figure_of(node.drawn_as or node.kind)  # a starfish is built on a star


def in_light(layer: Layer, light: Light) -> Layer:
    """With the paper's grain too, which starts from the layer's own corner, so that it moves with a figure."""
    size = layer.image.size
    tint = Image.new("RGBA", size, (*(round(255 * share) for share in light.tint), 255))
    grained = ImageChops.multiply(layer.image, _paper().crop((0, 0, *size)))
    return Layer(ImageChops.multiply(grained, tint), layer.left, layer.top)


def _shade(group: Element, area: shapely.Geometry, paint: Color, light: Light) -> None:
    """A crescent of shade on the side away from the light, and a thin one of sheen on the other."""
    area = shapely.make_valid(area, method="structure", keep_collapsed=False)
    thickness = 4 * area.area / (area.length or 1)
    if thickness < THINNEST_SHADED:
        return
    towards_light = np.array([np.copysign(0.7, light.direction), -0.7])
    crescents = (
        (-min(SHEEN_DEPTH * thickness, DEEPEST_SHADE / 2), _lifted(paint, 0.28)),
        (min(SHADE_DEPTH * thickness, DEEPEST_SHADE), paint * SHADE),
    )
    for depth, rgb in crescents:
        _fill(group, shapely.difference(area, translate(area, *towards_light * depth)), rgb)


def _fill(group: Element, area: shapely.Geometry, rgb: Color) -> None:
    color = "#" + bytes(round(value) for value in rgb).hex()
    rings = shapely.get_rings(shapely.get_parts(area))
    SubElement(group, "path", d="".join(path_of(shapely.get_coordinates(ring)) for ring in rings), fill=color)


def _lifted(paint: Color, share: float) -> Color:
    lifted: Color = paint + (SHEEN - paint).clip(0) * share
    return lifted


@cache
def _paper() -> Image.Image:
    """What paint is multiplied by: blotches where a wash dried unevenly, and the tooth of the paper."""
    random, size = np.random.default_rng(0), (2 * WIDTH, HEIGHT + 2 * MARGIN + 2)

    def noise(cell: int) -> NDArray[np.float32]:
        coarse = random.standard_normal((size[1] // cell + 1, size[0] // cell + 1), dtype=np.float32)
        return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC))

    paper = 251 + 2.6 * noise(36) + 1.6 * noise(9) + 2.4 * noise(2)
    return Image.fromarray(paper.clip(0, 255).astype(np.uint8)).convert("RGBA")
