"""RenderService."""

from collections.abc import AsyncIterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from taletorium.render.book.bindery import Bindery
from taletorium.render.svg import page_svg, portrait_svg
from taletorium.shared import limits
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving import Priority, Scheduler, Service
from taletorium.v1 import render_pb2
from taletorium.v1.page_pb2 import Box, Node, Page, Stroke
from taletorium.v1.tale_pb2 import BOOK_FORMAT_HTML, BookFormat

if TYPE_CHECKING:
    from taletorium.render.painting.painter import Painter

PIECE_BYTES = 2**18
TRIANGLE = Stroke(x=[0, 255, 128, 0], y=[255, 255, 0, 255])
WARM_UP = Page(text="Hello.", nodes=[Node(kind="tent", category="tent", box=Box(x1=0.2, y1=0.2), strokes=[TRIANGLE])])


class RenderService(Service):
    descriptor = render_pb2.DESCRIPTOR.services_by_name["RenderService"]
    request_bytes = limits.PAINTED_BOOK_BYTES

    def __init__(self, scheduler: Scheduler, warms_painter: bool = True) -> None:
        """A painter that is not warmed is loaded when the first painting is asked for."""
        super().__init__(scheduler)
        self._warms_painter = warms_painter
        self._paintings = scheduler.single_queue("paint", self._paint, Priority.PAINT)
        self._pages = scheduler.single_queue("render", page_svg)
        self._portraits = scheduler.single_queue("portrait", portrait_svg)
        self._bindery = Bindery()

    def load(self) -> None:
        if self._warms_painter:
            self._painter.paint(render_pb2.PaintPageRequest(page=WARM_UP), pause=lambda: None)

    async def render_svg(self, request: render_pb2.RenderSvgRequest) -> render_pb2.RenderSvgResponse:
        return render_pb2.RenderSvgResponse(svg=await self._pages.submit(request.page))

    async def render_portrait(self, request: render_pb2.RenderPortraitRequest) -> render_pb2.RenderPortraitResponse:
        return render_pb2.RenderPortraitResponse(svg=await self._portraits.submit(request.node))

    async def render_book(self, request: render_pb2.RenderBookRequest) -> AsyncIterator[render_pb2.RenderBookResponse]:
        if request.format not in BookFormat.values():
            raise Refusal(f"format is {request.format}, which is no BookFormat")
        if not request.tale.pages:
            raise Refusal("the tale has no pages yet", Code.FAILED_PRECONDITION)
        if len(request.paintings) not in (0, len(request.tale.pages)):
            raise Refusal(f"there are {len(request.paintings)} paintings for {len(request.tale.pages)} pages")
        book = await self._bindery.bind(request)
        media_type = "text/html" if request.format == BOOK_FORMAT_HTML else "application/pdf"
        for start in range(0, len(book), PIECE_BYTES):
            yield render_pb2.RenderBookResponse(data=book[start : start + PIECE_BYTES], media_type=media_type)

    async def paint_page(self, request: render_pb2.PaintPageRequest) -> render_pb2.PaintPageResponse:
        return await self._paintings.submit(request)

    def _paint(self, request: render_pb2.PaintPageRequest) -> render_pb2.PaintPageResponse:
        return self._painter.paint(request, pause=partial(self.scheduler.give_way, Priority.PAINT))

    @cached_property
    def _painter(self) -> "Painter":
        from taletorium.render.painting.painter import Painter

        return Painter()
