"""Backs tales up from either database into one SQLite file, and restores them into either."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic.migration import MigrationContext
from sqlalchemy import URL, MetaData, insert, select
from sqlalchemy.exc import DBAPIError

from taletorium.gateway.backends.sqlite import Sqlite
from taletorium.gateway.database import Database
from taletorium.gateway.schema import metadata
from taletorium.shared.errors import Refusal

ROWS_AT_ONCE = 32
"""A long tale's paintings are too large to hold at once."""


def back_up(url: str, file: Path) -> int:
    """Leaves the database as it is, in whatever format it has. The file appears only once it is whole."""
    if file.exists():
        raise Refusal(f"{file} exists already, and a backup never replaces a file")
    if not file.parent.is_dir():
        raise Refusal(f"there is no folder {file.parent}")
    with closing(Database(url)) as source, TemporaryDirectory(dir=file.parent) as folder, _refusing("back up"):
        stored_format, unfinished = _format_of(source, source.backend.name), Path(folder, "tales.db")
        unfinished.touch(mode=0o600)
        with closing(_database_in(unfinished)) as target:
            target.migrate(stored_format)
            count = _copy(source, target)
        with closing(sqlite3.connect(unfinished)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")  # now all is in the one file, or this fails
        unfinished.rename(file)
    return count


def restore(file: Path, url: str) -> int:
    """Adds the tales that the database lacks, and leaves the others and the file alone. It is safe to run again."""
    with TemporaryDirectory() as folder, _refusing("restore"):
        for suffix in ("", "-wal"):  # the file may be a stopped gateway's own
            if not suffix or Path(f"{file}{suffix}").exists():
                shutil.copyfile(f"{file}{suffix}", Path(folder, f"tales.db{suffix}"))
        with closing(_database_in(Path(folder, "tales.db"))) as source, closing(Database(url)) as target:
            _format_of(source, str(file))
            source.migrate()
            target.migrate()
            return _copy(source, target)


def _database_in(file: Path) -> Database:
    return Database(URL.create("sqlite", database=str(file)).render_as_string())


def _format_of(database: Database, name: str) -> str:
    if isinstance(database.backend, Sqlite) and not Path(database.backend.name).is_file():
        raise Refusal(f"there is no database at {name}")
    with database.backend.reading.begin() as connection:
        stored_format = MigrationContext.configure(connection).get_current_revision()
    if not stored_format:
        raise Refusal(f"{name} is not a database of Taletorium's")
    return stored_format


def _copy(source: Database, target: Database) -> int:
    """Tales share no rows, so each is copied as it stands at one moment, and no gateway need stop."""
    schema, count = MetaData(), 0
    schema.reflect(target.backend.reading, only=lambda name, _: name in metadata.tables)
    tales = schema.tables["tales"]
    with source.backend.reading.begin() as reading:
        tale_ids = reading.scalars(select(tales.c.id)).all()
    for tale_id in tale_ids:
        with source.backend.reading.begin() as reading, target.backend.writing.begin() as writing:
            found = reading.execute(select(tales).where(tales.c.id == tale_id)).one_or_none()
            if not found or writing.scalar(select(tales.c.id).where(tales.c.id == tale_id)):
                continue
            tale = found._asdict()
            if writing.scalar(select(tales.c.id).where(tales.c.request_hash == (tale["request_hash"] or ""))):
                tale["request_hash"] = None  # the same CreateTale has made another tale since, and now stands for that
            writing.execute(insert(tales), tale)
            for table in (table for table in schema.sorted_tables if table is not tales):
                query = select(table).where(table.c.tale_id == tale_id).execution_options(yield_per=ROWS_AT_ONCE)
                for rows in reading.execute(query).partitions():
                    writing.execute(insert(table), [row._asdict() for row in rows])
        count += 1
    return count


@contextmanager
def _refusing(verb: str) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise Refusal(f"cannot {verb} the tales: {cause}") from error
