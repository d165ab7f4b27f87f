"""The bundled web page: static files, which reach the gateway through its public API alone."""

import json
import mimetypes
from hashlib import sha256
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from taletorium.shared.serving.http_server import App

STATIC = Path(__file__).parent / "static"
SERVICE_WORKER = Path(__file__).parent / "service-worker.js"
API_PREFIX = "/taletorium.v1."
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; frame-src 'none'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types taletorium"
)
HEADERS = {
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "permissions-policy": "geolocation=(), microphone=()",
    "cache-control": "no-cache",
}

# The system's own table may lack these, or have them wrong.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("font/woff2", ".woff2")


def with_web_page(api: App) -> App:
    """Serves the page at `/`, and hands every call to `api`."""
    worker = _service_worker()
    page = Starlette(
        routes=[
            Route("/service-worker.js", lambda _: Response(worker, media_type="text/javascript")),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        middleware=[Middleware(GZipMiddleware)],
    )

    async def route(scope: Any, receive: Any, send: Any) -> None:
        async def send_with_headers(message: Any) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["method"] in ("GET", "HEAD") and not scope["path"].startswith(API_PREFIX):
            await page(scope, receive, send_with_headers)
        else:
            await api(scope, receive, send)

    return route


def _service_worker() -> str:
    """It is told which files to keep. Its text changes with any of them, which makes browsers fetch them anew."""
    files = sorted(path for path in STATIC.rglob("*") if path.is_file())
    version = sha256(b"".join(path.read_bytes() for path in files) + POLICY.encode()).hexdigest()[:16]
    shell = {"version": version, "files": ["./", *(path.relative_to(STATIC).as_posix() for path in files)]}
    return f"const SHELL = {json.dumps(shell)};\n{SERVICE_WORKER.read_text(encoding='utf-8')}"
