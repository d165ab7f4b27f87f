"""The commands' earlier interface, over `connection`. It goes once `tell` uses that."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from taletorium.cli import connection
from taletorium.cli.connection import report as report
from taletorium.client import AsyncClient, AsyncTale
from taletorium.story.settings import EMBEDDED, WriterSettings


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
        self._client = client

    async def create_tale(self, request: Any) -> Any:
        seed = request.seed if request.HasField("seed") else None
        tale = await self._client.create_tale(request.title, request.cast, page_count=request.page_count, seed=seed)
        return OpenTale(tale)


@asynccontextmanager
async def connect(
    address: str | None, api_key: str, services: Sequence[str], writer: WriterSettings = EMBEDDED
) -> AsyncIterator[Gateway]:
    async with connection.connect(address, api_key, services, writer) as client:
        yield Gateway(client)
