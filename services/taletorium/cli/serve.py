"""`taletorium serve`."""

import asyncio
import logging
import signal

from taletorium.cli import suite
from taletorium.cli.ports import MODEL_SERVICES

log = logging.getLogger("taletorium")


async def serve_until_stopped(service: str | None, settings: suite.Settings) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    log.setLevel(logging.INFO)
    if service in MODEL_SERVICES:
        running = suite.model_service(service, settings)
    else:
        running = suite.gateway(settings, own_services=() if service else MODEL_SERVICES)
    async with running as process:
        assert process.http
        where = f"gRPC on {settings.host}:{process.front.port}, HTTP on {settings.host}:{process.http.port}"
        log.info("%s is warming up: %s", service or "the suite", where)
        serving = asyncio.create_task(_serve(process))
        for stop in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(stop, serving.cancel)
        await asyncio.wait([serving])
        if not serving.cancelled():
            serving.result()  # raises what stopped the warm-up
        log.info("draining")


async def _serve(process: suite.Suite) -> None:
    await process.warm_up()
    log.info("ready")
    await asyncio.Event().wait()
