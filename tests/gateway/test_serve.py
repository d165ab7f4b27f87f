"""What `serve` prints, and whom it lets in. Every server here listens on loopback."""

import http.client
import re
import socket
import ssl
import urllib.request
from contextlib import closing
from types import SimpleNamespace

import grpc
import psutil
import pytest
import trustme

from processes import CHANNEL_OPTIONS, Tale, eventually, refused, run
from taletorium.cli import classroom
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.tale_pb2_grpc import TaleServiceStub

CREATE = "/taletorium.v1.TaleService/CreateTale"


def test_serve_prints_the_pages_address(gateway):
    assert eventually(lambda: f"Taletorium is ready at {gateway.url}/" in gateway.log.read_text())


def test_a_classroom_gets_a_link_with_a_key_that_is_kept(start_gateway, tmp_path):
    options = ["--classroom", "--host", "127.0.0.1"]
    server = start_gateway(keys=[], options=options, environment={"XDG_DATA_HOME": str(tmp_path)})
    eventually(lambda: "▀" in server.log.read_text())
    key = re.search(rf"{server.url}/#key=(\S+)", server.log.read_text())[1]
    with refused("UNAUTHENTICATED", "X-Api-Key"):
        server.stub.CreateTale(api.CreateTaleRequest(title="Jam"))
    assert server.stub.CreateTale(api.CreateTaleRequest(title="Jam"), metadata=[("x-api-key", key)]).token
    assert classroom.kept_key(tmp_path / "taletorium") == key
    assert (tmp_path / "taletorium/classroom-key").stat().st_mode & 0o777 == 0o600
    server.kill()


def test_the_link_is_on_the_busiest_real_network(monkeypatch):
    interfaces = {
        "lo": ("127.0.0.1", "up,running", 900),
        "bridge": ("172.17.0.1", "up,running", 1),
        "wifi": ("192.168.1.20", "up,running", 500),
        "unplugged": ("10.0.0.2", "up", 700),
        "unassigned": ("169.254.3.3", "up,running", 600),
    }

    def each(describe):
        return lambda **_: {name: describe(*facts) for name, facts in interfaces.items()}

    monkeypatch.setattr(psutil, "net_if_addrs", each(lambda a, *_: [SimpleNamespace(address=a, family=socket.AF_INET)]))
    monkeypatch.setattr(psutil, "net_if_stats", each(lambda _, flags, __: SimpleNamespace(flags=flags)))
    monkeypatch.setattr(psutil, "net_io_counters", each(lambda *facts: SimpleNamespace(bytes_recv=facts[2])))
    assert classroom.reachable_hosts(classroom.EVERY_ADDRESS) == ["192.168.1.20", "172.17.0.1"]


def test_tls_covers_both_ports(start, models, tmp_path):
    authority = trustme.CA()
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(tmp_path / "key.pem")
    options = ["--tls-cert", tmp_path / "cert.pem", "--tls-key", tmp_path / "key.pem"]
    options += [part for name, server in models.items() for part in (f"--{name}-address", server.address)]
    server = start("gateway", "--database", f"sqlite:///{tmp_path}/tales.db", *options).listening()
    page = eventually(lambda: re.search(r"ready at https://(\S+)/", server.log.read_text()))[1]

    with refused("UNAVAILABLE", ""):
        Tale(server)
    with pytest.raises((OSError, http.client.HTTPException)):
        server.http("/readyz")
    trusting = grpc.ssl_channel_credentials(authority.cert_pem.bytes())
    server.stub = TaleServiceStub(grpc.secure_channel(server.address, trusting, CHANNEL_OPTIONS))
    assert Tale(server).read().title == "The Lost Moon"
    context = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
    with closing(http.client.HTTPSConnection(page, context=context)) as connection:
        connection.request("POST", CREATE, b'{"title": "Jam"}', {"content-type": "application/json"})
        assert b'"token"' in connection.getresponse().read()
    server.kill()


def test_metrics_are_not_served_through_a_proxy(gateway):
    assert gateway.http("/metrics")[0] == 200
    assert gateway.http("/metrics", headers=[("X-Forwarded-For", "192.0.2.1")])[0] == 404


def test_a_retention_period_deletes_a_tale_and_ends_its_watch(start_gateway):
    server = start_gateway(options=["--retention-days", 1 / 86_400])
    tale = Tale(server)
    with refused("NOT_FOUND", "no tale"):
        next(tale.WatchTale())
    server.kill()


def allowed_origin(server, origin, method):
    asks = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization,x-api-key"}
    headers = {"Origin": origin, "Content-Type": "application/json"} | (asks if method == "OPTIONS" else {})
    with server.open(urllib.request.Request(server.url + CREATE, b"{}", headers, method=method)) as response:
        return response.headers["Access-Control-Allow-Origin"]


def test_only_listed_origins_may_call_from_a_browser(start_gateway, gateway):
    server = start_gateway(options=["--cors-origin", "https://A.example:443/", "--cors-origin", "http://b.example:81"])
    for method in ("OPTIONS", "POST"):
        assert allowed_origin(server, "https://a.example", method) == "https://a.example"
        assert allowed_origin(server, "http://b.example:81", method) == "http://b.example:81"
        assert allowed_origin(server, "https://c.example", method) is None
        assert allowed_origin(gateway, "https://a.example", method) is None
    server.kill()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["gateway", "--cors-origin", "a.example/app"], "not an origin"),
        (["story", "--classroom"], "not for story"),
        (["gateway", "--tls-cert", __file__], "go together"),
        (["gateway", "--tls-cert", __file__, "--tls-key", __file__], "PEM certificate"),
    ],
)
def test_a_bad_setting_is_named(arguments, words, tmp_path):
    local = ["--host", "127.0.0.1", "--grpc-port", 0, "--http-port", 0, "--database", f"sqlite:///{tmp_path}/tales.db"]
    result = run("serve", *arguments, *local)
    assert (result.returncode, words in result.stderr) == (1, True), result.stderr
