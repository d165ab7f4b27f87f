"""A painting's way through the gateway: asked for or announced, stored by revision, and deleted with its tale."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from itertools import islice

import pytest
from PIL import Image, ImageChops, ImageStat
from sqlalchemy import select

from processes import Tale, eventually, node_of, refused
from taletorium.gateway import schema
from taletorium.gateway.database import Database
from taletorium.gateway.log import TaleLog
from taletorium.shared import limits
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import Box, Page

PNG, JPEG = api.PICTURE_STYLE_PAINTING, api.PICTURE_STYLE_PAINTING_JPEG


def stored_paintings(tale):
    columns = schema.paintings.c
    query = select(columns.page_number, columns.revision, columns.data).where(columns.tale_id == tale.id)
    with closing(Database(tale.server.database)) as database, database.backend.reading.begin() as connection:
        return connection.execute(query.order_by(columns.page_number)).all()


def painted_by(server):
    return float(re.search(rb'taletorium_paintings_total{outcome="painted"} (\S+)', server.http("/metrics")[1])[1])


def move_owl(tale, page, left):
    return tale.MoveCharacter(node_id=node_of(page, "owl").id, box=Box(x0=left, y0=0.5, x1=left + 0.2, y1=0.9)).event


def until_painted(watch):
    events = []
    while not (events and events[-1].HasField("page_painted")):
        events.append(next(watch).event)
    return events


@pytest.fixture(params=["sqlite", "postgres"])
def server(request):
    return request.getfixturevalue("gateway") if request.param == "sqlite" else request.getfixturevalue("replicas")[0]


def test_a_painting_is_made_once_for_a_revision_and_goes_with_its_tale(server):
    tale, before = Tale(server), painted_by(server)
    page = tale.advance(text="Pip sat in the garden.")
    assert stored_paintings(tale) == []
    with ThreadPoolExecutor(4) as crowd:
        first, *others = crowd.map(lambda _: tale.GetPicture(page_number=1, style=JPEG), range(4))
    assert others == [first] * 3
    assert painted_by(server) == before + 1

    moved = move_owl(tale, page, 0.05)
    second = tale.GetPicture(page_number=1, style=JPEG)
    assert (first.revision, second.revision) == (page.revision, moved.sequence)
    assert second.data != first.data
    with closing(Database(server.database)) as database, database.backend.writing.begin() as connection:
        TaleLog(connection, tale.id).keep_painting(Page(number=1, revision=first.revision), JPEG, b"a slow gateway's")
    assert stored_paintings(tale) == [(1, moved.sequence, second.data)]
    assert tale.read().last_sequence == moved.sequence
    tale.DeleteTale()
    assert stored_paintings(tale) == []


def test_both_styles_show_one_painting_which_no_later_page_changes(gateway):
    tale = Tale(gateway)
    tale.advance(text="It was a sunny day. Pip sat in the garden.")
    as_jpeg = tale.GetPicture(page_number=1, style=JPEG)
    tale.advance(text="That night it snowed in the forest.")
    as_png = tale.GetPicture(page_number=1, style=PNG)
    assert (as_png.media_type, as_jpeg.media_type) == ("image/png", "image/jpeg")
    assert len(as_jpeg.data) <= limits.JPEG_BYTES
    png, jpeg = (Image.open(BytesIO(reply.data)) for reply in (as_png, as_jpeg))
    assert (png.format, jpeg.format, png.size) == ("PNG", "JPEG", (1024, 768))
    assert max(ImageStat.Stat(ImageChops.difference(png, jpeg)).mean) < 4
    with refused("NOT_FOUND", "no page 3"):
        tale.GetPicture(page_number=3, style=PNG)
    with refused("INVALID_ARGUMENT", "no PictureStyle"):
        tale.GetPicture(page_number=1, style=9)


def test_paintings_follow_the_doodles_only_for_a_watcher_who_asks(replicas):
    tale = Tale(replicas[0])
    plain, painted = tale.WatchTale(), tale.at(replicas[1]).WatchTale(paintings=JPEG)
    page = tale.advance(text="Pip sat in the garden.")
    *_, told, news = until_painted(painted)
    assert told.page_told == page
    assert news == api.TaleEvent(page_number=1, page_painted=api.PagePainted(revision=page.revision))
    assert [row.revision for row in stored_paintings(tale)] == [page.revision]

    last = [move_owl(tale, page, left / 10) for left in range(5)][-1]
    events = until_painted(painted)
    while events[-1].page_painted.revision != last.sequence:
        events += until_painted(painted)
    assert [event.sequence for event in events if event.sequence] == [2, 3, 4, 5, 6]
    assert [row.revision for row in stored_paintings(tale)] == [last.sequence]
    while (event := next(plain).event) != last:
        assert event.sequence or event.attempt_id
    (again,) = until_painted(resumed := tale.WatchTale(after_sequence=last.sequence, paintings=JPEG))
    assert again == events[-1]
    for watch in (plain, painted, resumed):
        watch.cancel()


def test_a_watcher_from_the_start_has_only_the_last_page_painted(gateway):
    tale = Tale(gateway)
    for text in ("Pip sat.", "Pip flew.", "Pip slept."):
        tale.advance(text=text)
    events = until_painted(watch := tale.WatchTale(paintings=JPEG))
    watch.cancel()
    assert [(event.sequence, event.page_number) for event in events] == [(1, 1), (2, 2), (3, 3), (0, 3)]
    assert [row.page_number for row in stored_paintings(tale)] == [3]


def test_with_no_painter_pages_and_watches_go_on(start_gateway, models):
    server = start_gateway(render=models["layout"].address)  # which knows none of render's calls
    tale = Tale(server)
    watch = tale.WatchTale(paintings=JPEG)
    tale.advance(text="Pip sat.")
    eventually(lambda: b'taletorium_paintings_total{outcome="failed"} 0.0' not in server.http("/metrics")[1])
    assert tale.advance(text="Pip flew.").number == 2
    assert [*islice((reply.event.sequence for reply in watch if reply.event.sequence), 2)] == [1, 2]
    server.kill()


def test_page_ones_night_and_snow_are_still_there_on_page_seven(gateway):
    def sky_and_ground(opening):
        tale = Tale(gateway)
        for text in (opening, *["Pip hummed a tune."] * 6):
            tale.advance(text=text)
        painting = Image.open(BytesIO(tale.GetPicture(page_number=7, style=JPEG).data))
        return [ImageStat.Stat(painting.crop((0, top, 1024, top + 100))).median for top in (0, 660)]

    (night_sky, snow), (day_sky, grass) = map(
        sky_and_ground, ("It was a dark night. It snowed.", "It was a sunny day.")
    )
    assert sum(night_sky) < 0.6 * sum(day_sky)
    assert snow[2] > snow[1] and grass[2] < grass[1] - 50
