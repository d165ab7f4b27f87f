"""`taletorium serve`."""

import asyncio
import logging
import math
import resource
import signal
import sys
from pathlib import Path
from typing import Any

import click

from taletorium.cli import suite
from taletorium.cli.classroom import EVERY_ADDRESS, invite, kept_key, reachable_hosts
from taletorium.cli.ports import GRPC_PORTS, HTTP_PORTS, MODEL_SERVICES
from taletorium.shared.errors import Refusal
from taletorium.shared.serving.tls import Tls

OPEN_FILES = 10_240

log = logging.getLogger("taletorium")


def settings_of(
    service: str | None,
    *,
    classroom: bool,
    host: str | None,
    http_port: int | None,
    grpc_port: int | None,
    public_key: str,
    tls_cert: Path | None,
    tls_key: Path | None,
    **given: Any,
) -> suite.Settings:
    if bool(tls_cert) != bool(tls_key):
        raise Refusal("--tls-cert and --tls-key go together")
    if math.isnan(given["retention_days"] or 0):
        raise Refusal("--retention-days is not a number")
    if service in MODEL_SERVICES and (classroom or tls_cert):
        option = "--classroom" if classroom else "--tls-cert"
        raise Refusal(f"{option} is for the whole suite or the gateway, not for {service}")
    return suite.Settings(
        host=host or (EVERY_ADDRESS if classroom else suite.LOOPBACK),
        http_port=HTTP_PORTS[service or "gateway"] if http_port is None else http_port,
        grpc_port=GRPC_PORTS[service or "gateway"] if grpc_port is None else grpc_port,
        public_key=public_key or (kept_key(suite.data_folder()) if classroom else ""),
        tls=Tls(tls_cert, tls_key) if tls_cert and tls_key else None,
        addresses={name: given.pop(f"{name}_address") for name in MODEL_SERVICES},
        **given,
    )


async def serve_until_stopped(service: str | None, settings: suite.Settings, is_classroom: bool = False) -> None:
    _allow_many_connections()
    if service in MODEL_SERVICES:
        running = suite.model_service(service, settings)
    else:
        running = suite.gateway(settings, own_services=() if service else MODEL_SERVICES)
    async with running as process:
        assert process.http
        port = process.http.port
        where = f"gRPC on {settings.host}:{process.front.port}, HTTP on {settings.host}:{port}"
        log.info("%s is warming up: %s", service or "the suite", where)

        async def serve() -> None:
            await process.warm_up()
            log.info("ready")
            if is_classroom:
                invite([_page_at(host, port, settings) for host in reachable_hosts(settings.host)], settings.public_key)
            elif service not in MODEL_SERVICES:
                click.echo(f"Taletorium is ready at {_page_at(settings.host, port, settings)}")
            sys.stdout.flush()
            await asyncio.Event().wait()

        serving = asyncio.create_task(serve())
        for stop in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(stop, serving.cancel)
        await asyncio.wait([serving])
        if not serving.cancelled():
            serving.result()  # raises what stopped the warm-up
        log.info("draining")


def _page_at(host: str, port: int, settings: suite.Settings) -> str:
    name = "localhost" if host in (EVERY_ADDRESS, "::") else f"[{host}]" if ":" in host else host
    return f"{'https' if settings.tls else 'http'}://{name}:{port}/"


def _allow_many_connections() -> None:
    """A Mac starts a process with room for 256, which one class can fill."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < soft < OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard), hard))
