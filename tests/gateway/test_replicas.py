"""Any gateway serves any tale, and a failing database or a slow watcher costs nothing that was acknowledged."""

import resource
from contextlib import ExitStack, closing
from itertools import islice

import psutil
from connect_client import frames, open_call

from processes import Tale, refused
from taletorium.gateway.database import Database
from taletorium.v1 import tale_pb2 as api

TEXT = "A cat sat on a bench."


def until_told(responses):
    events = []
    while not (events and events[-1].HasField("page_told")):
        events.append(next(responses).event)
    return events


def test_a_watcher_and_a_second_caller_at_another_gateway_get_the_same_drafts(replicas, models):
    tale = Tale(replicas[0])
    far = tale.at(replicas[1])
    with models["layout"].paused():
        making = tale.AdvanceTale(after_page=0)
        started = next(making).event
        streams = far.WatchTale(), far.AdvanceTale(after_page=0)
        assert [next(stream).event for stream in streams] == [started, started]
    events = until_told(making)
    assert any(event.sentence for event in events)
    assert [until_told(stream) for stream in streams] == [events, events]
    tale.DeleteTale()
    with refused("NOT_FOUND", "no tale"):
        next(streams[0])


def test_a_deleted_tales_page_is_dropped(gateway, models):
    tale = Tale(gateway)
    with models["layout"].paused():
        making = tale.AdvanceTale(text=TEXT)
        next(making)
        tale.DeleteTale()
        with refused("NOT_FOUND", "no tale"):
            list(making)


def test_a_lost_database_is_unavailable_until_it_is_back(replicas, postgres):
    tale = Tale(replicas[0])
    page, watcher = tale.advance(text=TEXT), tale.WatchTale()
    next(watcher)
    postgres.kill()
    try:
        for call in (tale.read, lambda: tale.draw_boat(request_id="boat"), lambda: next(watcher)):
            with refused("UNAVAILABLE", "the database is unavailable or full; try again shortly"):
                call()
        assert replicas[0].http("/readyz")[0] == 200
    finally:
        postgres.start()
    assert list(tale.read().pages) == [page]
    assert tale.draw_boat(request_id="boat").id == "d2"


def test_a_full_disk_refuses_writes_and_loses_nothing(start_gateway, tmp_path):
    """The limit on a file's size fails a write part-way through, as a full disk does."""
    server = start_gateway(tmp_path / "tales.db")
    tale, process = Tale(server), psutil.Process(server.process.pid)
    pages, unlimited = [tale.advance(text=TEXT)], process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, ((tmp_path / "tales.db-wal").stat().st_size + 150_000, unlimited[1]))
    with refused("UNAVAILABLE", "unavailable or full"):
        while True:
            pages.append(tale.advance(text=TEXT, request_id=f"page {len(pages) + 1}"))
    assert list(tale.read().pages) == pages
    assert "the database failed" in server.log.read_text()
    process.rlimit(resource.RLIMIT_FSIZE, unlimited)
    pages.append(tale.advance(text=TEXT, request_id=f"page {len(pages) + 1}"))
    server.restart()
    assert list(tale.read().pages) == pages
    server.kill()


async def test_watchers_that_do_not_read_cost_little_and_miss_nothing(replicas):
    gateway, large = replicas[1], api.TaleEvent(sentence="x" * 500_000)
    tale = Tale(gateway)
    with closing(Database(gateway.database)) as database:
        await database.write(tale.id, lambda log: [log.append(large) for _ in range(40)])
    before, request = gateway.megabytes(), api.WatchTaleRequest(tale_id=tale.id).SerializeToString()
    with ExitStack() as stack:
        slow = [stack.enter_context(open_call(gateway, "WatchTale", request, tale.headers, "proto")) for _ in range(20)]
        for response in slow[:2]:
            events = (api.WatchTaleResponse.FromString(frame).event for frame in islice(frames(response), 40))
            assert [event.sequence for event in events] == list(range(1, 41))
        assert gateway.megabytes() - before < 120  # of the 360 that the others have yet to read
    tale.DeleteTale()
