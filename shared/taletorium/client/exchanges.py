"""What a call sends, what it makes of the replies, and how it carries on after a break. Nothing here does I/O."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar
from uuid import uuid4

import grpc
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from taletorium.client.retries import TaleError
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import Page

Item = TypeVar("Item", covariant=True)
SERVICE = api.DESCRIPTOR.services_by_name["TaleService"]


class Exchange(Generic[Item]):
    """Its request is sent, and sent again, until it `is_done`. Each hook gives the items for the caller."""

    is_endless = False

    def __init__(self, request: Message) -> None:
        method = SERVICE.methods_by_name[request.DESCRIPTOR.name.removesuffix("Request")]
        self.path, self.parse = f"/{SERVICE.full_name}/{method.name}", GetMessageClass(method.output_type).FromString
        self.request: Any = request
        self.is_done = False
        self._set_if_known("request_id", str(uuid4()))  # once, so that every retry is the same write

    def address_to(self, tale_id: str) -> None:
        self._set_if_known("tale_id", tale_id)

    def _set_if_known(self, field: str, value: str) -> None:
        if field in self.request.DESCRIPTOR.fields_by_name:
            setattr(self.request, field, value)

    def on_reply(self, reply: Any) -> Iterable[Item]:
        return ()

    def on_end(self) -> Iterable[Item]:
        if self.is_done or "page_token" in self.request.DESCRIPTOR.fields_by_name:
            return ()
        raise TaleError("the gateway ended the call before it was complete", grpc.StatusCode.UNAVAILABLE)

    def on_break(self, error: TaleError) -> Iterable[Item]:
        return ()


class Once(Exchange[Item]):
    def __init__(self, request: Message, read: Callable[[Any], Item]) -> None:
        super().__init__(request)
        self._read = read

    def on_reply(self, reply: Any) -> Iterator[Item]:
        self.is_done = True
        yield self._read(reply)


class Deletion(Once[None]):
    def __init__(self) -> None:
        super().__init__(api.DeleteTaleRequest(), lambda _: None)
        self._is_retry = False

    def on_break(self, error: TaleError) -> Iterator[None]:
        """If a retry finds no tale, the try before it got through."""
        if self._is_retry and error.code is grpc.StatusCode.NOT_FOUND:
            yield from self.on_reply(None)
        self._is_retry = True


class Events(Exchange[api.TaleEvent]):
    """A break voids the drafts in hand. The caller hears of it as of any failed attempt, and the drafts start over."""

    _draft: api.TaleEvent | None = None

    def on_reply(self, reply: api.AdvanceTaleResponse) -> Iterator[api.TaleEvent]:
        event = reply.event
        if event.HasField("page_told") or event.HasField("attempt_withdrawn"):
            if self._draft and self._draft.attempt_id == event.attempt_id:
                self._draft = None
        elif not (event.sequence or event.HasField("page_painted")):
            self._draft = event
        yield event

    def on_break(self, error: TaleError) -> Iterator[api.TaleEvent]:
        draft, self._draft = self._draft, None
        if draft:
            withdrawn = api.AttemptWithdrawn()
            yield api.TaleEvent(attempt_id=draft.attempt_id, page_number=draft.page_number, attempt_withdrawn=withdrawn)


class Telling(Events):
    def on_reply(self, reply: api.AdvanceTaleResponse) -> Iterator[api.TaleEvent]:
        self.is_done = reply.event.HasField("page_told")
        return super().on_reply(reply)


class WholePage(Exchange[Page]):
    def on_reply(self, reply: api.AdvanceTaleResponse) -> Iterator[Page]:
        self.is_done = reply.event.HasField("page_told")
        if self.is_done:
            yield reply.event.page_told


class Watching(Events):
    is_endless = True

    def on_reply(self, reply: api.AdvanceTaleResponse) -> Iterator[api.TaleEvent]:
        self.request.after_sequence = reply.event.sequence or self.request.after_sequence
        return super().on_reply(reply)


class Reading(Exchange[api.Tale]):
    def __init__(self) -> None:
        super().__init__(api.GetTaleRequest())
        self._pages: list[Page] = []

    def on_reply(self, reply: api.GetTaleResponse) -> Iterator[api.Tale]:
        """Only a tale's last page can change, and that comes in the last reply, so the whole is of one moment."""
        self._pages += reply.tale.pages
        self.request.page_token, self.is_done = reply.next_page_token, not reply.next_page_token
        if self.is_done:
            reply.tale.ClearField("pages")
            reply.tale.pages.extend(self._pages)
            yield reply.tale


class Listing(Exchange[api.Tale]):
    def on_reply(self, reply: api.ListTalesResponse) -> Iterable[api.Tale]:
        self.request.page_token, self.is_done = reply.next_page_token, not reply.next_page_token
        return reply.tales


class Download(Exchange[bytes]):
    """A break starts the file again, because the tale may have changed meanwhile."""

    def __init__(self, request: api.ExportTaleRequest) -> None:
        super().__init__(request)
        self._pieces: list[bytes] = []

    def on_reply(self, reply: api.ExportTaleResponse) -> Iterable[bytes]:
        self._pieces.append(reply.data)
        return ()

    def on_end(self) -> Iterator[bytes]:
        self.is_done = True
        yield b"".join(self._pieces)

    def on_break(self, error: TaleError) -> Iterable[bytes]:
        self._pieces.clear()
        return ()
