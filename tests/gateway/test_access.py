"""Every tale needs its token, on gRPC and on Connect."""

import json
import struct

import pytest

from processes import BOAT, PUBLIC, SECRET, SECRET_KEY, Tale, refused, run
from taletorium.v1 import tale_pb2 as api

SERVICE = api.DESCRIPTOR.services_by_name["TaleService"]
TALE_CALLS = [method.name for method in SERVICE.methods if "tale_id" in method.input_type.fields_by_name]


def connect(server, call, body, headers):
    """Returns a Connect call's JSON messages. An error is the last, as {"code": ...}."""
    path, data = f"/{SERVICE.full_name}/{call}", json.dumps(body).encode()
    if not SERVICE.methods_by_name[call].server_streaming:
        return [json.loads(server.http(path, data, [*headers, ("content-type", "application/json")])[1])]
    data = struct.pack(">BI", 0, len(data)) + data
    reply, messages = server.http(path, data, [*headers, ("content-type", "application/connect+json")])[1], []
    while reply:
        end = 5 + struct.unpack(">BI", reply[:5])[1]
        messages.append(json.loads(reply[5:end]))
        reply = reply[end:]
    return messages[:-1] + ([messages[-1]["error"]] if "error" in messages[-1] else [])


@pytest.mark.parametrize("call", TALE_CALLS)
def test_a_call_on_a_tale_needs_that_tales_token(gateway, call):
    tale, other = Tale(gateway), Tale(gateway)
    for headers, code in (([], "UNAUTHENTICATED"), (PUBLIC, "UNAUTHENTICATED"), (other.headers, "PERMISSION_DENIED")):
        tale.headers = headers
        with refused(code, "token"):
            list(getattr(tale, call)())
        assert connect(gateway, call, {"taleId": tale.id}, headers)[-1]["code"] == code.lower()


def test_a_guest_joins_in_but_neither_deletes_nor_shares(gateway):
    tale = Tale(gateway)
    guest = tale.at(token=tale.ShareTale().guest_token)
    assert guest.draw_boat().kind == "boat"
    for call in (guest.DeleteTale, guest.ShareTale):
        with refused("PERMISSION_DENIED", "owner's token"):
            call()


def test_connect_tells_the_same_page_as_grpc(gateway):
    body = {"title": "The Lost Moon", "cast": [{"name": "Pip", "kind": "owl"}, {"kind": "dragon"}], "seed": 7}
    (created,) = connect(gateway, "CreateTale", body, PUBLIC)
    token = [("Authorization", f"Bearer {created['token']}")]
    *drafts, told = connect(gateway, "AdvanceTale", {"tale_id": created["tale"]["id"]}, token)
    assert "sentence" in drafts[-1]["event"]
    assert told["event"]["pageTold"]["text"] == Tale(gateway).advance().text


def test_what_the_keys_allow(gateway):
    tale = Tale(gateway)
    with refused("UNAUTHENTICATED", "X-Api-Key"):
        gateway.stub.CreateTale(api.CreateTaleRequest(title="Jam"), metadata=[("x-api-key", "a guess")])
    with refused("PERMISSION_DENIED", "secret key"):
        gateway.stub.ListTales(api.ListTalesRequest(), metadata=PUBLIC)
    with refused("PERMISSION_DENIED", "secret key"):
        gateway.stub.RecognizeDoodle(api.RecognizeDoodleRequest(strokes=BOAT), metadata=PUBLIC)
    tale.headers += PUBLIC
    with refused("PERMISSION_DENIED", "secret key"):
        tale.advance(text="The damned wolf.", unscreened=True)
    tale.headers = SECRET
    assert tale.advance(text="The damned wolf.", unscreened=True).number == 1


def test_a_retried_create_makes_one_tale_and_no_secret_is_stored(start_gateway, tmp_path):
    server = start_gateway(tmp_path / "tales.db")
    first, retried, second = Tale(server, request_id="once"), Tale(server, request_id="once"), Tale(server)
    assert first.read() == retried.read()
    listed = server.stub.ListTales(api.ListTalesRequest(page_size=1), metadata=SECRET)
    rest = server.stub.ListTales(api.ListTalesRequest(page_token=listed.next_page_token), metadata=SECRET)
    assert [tale.id for tale in [*listed.tales, *rest.tales]] == [first.id, second.id]
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert first.id.encode() in stored
    assert SECRET_KEY.encode() not in stored
    assert first.headers[0][1].split()[1].encode() not in stored


def test_with_no_keys_anyone_may_create_but_a_tale_still_needs_its_token(start_gateway):
    server = start_gateway(keys=[])
    tale = server.stub.CreateTale(api.CreateTaleRequest(title="Jam")).tale
    with refused("UNAUTHENTICATED", "token"):
        server.stub.GetTale(api.GetTaleRequest(tale_id=tale.id))
    with refused("PERMISSION_DENIED", "this gateway has none"):
        server.stub.ListTales(api.ListTalesRequest())


def test_the_gateway_will_not_listen_beyond_loopback_without_keys(tmp_path):
    result = run("serve", "gateway", "--host", "0.0.0.0", "--database", f"sqlite:///{tmp_path}/tales.db")
    assert result.returncode == 1
    assert "TALETORIUM_SECRET_KEY" in result.stderr
