"""The store, on SQLite and on PostgreSQL. Two `Database` objects on one URL stand for two gateways."""

import asyncio
import multiprocessing
import threading
from contextlib import closing
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text, update

from taletorium.gateway import database as database_module
from taletorium.gateway import leases, retention, retries, schema, shelf
from taletorium.gateway.database import Database
from taletorium.gateway.leases import Claim
from taletorium.gateway.log import Lease, Position, TaleLog
from taletorium.gateway.round_trip import MadePage
from taletorium.gateway.watching import Cursor
from taletorium.shared import limits
from taletorium.shared.errors import Code, Refusal
from taletorium.v1.checkpoint_pb2 import Checkpoint, PageOrder
from taletorium.v1.page_pb2 import Node, Page
from taletorium.v1.tale_pb2 import Tale, TaleEvent, UndoMoveRequest


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        database.migrate()
        yield database


@pytest.fixture
def other(database, database_url):
    with closing(Database(database_url)) as other:
        yield other


async def add_tale(database, request_hash=None, token_hash="hash"):
    add = partial(shelf.add_tale, tale=Tale(title="Plum Jam"), key_hash="", request_hash=request_hash)
    return (await database.run(partial(add, token_hash=token_hash), writes=True)).id


async def claim(database, tale_id, attempt_id, page=1):
    return await database.write(tale_id, lambda log: leases.claim_page(log, Position(page, 0), PageOrder(), attempt_id))


async def commit(database, tale_id, lease, drafts=()):
    made = MadePage(Page(number=lease.page_number, text="Plum Jam"), Checkpoint(), [Node(id=f"n{lease.page_number}")])
    return await database.write(
        tale_id, lambda log: leases.commit_page(log, lease, made, [lease.first_draft(), *drafts])
    )


async def expire_leases(database):
    await database.run(lambda connection: connection.execute(update(schema.tales).values(lease_expires=1)), writes=True)


def row_counts(connection):
    return {connection.scalar(select(func.count()).select_from(table)) for table in schema.metadata.tables.values()}


async def test_the_migrations_build_the_schema(database):
    database.migrate()
    assert await database.run(lambda c: compare_metadata(MigrationContext.configure(c), schema.metadata)) == []


def migrate_together(url, barrier):
    database = Database(url)
    barrier.wait()
    database.migrate()


def test_gateways_that_start_at_once_all_migrate(database_url):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["taletorium.gateway.leases", "taletorium.gateway.backends.postgres", "pytest"])
    barrier = context.Barrier(4)
    gateways = [context.Process(target=migrate_together, args=(database_url, barrier)) for _ in range(4)]
    for gateway in gateways:
        gateway.start()
    assert [gateway.join() or gateway.exitcode for gateway in gateways] == [0] * 4


async def test_sequences_have_no_gaps_whoever_writes_and_whatever_fails(database, other):
    tale_id = await add_tale(database)

    def append(log, fails):
        event = log.append(TaleEvent())
        if fails:
            raise Refusal("taken back")
        return event.sequence

    writes = [(database, other)[n % 2].write(tale_id, partial(append, fails=n % 3 == 0)) for n in range(60)]
    given = [found for found in await asyncio.gather(*writes, return_exceptions=True) if not isinstance(found, Refusal)]
    stored = await database.read(tale_id, lambda log: log.events_after(0, 100))
    assert sorted(given) == [event.sequence for event in stored] == list(range(1, 41))


async def test_one_request_at_two_gateways_makes_one_tale(database, other):
    tale_ids = await asyncio.gather(*(add_tale((database, other)[n % 2], "same", f"token {n}") for n in range(10)))
    assert len(set(tale_ids)) == 1
    assert len(await database.read(tale_ids[0], lambda log: log.token_hashes(is_guest=False))) == 10


