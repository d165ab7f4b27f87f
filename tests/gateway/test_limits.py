"""Rates, room and sizes."""

import asyncio
import gzip
import json
import time
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from types import SimpleNamespace

import pytest
from connect_client import connect
from hypothesis import given
from hypothesis import strategies as st

from processes import BOAT, PUBLIC, SECRET, Tale, refused
from taletorium.gateway import door, settings
from taletorium.gateway.access import Keys
from taletorium.gateway.clients import Clients
from taletorium.gateway.rates import BURST_SECONDS, Buckets, Room, Seats
from taletorium.gateway.service import TaleService
from taletorium.gateway.studio import Studio
from taletorium.shared.errors import Refusal
from taletorium.shared.serving.service import PEER_HEADER, call_headers
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import Page


def allowed(buckets, name, cost):
    try:
        buckets.spend(name, cost)
    except Refusal:
        return False
    return True


@given(st.floats(0.5, 100), st.lists(st.tuples(st.floats(0, 2), st.sampled_from([1, door.HEAVY])), max_size=200))
def test_a_bucket_never_gives_more_than_its_rate_and_its_burst(rate, calls):
    now = spent = 0
    buckets = Buckets("client", rate, lambda: now)
    for pause, cost in calls:
        now += pause
        spent += cost * allowed(buckets, "one", cost)
    assert spent <= rate * (now + BURST_SECONDS) + door.HEAVY + 1e-6
    assert allowed(buckets, "another", door.HEAVY)
    now += door.HEAVY / rate + 1e-6
    assert allowed(buckets, "one", door.HEAVY)


@pytest.mark.parametrize("rate", [settings.CLIENT_RATE, settings.TALE_RATE, settings.KEY_RATE])
def test_the_default_rates_never_hinder_a_classroom(rate):
    """For an hour, thirty children each make two strokes a second, and all turn a page or make a book at once."""
    now = 0
    buckets = Buckets("client", rate, lambda: now)
    for now in range(3600):
        assert allowed(buckets, "the school", 30 * 2 * (1 + 4))  # a guess, and a sketch of each of four guesses
        assert now % 10 or all(allowed(buckets, "the school", door.HEAVY) for _ in range(30))


def test_one_client_cannot_take_every_seat():
    seats = Seats("calls", 8)
    with seats.take("one", 4):
        with pytest.raises(Refusal, match="try again"), seats.take("one"):
            pass
        with seats.take("two", 4), pytest.raises(Refusal, match="try again"), seats.take("three"):
            pass
    with seats.take("one", 4), seats.take("three", 4):
        pass


def test_all_who_turn_one_tales_page_share_a_place():
    room = Room(1)
    with room.place("one") as first, room.place("one") as second:
        with room.place("two") as other:
            assert (first, second, other) == (True, True, False)
        assert room.take("one")
    assert not room.take("two")
    room.leave("one")
    assert room.take("two")


async def test_an_overload_does_not_reach_the_database():
    """Not even when a place is free, and the database is slow to say who may have it."""

    async def read(tale_id, work):
        asked.append(tale_id)
        await asyncio.Event().wait()

    async def knock(number):
        headers = {"authorization": "Bearer token", PEER_HEADER: f"192.0.2.{number % 200}"}
        async with gate.admit("AdvanceTale", api.AdvanceTaleRequest(tale_id=str(number)), headers):
            pass

    asked, started = [], time.monotonic()
    gate = door.Door(SimpleNamespace(read=read), Keys(), settings.Allowances(), Room(1))
    calls = [asyncio.create_task(knock(number)) for number in range(1000)]
    await asyncio.sleep(0)
    assert len(asked) <= 2 + door.HOPEFULS_A_SECOND * (BURST_SECONDS + time.monotonic() - started)
    assert {call.exception().code.name for call in calls if not call.cancel()} == {"RESOURCE_EXHAUSTED"}


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1:5000", ["198.51.100.7"], "192.0.2.1"),
        ("10.0.0.1:5000", [], "10.0.0.1"),
        ("10.0.0.1", ["203.0.113.9, 198.51.100.7:80, 10.0.0.2"], "198.51.100.7"),
        ("10.0.0.1", ["203.0.113.9", "198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["198.51.100.7, nonsense"], "10.0.0.1"),
        ("[::ffff:10.0.0.1]:5000", ["2001:db8::1:2"], "2001:db8::/64"),
        ("::1", [], "::1"),
    ],
)
def test_only_a_trusted_proxy_may_name_the_client(peer, forwarded, client):
    headers = call_headers([("X-Forwarded-For", value) for value in forwarded], peer)
    assert Clients(["10.0.0.0/8"]).identify(headers) == client


