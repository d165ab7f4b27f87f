"""The gateway as a Connect application, for browsers and curl."""

import re
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import aclosing
from types import SimpleNamespace
from typing import Any

from connectrpc.code import Code
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from connectrpc.errors import ConnectError
from connectrpc.request import RequestContext
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from starlette.middleware.cors import CORSMiddleware

from taletorium.gateway.service import TaleService
from taletorium.shared import limits
from taletorium.shared.errors import Refusal
from taletorium.shared.serving import calls
from taletorium.shared.serving.http_server import App
from taletorium.shared.serving.service import call_headers, snake_case
from taletorium.v1.tale_connect import TaleServiceASGIApplication


def connect_app(service: TaleService, origins: Sequence[str] = ()) -> App:
    """Pages from `origins` may call it too. No cookie is a credential, so any header may be allowed."""
    methods: Any = SimpleNamespace(**{snake_case(m.name): _handler(service, m) for m in service.descriptor.methods})
    codecs = [google_protobuf_binary_codec(), _CountedJson()]
    api: App = TaleServiceASGIApplication(methods, read_max_bytes=limits.REQUEST_BYTES, codecs=codecs)
    if not origins:
        return api
    allowed = [_checked_origin(origin) for origin in origins]
    return CORSMiddleware(api, allowed, allow_methods=["POST"], allow_headers=["*"], expose_headers=["*"], max_age=7200)


class _CountedJson:
    """Python parses JSON a value at a time: megabytes of small ones would hold up every other call for seconds."""

    def __init__(self) -> None:
        self._json = google_protobuf_json_codec()

    def name(self) -> str:
        return self._json.name()

    def encode(self, message: Message) -> bytes:
        return self._json.encode(message)

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Any:
        if data.count(b",") > limits.JSON_VALUES:
            cause = f"the request has over {limits.JSON_VALUES:,} values; a drawing may have {limits.POINTS:,} points"
            raise ConnectError(Code.INVALID_ARGUMENT, cause)
        return self._json.decode(data, message_class)


def _checked_origin(origin: str) -> str:
    """As a browser writes it in `Origin`."""
    found = re.fullmatch(r"\*|([a-z][a-z0-9+.-]*://[a-z0-9.:_\[\]-]+)/?", origin.lower())
    if not found:
        raise Refusal(f"--cors-origin {origin!r} is not an origin, such as https://tales.example.org")
    return re.sub(r"^(https://.+):443$|^(http://.+):80$", r"\1\2", found[1] or "*")


def _handler(service: TaleService, method: MethodDescriptor) -> Callable[..., Any]:
    async def unary(request: Message, context: RequestContext[Any, Any]) -> Message:
        try:
            return await calls.answer(service, method.name, request, _headers(context))
        except Refusal as refusal:
            raise _connect_error(refusal) from None

    async def streaming(request: Message, context: RequestContext[Any, Any]) -> AsyncIterator[Message]:
        try:
            async with aclosing(calls.stream(service, method.name, request, _headers(context))) as responses:
                async for response in responses:
                    yield response
        except Refusal as refusal:
            raise _connect_error(refusal) from None

    return streaming if method.server_streaming else unary


def _headers(context: RequestContext[Any, Any]) -> dict[str, str]:
    return call_headers(context.request_headers.allitems(), (context.client_address or "").rpartition(":")[0])


def _connect_error(refusal: Refusal) -> ConnectError:
    return ConnectError(Code[refusal.code.name.replace("CANCELLED", "CANCELED")], str(refusal))
