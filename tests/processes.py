"""Real `taletorium` processes, and a small client for them."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import grpc
import psutil
import pytest

from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import CastMember, PenStroke
from taletorium.v1.tale_pb2_grpc import TaleServiceStub

ROOT = Path(__file__).parents[1]
BOAT_FILE = ROOT / "examples/boat.ndjson"
BOAT = [PenStroke(x=x, y=y) for x, y in json.loads(BOAT_FILE.read_text())["drawing"]]
SECRET_KEY, PUBLIC_KEY = "a-secret-key-for-tests", "a-public-key-for-tests"
SECRET, PUBLIC = [("x-api-key", SECRET_KEY)], [("x-api-key", PUBLIC_KEY)]
KEYS = ["--secret-key", SECRET_KEY, "--public-key", PUBLIC_KEY]
COMMAND = [sys.executable, "-m", "taletorium.cli"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("TALETORIUM_")}
ENVIRONMENT["TALETORIUM_PAGES_AHEAD"] = "0"  # so that a test knows when a page is made; test_ahead.py turns it on
PATIENCE = 600
CHANNEL_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.max_reconnect_backoff_ms", 500)]


def run(*arguments, stdin=None):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, env=ENVIRONMENT, timeout=PATIENCE)


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not (found := check()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


class Server:
    def __init__(self, log: Path, *arguments, environment=None):
        self.log, self._arguments, self._environment = log, arguments, ENVIRONMENT | (environment or {})
        self._start(grpc_port=0, http_port=0)

    def _start(self, grpc_port, http_port):
        options = ["--grpc-port", grpc_port, "--http-port", http_port, "--threads", 1, *self._arguments]
        with self.log.open("w") as stream:
            command = [*COMMAND, "serve", *map(str, options)]
            self.process = subprocess.Popen(command, stdout=stream, stderr=stream, env=self._environment)

    def _alive(self):
        assert self.process.poll() is None, self.log.read_text()
        return True

    def listening(self):
        found = eventually(
            lambda: self._alive() and re.search(r'gRPC on (\S+), HTTP on ([^\s"]+)', self.log.read_text())
        )
        self.address, self.url = found[1], f"http://{found[2]}"
        self.channel = grpc.insecure_channel(self.address, CHANNEL_OPTIONS)
        self.stub = TaleServiceStub(self.channel)
        return self

    def ready(self):
        self.listening()
        eventually(lambda: self._alive() and self.http("/readyz")[0] == 200)
        return self

    def http(self, path, body=None, headers=()):
        with self.open(urllib.request.Request(self.url + path, body, dict(headers))) as response:
            return response.status, response.read()

    def open(self, request):
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as error:
            return error

    @contextmanager
    def paused(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        """SIGKILL, and a new process on the same ports."""
        self.kill()
        self._start(*(place.rpartition(":")[2] for place in (self.address, self.url)))
        self.ready()
        grpc.channel_ready_future(self.channel).result(PATIENCE)

    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 1e6


class Tale:
    """One tale. `tale.AddDoodle(word=...)` makes that call with the tale's id and token."""

    def __init__(self, server, title="The Lost Moon", cast=(("Pip", "owl"), ("", "dragon")), seed=7, **fields):
        members = [CastMember(name=name, kind=kind) for name, kind in cast]
        created = server.stub.CreateTale(
            api.CreateTaleRequest(title=title, cast=members, seed=seed, **fields), metadata=PUBLIC
        )
        self.server, self.id, self.headers = server, created.tale.id, [("authorization", f"Bearer {created.token}")]

    @classmethod
    def existing(cls, server, tale_id, headers):
        tale = cls.__new__(cls)
        tale.server, tale.id, tale.headers = server, tale_id, headers
        return tale

    def __getattr__(self, call):
        def make_call(**fields):
            request = getattr(api, f"{call}Request")(tale_id=self.id, **fields)
            return getattr(self.server.stub, call)(request, metadata=self.headers, timeout=PATIENCE)

        return make_call

    def advance(self, **fields):
        return list(self.AdvanceTale(**fields))[-1].event.page_told

    def redo(self, **fields):
        return list(self.RedoPage(**fields))[-1].event.page_told

    def at(self, server=None, token=None):
        """The same tale, through another gateway or with another token."""
        headers = [("authorization", f"Bearer {token}")] if token else self.headers
        return Tale.existing(server or self.server, self.id, headers)

    def read(self):
        return self.GetTale().tale

    def draw_boat(self, **fields):
        return self.AddDoodle(strokes=BOAT, **{"word": "boat"} | fields).event.doodle_added.node


def node_of(page, kind):
    (node,) = [node for node in page.nodes if node.kind == kind]
    return node


def kinds(page):
    return {node.kind for node in page.nodes}


@contextmanager
def refused(code, words):
    with pytest.raises(grpc.RpcError) as caught:
        yield
    assert caught.value.code().name == code, caught.value.details()
    assert words in caught.value.details()
