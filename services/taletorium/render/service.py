"""RenderService."""

from collections.abc import AsyncIterator

from taletorium.render.book.bindery import Bindery
from taletorium.render.svg import page_svg, portrait_svg
from taletorium.shared import limits
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving import Scheduler, Service
from taletorium.v1 import render_pb2
from taletorium.v1.tale_pb2 import BOOK_FORMAT_HTML, BookFormat

PIECE_BYTES = 2**18


class RenderService(Service):
    descriptor = render_pb2.DESCRIPTOR.services_by_name["RenderService"]
    request_bytes = limits.BOOK_BYTES

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._pages = scheduler.single_queue("render", page_svg)
        self._portraits = scheduler.single_queue("portrait", portrait_svg)
        self._bindery = Bindery()

    async def render_svg(self, request: render_pb2.RenderSvgRequest) -> render_pb2.RenderSvgResponse:
        return render_pb2.RenderSvgResponse(svg=await self._pages.submit(request.page))

    async def render_portrait(self, request: render_pb2.RenderPortraitRequest) -> render_pb2.RenderPortraitResponse:
        return render_pb2.RenderPortraitResponse(svg=await self._portraits.submit(request.node))

    async def render_book(self, request: render_pb2.RenderBookRequest) -> AsyncIterator[render_pb2.RenderBookResponse]:
        if request.format not in BookFormat.values():
            raise Refusal(f"format is {request.format}, which is no BookFormat")
        if not request.tale.pages:
            raise Refusal("the tale has no pages yet", Code.FAILED_PRECONDITION)
        book = await self._bindery.bind(request)
        media_type = "text/html" if request.format == BOOK_FORMAT_HTML else "application/pdf"
        for start in range(0, len(book), PIECE_BYTES):
            yield render_pb2.RenderBookResponse(data=book[start : start + PIECE_BYTES], media_type=media_type)

    async def paint_page(self, request: render_pb2.PaintPageRequest) -> render_pb2.PaintPageResponse:
        raise Refusal("this version of Taletorium cannot paint pages; ask for the doodles as SVG", Code.UNIMPLEMENTED)
