"""The Python client, against a real gateway that is killed and started again."""

import asyncio
import inspect
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile

import grpc
import pytest
import trustme

from processes import BOAT, PATIENCE, PUBLIC_KEY, SECRET_KEY, eventually, kinds, node_of
from taletorium.client import AsyncClient, AsyncTale, Box, CastMember, Client, PenStroke, Tale, TaleError, calls
from taletorium.client.retries import Backoff
from taletorium.v1 import tale_pb2 as api

CAST = [CastMember(name="Pip", kind="owl")]


@pytest.fixture
def client(gateway):
    with Client(gateway.address, SECRET_KEY) as client:
        yield client


@pytest.fixture
def mortal(start_gateway, tmp_path):
    """A gateway that comes back at the same address, with the same database."""

    class Mortal:
        database = tmp_path / "tales.db"
        server = start_gateway(database)
        address = server.address

        def restart(self):
            self.server.kill()
            self.server = start_gateway(self.database, options=["--grpc-port", self.address.rpartition(":")[2]])

    gateway = Mortal()
    yield gateway
    gateway.server.kill()


def kind_of(event):
    return event.WhichOneof("kind")


def test_every_method_does_its_call(client, gateway):
    assert len(client.suggest_titles(CAST, count=2, seed=1)) == 2
    assert client.suggest_character(seed=1).character in client.list_characters()
    (house,) = client.sketch("house", seed=3)
    strokes = [PenStroke(x=stroke.x, y=stroke.y) for stroke in house.strokes]
    with Client(gateway.address, PUBLIC_KEY) as public:
        tale = public.create_tale("Jam", CAST, seed=1)
        assert tale.recognize(strokes).guesses[0].category == "house"
        assert "owl" in kinds(tale.next_page())
        assert [*tale.redo()][-1].page_told.number == 1
        boat = tale.add_doodle(BOAT, "boat").doodle_added.node
        guest = public.open_tale(tale.id, tale.share())
        assert guest.move(boat.id, Box(x0=0.1, y0=0.6, x1=0.3, y1=0.8)).character_moved.node_id == boat.id
        assert guest.remove(boat.id).character_removed.kind == "boat"
        assert node_of(guest.undo().move_undone.page, "boat").box.x0 == 0.1
        assert tale.picture(1).startswith(b"<svg")
        assert tale.id in [listed.id for listed in client.list_tales()]
        assert client.open_tale(tale.id).read() == tale.read()
        tale.delete()
        with pytest.raises(TaleError) as caught:
            tale.delete()
        assert caught.value.code is grpc.StatusCode.NOT_FOUND


@pytest.mark.parametrize(
    ("call", "code", "words"),
    [
        (lambda client: client.create_tale(""), "INVALID_ARGUMENT", "title is empty"),
        (lambda client: client.open_tale("x", "zoë"), "INVALID_ARGUMENT", "a header cannot carry"),
        (lambda client: client.suggest_character(bytes(5 * 2**20)), "RESOURCE_EXHAUSTED", ""),
    ],
)
def test_a_refusal_that_will_not_pass_is_raised_at_once(gateway, call, code, words):
    with Client(gateway.address, SECRET_KEY, retry_seconds=float("inf")) as client, pytest.raises(TaleError) as caught:
        call(client)
    assert (caught.value.code.name, words in str(caught.value)) == (code, True)


def test_a_page_and_a_watch_outlive_their_gateway(mortal, models):
    with Client(mortal.address, PUBLIC_KEY, retry_seconds=PATIENCE) as client, ThreadPoolExecutor() as threads:
        tale = client.create_tale("Jam", CAST, seed=2)
        tale.next_page()
        watch = tale.watch()
        watched = [next(watch)]
        with models["graph"].paused():  # so that the page is half made when its gateway dies
            telling = tale.advance()
            told = [next(event for event in telling if event.sentence)]
            mortal.server.kill()
        drawing = threads.submit(tale.add_doodle, BOAT, "boat")
        mortal.restart()
        told += telling
        drawing.result()
        last = tale.remove(node_of(tale.read().pages[-1], "boat").id)
        watched += takewhile(lambda event: event != last, watch)
        pages = tale.read().pages

    # The new gateway may show the dead attempt again, until its lease runs out.
    withdrawals = [index for index, event in enumerate(told) if kind_of(event) == "attempt_withdrawn"]
    assert told[withdrawals[0]].attempt_id == told[0].attempt_id != told[-1].attempt_id
    assert " ".join(event.sentence for event in told[withdrawals[-1] :] if event.sentence) == pages[1].text
    assert len(pages) == 2
    stored = [event for event in watched if event.sequence]
    assert [event.sequence for event in stored] == [1, 2, 3]
    assert sorted(map(kind_of, stored)) == ["doodle_added", "page_told", "page_told"]


