"""Logs and traces, and the request id that follows a call from the gateway to the model services."""

import logging
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from opentelemetry import trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from pythonjsonlogger.json import JsonFormatter

from taletorium.shared.errors import Refusal
from taletorium.shared.serving.scheduler import AHEAD_HEADER, is_ahead

REQUEST_ID_HEADER = "x-request-id"
REQUEST_ID = re.compile(r"[0-9a-fA-F-]{16,64}")
"""A caller's own id is kept only if it looks like this, so that it cannot carry words into the logs."""

request_id: ContextVar[str] = ContextVar("request_id", default="")
_span: ContextVar[trace.Span] = ContextVar("span", default=trace.INVALID_SPAN)
_tracer = trace.get_tracer("taletorium")
_propagator = TraceContextTextMapPropagator()


def configure(process: str, log_format: str = "text", traces_url: str = "") -> None:
    """Text is for a person, and names only the calls that fail. JSON has a line for every call."""
    handler = logging.StreamHandler()
    handler.addFilter(_add_request_id)
    if log_format == "json":
        names = {"levelname": "level", "name": "logger"}
        fields = ["levelname", "name", "message"]
        handler.setFormatter(
            JsonFormatter(fields, rename_fields=names, static_fields={"process": process}, timestamp="time")
        )
    else:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        logging.getLogger("taletorium.calls").setLevel(logging.WARNING)
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("taletorium").setLevel(logging.INFO)
    if traces_url:
        _export_traces(process, traces_url)


@contextmanager
def incoming_call(name: str, headers: Mapping[str, str]) -> Iterator[trace.Span]:
    """Each call has a task of its own, so nothing is reset. Tasks that the call starts inherit its id and span."""
    given = headers.get(REQUEST_ID_HEADER, "")
    request_id.set(given if REQUEST_ID.fullmatch(given) else secrets.token_hex(16))
    parent = _propagator.extract({"traceparent": headers.get("traceparent", "")})  # no tracestate: it is free text
    span = _tracer.start_span(name, parent, trace.SpanKind.SERVER, {"request_id": request_id.get()})
    _span.set(span)
    try:
        yield span
    finally:
        span.end()


def outgoing_headers() -> tuple[tuple[str, str], ...]:
    headers = {REQUEST_ID_HEADER: request_id.get()} | ({AHEAD_HEADER: "1"} if is_ahead.get() else {})
    _propagator.inject(headers, trace.set_span_in_context(_span.get()))
    return tuple(headers.items())


def _add_request_id(record: logging.LogRecord) -> bool:
    if request_id.get():
        record.request_id = request_id.get()
    return True


def _export_traces(process: str, url: str) -> None:
    if not url.startswith(("http://", "https://")):
        raise Refusal("--traces-url must begin with http:// or https://, as in http://localhost:4318/v1/traces")
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError as error:
        raise Refusal('--traces-url needs the extra: pip install ".[traces]"') from error
    provider = TracerProvider(resource=Resource.create({"service.name": f"taletorium-{process}"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(url)))
    trace.set_tracer_provider(provider)
