"""What the blocking and the asyncio client share: where calls go, what they carry, and when they are tried again."""

import inspect
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import grpc

from taletorium.client.exchanges import Exchange
from taletorium.client.retries import Backoff, TaleError

Channel = TypeVar("Channel", grpc.Channel, grpc.aio.Channel)
Item = TypeVar("Item")
Method = TypeVar("Method", bound=Callable[..., Any])

ADDRESS, RETRY_SECONDS, TIMEOUT_SECONDS = "localhost:50051", 60.0, 600.0
STEADY_SECONDS = 5
"""A watch that lasted this long was connected, however quiet the tale."""
LOOPBACK = ("localhost:", "127.0.0.1:", "[::1]:")
OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 2000),
    ("grpc.keepalive_time_ms", 330_000),  # finds a dead connection under a quiet watch; servers allow no more
]


def open_channel(
    address: str,
    credentials: grpc.ChannelCredentials | None,
    plain: Callable[[str, Any], Channel],
    secure: Callable[[str, grpc.ChannelCredentials, Any], Channel],
) -> Channel:
    target = address.removeprefix("https://").removeprefix("http://").rstrip("/")
    options = [*OPTIONS, ("grpc.enable_http_proxy", int(not target.startswith(LOOPBACK)))]
    if credentials or address.startswith("https://"):
        return secure(target, credentials or grpc.ssl_channel_credentials(), options)
    return plain(target, options)


def named_after(call: Callable[..., Any]) -> Callable[[Method], Method]:
    """Gives a method its call's name, docstring and arguments, for `help` to show."""

    def name(method: Method) -> Method:
        self = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
        method.__name__, method.__doc__ = call.__name__, call.__doc__
        vars(method)["__signature__"] = inspect.Signature([self, *inspect.signature(call).parameters.values()])
        return method

    return name


@dataclass(frozen=True)
class Line(Generic[Channel]):
    channel: Channel
    retry_seconds: float
    timeout_seconds: float
    api_key: str = field(repr=False)
    tale_id: str = ""
    token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        for name, value in (("API key", self.api_key), ("token", self.token)):
            if not (value.isascii() and value.isprintable()):
                message = f"the {name} has a character that a header cannot carry"
                raise TaleError(message, grpc.StatusCode.INVALID_ARGUMENT)


class Tries(Generic[Item]):
    """One exchange's tries. Every call is sent as a stream, which on the wire a unary call also is."""

    def __init__(self, line: Line[Any], exchange: Exchange[Item]) -> None:
        self._line, self._exchange, self._backoff = line, exchange, Backoff(line.retry_seconds)
        self._started, self.pause = 0.0, 0.0
        exchange.address_to(line.tale_id)

    def send(self) -> Any:
        line, exchange = self._line, self._exchange
        headers = {"x-api-key": line.api_key, "authorization": line.token and f"Bearer {line.token}"}
        self._started, self.pause = time.monotonic(), 0.0
        return line.channel.unary_stream(exchange.path, type(exchange.request).SerializeToString, exchange.parse)(
            exchange.request,
            metadata=tuple(header for header in headers.items() if header[1]),
            timeout=None if exchange.is_endless else line.timeout_seconds,
        )

    def recover(self, fault: grpc.RpcError | TaleError) -> Iterator[Item]:
        """Sets the pause before the next try, or raises."""
        error = fault if isinstance(fault, TaleError) else TaleError(fault.details() or "", fault.code())
        yield from self._exchange.on_break(error)
        if self._exchange.is_endless and time.monotonic() - self._started > STEADY_SECONDS:
            self._backoff.reset()
        if not self._exchange.is_done:
            self.pause = self._backoff.pause_after(error)
