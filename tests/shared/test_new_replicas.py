"""A gateway's calls to real gRPC servers on loopback, whose one call answers with the replica's name."""

import asyncio
import socket
import struct
import threading
from contextlib import AsyncExitStack

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from taletorium.cli.ports import MODEL_SERVICES
from taletorium.gateway import models as models_module
from taletorium.gateway.models import Models
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving import Scheduler, Service, calls, connections
from taletorium.shared.serving.grpc_server import GrpcServer
from taletorium.v1 import render_pb2
from taletorium.v1.page_pb2 import Page

PATIENCE = 60
SLOW = Page(text="slow")


class Replica(Service):
    descriptor = render_pb2.DESCRIPTOR.services_by_name["RenderService"]

    def __init__(self, name):
        super().__init__(Scheduler(queue_limit=1))
        self.name, self.done = name, []
        self.is_busy, self.release = threading.Event(), threading.Event()
        self.queue = self.scheduler.single_queue("replica", self._work)

    def _work(self, page):
        if page == SLOW:
            self.is_busy.set()
            while not self.release.is_set():
                sum(range(1000))  # holds the interpreter, as a parser does
        self.done.append(page.text)
        return self.name

    async def render_svg(self, request):
        return render_pb2.RenderSvgResponse(svg=await self.queue.submit(request.page))

    async def render_book(self, request):
        yield render_pb2.RenderBookResponse()
        await asyncio.Event().wait()


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


async def serve(stack, name, host="127.0.0.1", port=0):
    replica = Replica(name)
    replica.server = GrpcServer([replica], host, port)
    await replica.server.listen()
    await replica.server.warm_up()
    stack.push_async_callback(replica.server.drain)
    stack.callback(replica.release.set)
    return replica


def connect(stack, address):
    models = Models(dict.fromkeys(MODEL_SERVICES, address))
    stack.push_async_callback(models.close)
    return models


async def until(check):
    async with asyncio.timeout(PATIENCE):
        while not check():
            await asyncio.sleep(0.01)


async def until_answered_by(models, name):
    """No call may fail meanwhile."""
    async with asyncio.timeout(PATIENCE):
        while await models.render_svg(Page()) != name:
            await asyncio.sleep(0.02)


@pytest.fixture
async def busy(stack):
    """A replica whose model is at work, a gateway's connection to it, and the call that keeps it busy."""
    replica = await serve(stack, "only")
    models = connect(stack, f"127.0.0.1:{replica.server.port}")
    call = asyncio.create_task(models.render_svg(SLOW))
    await until(replica.is_busy.is_set)
    yield replica, models
    replica.release.set()
    assert await call == "only"


async def test_health_answers_while_the_model_is_busy(busy):
    replica, _ = busy
    async with grpc.aio.insecure_channel(f"127.0.0.1:{replica.server.port}", connections.CHANNEL_OPTIONS) as channel:
        reply = await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=PATIENCE)
    assert (reply.status, replica.done) == (reply.SERVING, [])


async def test_a_full_queue_refuses_without_waiting_and_a_cancelled_call_never_runs(busy):
    replica, models = busy
    waiting = asyncio.create_task(models.render_svg(Page(text="cancelled")))
    await until(lambda: replica.queue.waiting)
    with pytest.raises(Refusal, match="queue is full; try again") as caught:
        await models.render_svg(Page(text="too many"))
    assert caught.value.code == Code.RESOURCE_EXHAUSTED

    waiting.cancel()
    await until(lambda: not replica.queue.waiting)
    replica.release.set()
    await models.render_svg(Page(text="next"))
    assert replica.done == ["slow", "next"]


async def test_a_model_that_hangs_gives_a_retryable_error_at_the_deadline(busy, monkeypatch):
    replica, models = busy
    monkeypatch.setattr(models_module, "DEADLINE_SECONDS", 0.2)
    with pytest.raises(Refusal, match="the render service is unavailable; try again") as caught:
        await models.render_svg(Page())
    assert caught.value.code == Code.UNAVAILABLE
    await until(lambda: not replica.queue.waiting)


async def test_a_server_has_deadlines_for_callers_that_set_none(busy, monkeypatch):
    replica, _ = busy
    monkeypatch.setattr(calls, "UNARY_DEADLINE_SECONDS", 0.05)
    monkeypatch.setattr(calls, "STREAM_DEADLINE_SECONDS", 0.05)
    with pytest.raises(Refusal, match="past its deadline"):
        await calls.answer(replica, "RenderSvg", render_pb2.RenderSvgRequest(), {})
    pieces = calls.stream(replica, "RenderBook", render_pb2.RenderBookRequest(), {})
    await anext(pieces)
    with pytest.raises(Refusal, match="past its deadline"):
        await anext(pieces)


async def test_a_call_outlives_its_connections_age(stack, monkeypatch):
    monkeypatch.setitem(connections.MODEL_SERVER_OPTIONS, "grpc.max_connection_age_ms", 100)
    replica = await serve(stack, "only")
    asyncio.get_running_loop().call_later(1, replica.release.set)
    assert await connect(stack, f"127.0.0.1:{replica.server.port}").render_svg(SLOW) == "only"
    assert replica.done == ["slow"]


class Names(asyncio.DatagramProtocol):
    """A name server that answers every question for IPv4 addresses with `hosts`, as a headless service does."""

    def __init__(self, *hosts):
        self.hosts = list(hosts)

    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, query, asker):
        question = query[12 : query.index(0, 12) + 5]
        hosts = self.hosts if question[-4:-2] == b"\0\1" else []
        answers = [struct.pack("!HHHIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(host) for host in hosts]
        header = query[:2] + struct.pack("!5H", 0x8580, 1, len(answers), 0, 0)
        self.transport.sendto(header + question + b"".join(answers), asker)


async def test_a_new_replica_gets_calls_and_an_old_one_leaves_without_failing_any(stack, monkeypatch):
    monkeypatch.setitem(connections.MODEL_SERVER_OPTIONS, "grpc.max_connection_age_ms", 500)
    names = Names("127.0.0.1")
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(lambda: names, ("127.0.0.1", 0))
    stack.callback(transport.close)
    old = await serve(stack, "old")
    models = connect(stack, f"dns://127.0.0.1:{transport.get_extra_info('sockname')[1]}/render.test.:{old.server.port}")
    await until_answered_by(models, "old")

    await serve(stack, "new", "127.0.0.2", old.server.port)
    names.hosts.append("127.0.0.2")
    await until_answered_by(models, "new")
    await until_answered_by(models, "old")

    draining = asyncio.create_task(old.server.drain())
    while not draining.done():
        await models.render_svg(Page())
    assert {await models.render_svg(Page()) for _ in range(10)} == {"new"}
