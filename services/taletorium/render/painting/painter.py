"""The two networks and the drawing code, from a request to a file."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from taletorium.render.backdrop import draw_backdrop, shown_setting
from taletorium.render.colorist.colorist import Colorist
from taletorium.render.painting.files import as_jpeg, as_png
from taletorium.render.painting.layers import rasterize
from taletorium.render.painting.page import compose
from taletorium.render.setting.scenery import Light, Scenery
from taletorium.v1.page_pb2 import Box
from taletorium.v1.render_pb2 import PaintPageRequest, PaintPageResponse


class Painter:
    def __init__(self) -> None:
        self._colorist = Colorist()

    def paint(self, request: PaintPageRequest, pause: Callable[[], None]) -> PaintPageResponse:
        """`pause` is called between its steps, so that more urgent work need not wait for the whole."""
        draw_backdrop(backdrop := Element("g"), shown_setting(request.page))
        drawn = rasterize(backdrop, Box(x1=1, y1=1), 0).image.convert("RGB")
        scenery = Scenery(drawn, None, Light((1, 1, 1), 0.6, -1), "grass")
        picture = compose(request.page, scenery, self._colorist.sprite, pause)
        pause()
        return PaintPageResponse(jpeg=as_jpeg(picture)) if request.as_jpeg else PaintPageResponse(png=as_png(picture))
