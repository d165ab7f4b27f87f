"""The two networks and the drawing code, from a request to a file."""

import re
from collections.abc import Callable

from taletorium.render.colorist.colorist import Colorist
from taletorium.render.painting.belonging import as_painted_at, as_shown
from taletorium.render.painting.files import as_jpeg, as_png
from taletorium.render.painting.page import compose
from taletorium.render.setting.painter import SettingPainter
from taletorium.render.setting.passages import passages_of
from taletorium.v1.render_pb2 import PaintPageRequest, PaintPageResponse

SKY_LIGHT = re.compile(r"\b(?:sun|moon)\b")


class Painter:
    def __init__(self) -> None:
        self._colorist = Colorist()
        self._settings = SettingPainter()

    def paint(self, request: PaintPageRequest, pause: Callable[[], None]) -> PaintPageResponse:
        """`pause` is called between its steps, so that more urgent work need not wait for the whole."""
        passages = passages_of(request.earlier_texts, request.page)
        page = as_painted_at(self._settings.label(passages, request.seed).place, request.page)
        shown = (node for node in page.nodes if as_shown(node, page))
        doodled = {name for node in shown for name in (node.kind, node.category)}
        # A moon that the tale speaks of is doodled when it is there. When it is not, it may be lost.
        spoken_of = SKY_LIGHT.findall(" ".join([*request.earlier_texts, request.page.text]).lower())
        scenery = self._settings.paint(passages, request.seed, doodled.union(spoken_of))
        picture = compose(page, scenery, self._colorist.sprite, pause)
        pause()
        return PaintPageResponse(jpeg=as_jpeg(picture)) if request.as_jpeg else PaintPageResponse(png=as_png(picture))
