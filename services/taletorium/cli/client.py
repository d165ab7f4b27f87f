"""How the commands reach a gateway: a running one, or one of their own with a throwaway database."""

import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click
import grpc

from taletorium.shared.errors import Code, Refusal
from taletorium.story.settings import EMBEDDED, WriterSettings
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import Page
from taletorium.v1.tale_pb2_grpc import TaleServiceStub

if TYPE_CHECKING:
    from taletorium.v1.tale_pb2_grpc import TaleServiceAsyncStub

Headers = tuple[tuple[str, str], ...]

PATIENCE_SECONDS = 600


def report(message: str, end: str = "\n") -> None:
    click.echo(message + end, err=True, nl=False)


@dataclass(frozen=True)
class Gateway:
    stub: "TaleServiceAsyncStub"
    headers: Headers
    is_own: bool

    async def create_tale(self, request: api.CreateTaleRequest) -> "OpenTale":
        created = await self.stub.CreateTale(request, metadata=self.headers, timeout=PATIENCE_SECONDS)
        return OpenTale(self, created.tale.id, (*self.headers, ("authorization", f"Bearer {created.token}")))


@dataclass(frozen=True)
class OpenTale:
    gateway: Gateway
    id: str
    headers: Headers

    async def advance(self, request: api.AdvanceTaleRequest, on_sentence: Callable[[str], None] | None = None) -> None:
        request.tale_id = self.id
        async for response in self.gateway.stub.AdvanceTale(request, metadata=self.headers, timeout=PATIENCE_SECONDS):
            if response.event.sentence and on_sentence:
                on_sentence(response.event.sentence)

    async def add_doodle(self, request: api.AddDoodleRequest) -> str:
        """Returns what it was taken for."""
        request.tale_id = self.id
        response = await self.gateway.stub.AddDoodle(request, metadata=self.headers, timeout=PATIENCE_SECONDS)
        return response.event.doodle_added.node.kind

    async def read(self) -> api.Tale:
        request = api.GetTaleRequest(tale_id=self.id)
        pages: list[Page] = []
        while True:
            response = await self.gateway.stub.GetTale(request, metadata=self.headers, timeout=PATIENCE_SECONDS)
            pages += response.tale.pages
            if not response.next_page_token:
                break
            request.page_token = response.next_page_token
        tale = response.tale
        tale.ClearField("pages")
        tale.pages.extend(pages)
        if self.gateway.is_own:  # these die with its database, and without them a seed repeats the file exactly
            tale.ClearField("id")
            tale.ClearField("create_time")
        return tale

    async def svg(self, page_number: int) -> bytes:
        request = api.GetPictureRequest(tale_id=self.id, page_number=page_number)
        return (await self.gateway.stub.GetPicture(request, metadata=self.headers, timeout=PATIENCE_SECONDS)).data


@asynccontextmanager
async def connect(
    address: str | None, api_key: str, services: Sequence[str], writer: WriterSettings = EMBEDDED
) -> AsyncIterator[Gateway]:
    """With no address, runs these model services and a gateway in this process."""
    if not (api_key.isascii() and api_key.isprintable()):
        raise Refusal("the API key has a character that a header cannot carry")
    if address and writer.name:
        raise Refusal("--writer cannot change a running gateway's writer: give it to `taletorium serve`")
    async with AsyncExitStack() as stack:
        target = address
        if not target:
            from taletorium.cli import suite

            api_key, folder = secrets.token_hex(), stack.enter_context(TemporaryDirectory(prefix="taletorium-"))
            settings = suite.Settings(database=f"sqlite:///{folder}/tales.db", secret_key=api_key, writer=writer)
            own = await stack.enter_async_context(suite.gateway(settings, services))
            await own.warm_up()
            target = f"{settings.host}:{own.front.port}"
        options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", int(bool(address)))]
        channel = await stack.enter_async_context(grpc.aio.insecure_channel(target, options))
        try:
            yield Gateway(TaleServiceStub(channel), (("x-api-key", api_key),) if api_key else (), is_own=not address)
        except grpc.aio.AioRpcError as error:
            code = Code[error.code().name]
            where = f"the gateway at {address} is unavailable: " if address and code is Code.UNAVAILABLE else ""
            raise Refusal(f"{where}{error.details()}", code) from error
