"""Wires services into a process. One process and seven run the same services over the same protos."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from importlib import import_module
from ipaddress import ip_address
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from taletorium.cli.ports import MODEL_SERVICES
from taletorium.gateway import retention
from taletorium.gateway.access import Keys
from taletorium.gateway.connect import connect_app
from taletorium.gateway.database import Database
from taletorium.gateway.models import Models
from taletorium.gateway.service import TaleService
from taletorium.gateway.settings import Allowances
from taletorium.gateway.web import with_web_page
from taletorium.shared.errors import Refusal
from taletorium.shared.serving import Scheduler, Service
from taletorium.shared.serving.grpc_server import GrpcServer
from taletorium.shared.serving.http_server import App, HttpServer
from taletorium.shared.serving.lasting import lasting
from taletorium.shared.serving.tls import Tls
from taletorium.story.settings import EMBEDDED, WriterSettings

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Settings:
    host: str = LOOPBACK
    grpc_port: int = 0
    http_port: int | None = None
    """None serves no HTTP."""
    database: str | None = None
    secret_key: str = ""
    public_key: str = ""
    addresses: Mapping[str, str] = field(default_factory=dict)
    """Of the model services, for a gateway that has none in its own process."""
    writer: WriterSettings = EMBEDDED
    cors_origins: Sequence[str] = ()
    tls: Tls | None = None
    allowances: Allowances = field(default_factory=Allowances)
    retention_days: float | None = None
    warms_painter: bool = True
    """If not, it is loaded only once a painting is asked for."""


@dataclass(frozen=True)
class Suite:
    """It listens from the start, and is ready once `warm_up` returns."""

    front: GrpcServer
    http: HttpServer | None
    inner: GrpcServer | None = None

    async def warm_up(self) -> None:
        if self.inner:
            await self.inner.warm_up()
        await self.front.warm_up()


@asynccontextmanager
async def model_service(name: str, settings: Settings) -> AsyncIterator[Suite]:
    async with AsyncExitStack() as stack:
        yield Suite(*await _listen(stack, _build(name, Scheduler(), settings), settings))


@asynccontextmanager
async def gateway(settings: Settings, own_services: Sequence[str] = ()) -> AsyncIterator[Suite]:
    """Its own model services share one scheduler, and a loopback port apart from the public ones."""
    keys = Keys(settings.secret_key, settings.public_key)
    if not (keys.are_set or _is_loopback(settings.host)):
        raise Refusal(f"to listen on {settings.host}, set TALETORIUM_SECRET_KEY or TALETORIUM_PUBLIC_KEY")
    async with AsyncExitStack() as stack:
        database = Database(settings.database or default_database())
        stack.callback(database.close)
        database.migrate()
        _keep_running(stack, database.hear_other_gateways())
        if settings.retention_days:
            _keep_running(stack, retention.keep_sweeping(database, settings.retention_days))
        scheduler, inner, addresses = Scheduler(), None, settings.addresses
        if own_services:
            _leave_room_for_the_gateway()
            inner = GrpcServer([_build(name, scheduler, settings) for name in own_services], LOOPBACK, 0)
            await inner.listen()
            stack.push_async_callback(inner.drain)
            addresses = dict.fromkeys(MODEL_SERVICES, f"{LOOPBACK}:{inner.port}")
        models = Models(addresses)
        stack.push_async_callback(models.close)
        service = TaleService(scheduler, database, models, keys, settings.allowances)
        api = with_web_page(connect_app(service, settings.cors_origins)) if settings.http_port is not None else None
        yield Suite(*await _listen(stack, service, settings, api), inner)


async def _listen(
    stack: AsyncExitStack, service: Service, settings: Settings, api: App | None = None
) -> tuple[GrpcServer, HttpServer | None]:
    server, http = GrpcServer([service], settings.host, settings.grpc_port, settings.tls), None
    if settings.http_port is not None:
        http = HttpServer(settings.host, settings.http_port, lambda: server.is_ready, api, settings.tls)
        await http.listen()
        stack.push_async_callback(http.stop)
    await server.listen()
    stack.push_async_callback(server.drain)
    return server, http


def _leave_room_for_the_gateway() -> None:
    """A model's threads wait for each other at every step, so all stall when one must share its core."""
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // 2)))  # read when torch is imported
    sys.setswitchinterval(0.001)  # a call takes the interpreter from the model thread many times


def _keep_running(stack: AsyncExitStack, work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(work)
    stack.push_async_callback(asyncio.wait, [task])
    stack.callback(task.cancel)


@lasting()
def _build(name: str, scheduler: Scheduler, settings: Settings) -> Service:
    """Imported by name, so that a process loads the libraries of its own services alone."""
    build = getattr(import_module(f"taletorium.{name}.service"), f"{name.title()}Service")
    options: dict[str, list[object]] = {"story": [settings.writer], "render": [settings.warms_painter]}
    service: Service = build(scheduler, *options.get(name, []))
    return service


def default_database() -> str:
    return f"sqlite:///{data_folder() / 'tales.db'}"


def data_folder() -> Path:
    folder = user_data_path("taletorium")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
