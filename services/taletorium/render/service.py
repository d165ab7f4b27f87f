"""RenderService."""

from collections.abc import AsyncIterator

from taletorium.render.svg import page_svg, portrait_svg
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving import Scheduler, Service
from taletorium.v1 import render_pb2


class RenderService(Service):
    descriptor = render_pb2.DESCRIPTOR.services_by_name["RenderService"]

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._pages = scheduler.single_queue("render", page_svg)
        self._portraits = scheduler.single_queue("portrait", portrait_svg)

    async def render_svg(self, request: render_pb2.RenderSvgRequest) -> render_pb2.RenderSvgResponse:
        return render_pb2.RenderSvgResponse(svg=await self._pages.submit(request.page))

    async def render_portrait(self, request: render_pb2.RenderPortraitRequest) -> render_pb2.RenderPortraitResponse:
        return render_pb2.RenderPortraitResponse(svg=await self._portraits.submit(request.node))

    async def render_book(self, request: render_pb2.RenderBookRequest) -> AsyncIterator[render_pb2.RenderBookResponse]:
        raise Refusal("this version of Taletorium cannot make books", Code.UNIMPLEMENTED)
        yield

    async def paint_page(self, request: render_pb2.PaintPageRequest) -> render_pb2.PaintPageResponse:
        raise Refusal("this version of Taletorium cannot paint pages; ask for the doodles as SVG", Code.UNIMPLEMENTED)
