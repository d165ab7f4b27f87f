"""What a service gives the serving module."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

from google.protobuf.descriptor import ServiceDescriptor

from taletorium.shared import limits
from taletorium.shared.serving.lasting import lasting
from taletorium.shared.serving.scheduler import AHEAD_HEADER, Scheduler, is_ahead

PEER_HEADER = ":peer"
"""Among a call's headers, the address of the other end of its connection."""


def call_headers(pairs: Iterable[tuple[str, object]], peer: str) -> dict[str, str]:
    """The same on every transport. Each proxy on the way may have added an X-Forwarded-For of its own."""
    texts = [(name.lower(), value) for name, value in pairs if isinstance(value, str)]
    hops = ",".join(value for name, value in texts if name == "x-forwarded-for")
    return dict(texts) | {"x-forwarded-for": hops, PEER_HEADER: peer}


def snake_case(call: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", call).lower()


class Service:
    """Implements a proto service without touching the transport.

    The call `DrawDoodles` is the method `async def draw_doodles(self, request)`. It returns the response, or yields
    the responses of a stream, and raises `Refusal` to answer with an error. Models run through the scheduler's queues.
    """

    descriptor: ClassVar[ServiceDescriptor]
    request_bytes: ClassVar[int] = limits.REQUEST_BYTES
    """A larger request is refused before it is read."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.is_ready = False

    def load(self) -> None:
        """Loads the models and runs each once. It is called on the model thread, before the service is ready."""

    async def start(self) -> None:
        await self.scheduler.on_model_thread(lasting()(self.load))

    async def drain(self) -> None:
        """Ends the streams that would never end, and finishes the work that outlives its caller."""

    def handler(self, call: str, headers: Mapping[str, str]) -> Callable[[Any], Any]:
        is_ahead.set(AHEAD_HEADER in headers)
        method: Callable[[Any], Any] = getattr(self, snake_case(call))
        return method
