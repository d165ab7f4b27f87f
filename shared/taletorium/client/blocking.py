"""The client for ordinary code. Threads may share one."""

import time
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Concatenate, ParamSpec, Self, TypeVar

import grpc

from taletorium.client import calls
from taletorium.client.exchanges import Exchange
from taletorium.client.line import ADDRESS, RETRY_SECONDS, TIMEOUT_SECONDS, Line, Tries, named_after, open_channel
from taletorium.client.retries import TaleError

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")


class _Caller:
    _line: Line[grpc.Channel]

    def _run(self, exchange: Exchange[Item]) -> Generator[Item, None, None]:
        tries = Tries(self._line, exchange)
        while not exchange.is_done:
            time.sleep(tries.pause)
            call = tries.send()
            try:
                for reply in call:
                    yield from exchange.on_reply(reply)
                yield from exchange.on_end()
            except (grpc.RpcError, TaleError) as fault:
                yield from tries.recover(fault)
            finally:
                call.cancel()


def _streams(
    call: Callable[Arguments, Exchange[Item]],
) -> Callable[Concatenate[_Caller, Arguments], Generator[Item, None, None]]:
    @named_after(call)
    def method(self: _Caller, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Generator[Item, None, None]:
        return self._run(call(*args, **kwargs))

    return method


def _returns(call: Callable[Arguments, Exchange[Item]]) -> Callable[Concatenate[_Caller, Arguments], Item]:
    @named_after(call)
    def method(self: _Caller, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Item:
        (result,) = self._run(call(*args, **kwargs))
        return result

    return method


class Tale(_Caller):
    """One tale on a gateway. `Client.create_tale` and `Client.open_tale` give these."""

    def __init__(self, line: Line[grpc.Channel]) -> None:
        self._line, self.id, self.token = line, line.tale_id, line.token

    advance = _streams(calls.advance)
    next_page = _returns(calls.next_page)
    redo = _streams(calls.redo)
    watch = _streams(calls.watch)
    read = _returns(calls.read)
    recognize = _returns(calls.recognize)
    sketch = _returns(calls.sketch)
    add_doodle = _returns(calls.add_doodle)
    move = _returns(calls.move)
    remove = _returns(calls.remove)
    undo = _returns(calls.undo)
    picture = _returns(calls.picture)
    painting = _returns(calls.painting)
    export = _returns(calls.export)
    share = _returns(calls.share)
    delete = _returns(calls.delete)


def _opens(call: Callable[Arguments, Exchange[tuple[str, str]]]) -> Callable[Concatenate["Client", Arguments], Tale]:
    @named_after(call)
    def method(self: "Client", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Tale:
        return self.open_tale(*_returns(call)(self, *args, **kwargs))

    return method


class Client(_Caller):
    """A gateway, at its gRPC port: `HOST:PORT`, or `https://HOST:PORT` for TLS."""

    def __init__(
        self,
        address: str = ADDRESS,
        api_key: str = "",
        *,
        retry_seconds: float = RETRY_SECONDS,
        timeout_seconds: float = TIMEOUT_SECONDS,
        credentials: grpc.ChannelCredentials | None = None,
    ) -> None:
        self.channel = open_channel(address, credentials, grpc.insecure_channel, grpc.secure_channel)
        self._line = Line(self.channel, retry_seconds, timeout_seconds, api_key)

    create_tale = _opens(calls.create_tale)
    list_tales = _streams(calls.list_tales)
    list_characters = _returns(calls.list_characters)
    suggest_character = _returns(calls.suggest_character)
    suggest_titles = _returns(calls.suggest_titles)
    sketch = _returns(calls.sketch)
    recognize = _returns(calls.recognize)

    def open_tale(self, tale_id: str, token: str = "") -> Tale:
        """With the owner's or a guest's token, or with none under the secret key."""
        return Tale(replace(self._line, tale_id=tale_id, token=token))

    def close(self) -> None:
        self.channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
