"""The gateway's calls to the six model services. Each has a deadline, and fails as a `Refusal`."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving.metrics import STAGE_SECONDS
from taletorium.v1 import graph_pb2, layout_pb2, mapping_pb2, render_pb2, sketch_pb2, story_pb2
from taletorium.v1.graph_pb2_grpc import GraphServiceStub
from taletorium.v1.layout_pb2_grpc import LayoutServiceStub
from taletorium.v1.mapping_pb2_grpc import MappingServiceStub
from taletorium.v1.page_pb2 import Node, Page, PenStroke
from taletorium.v1.render_pb2_grpc import RenderServiceStub
from taletorium.v1.sketch_pb2_grpc import SketchServiceStub
from taletorium.v1.story_pb2_grpc import StoryServiceStub

NEEDED_FOR_A_PAGE = ("story", "graph", "mapping", "layout", "sketch")
DEADLINE_SECONDS = 60
WRITING_DEADLINE_SECONDS = 180
CHANNEL_OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.max_receive_message_length", -1),
]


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
        with _stage("story"):
            async for response in self._story.WritePage(request, timeout=WRITING_DEADLINE_SECONDS):
                yield response

    async def screen(self, fields: Mapping[str, str], are_pages: bool = False) -> None:
        """Refuses, naming the field, if any of these texts is unfit for children."""
        typed = {field: text for field, text in fields.items() if text}
        if not typed:
            return
        with _stage("story", "screen"):
            request = story_pb2.ScreenTextsRequest(texts=typed.values(), are_pages=are_pages)
            response = await self._story.ScreenTexts(request, timeout=DEADLINE_SECONDS)
        for field, is_fit in zip(typed, response.fit, strict=True):
            if not is_fit:
                raise Refusal(f"{field} has words that do not suit a children's tale; please try others")

    async def find_titles(self, request: story_pb2.FindTitlesRequest) -> Sequence[str]:
        with _stage("story", "titles"):
            return (await self._story.FindTitles(request, timeout=DEADLINE_SECONDS)).titles

    async def choose_seed(self, request: story_pb2.ChooseSeedRequest) -> int:
        with _stage("story", "seed"):
            return (await self._story.ChooseSeed(request, timeout=DEADLINE_SECONDS)).index

    async def read_page(self, request: graph_pb2.ReadPageRequest) -> graph_pb2.ReadPageResponse:
        with _stage("graph"):
            return await self._graph.ReadPage(request, timeout=DEADLINE_SECONDS)

    async def map_words(
        self, nouns: Sequence[mapping_pb2.Noun], relations: Sequence[str] = ()
    ) -> mapping_pb2.MapWordsResponse:
        with _stage("mapping"):
            request = mapping_pb2.MapWordsRequest(nouns=nouns, relations=relations)
            return await self._mapping.MapWords(request, timeout=DEADLINE_SECONDS)

    async def spot_cue(self, photo: bytes) -> str:
        with _stage("mapping", "photo"):
            return (await self._mapping.SpotCue(mapping_pb2.SpotCueRequest(photo=photo), timeout=DEADLINE_SECONDS)).cue

    async def arrange_page(self, request: layout_pb2.ArrangePageRequest) -> Sequence[layout_pb2.Placement]:
        with _stage("layout"):
            return (await self._layout.ArrangePage(request, timeout=DEADLINE_SECONDS)).placements

    async def relate_item(self, request: layout_pb2.RelateItemRequest) -> layout_pb2.RelateItemResponse:
        with _stage("layout", "relate"):
            return await self._layout.RelateItem(request, timeout=DEADLINE_SECONDS)

    async def draw_doodles(self, orders: Sequence[sketch_pb2.DoodleOrder]) -> Sequence[sketch_pb2.Doodle]:
        if not orders:
            return []
        with _stage("sketch"):
            request = sketch_pb2.DrawDoodlesRequest(orders=orders)
            return (await self._sketch.DrawDoodles(request, timeout=DEADLINE_SECONDS)).doodles

    async def recognize(
        self, strokes: Sequence[PenStroke], all_categories: bool = False
    ) -> sketch_pb2.RecognizeDrawingResponse:
        with _stage("sketch", "recognize"):
            request = sketch_pb2.RecognizeDrawingRequest(strokes=strokes, all_categories=all_categories)
            return await self._sketch.RecognizeDrawing(request, timeout=DEADLINE_SECONDS)

    async def render_svg(self, page: Page) -> str:
        with _stage("render"):
            return (await self._render.RenderSvg(render_pb2.RenderSvgRequest(page=page), timeout=DEADLINE_SECONDS)).svg

    async def render_portrait(self, node: Node) -> str:
        with _stage("render", "portrait"):
            request = render_pb2.RenderPortraitRequest(node=node)
            return (await self._render.RenderPortrait(request, timeout=DEADLINE_SECONDS)).svg

    async def render_book(self, request: render_pb2.RenderBookRequest) -> AsyncIterator[render_pb2.RenderBookResponse]:
        with _stage("render", "book"):
            async for piece in self._render.RenderBook(request, timeout=WRITING_DEADLINE_SECONDS):
                yield piece

    async def paint_page(self, page: Page) -> bytes:
        with _stage("render", "paint"):
            return (await self._render.PaintPage(render_pb2.PaintPageRequest(page=page), timeout=DEADLINE_SECONDS)).png


@contextmanager
def _stage(service: str, stage: str = "") -> Iterator[None]:
    try:
        with STAGE_SECONDS.labels(stage or service).time():
            yield
    except grpc.aio.AioRpcError as error:
        code = Code[error.code().name]
        if code in (Code.UNAVAILABLE, Code.DEADLINE_EXCEEDED, Code.CANCELLED):
            # gRPC's own message would show the caller an internal address.
            raise Refusal(f"the {service} service is unavailable; try again shortly", Code.UNAVAILABLE) from error
        raise Refusal(error.details() or f"the {service} service failed", code) from error