def test_each_client_tale_and_key_has_its_own_rate(start_gateway):
    """The rates are so low that no bucket refills: each gives its first call, or its first few."""
    rates = ["--client-rate", 0.001, "--tale-rate", 0.001, "--key-rate", 0.001, "--trusted-proxy", "127.0.0.1"]
    server, addresses = start_gateway(options=rates), (f"192.0.2.{n}" for n in range(256))

    def read(tale, token, address=None):
        headers = [("authorization", f"Bearer {token}"), ("x-forwarded-for", address or next(addresses))]
        return Tale.existing(server, tale.id, headers).read()

    first, second = (server.stub.CreateTale(api.CreateTaleRequest(title="Jam"), metadata=SECRET) for _ in range(2))
    with refused("PERMISSION_DENIED", "token"):
        read(first.tale, "a stranger's guess", "198.51.100.1")
    with refused("RESOURCE_EXHAUSTED", "for this client; try again in"):
        read(first.tale, first.token, "198.51.100.1")
    (error,) = connect(server, "ListCharacters", {}, [*PUBLIC, ("x-forwarded-for", "198.51.100.1")])
    assert (error["code"], "for this client" in error["message"]) == ("resource_exhausted", True)
    read(first.tale, first.token)
    with refused("RESOURCE_EXHAUSTED", "for this tale"):
        read(first.tale, first.token)
    read(second.tale, second.token)
    request = api.CreateTaleRequest(title="Jam")
    server.stub.CreateTale(request, metadata=[*PUBLIC, ("x-forwarded-for", next(addresses))])
    with refused("RESOURCE_EXHAUSTED", "for this key"):
        server.stub.CreateTale(request, metadata=[*PUBLIC, ("x-forwarded-for", next(addresses))])
    for _ in range(20):  # as `draw` and `recognize` call
        Tale.existing(server, first.tale.id, SECRET).RecognizeDoodle(strokes=BOAT)
    server.kill()


def test_a_full_gateway_still_gives_the_pages_that_cost_it_nothing(start_gateway, models):
    server = start_gateway(options=["--pages-at-once", 1])
    told, busy, waiting = Tale(server), Tale(server), Tale(server)
    page = told.advance(text="A cat sat down.")
    with models["layout"].paused():
        making = busy.AdvanceTale(text="A cat sat down.")
        started = next(making)
        with refused("RESOURCE_EXHAUSTED", "try again"):
            waiting.advance(text="A cat sat down.")
        assert told.advance(after_page=0) == page
        assert next(busy.AdvanceTale(after_page=0)) == started
    list(making)
    # A page that still waits for the screen has the room already.
    with ThreadPoolExecutor() as threads, models["story"].paused():
        calls = [threads.submit(tale.advance, text="A cat sat down.") for tale in (told, busy)]
        (turned_away,), (let_in,) = wait(calls, return_when=FIRST_COMPLETED)
    assert turned_away.exception().code().name == "RESOURCE_EXHAUSTED"
    assert let_in.result().number == 2
    assert waiting.advance(text="A cat sat down.").number == 1
    server.kill()


async def test_only_so_many_books_wait_in_memory(monkeypatch):
    async def read(tale_id, work):
        return api.Tale(title="x" * 10 * 2**20, pages=[Page()] * 300)

    async def render_book(book):
        yield api.ExportTaleResponse(data=b"the first piece")

    async def for_book(studio, tale_id, page):
        return b"jpeg"

    def export(tale_id):
        return tales.export_tale(api.ExportTaleRequest(tale_id=tale_id), None)

    database, models = SimpleNamespace(read=read), SimpleNamespace(render_book=render_book)
    tales = TaleService(None, database, models, Keys(), settings.Allowances())
    monkeypatch.setattr(Studio, "for_book", for_book)
    unread = [export(tale_id) for tale_id in "abc"]
    assert all([await anext(book) for book in unread])
    with pytest.raises(Refusal, match="too many books"):
        await anext(export("d"))
    await unread[0].aclose()
    assert await anext(export("d"))


def test_a_large_request_is_refused_before_it_is_parsed(gateway):
    """These bytes are no message, so an attempt to parse them would give another error."""
    junk = b"\xff" * (4 * 2**20 + 1)
    with refused("RESOURCE_EXHAUSTED", "larger than"):
        gateway.channel.unary_unary("/taletorium.v1.TaleService/CreateTale")(junk)
    for call, body, headers in (
        ("CreateTale", junk, []),
        ("CreateTale", gzip.compress(junk), [("content-encoding", "gzip")]),
        ("AdvanceTale", junk, []),
    ):
        assert [error["code"] for error in connect(gateway, call, body, headers)] == ["resource_exhausted"]
    (error,) = connect(gateway, "AddDoodle", b"1," * 200_000, [])
    assert (error["code"], "100,000 values" in error["message"]) == ("invalid_argument", True)


def test_the_largest_drawing_passes_as_json(gateway):
    stroke = {"x": [n / 7 for n in range(40)], "y": [n * n / 7 for n in range(40)], "colorHex": "#112233"}
    body = json.dumps({"strokes": [stroke] * 500}, indent=2).encode()
    assert "guesses" in next(connect(gateway, "RecognizeDoodle", body, SECRET))
