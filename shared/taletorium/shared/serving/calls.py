"""What every call goes through on every transport: readiness, a deadline, metrics, and errors as canonical codes."""

import asyncio
import logging
import time
import traceback
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import aclosing, contextmanager

from google.protobuf.message import Message

from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving.metrics import CALL_SECONDS, CALLS
from taletorium.shared.serving.service import Service

UNARY_DEADLINE_SECONDS = 120

log = logging.getLogger(__name__)


async def answer(service: Service, call: str, request: Message, headers: Mapping[str, str]) -> Message:
    with _observed(service, call):
        async with asyncio.timeout(UNARY_DEADLINE_SECONDS):
            response: Message = await service.handler(call, headers)(request)
            return response


async def stream(service: Service, call: str, request: Message, headers: Mapping[str, str]) -> AsyncGenerator[Message]:
    with _observed(service, call):
        async with aclosing(service.handler(call, headers)(request)) as responses:
            async for response in responses:
                yield response


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, TimeoutError):
        return Refusal("the call ran past its deadline", Code.DEADLINE_EXCEEDED)
    # The frames without the message, which could hold a child's words.
    log.error("unexpected %s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return Refusal(f"an unexpected fault ({type(error).__name__}); the server's log says where", Code.INTERNAL)


@contextmanager
def _observed(service: Service, call: str) -> Iterator[None]:
    name, started, code = service.descriptor.name, time.monotonic(), Code.CANCELLED.name
    try:
        if not service.is_ready:
            raise Refusal(f"{name} is starting or stopping; try again shortly", Code.UNAVAILABLE)
        yield
        code = "OK"
    except Exception as error:
        refusal = as_refusal(error)
        code = refusal.code.name
        raise refusal from None
    finally:
        CALLS.labels(name, call, code).inc()
        CALL_SECONDS.labels(name, call).observe(time.monotonic() - started)
