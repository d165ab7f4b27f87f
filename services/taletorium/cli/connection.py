"""How the commands reach a gateway: a running one, or one of their own with a throwaway database."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from tempfile import TemporaryDirectory

import click

from taletorium.client import AsyncClient, TaleError
from taletorium.shared.errors import Code, Refusal
from taletorium.story.settings import EMBEDDED, WriterSettings

CONNECT_SECONDS = 5


def report(message: str, end: str = "\n") -> None:
    click.echo(message + end, err=True, nl=False)


@asynccontextmanager
async def connect(
    address: str | None, api_key: str, services: Sequence[str], writer: WriterSettings = EMBEDDED
) -> AsyncIterator[AsyncClient]:
    """With no address, runs these model services and a gateway in this process."""
    if address and writer.name:
        raise Refusal("--writer cannot change a running gateway's writer: give it to `taletorium serve`")
    gateway: AbstractAsyncContextManager[AsyncClient] = (
        _running(address, api_key) if address else _own(services, writer)
    )
    try:
        async with gateway as client:
            yield client
    except TaleError as error:
        code = Code[error.code.name]
        where = f"the gateway at {address} is unavailable: " if address and code is Code.UNAVAILABLE else ""
        raise Refusal(f"{where}{error}", code) from error


@asynccontextmanager
async def _running(address: str, api_key: str) -> AsyncIterator[AsyncClient]:
    """A gateway that restarts midway is waited for, but one that is not there at the start is likely a slip."""
    async with AsyncClient(address, api_key) as client:
        try:
            await asyncio.wait_for(client.channel.channel_ready(), CONNECT_SECONDS)
        except TimeoutError:
            hint = "is that its gRPC port, with https:// before it if it has TLS?"
            raise Refusal(f"the gateway at {address} is unavailable: {hint}", Code.UNAVAILABLE) from None
        yield client


@asynccontextmanager
async def _own(services: Sequence[str], writer: WriterSettings) -> AsyncIterator[AsyncClient]:
    from taletorium.cli import suite

    key = secrets.token_hex()
    with TemporaryDirectory(prefix="taletorium-") as folder:
        settings = suite.Settings(
            database=f"sqlite:///{folder}/tales.db", secret_key=key, writer=writer, warms_painter=False
        )
        async with suite.gateway(settings, services) as own:
            await own.warm_up()
            async with AsyncClient(f"{settings.host}:{own.front.port}", key, retry_seconds=0) as client:
                yield client
