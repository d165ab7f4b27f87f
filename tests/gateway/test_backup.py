"""Backup and restore, as docs/operations.md gives them."""

import shutil
from contextlib import closing

import pytest
from sqlalchemy import select
from test_paintings import stored_paintings
from test_released_tale import RELEASED

from processes import Tale, run
from taletorium.gateway import schema
from taletorium.gateway.backup import back_up, restore
from taletorium.gateway.database import Database
from taletorium.shared.errors import Refusal
from taletorium.v1.tale_pb2 import PICTURE_STYLE_PAINTING_JPEG

FORMAT_1 = RELEASED / "format-1.sqlite"


def rows(url):
    with closing(Database(url)) as database, database.backend.reading.begin() as connection:
        tables = schema.metadata.sorted_tables
        return [connection.execute(select(table).order_by(*table.primary_key)).all() for table in tables]


def test_a_serving_gateways_tales_come_back_and_go_on(replicas, tmp_path):
    tale = Tale(replicas[0])
    page = tale.advance(text="Pip sat on a bench.", request_id="one")
    token = tale.ShareTale().guest_token
    tale.draw_boat()
    as_backed_up, painting = tale.read(), tale.GetPicture(page_number=1, style=PICTURE_STYLE_PAINTING_JPEG)
    assert run("backup", tmp_path / "monday.db", "--database", replicas[0].database).returncode == 0
    tale.DeleteTale()
    assert run("restore", tmp_path / "monday.db", "--database", replicas[0].database).stderr == "Tales restored: 1\n"
    assert stored_paintings(tale) == [(1, painting.revision, painting.data)]
    guest = tale.at(replicas[1], token)
    assert guest.read() == as_backed_up
    assert guest.advance(text="Pip sat on a bench.", request_id="one") == page
    assert guest.advance(text="Pip slept.").revision == 3


def test_every_row_survives_the_trip(database_url, tmp_path):
    before = FORMAT_1.read_bytes()
    assert (restore(FORMAT_1, database_url), restore(FORMAT_1, database_url)) == (1, 0)
    assert FORMAT_1.read_bytes() == before
    folder = tmp_path / "what? 100%"
    folder.mkdir()
    assert back_up(database_url, folder / "backup.db") == 1
    assert [(file.name, file.stat().st_mode & 0o777) for file in folder.iterdir()] == [("backup.db", 0o600)]
    restore(folder / "backup.db", f"sqlite:///{tmp_path}/new.db")
    assert rows(f"sqlite:///{tmp_path}/new.db") == rows(database_url)
    assert sum(map(bool, rows(database_url))) == len(schema.metadata.tables) - 1  # format 1 had no paintings


def test_a_tale_comes_back_beside_one_that_the_same_request_has_made_since(gateway, tmp_path):
    first = Tale(gateway, request_id="made twice")
    back_up(gateway.database, tmp_path / "backup.db")
    first.DeleteTale()
    second = Tale(gateway, request_id="made twice")
    assert restore(tmp_path / "backup.db", gateway.database) == 1
    assert first.read().id != second.read().id == Tale(gateway, request_id="made twice").id


def test_a_backup_before_an_upgrade_leaves_the_old_format_alone(tmp_path):
    old = shutil.copy(FORMAT_1, tmp_path / "old.db")
    assert back_up(f"sqlite:///{old}", tmp_path / "backup.db") == 1
    assert not any(b"is_guest" in file.read_bytes() for file in tmp_path.iterdir())


def test_mistakes_are_named_and_destroy_nothing(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Dear diary. " * 100)
    with pytest.raises(Refusal, match="exists already"):
        back_up(f"sqlite:///{tmp_path}/tales.db", notes)
    with pytest.raises(Refusal, match="no database at"):
        back_up(f"sqlite:///{tmp_path}/tales.db", tmp_path / "backup.db")
    with pytest.raises(Refusal, match="no folder"):
        back_up(f"sqlite:///{tmp_path}/tales.db", tmp_path / "missing/backup.db")
    with pytest.raises(Refusal, match="not a database"):
        restore(notes, f"sqlite:///{tmp_path}/tales.db")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["Dear diary. " * 100]