async def test_one_claim_wins_and_an_overtaken_attempt_cannot_commit(database, other, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 600)
    tale_id = await add_tale(database)
    found = await asyncio.gather(*(claim((database, other)[n % 2], tale_id, f"attempt {n}") for n in range(10)))
    (first,) = [each.lease for each in found if isinstance(each, Claim)]
    assert [each for each in found if isinstance(each, Lease)] == [first] * 9
    await expire_leases(database)
    second = (await claim(other, tale_id, "later")).lease
    with pytest.raises(Refusal, match="took this page over"):
        await commit(database, tale_id, first)
    told = await commit(other, tale_id, second)
    assert (told.sequence, await claim(database, tale_id, "last")) == (1, told)


async def test_a_watcher_sees_each_attempts_drafts_and_then_its_end(database, other, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 600)
    tale_id, cursor = await add_tale(database), Cursor(0)

    async def news():
        return [(e.attempt_id, e.WhichOneof("kind")) for e in cursor.news(await other.read(tale_id, cursor.glance))]

    async def begin(attempt_id, page=1):
        return (await claim(database, tale_id, attempt_id, page)).lease

    lease = await begin("failed")
    drafts = [lease.first_draft(), TaleEvent(attempt_id="failed", sentence="Once.")]
    await database.write(tale_id, lambda log: leases.renew(log, lease, drafts))
    assert (await news(), await news()) == ([("failed", "page_started"), ("failed", "sentence")], [])
    await database.write(tale_id, lambda log: leases.release(log, lease))
    await begin("died")
    assert await news() == [("failed", "attempt_withdrawn"), ("died", "page_started")]
    await expire_leases(database)
    assert await news() == [("died", "attempt_withdrawn")]
    lease = await begin("good")
    assert await news() == [("good", "page_started")]
    await commit(database, tale_id, lease, [TaleEvent(attempt_id="good", sentence="Once.")])
    assert (await news(), await news()) == ([("good", "sentence"), ("good", "page_told")], [])
    await begin("overtaken", page=2)
    await news()
    await expire_leases(database)
    await commit(database, tale_id, await begin("quick", page=2))
    assert await news() == [("overtaken", "attempt_withdrawn"), ("quick", "page_told")]


async def test_a_watcher_holds_little_however_far_behind_it_is(database):
    tale_id, cursor, batches = await add_tale(database), Cursor(0), []
    sizes = [10] * 40 + [100_000] * 4 + [1_000_000] * 2
    await database.write(tale_id, lambda log: [log.append(TaleEvent(sentence="x" * size)) for size in sizes])
    while news := list(cursor.news(await database.read(tale_id, cursor.glance))):
        batches.append(news)
    assert [event.sequence for batch in batches for event in batch] == list(range(1, 47))
    assert [len(batch) for batch in batches] == [32, 10, 2, 1, 1]


async def test_a_page_takes_only_so_many_moves_and_bytes(database, monkeypatch):
    monkeypatch.setattr(limits, "MOVES_ON_A_PAGE", 2)
    tale_id = await add_tale(database)

    async def move(size):
        store = partial(retries.store_move, request=UndoMoveRequest(), move=lambda _: TaleEvent(sentence="x" * size))
        await database.write(tale_id, store)

    await move(1), await move(1)
    with pytest.raises(Refusal, match="2 moves"):
        await move(1)
    await commit(database, tale_id, (await claim(database, tale_id, "one")).lease)
    await move(limits.MOVE_BYTES_ON_A_PAGE)
    with pytest.raises(Refusal, match="16 MB"):
        await move(1)


async def test_postgres_wakes_the_other_gateways(postgres):
    url = postgres.new_database()
    with closing(Database(url)) as database, closing(Database(url)) as other:
        database.migrate()
        tale_id = await add_tale(database)
        connected = other.changes.next(tale_id)
        hearing = asyncio.create_task(other.hear_other_gateways())
        await asyncio.wait_for(connected.wait(), 60)
        changed, unchanged = other.changes.next(tale_id), other.changes.next("another tale")
        await database.write(tale_id, lambda log: log.append(TaleEvent()))
        await asyncio.wait_for(changed.wait(), 60)
        assert not unchanged.is_set()
        postgres.restart()
        await asyncio.wait_for(unchanged.wait(), 60)  # it may have missed something meanwhile
        hearing.cancel()


