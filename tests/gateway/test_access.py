"""Every call, with no credential, each wrong one and each right one, on gRPC and on Connect."""

from itertools import islice

import grpc
import pytest
from connect_client import SERVICE, connect
from google.protobuf.json_format import MessageToDict

from processes import BOAT, PATIENCE, PUBLIC, PUBLIC_KEY, SECRET, SECRET_KEY, Tale, refused, run
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import Box

KEYS, PLAYERS, OWNERS = {"public key", "secret key"}, {"guest", "owner", "secret key"}, {"owner", "secret key"}
STRANGERS = {"made-up token", "another tale's owner", "another tale's guest", "secret key as a token"}
TEXT = "A cat sat on a bench."


def drawn(tale):
    return tale.draw_boat().id


# The call, who may make it, and its fields. A function gets the tale ready, and gives the value.
CASES = [
    ("CreateTale", KEYS, {"title": "Jam", "seed": 1}),
    ("CreateTale", {"secret key"}, {"title": "Jam", "seed": 1, "unscreened": True}),
    ("ListCharacters", KEYS, {}),
    ("SuggestCharacter", KEYS, {}),
    ("SuggestTitles", KEYS, {}),
    ("ListTales", {"secret key"}, {}),
    ("RecognizeDoodle", {"secret key"}, {"strokes": BOAT, "tale_id": ""}),
    ("RecognizeDoodle", PLAYERS, {"strokes": BOAT}),
    ("SketchDoodles", {"secret key"}, {"word": "sun", "tale_id": ""}),
    ("SketchDoodles", PLAYERS, {"word": "sun"}),
    ("AdvanceTale", PLAYERS, {"text": TEXT}),
    ("AdvanceTale", {"secret key"}, {"text": TEXT, "unscreened": True}),
    ("RedoPage", PLAYERS, {}),
    ("GetTale", PLAYERS, {}),
    ("WatchTale", PLAYERS, {}),
    ("GetPicture", PLAYERS, {"page_number": 1}),
    ("ExportTale", PLAYERS, {"format": api.BOOK_FORMAT_HTML}),
    ("AddDoodle", PLAYERS, {"strokes": BOAT, "word": "boat"}),
    ("MoveCharacter", PLAYERS, {"node_id": drawn, "box": Box(x1=0.2, y1=0.2)}),
    ("RemoveCharacter", PLAYERS, {"node_id": drawn}),
    ("UndoMove", PLAYERS, {"request_id": drawn}),
    ("ShareTale", OWNERS, {}),
    ("DeleteTale", OWNERS, {}),
]


def over_grpc(server, call, request, headers):
    try:
        reply = getattr(server.stub, call)(request, metadata=headers, timeout=PATIENCE)
        if SERVICE.methods_by_name[call].server_streaming:
            list(islice(reply, 1 if call == "WatchTale" else None))
            reply.cancel()
    except grpc.RpcError as error:
        return error.code().name
    return "OK"


def over_connect(server, call, request, headers):
    *_, last = islice(connect(server, call, MessageToDict(request), headers), 1 if call == "WatchTale" else None)
    return last.get("code", "ok").upper()


def credentials(tale, other):
    def bearer(token):
        return [("authorization", f"Bearer {token}")]

    token = tale.headers[0][1].split()[1]
    return {
        "none": [],
        "made-up key": [("x-api-key", SECRET_KEY[:-1] + "x")],
        "made-up token": bearer(token[:-1]),
        "token as a key": [("x-api-key", token)],
        "token in another scheme": [("authorization", f"Basic {token}")],
        "secret key as a token": bearer(SECRET_KEY),
        "another tale's owner": other.headers,
        "another tale's guest": bearer(other.ShareTale().guest_token),
        "public key": PUBLIC,
        "guest": bearer(tale.ShareTale().guest_token),
        "owner": tale.headers,
        "secret key": SECRET,
    }


def expected_code(who, allowed, is_on_a_tale):
    """A credential of the right kind that does not reach so far is denied. Any other counts as none."""
    if who in allowed:
        return "OK"
    is_denied = who in STRANGERS or (who, allowed) == ("guest", OWNERS) if is_on_a_tale else who in KEYS
    return "PERMISSION_DENIED" if is_denied else "UNAUTHENTICATED"


def test_the_walk_has_every_call():
    assert {call for call, _, _ in CASES} == set(SERVICE.methods_by_name)


