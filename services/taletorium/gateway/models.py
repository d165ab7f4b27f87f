"""The gateway's calls to the six model services. Each has a deadline, and fails as a `Refusal`."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving.connections import CHANNEL_OPTIONS
from taletorium.shared.serving.metrics import FIRST_SENTENCE_SECONDS, STAGE_CALLS, STAGE_SECONDS
from taletorium.shared.serving.scheduler import is_ahead
from taletorium.shared.serving.telemetry import outgoing_headers
from taletorium.v1 import graph_pb2, layout_pb2, mapping_pb2, render_pb2, sketch_pb2, story_pb2
from taletorium.v1.graph_pb2_grpc import GraphServiceStub
from taletorium.v1.layout_pb2_grpc import LayoutServiceStub
from taletorium.v1.mapping_pb2_grpc import MappingServiceStub
from taletorium.v1.page_pb2 import Node, Page, PenStroke
from taletorium.v1.render_pb2_grpc import RenderServiceStub
from taletorium.v1.sketch_pb2_grpc import SketchServiceStub
from taletorium.v1.story_pb2_grpc import StoryServiceStub

NEEDED_FOR_A_PAGE = ("story", "graph", "mapping", "layout", "sketch")
DEADLINE_SECONDS = 30
LONG_DEADLINE_SECONDS = {"story": 180, "photo": 60, "paint": 110, "book": 600}
"""By stage, for the work that gives way to the rest."""

Request = TypeVar("Request")
Response = TypeVar("Response")


class Models:
    def __init__(self, addresses: Mapping[str, str]) -> None:
        self._channels = {name: grpc.aio.insecure_channel(at, CHANNEL_OPTIONS) for name, at in addresses.items()}
        self._story = StoryServiceStub(self._channels["story"])
        self._graph = GraphServiceStub(self._channels["graph"])
        self._mapping = MappingServiceStub(self._channels["mapping"])
        self._layout = LayoutServiceStub(self._channels["layout"])
        self._sketch = SketchServiceStub(self._channels["sketch"])
        self._render = RenderServiceStub(self._channels["render"])

    async def wait_until_serving(self) -> None:
        for name in NEEDED_FOR_A_PAGE:
            while not await self._is_serving(name):  # noqa: ASYNC110 (another process cannot set our events)
                await asyncio.sleep(0.1)

    async def _is_serving(self, name: str) -> bool:
        with suppress(grpc.RpcError):
            reply = await health_pb2_grpc.HealthStub(self._channels[name]).Check(
                health_pb2.HealthCheckRequest(), timeout=2
            )
            return bool(reply.status == reply.SERVING)
        return False

    async def close(self) -> None:
        for channel in self._channels.values():
            await channel.close()

    async def write_page(self, request: story_pb2.WritePageRequest) -> AsyncIterator[story_pb2.WritePageResponse]:
        started, is_awaited = time.monotonic(), not is_ahead.get()
        async for response in _stream("story", "story", self._story.WritePage, request):
            if is_awaited and response.HasField("sentence"):
                FIRST_SENTENCE_SECONDS.observe(time.monotonic() - started)
                is_awaited = False
            yield response

    async def screen(self, fields: Mapping[str, str], are_pages: bool = False) -> None:
        """Refuses, naming the field, if any of these texts is unfit for children."""
        typed = {field: text for field, text in fields.items() if text}
        if not typed:
            return
        request = story_pb2.ScreenTextsRequest(texts=typed.values(), are_pages=are_pages)
        response = await _ask("story", "screen", self._story.ScreenTexts, request)
        for field, is_fit in zip(typed, response.fit, strict=True):
            if not is_fit:
                raise Refusal(f"{field} has words that do not suit a children's tale; please try others")

    async def find_titles(self, request: story_pb2.FindTitlesRequest) -> Sequence[str]:
        return (await _ask("story", "titles", self._story.FindTitles, request)).titles

    async def choose_seed(self, request: story_pb2.ChooseSeedRequest) -> int:
        return (await _ask("story", "seed", self._story.ChooseSeed, request)).index

    async def read_page(self, request: graph_pb2.ReadPageRequest) -> graph_pb2.ReadPageResponse:
        return await _ask("graph", "graph", self._graph.ReadPage, request)

    async def map_words(
        self, nouns: Sequence[mapping_pb2.Noun], relations: Sequence[str] = ()
    ) -> mapping_pb2.MapWordsResponse:
        request = mapping_pb2.MapWordsRequest(nouns=nouns, relations=relations)
        return await _ask("mapping", "mapping", self._mapping.MapWords, request)

    async def spot_cue(self, photo: bytes) -> str:
        return (await _ask("mapping", "photo", self._mapping.SpotCue, mapping_pb2.SpotCueRequest(photo=photo))).cue

    async def arrange_page(self, request: layout_pb2.ArrangePageRequest) -> Sequence[layout_pb2.Placement]:
        return (await _ask("layout", "layout", self._layout.ArrangePage, request)).placements

    async def relate_item(self, request: layout_pb2.RelateItemRequest) -> layout_pb2.RelateItemResponse:
        return await _ask("layout", "relate", self._layout.RelateItem, request)

    async def draw_doodles(self, orders: Sequence[sketch_pb2.DoodleOrder]) -> Sequence[sketch_pb2.Doodle]:
        if not orders:
            return []
        request = sketch_pb2.DrawDoodlesRequest(orders=orders)
        return (await _ask("sketch", "sketch", self._sketch.DrawDoodles, request)).doodles

    async def recognize(
        self, strokes: Sequence[PenStroke], all_categories: bool = False
    ) -> sketch_pb2.RecognizeDrawingResponse:
        request = sketch_pb2.RecognizeDrawingRequest(strokes=strokes, all_categories=all_categories)
        return await _ask("sketch", "recognize", self._sketch.RecognizeDrawing, request)

    async def render_svg(self, page: Page) -> str:
        return (await _ask("render", "render", self._render.RenderSvg, render_pb2.RenderSvgRequest(page=page))).svg

    async def render_portrait(self, node: Node) -> str:
        request = render_pb2.RenderPortraitRequest(node=node)
        return (await _ask("render", "portrait", self._render.RenderPortrait, request)).svg

    def render_book(self, request: render_pb2.RenderBookRequest) -> AsyncIterator[render_pb2.RenderBookResponse]:
        return _stream("render", "book", self._render.RenderBook, request)

    async def paint_page(self, request: render_pb2.PaintPageRequest) -> bytes:
        response = await _ask("render", "paint", self._render.PaintPage, request)
        return response.jpeg if request.as_jpeg else response.png


async def _ask(
    service: str, stage: str, method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]", request: Request
) -> Response:
    with _observed(service, stage):
        return await method(request, timeout=_deadline(stage), metadata=outgoing_headers())


async def _stream(
    service: str, stage: str, method: "grpc.aio.UnaryStreamMultiCallable[Request, Response]", request: Request
) -> AsyncIterator[Response]:
    with _observed(service, stage):
        call = method(request, timeout=_deadline(stage), metadata=outgoing_headers())
        try:
            async for response in call:
                yield response
        finally:
            call.cancel()  # for a reader that leaves early


def _deadline(stage: str) -> int:
    return LONG_DEADLINE_SECONDS.get(stage, DEADLINE_SECONDS)


@contextmanager
def _observed(service: str, stage: str) -> Iterator[None]:
    stage, outcome = "ahead" if is_ahead.get() else stage, Code.CANCELLED.name
    try:
        with STAGE_SECONDS.labels(stage).time():
            yield
        outcome = "OK"
    except grpc.aio.AioRpcError as error:
        outcome = error.code().name
        if Code[outcome] in (Code.UNAVAILABLE, Code.DEADLINE_EXCEEDED, Code.CANCELLED):
            # gRPC's own message would show the caller an internal address.
            raise Refusal(f"the {service} service is unavailable; try again shortly", Code.UNAVAILABLE) from error
        raise Refusal(error.details() or f"the {service} service failed", Code[outcome]) from error
    finally:
        STAGE_CALLS.labels(stage, outcome).inc()
