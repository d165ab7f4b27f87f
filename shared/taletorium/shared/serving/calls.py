"""What every call goes through on every transport: readiness, a deadline, telemetry, and errors as canonical codes."""

import asyncio
import logging
import time
import traceback
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import aclosing, contextmanager

from google.protobuf.message import Message
from opentelemetry.trace import StatusCode

from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving import telemetry
from taletorium.shared.serving.metrics import CALL_SECONDS, CALLS, CALLS_IN_HAND
from taletorium.shared.serving.service import Service

UNARY_DEADLINE_SECONDS = 120
STREAM_DEADLINE_SECONDS = 660
"""For each next message. A watch has none, because a tale may rest for days."""
SERVER_FAULTS = ("UNKNOWN", "DEADLINE_EXCEEDED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS")

log = logging.getLogger("taletorium.calls")


async def answer(service: Service, call: str, request: Message, headers: Mapping[str, str]) -> Message:
    with _observed(service, call, headers):
        async with asyncio.timeout(UNARY_DEADLINE_SECONDS):
            response: Message = await service.handler(call, headers)(request)
            return response


async def stream(service: Service, call: str, request: Message, headers: Mapping[str, str]) -> AsyncGenerator[Message]:
    deadline = None if call.startswith("Watch") else STREAM_DEADLINE_SECONDS
    with _observed(service, call, headers):
        async with aclosing(service.handler(call, headers)(request)) as responses:
            while True:
                async with asyncio.timeout(deadline):
                    response = await anext(responses, None)
                if response is None:
                    return
                yield response


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, TimeoutError):
        return Refusal("the call ran past its deadline", Code.DEADLINE_EXCEEDED)
    # The frames without the message, which could hold a child's words.
    name, request_id = type(error).__name__, telemetry.request_id.get()
    log.error("unexpected %s in request %s\n%s", name, request_id, "".join(traceback.format_tb(error.__traceback__)))
    return Refusal(f"an unexpected fault ({name}); the server's log says where, under {request_id}", Code.INTERNAL)


@contextmanager
def _observed(service: Service, call: str, headers: Mapping[str, str]) -> Iterator[None]:
    """Records a refusal's code and never its message, which may quote what the caller sent."""
    name, started, code = service.descriptor.name, time.monotonic(), Code.CANCELLED.name
    in_hand = CALLS_IN_HAND.labels(name, call).track_inprogress()
    with telemetry.incoming_call(f"{service.descriptor.full_name}/{call}", headers) as span, in_hand:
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
            seconds, is_fault = time.monotonic() - started, code in SERVER_FAULTS
            CALLS.labels(name, call, code).inc()
            CALL_SECONDS.labels(name, call).observe(seconds)
            span.set_attribute("code", code)
            span.set_status(StatusCode.ERROR if is_fault else StatusCode.UNSET)
            fields = {"service": name, "method": call, "code": code, "seconds": round(seconds, 4)}
            log.log(logging.WARNING if is_fault else logging.INFO, "%s: %s", call, code, extra=fields)
