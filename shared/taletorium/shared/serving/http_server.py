"""The HTTP port: /healthz, /readyz and /metrics for every service, and Connect for the gateway."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from http import HTTPStatus
from typing import Any

import uvicorn
from prometheus_client import make_asgi_app

from taletorium.shared.errors import Refusal
from taletorium.shared.serving.tls import Tls

App = Callable[[Any, Any, Any], Awaitable[None]]


class _Uvicorn(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """The process decides when to drain, not uvicorn."""
        return nullcontext()


class HttpServer:
    def __init__(
        self, host: str, port: int, is_ready: Callable[[], bool], api: App | None = None, tls: Tls | None = None
    ) -> None:
        self._is_ready, self._api, self._metrics = is_ready, api, make_asgi_app()
        try:
            self._socket = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            raise Refusal(f"cannot listen for HTTP on {host} port {port}; is it in use?") from error
        self.port: int = self._socket.getsockname()[1]
        # Each connection inherits these. The first sends a small reply at once, the second finds vanished watchers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        config = uvicorn.Config(
            self._route,
            interface="asgi3",
            lifespan="off",
            log_config=None,
            access_log=False,
            ws="none",
            proxy_headers=False,  # the gateway decides whom to believe, in one way for both ports
            timeout_keep_alive=75,  # longer than a proxy's, which would else reuse a connection as it closes
            timeout_graceful_shutdown=5,
            ssl_certfile=tls.certificate if tls else None,
            ssl_keyfile=tls.key if tls else None,
        )
        self._server = _Uvicorn(config)

    async def listen(self) -> None:
        self._serving = asyncio.create_task(self._server.serve([self._socket]))

    async def stop(self) -> None:
        self._server.should_exit = True
        await self._serving

    async def _route(self, scope: Any, receive: Any, send: Any) -> None:
        match scope["path"]:
            case "/metrics" if b"x-forwarded-for" in dict(scope["headers"]):  # it came from outside, through a proxy
                await _reply(send, HTTPStatus.NOT_FOUND)
            case "/metrics":
                await self._metrics(scope, receive, send)
            case "/healthz":
                await _reply(send, HTTPStatus.OK)
            case "/readyz":
                await _reply(send, HTTPStatus.OK if self._is_ready() else HTTPStatus.SERVICE_UNAVAILABLE)
            case _ if self._api:
                await self._api(scope, receive, send)
            case _:
                await _reply(send, HTTPStatus.NOT_FOUND)


async def _reply(send: Any, status: HTTPStatus) -> None:
    await send({"type": "http.response.start", "status": status.value, "headers": [(b"content-type", b"text/plain")]})
    await send({"type": "http.response.body", "body": f"{status.phrase}\n".encode()})
