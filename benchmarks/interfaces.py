"""The same tales through gRPC, through Connect with JSON, and on the web page. Each has a new server."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import grpc
from connectrpc.compat import google_protobuf_json_codec

from browser import time_web_page
from harness import KEY, Server, Stopwatch, both, print_table, serving
from taletorium.shared import limits
from taletorium.shared.serving.service import snake_case
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import Box
from taletorium.v1.tale_connect import TaleServiceClientSync
from taletorium.v1.tale_pb2_grpc import TaleServiceStub
from work import CASES, LONG_PAGE, MOVES, PAGES, Case, spiral

Send = Callable[[str, Any], Any]
"""Takes a call's name and its request, and gives its reply or its stream."""
TALES = 2


@contextmanager
def by_grpc(server: Server) -> Iterator[Send]:
    with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
        stub = TaleServiceStub(channel)
        yield lambda call, request: getattr(stub, call)(request, metadata=[("x-api-key", KEY)])


@contextmanager
def by_connect(server: Server) -> Iterator[Send]:
    with TaleServiceClientSync(server.url, codec=google_protobuf_json_codec(), send_compression=None) as client:
        yield lambda call, request: getattr(client, snake_case(call))(request, headers={"x-api-key": KEY})


def time_tale(send: Send, case: Case, seed: int, watch: Stopwatch) -> None:
    def timed(name: str, request: Any) -> Any:
        call = request.DESCRIPTOR.name.removesuffix("Request")
        with watch.timing(name):
            reply = send(call, request)
            return list(reply)[-1] if call in ("AdvanceTale", "ExportTale") else reply

    asked = api.CreateTaleRequest(title=case.title, cast=case.members, page_count=PAGES, seed=seed)
    tale_id = timed("Creating a tale", asked).tale.id
    for number in range(1, PAGES + 1):
        timed("A first page" if number == 1 else "A later page", api.AdvanceTaleRequest(tale_id=tale_id))
        timed("Its SVG", picture := api.GetPictureRequest(tale_id=tale_id, page_number=number))
        picture.style = api.PICTURE_STYLE_PAINTING_JPEG
        timed("Its painting", picture)
    for move in range(MOVES):
        timed("A guess", api.RecognizeDoodleRequest(strokes=spiral()))
        timed(f"A guess at {limits.POINTS:,} points", api.RecognizeDoodleRequest(strokes=spiral(limits.POINTS)))
        added = timed("Adding a drawing", api.AddDoodleRequest(tale_id=tale_id, strokes=spiral()))
        node_id, box = added.event.doodle_added.node.id, Box(x0=move / MOVES, y0=0.1, x1=(move + 1) / MOVES, y1=0.3)
        timed("A move", api.MoveCharacterRequest(tale_id=tale_id, node_id=node_id, box=box))
    timed("A PDF, with one page still to paint", api.ExportTaleRequest(tale_id=tale_id))
    timed("Illustrating 2,000 characters", api.AdvanceTaleRequest(tale_id=tale_id, text=LONG_PAGE))


def time_calls(way: Callable[[Server], Any], cases: Sequence[Case]) -> Stopwatch:
    watch = Stopwatch()
    with serving("--pages-ahead=0") as server, way(server) as send:
        for seed, case in enumerate(cases):
            time_tale(send, case, seed, watch)
    return watch


async def run(is_quick: bool) -> None:
    cases = CASES[: 1 if is_quick else TALES]
    watches = [time_calls(by_grpc, cases), time_calls(by_connect, cases)]
    with serving("--pages-ahead=0") as server:
        watches.append(await asyncio.to_thread(time_web_page, server, cases))  # Playwright runs a loop of its own
    print_table(
        ("Median / 95th percentile", "Runs", "gRPC", "Connect", "The web page"),
        [(name, len(watches[0][name]), *(both(watch[name]) for watch in watches)) for name in watches[0]],
    )
