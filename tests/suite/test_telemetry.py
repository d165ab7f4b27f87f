"""Logs and traces."""

import json
import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from uuid import uuid4

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from processes import PATIENCE, Tale, eventually, refused, run
from taletorium.shared.serving import calls, telemetry


def lines_of(server, **fields):
    lines = [json.loads(line) for line in server.log.read_text().split("\n")[:-1] if line.startswith("{")]
    return [line for line in lines if fields.items() <= line.items()]


def test_one_request_id_follows_a_page_through_the_services(pods):
    tale, request_id = Tale(pods["gateway"]), str(uuid4())
    tale.headers.append(("x-request-id", request_id))
    tale.advance()
    tale.GetPicture(page_number=1)
    for name, pod in pods.items():
        first, *_ = eventually(lambda pod=pod: lines_of(pod, request_id=request_id, logger="taletorium.calls"))
        assert (first["process"], first["code"]) == (name, "OK")
        assert first.keys() >= {"time", "level", "service", "method", "seconds"}


def test_no_log_or_metric_holds_a_childs_words_or_a_credential(pods):
    tale = Tale(pods["gateway"], title="The Quibbly Marzipan", cast=[("Zebulina", "axolotl")])
    tale.headers.append(("x-request-id", "Zebulina-is-my-name-and-I-am-six"))
    tale.advance(wish="find a xylophone")
    tale.draw_boat(word="gondola")
    tale.advance(text="Zebulina ate a pomegranate.")
    tale.GetPicture(page_number=2)
    with refused("NOT_FOUND", ""):
        tale.RemoveCharacter(node_id="Zebulina")
    token = tale.headers[0][1].removeprefix("Bearer ")
    for pod in pods.values():
        seen = (pod.log.read_text() + pod.http("/metrics")[1].decode()).lower()
        words = [
            "quibbly",
            "zebulina",
            "axolotl",
            "xylophone",
            "gondola",
            "pomegranate",
            token.lower(),
            tale.id.lower(),
        ]
        assert [word for word in words if word in seen] == []


def test_an_unexpected_fault_is_logged_without_its_message_under_the_id_that_the_caller_gets(caplog):
    words, previous = "Zebulina", telemetry.request_id.set("0123456789abcdef")
    try:
        {}[words]
    except KeyError as error:
        refusal = calls.as_refusal(error)
    telemetry.request_id.reset(previous)
    for text in (caplog.text, str(refusal)):
        assert "KeyError" in text
        assert "0123456789abcdef" in text
        assert words not in text


@pytest.fixture
def collector():
    """Takes OTLP over HTTP, as a collector does."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["content-length"])))
            server.spans += [
                span for part in request.resource_spans for scope in part.scope_spans for span in scope.spans
            ]
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.spans = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_trace_runs_from_the_caller_through_the_gateway_to_a_model(start, start_gateway, collector):
    option = ["--traces-url", f"http://127.0.0.1:{collector.server_port}/v1/traces"]
    render = start("render", *option).ready()
    gateway = start_gateway(options=option, render=render.address)
    tale, trace_id = Tale(gateway), uuid4()
    tale.advance(text="Zebulina sat on a bench.")
    tale.headers += [("traceparent", f"00-{trace_id.hex}-00000000000000aa-01"), ("tracestate", "name=Zebulina")]
    tale.GetPicture(page_number=1)
    for server in (gateway, render):
        server.process.send_signal(signal.SIGTERM)  # what is not yet sent goes out before the process ends
        assert server.process.wait(PATIENCE) == 0

    spans = {span.name: span for span in collector.spans if span.trace_id == trace_id.bytes}
    outer, inner = spans["taletorium.v1.TaleService/GetPicture"], spans["taletorium.v1.RenderService/RenderSvg"]
    assert (outer.parent_span_id.hex(), inner.parent_span_id) == ("00000000000000aa", outer.span_id)
    assert "Zebulina" not in str(collector.spans)


def test_a_traces_url_that_is_no_url_is_refused():
    assert "--traces-url must begin with http" in run("serve", "render", "--traces-url", "localhost:4318").stderr
