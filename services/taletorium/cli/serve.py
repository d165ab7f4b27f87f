"""`taletorium serve`."""

import asyncio
import logging
import signal
import sys

import click

from taletorium.cli import classroom, suite
from taletorium.cli.ports import MODEL_SERVICES

log = logging.getLogger("taletorium")


async def serve_until_stopped(service: str | None, settings: suite.Settings, is_classroom: bool = False) -> None:
    if service in MODEL_SERVICES:
        running = suite.model_service(service, settings)
    else:
        running = suite.gateway(settings, own_services=() if service else MODEL_SERVICES)
    async with running as process:
        assert process.http
        where = f"gRPC on {settings.host}:{process.front.port}, HTTP on {settings.host}:{process.http.port}"
        log.info("%s is warming up: %s", service or "the suite", where)
        port = process.http.port

        async def serve() -> None:
            await process.warm_up()
            log.info("ready")
            if is_classroom:
                hosts = classroom.reachable_hosts(settings.host)
                classroom.invite([_page_at(host, port) for host in hosts], settings.public_key)
            elif service not in MODEL_SERVICES:
                click.echo(f"Taletorium is ready at {_page_at(settings.host, port)}")
            sys.stdout.flush()
            await asyncio.Event().wait()

        serving = asyncio.create_task(serve())
        for stop in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(stop, serving.cancel)
        await asyncio.wait([serving])
        if not serving.cancelled():
            serving.result()  # raises what stopped the warm-up
        log.info("draining")


def _page_at(host: str, port: int) -> str:
    host = "localhost" if host in (classroom.EVERY_ADDRESS, "::") else host
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
