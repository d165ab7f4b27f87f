import sqlite3
from contextlib import closing
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select

from taletorium.gateway import schema, shelf
from taletorium.gateway.database import Database
from taletorium.gateway.log import Position
from taletorium.shared.errors import Refusal
from taletorium.v1.page_pb2 import Node
from taletorium.v1.tale_pb2 import Tale, TaleEvent


@pytest.fixture
def database(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/tales.db")) as database:
        database.migrate()
        yield database


async def test_the_migrations_build_the_schema(database):
    database.migrate()
    assert await database.run(lambda c: compare_metadata(MigrationContext.configure(c), schema.metadata)) == []


async def test_deleting_a_tale_leaves_no_trace(database, tmp_path):
    def fill(log):
        log.append(TaleEvent())
        log.keep_look(Node(id="n1"), 1)
        log.remember_request("id", "hash", Position(1, 0))

    def rows(connection):
        return {connection.scalar(select(func.count()).select_from(t)) for t in schema.metadata.tables.values()}

    add = partial(shelf.add_tale, tale=Tale(title="Plum Jam"), key_hash="", request_hash=None, token_hash="hash")
    tale = await database.run(add, writes=True)
    await database.write(tale.id, fill)
    assert await database.run(rows) == {1}
    await database.delete_tale(tale.id)
    assert await database.run(rows) == {0}
    assert not any(b"Plum Jam" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_later_versions_database_is_refused(database, tmp_path):
    with closing(sqlite3.connect(tmp_path / "tales.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(Refusal, match="later version"):
        database.migrate()


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / "notes.db").write_text("Dear diary. " * 100)
    with pytest.raises(Refusal, match="not a database"):
        Database(f"sqlite:///{tmp_path}/notes.db").migrate()
    assert (tmp_path / "notes.db").read_text() == "Dear diary. " * 100