async def test_deleting_a_tale_leaves_no_trace(database, tmp_path):
    tale_id = await add_tale(database)
    await commit(database, tale_id, (await claim(database, tale_id, "one")).lease, [TaleEvent(sentence="Plum Jam")])
    await database.write(tale_id, lambda log: log.remember_request("id", "hash", Position(1, 0)))
    await database.write(tale_id, lambda log: log.keep_painting(Page(number=1, revision=1), 1, b"Plum Jam"))
    assert await database.run(row_counts) == {1}
    await database.delete_tale(tale_id)
    assert await database.run(row_counts) == {0}
    assert not any(b"Plum Jam" in file.read_bytes() for file in tmp_path.iterdir())


async def test_retention_deletes_only_the_tales_that_have_not_changed(database, other):
    idle, busy = [await add_tale(database) for _ in range(3)], await add_tale(database)
    await database.run(lambda connection: connection.execute(update(schema.tales).values(change_time=1)), writes=True)
    await database.write(busy, lambda log: log.append(TaleEvent()))
    new = await add_tale(database)
    counts = await asyncio.gather(*(retention.sweep(each, seconds=600) for each in (database, other)))
    left = await database.run(partial(shelf.list_tales, key_hash="", after_id="", limit=10))
    assert (sum(counts), [tale.id for tale in left]) == (len(idle), [busy, new])


async def test_retention_goes_on_after_any_fault(monkeypatch, caplog):
    async def sweep(database, seconds):
        raise faults.pop()

    faults = [asyncio.CancelledError(), ValueError("a child's words")]
    monkeypatch.setattr(retention, "sweep", sweep)
    with pytest.raises(asyncio.CancelledError):
        await retention.keep_sweeping(None, days=1e-9)
    assert "were not deleted" in caplog.text and "child's words" not in caplog.text


async def test_a_database_that_hangs_is_unavailable_and_waiting_work_is_dropped(database, monkeypatch):
    monkeypatch.setattr(database_module, "DEADLINE_SECONDS", 0.2)
    answers, begun = threading.Event(), []
    calls = [database.run(lambda _: begun.append(answers.wait())) for _ in range(30)]
    assert {refusal.code for refusal in await asyncio.gather(*calls, return_exceptions=True)} == {Code.UNAVAILABLE}
    answers.set()
    monkeypatch.undo()
    assert await database.run(row_counts) == {0}
    assert len(begun) <= database.backend.readers


@pytest.mark.parametrize("tale_id", ["0" * 26, "a\0b", "' OR 1=1 --"])
async def test_no_such_tale(database, tale_id):
    with pytest.raises(Refusal, match="no tale"):
        await database.read(tale_id, TaleLog.last_page_state)


async def test_a_later_versions_database_is_refused(database):
    await database.run(lambda c: c.execute(text("UPDATE alembic_version SET version_num = '999'")), writes=True)
    with pytest.raises(Refusal, match="later version"):
        database.migrate()


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / "notes.db").write_text("Dear diary. " * 100)
    with pytest.raises(Refusal, match="not a database"):
        Database(f"sqlite:///{tmp_path}/notes.db").migrate()
    assert (tmp_path / "notes.db").read_text() == "Dear diary. " * 100


def test_a_bad_url_is_refused_without_its_password(postgres):
    missing = postgres.url("missing").replace("tales@", "tales:hunter2@")
    for url in (
        "tales.db",
        "sqlite://",
        "mysql://tales:hunter2@localhost/tales",
        missing.replace("r2", "r2%zz"),
        missing,
    ):
        with pytest.raises(Refusal, match=r"URL|does not exist") as caught:
            Database(url).migrate()
        assert "hunter2" not in str(caught.value)
