"""A part of the canvas with a clear background: drawn as SVG, and laid on the page as pixels."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import numpy as np
import resvg_py
from PIL import Image, ImageDraw, ImageFilter

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.doodles import PenLine
from taletorium.v1.page_pb2 import Box

FONTS = Path(__file__).parents[1] / "book/fonts"
MARGIN = 12  # room for the thickest line
FINER, POINTS_AT_ONCE = 2, 500


@dataclass(frozen=True)
class Layer:
    image: Image.Image  # RGBA
    left: int
    top: int

    def lay_on(self, page: Image.Image) -> None:
        page.paste(self.image, (self.left, self.top), self.image)

    def clear_from(self, overlay: Image.Image, share: float) -> None:
        """The overlay grows clearer by that share, where it covers this."""
        alpha = overlay.getchannel("A")
        alpha.paste(0, (self.left, self.top), self.image.getchannel("A").point(lambda value: value * share))
        overlay.putalpha(alpha)

    def sunk(self, share: float) -> "Layer":
        """That share of its height grows clear towards its foot, as under water."""
        above_foot = np.arange(self.image.height)[::-1, None] + 1 - MARGIN
        alpha = np.asarray(self.image.getchannel("A")) * (above_foot / (share * self.image.height)).clip(0, 1)
        image = self.image.copy()
        image.putalpha(Image.fromarray(alpha.astype(np.uint8)))
        return Layer(image, self.left, self.top)

    def glow_on(self, page: Image.Image, color: str, reach: int, strength: float) -> None:
        """Its shape, blurred. That is done at a small size, which looks the same and is quicker."""
        step, margin = max(1, reach // 3), 3 * reach
        width, height = self.image.size
        shape = self.image.getchannel("A").crop((-margin, -margin, width + margin, height + margin))
        blurred = shape.reduce(step).filter(ImageFilter.GaussianBlur(reach / step))
        mask = blurred.point(lambda value: min(value * 2, 255) * strength)
        mask = mask.resize((mask.width * step, mask.height * step), Image.Resampling.BILINEAR)
        page.paste(color, (self.left - margin, self.top - margin), mask)


def rasterize(drawing: Element, box: Box, margin: int = MARGIN) -> Layer:
    """`drawing` is in the canvas's units, and what it has near `box` is kept."""
    left, top = math.floor(box.x0 * WIDTH) - margin, math.floor(box.y0 * HEIGHT) - margin
    width, height = math.ceil(box.x1 * WIDTH) + margin - left, math.ceil(box.y1 * HEIGHT) + margin - top
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"{left} {top} {width} {height}")
    svg.append(drawing)
    fonts = [str(FONTS)] if drawing.find(".//text") is not None else None
    png = resvg_py.svg_to_bytes(
        tostring(svg, encoding="unicode"), skip_system_fonts=True, font_dirs=fonts, sans_serif_family="Andika"
    )
    return Layer(Image.open(BytesIO(png)), left, top)


def scribbled(layer: Layer, lines: list[PenLine], pause: Callable[[], None]) -> Layer:
    """With a plainer pen, which can stop for more urgent work. resvg cannot, and the worst scribble takes it 12 s."""
    ink = Image.new("RGBA", (layer.image.width * FINER, layer.image.height * FINER))
    pen = ImageDraw.Draw(ink)
    for line in lines:
        points, width = ((line.points - [layer.left, layer.top]) * FINER).tolist(), round(line.width * FINER)
        for end in (points[0], points[-1]):
            pen.circle(end, width / 2, line.color)
        for start in range(0, len(points) - 1, POINTS_AT_ONCE):
            pause()
            pen.line(points[start : start + POINTS_AT_ONCE + 1], line.color, width)
    return Layer(Image.alpha_composite(layer.image, ink.reduce(FINER)), layer.left, layer.top)