async def test_asyncio_writes_whose_replies_are_lost_happen_once(gateway):
    """Through a relay that, once for each write, lets the gateway act and then cuts the line."""
    is_armed, cuts = False, 0

    async def relay(near_in, near_out):
        far_in, far_out = await asyncio.open_connection(*gateway.address.split(":"))

        async def pump(source, sink):
            nonlocal is_armed, cuts
            while data := await source.read(2**16):
                if sink is near_out and is_armed:
                    is_armed, cuts = False, cuts + 1
                    await asyncio.to_thread(eventually, has_happened)
                    break
                sink.write(data)
            sink.close()

        await asyncio.gather(pump(near_in, far_out), pump(far_in, near_out), return_exceptions=True)

    async def cut(write, check):
        nonlocal is_armed, has_happened
        await asyncio.sleep(0.2)  # the last call's acknowledgements pass
        is_armed, has_happened = True, check
        return await write

    has_happened = None
    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    with Client(gateway.address, SECRET_KEY) as direct:

        def copies():
            return [tale for tale in direct.list_tales() if tale.title == "A Cut Line"]

        async with AsyncClient(address, PUBLIC_KEY, retry_seconds=PATIENCE) as client:
            await client.suggest_titles(CAST)
            tale = await cut(client.create_tale("A Cut Line", CAST), copies)
            page = await cut(tale.next_page(), lambda: copies()[0].told_pages)
            added = await cut(tale.add_doodle(BOAT, "boat"), lambda: copies()[0].last_sequence == 2)
            assert (page.number, added.sequence) == (1, 2)
            assert [(one.told_pages, one.last_sequence) for one in copies()] == [(1, 2)]
            await cut(tale.delete(), lambda: not copies())
    server.close()
    assert cuts == 4


def test_a_gateway_that_stays_dead_is_given_up(mortal):
    mortal.server.kill()
    with Client(mortal.address, retry_seconds=0.3) as client, pytest.raises(TaleError) as caught:
        client.create_tale("Jam")
    assert caught.value.code is grpc.StatusCode.UNAVAILABLE


def test_https_is_tls_and_checks_the_certificate(start, models, tmp_path):
    authority, pem = trustme.CA(), tmp_path / "gateway.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    options = [part for name, server in models.items() for part in (f"--{name}-address", server.address)]
    server = start("gateway", "--database", f"sqlite:///{tmp_path}/t.db", "--tls-cert", pem, "--tls-key", pem, *options)
    address = f"https://{server.listening().address}"
    trusting = grpc.ssl_channel_credentials(authority.cert_pem.bytes())
    with Client(address, credentials=trusting, retry_seconds=PATIENCE) as client:
        assert client.create_tale("Jam").read().title == "Jam"
    with Client(address, retry_seconds=0) as stranger, pytest.raises(TaleError, match=r"(?i)certificate"):
        stranger.create_tale("Jam")
    server.kill()


def test_a_tale_is_read_across_replies(client):
    tale = client.create_tale("Jam", unscreened=True)
    texts = ["A fox sat.", "A hen sat.", "A cow sat."]
    for text in texts:
        tale.next_page(text=text)
    reading = calls.read()
    reading.request.page_size = 2
    (read,) = tale._run(reading)
    assert [page.text for page in read.pages] == texts


def test_a_broken_download_starts_again():
    download = calls.export()
    download.on_reply(api.ExportTaleResponse(data=b"old"))
    download.on_break(TaleError("gone", grpc.StatusCode.UNAVAILABLE))
    download.on_reply(api.ExportTaleResponse(data=b"new"))
    assert [*download.on_end()] == [b"new"]


def test_pauses_grow_to_two_seconds():
    backoff, busy = Backoff(PATIENCE), TaleError("full; try again shortly", grpc.StatusCode.RESOURCE_EXHAUSTED)
    pauses = [backoff.pause_after(busy) for _ in range(10)]
    assert pauses[0] <= 0.1
    assert 1 <= pauses[-1] <= 2


def test_both_clients_have_the_same_methods():
    def methods(kind):
        found = inspect.getmembers(kind, inspect.isfunction)
        return {name: inspect.signature(method).parameters for name, method in found if not name.startswith("_")}

    assert (methods(Client), methods(Tale)) == (methods(AsyncClient), methods(AsyncTale))
    assert "wish" in methods(Tale)["advance"]


def test_the_client_imports_nothing_heavy():
    program = "import sys, taletorium.client; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "spacy", "numpy", "taletorium.shared"} & set(modules)