@pytest.mark.parametrize("send", [over_grpc, over_connect])
@pytest.mark.parametrize(("call", "allowed", "fields"), CASES, ids=[f"{case[0]}-{len(case[1])}" for case in CASES])
def test_who_may_make_each_call(gateway, send, call, allowed, fields):
    kind, tale, other = getattr(api, f"{call}Request"), Tale(gateway, cast=[]), Tale(gateway, cast=[])
    is_on_a_tale = "tale_id" in kind.DESCRIPTOR.fields_by_name and "tale_id" not in fields
    if call in ("RedoPage", "WatchTale", "GetPicture", "ExportTale"):
        tale.advance(text=TEXT)
    known = credentials(tale, other)
    for who in list(known):
        values = {name: value(tale) if callable(value) else value for name, value in fields.items()}
        request, before = kind(**values, **{"tale_id": tale.id} if is_on_a_tale else {}), tale.read()
        code = send(gateway, call, request, known[who])
        assert code == expected_code(who, allowed, is_on_a_tale), who
        if code != "OK":
            assert tale.read() == before
        elif call == "DeleteTale":
            tale = Tale(gateway, cast=[])
            known = credentials(tale, other)


def test_connect_tells_the_same_page_as_grpc(gateway):
    body = {"title": "The Lost Moon", "cast": [{"name": "Pip", "kind": "owl"}, {"kind": "dragon"}], "seed": 7}
    (created,) = connect(gateway, "CreateTale", body, PUBLIC)
    token = [("Authorization", f"Bearer {created['token']}")]
    *drafts, told = connect(gateway, "AdvanceTale", {"tale_id": created["tale"]["id"]}, token)
    assert "sentence" in drafts[-1]["event"]
    assert told["event"]["pageTold"]["text"] == Tale(gateway).advance().text


def test_only_the_secret_key_passes_the_screen_by(gateway):
    tale = Tale(gateway)
    tale.headers += PUBLIC
    with refused("PERMISSION_DENIED", "secret key"):
        tale.advance(text="The damned wolf.", unscreened=True)
    tale.headers = SECRET
    assert tale.advance(text="The damned wolf.", unscreened=True).number == 1


def test_a_token_sketches_only_one_fit_category(gateway):
    tale = Tale(gateway)
    for fields in ({"word": "sun", "count": 2}, {"word": "rifle"}, {"word": "unicorn"}):
        with refused("INVALID_ARGUMENT", "with a tale_id"):
            tale.SketchDoodles(**fields)


def test_a_new_secret_key_does_not_open_the_old_ones_tales_and_no_secret_is_stored(start_gateway, tmp_path):
    server = start_gateway(tmp_path / "tales.db")
    first, retried, second = Tale(server, request_id="once"), Tale(server, request_id="once"), Tale(server)
    assert first.read() == retried.read()
    listed = server.stub.ListTales(api.ListTalesRequest(page_size=1), metadata=SECRET)
    rest = server.stub.ListTales(api.ListTalesRequest(page_token=listed.next_page_token), metadata=SECRET)
    assert [tale.id for tale in [*listed.tales, *rest.tales]] == [first.id, second.id]
    secrets = [SECRET_KEY, PUBLIC_KEY, first.headers[0][1].split()[1], first.ShareTale().guest_token]
    stored = b"".join(file.read_bytes() for file in [*tmp_path.iterdir(), server.log])
    assert first.id.encode() in stored
    assert not any(secret.encode() in stored for secret in secrets)
    server.kill()

    server = start_gateway(tmp_path / "tales.db", keys=["--secret-key", "the-next-secret-key"])
    assert first.at(server).read().id == first.id
    assert not server.stub.ListTales(api.ListTalesRequest(), metadata=[("x-api-key", "the-next-secret-key")]).tales
    for key in (SECRET_KEY, "the-next-secret-key"):
        with refused("UNAUTHENTICATED", "token"):
            Tale.existing(server, first.id, [("x-api-key", key)]).read()
    server.kill()


def test_with_no_keys_anyone_may_create_but_a_tale_still_needs_its_token(start_gateway):
    server = start_gateway(keys=[])
    tale = server.stub.CreateTale(api.CreateTaleRequest(title="Jam")).tale
    with refused("UNAUTHENTICATED", "token"):
        server.stub.GetTale(api.GetTaleRequest(tale_id=tale.id))
    with refused("PERMISSION_DENIED", "this gateway has none"):
        server.stub.ListTales(api.ListTalesRequest())
    server.kill()


def test_the_gateway_will_not_listen_beyond_loopback_without_keys(tmp_path):
    result = run("serve", "gateway", "--host", "0.0.0.0", "--database", f"sqlite:///{tmp_path}/tales.db")
    assert result.returncode == 1
    assert "TALETORIUM_SECRET_KEY" in result.stderr
