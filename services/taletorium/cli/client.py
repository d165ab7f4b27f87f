"""The commands' earlier interface, over `connection`. It goes once `tell` and `doodles` use that."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from taletorium.cli import connection
from taletorium.cli.connection import report as report
from taletorium.client import AsyncClient, AsyncTale
from taletorium.client.exchanges import Once
from taletorium.story.settings import EMBEDDED, WriterSettings

PATIENCE_SECONDS = 600


class OpenTale:
    def __init__(self, tale: AsyncTale) -> None:
        self._tale, self.read, self.picture, self.export = tale, tale.read, tale.picture, tale.export

    async def advance(self, request: Any, on_sentence: Callable[[str], None]) -> None:
        async for event in self._tale.advance(after_page=request.after_page):
            if event.sentence:
                on_sentence(event.sentence)

    async def add_doodle(self, request: Any) -> str:
        return (await self._tale.add_doodle(request.strokes, request.word)).doodle_added.node.kind


class Gateway:
    def __init__(self, client: AsyncClient) -> None:
        self._client, self.stub, self.headers = client, self, ()

    async def create_tale(self, request: Any) -> Any:
        return OpenTale(self._client.open_tale(*await self._send(request, lambda reply: (reply.tale.id, reply.token))))

    async def _send(self, request: Any, read: Callable[[Any], Any] = lambda reply: reply, **_: object) -> Any:
        (result,) = [item async for item in self._client._run(Once(request, read))]
        return result

    SketchDoodles = RecognizeDoodle = _send


@asynccontextmanager
async def connect(
    address: str | None, api_key: str, services: Sequence[str], writer: WriterSettings = EMBEDDED
) -> AsyncIterator[Gateway]:
    async with connection.connect(address, api_key, services, writer) as client:
        yield Gateway(client)
