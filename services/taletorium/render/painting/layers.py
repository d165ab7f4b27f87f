"""A part of the canvas with a clear background: drawn as SVG, and laid on the page as pixels."""

import math
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import resvg_py
from PIL import Image, ImageFilter

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.v1.page_pb2 import Box

FONTS = Path(__file__).parents[1] / "book/fonts"


@dataclass(frozen=True)
class Layer:
    image: Image.Image  # RGBA
    left: int
    top: int

    def lay_on(self, page: Image.Image) -> None:
        page.paste(self.image, (self.left, self.top), self.image)

    def glow_on(self, page: Image.Image, color: str, reach: int, strength: float) -> None:
        """Its shape, blurred. That is done at a small size, which looks the same and is quicker."""
        step, margin = max(1, reach // 3), 3 * reach
        shape = self.image.getchannel("A").crop((-margin, -margin, *(side + margin for side in self.image.size)))
        blurred = shape.reduce(step).filter(ImageFilter.GaussianBlur(reach / step))
        mask = blurred.point(lambda value: min(value * 2, 255) * strength)
        mask = mask.resize((mask.width * step, mask.height * step), Image.Resampling.BILINEAR)
        page.paste(color, (self.left - margin, self.top - margin), mask)


def rasterize(drawing: Element, box: Box, margin: int) -> Layer:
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
