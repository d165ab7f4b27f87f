"""Paintings: each is made when someone first wants it, and kept until its page changes."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import partial
from typing import TypeAlias
from weakref import WeakValueDictionary

from taletorium.gateway import reading
from taletorium.gateway.database import Database
from taletorium.gateway.log import TaleLog
from taletorium.gateway.metrics import PAINTINGS
from taletorium.gateway.models import Models
from taletorium.shared.errors import Refusal
from taletorium.shared.seeds import derive_seed
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import Page
from taletorium.v1.render_pb2 import PaintPageRequest

Style: TypeAlias = api.PictureStyle.ValueType

MEDIA_TYPES = {api.PICTURE_STYLE_PAINTING: "image/png", api.PICTURE_STYLE_PAINTING_JPEG: "image/jpeg"}
EARLIER_PAGES = 4
WAITS_BEFORE_PAINTING = (0.4, 2, 8, 30)
"""In seconds. The first lets a burst of moves end, and the others come after a failure."""


class Studio:
    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        # A tale paints one page at a time, so its callers share the work, and a long book holds up no other tale.
        self._easels: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def painting(self, tale_id: str, number: int, style: Style) -> api.GetPictureResponse:
        find = partial(_find, number=number, style=style)
        page, data = await self._database.read(tale_id, find)
        if data is None:
            async with self._easel(tale_id):
                page, data = await self._database.read(tale_id, find)
                data = data or await self._paint(tale_id, page, style)
        return api.GetPictureResponse(data=data, media_type=MEDIA_TYPES[style], revision=page.revision)

    async def for_book(self, tale_id: str, page: Page) -> bytes:
        """Of the page as it is given, so that a book's pictures match its words though the tale goes on meanwhile."""
        style = api.PICTURE_STYLE_PAINTING_JPEG
        async with self._easel(tale_id):
            stored = await self._database.read(tale_id, lambda log: log.painting(page, style))
            return stored or await self._paint(tale_id, page, style)

    async def among(
        self, events: AsyncGenerator[api.TaleEvent], tale: api.Tale, sequence: int, style: Style
    ) -> AsyncGenerator[api.TaleEvent]:
        """A watcher's events after `sequence`, with news of the paintings of the tale's last page and of later ones."""
        in_hand: dict[int, asyncio.Task[int | None]] = {}
        revisions: dict[int, int] = {}
        coming = asyncio.ensure_future(anext(events))

        def commission(number: int, revision: int) -> None:
            if number in in_hand:
                in_hand[number].cancel()
            if number and revision >= tale.last_sequence:
                in_hand[number] = asyncio.create_task(self._paint_patiently(tale.id, number, style))
                revisions[number] = revision

        async with aclosing(events):
            try:
                commission(tale.told_pages, sequence)
                while True:
                    await asyncio.wait([coming, *in_hand.values()], return_when=asyncio.FIRST_COMPLETED)
                    if coming.done():
                        yield (event := coming.result())
                        coming = asyncio.ensure_future(anext(events))
                        if event.sequence:
                            commission(event.page_number, event.sequence)
                    for number in [number for number, task in in_hand.items() if task.done()]:
                        # If it shows a later revision, that one's event is on its way, and will ask again.
                        if in_hand.pop(number).result() == (revision := revisions.pop(number)):
                            yield api.TaleEvent(page_number=number, page_painted=api.PagePainted(revision=revision))
            finally:
                for task in (tasks := [coming, *in_hand.values()]):
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    def _easel(self, tale_id: str) -> asyncio.Lock:
        return self._easels.setdefault(tale_id, asyncio.Lock())

    async def _paint_patiently(self, tale_id: str, number: int, style: Style) -> int | None:
        """Returns the revision that was painted. A painter's failure is no reason to end a watch."""
        for seconds in WAITS_BEFORE_PAINTING:
            await asyncio.sleep(seconds)
            with suppress(Refusal):
                return (await self.painting(tale_id, number, style)).revision
        return None

    async def _paint(self, tale_id: str, page: Page, style: Style) -> bytes:
        request = await self._database.read(tale_id, partial(_order, page=page, style=style))
        try:
            data = await self._models.paint_page(request)
        except Refusal:
            PAINTINGS.labels("failed").inc()
            raise
        PAINTINGS.labels("painted").inc()
        with suppress(Refusal):  # a full database keeps no painting from its caller
            await self._database.write(tale_id, lambda log: log.keep_painting(page, style, data))
        return data


def _find(log: TaleLog, number: int, style: Style) -> tuple[Page, bytes | None]:
    page = reading.one_page(log, number)
    return page, log.painting(page, style)


def _order(log: TaleLog, page: Page, style: Style) -> PaintPageRequest:
    earlier = range(max(1, page.number - EARLIER_PAGES), page.number)
    return PaintPageRequest(
        page=page,
        earlier_texts=[log.page_state(number).told.page_told.text for number in earlier],
        seed=derive_seed(log.tale.seed, "paint"),
        as_jpeg=style == api.PICTURE_STYLE_PAINTING_JPEG,
    )
