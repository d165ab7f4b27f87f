"""What a service gives the serving module."""

from typing import ClassVar

from google.protobuf.descriptor import ServiceDescriptor

from taletorium.shared.serving.scheduler import Scheduler


class Service:
    """Implements a proto service without touching the transport.

    The call `DrawDoodles` is the method `async def draw_doodles(self, request)`. It returns the response, or yields
    the responses of a stream, and raises `Refusal` to answer with an error. Models run through the scheduler's queues.
    """

    descriptor: ClassVar[ServiceDescriptor]

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler

    def load(self) -> None:
        """Loads the models and runs each once. It is called on the model thread, before the service is ready."""
