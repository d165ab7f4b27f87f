"""TaleService. It knows no transport: gRPC and Connect both call this one class."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import aclosing
from functools import partial
from typing import Any

from taletorium.gateway import leases, moves, reading, retries, shelf, validation
from taletorium.gateway.access import Caller, Keys, hashed, request_hash
from taletorium.gateway.ahead import Ahead
from taletorium.gateway.database import Database
from taletorium.gateway.door import Door
from taletorium.gateway.gallery import Gallery
from taletorium.gateway.log import Position, TaleLog
from taletorium.gateway.metrics import WATCHERS
from taletorium.gateway.models import Models
from taletorium.gateway.moves import Move
from taletorium.gateway.rates import Room, Seats
from taletorium.gateway.retries import MoveRequest, PageRequest
from taletorium.gateway.round_trip import page_seed
from taletorium.gateway.settings import Allowances
from taletorium.gateway.studio import MEDIA_TYPES, Studio
from taletorium.gateway.telling import Teller
from taletorium.shared import limits
from taletorium.shared.catalogue import UNFIT_CATEGORIES, category_named, noun_for
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.seeds import derive_seed
from taletorium.shared.serving import Scheduler, Service
from taletorium.shared.serving.scheduler import is_ahead
from taletorium.shared.strokes import check_drawing
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.checkpoint_pb2 import PageOrder
from taletorium.v1.mapping_pb2 import Noun
from taletorium.v1.page_pb2 import Node, Page
from taletorium.v1.render_pb2 import RenderBookRequest
from taletorium.v1.sketch_pb2 import DoodleOrder
from taletorium.v1.story_pb2 import ChooseSeedRequest, FindTitlesRequest

TALES_IN_A_LIST = 100
DEFAULT_TITLES = 6
RECENT_TALES = 30
SEEDS_TO_CHOOSE_FROM = 512
PAINTED_BOOKS = (api.BOOK_FORMAT_UNSPECIFIED, api.BOOK_FORMAT_PDF, api.BOOK_FORMAT_HTML)
BOOK_MEGABYTES_AT_ONCE = 2 * limits.PAINTED_BOOK_BYTES // 2**20
"""A tale stays in memory until its book has been sent, and a small request may ask for a large one."""


class TaleService(Service):
    descriptor = api.DESCRIPTOR.services_by_name["TaleService"]

    def __init__(
        self, scheduler: Scheduler, database: Database, models: Models, keys: Keys, allowances: Allowances
    ) -> None:
        super().__init__(scheduler)
        self._database, self._models, self._keys = database, models, keys
        self._room = Room(allowances.pages_at_once)
        self._ahead = Ahead(database, models, allowances.pages_ahead)
        self._teller = Teller(database, models, self._room, self._ahead)
        self._door = Door(database, keys, allowances, self._room)
        self._studio = Studio(database, models)
        self._gallery, self._books = Gallery(models), Seats("books", BOOK_MEGABYTES_AT_ONCE)

    async def start(self) -> None:
        await self._models.wait_until_serving()

    async def drain(self) -> None:
        await self._teller.drain()

    def handler(self, call: str, headers: Mapping[str, str]) -> Callable[[Any], Any]:
        """No method below is reached but through the door, which checks the credential that the call needs."""
        method: Callable[..., Any] = super().handler(call, {})  # only the gateway may mark a call as ahead

        async def unary(request: Any) -> Any:
            async with self._door.admit(call, request, headers) as caller:
                _check_common_fields(request)
                return await method(request, caller)

        async def streaming(request: Any) -> AsyncIterator[Any]:
            async with self._door.admit(call, request, headers) as caller, aclosing(method(request, caller)) as stream:
                _check_common_fields(request)
                async for response in stream:
                    yield response

        return streaming if self.descriptor.methods_by_name[call].server_streaming else unary

    async def create_tale(self, request: api.CreateTaleRequest, caller: Caller) -> api.CreateTaleResponse:
        tale = validation.new_tale(request)
        typed = validation.typed_fields(tale.cast)
        await self._models.screen(typed if request.unscreened else {"title": tale.title} | typed)
        tale.seed = request.seed if request.HasField("seed") else await self._fresh_seed(tale)
        token = secrets.token_urlsafe(32)
        retry_hash = request_hash(request, caller.key_hash) if request.request_id else None
        add = partial(
            shelf.add_tale,
            tale=tale,
            key_hash=self._keys.secret_hash,
            request_hash=retry_hash,
            token_hash=hashed(token),
        )
        return api.CreateTaleResponse(tale=await self._database.run(add, writes=True), token=token)

    async def advance_tale(
        self, request: api.AdvanceTaleRequest, caller: Caller
    ) -> AsyncIterator[api.AdvanceTaleResponse]:
        text = validation.checked_text("text", request.text, limits.PAGE_CHARACTERS)
        wish = validation.checked_line("wish", request.wish, limits.WISH_CHARACTERS)
        if text and wish:
            raise Refusal("give a text or a wish, not both: a person's text is illustrated as it is")
        typed = {"wish": wish, "text": "" if request.unscreened else text}
        goal = await self._page_meant(request, partial(leases.next_page, request=request), typed)
        async for event in self._teller.tell(request.tale_id, goal, PageOrder(text=text, wish=wish)):
            if text and not request.HasField("after_page") and event.sequence and event.page_told.text != text:
                raise Refusal(
                    f"page {goal.page_number} was told with other words, so this text was not used", Code.ABORTED
                )
            yield api.AdvanceTaleResponse(event=event)

    async def redo_page(self, request: api.RedoPageRequest, caller: Caller) -> AsyncIterator[api.RedoPageResponse]:
        goal = await self._page_meant(request, leases.last_page_again, typed={})
        async for event in self._teller.tell(request.tale_id, goal, PageOrder()):
            yield api.RedoPageResponse(event=event)

    async def get_tale(self, request: api.GetTaleRequest, caller: Caller) -> api.GetTaleResponse:
        read = partial(reading.run_of_pages, page_token=request.page_token, page_size=request.page_size)
        return await self._database.read(request.tale_id, read)

    async def watch_tale(self, request: api.WatchTaleRequest, caller: Caller) -> AsyncIterator[api.WatchTaleResponse]:
        tale = await self._database.read(request.tale_id, lambda log: log.tale)
        if not 0 <= request.after_sequence <= (last := tale.last_sequence):
            raise Refusal(f"after_sequence is {request.after_sequence}, but the last is {last}", Code.OUT_OF_RANGE)
        events = self._teller.watch(request.tale_id, request.after_sequence)
        if _is_painting("paintings", request.paintings):
            events = self._studio.among(events, tale, request.after_sequence, request.paintings)
        with WATCHERS.track_inprogress():
            async with aclosing(events):
                async for event in events:
                    yield api.WatchTaleResponse(event=event)

    async def list_tales(self, request: api.ListTalesRequest, caller: Caller) -> api.ListTalesResponse:
        size = min(request.page_size or TALES_IN_A_LIST, TALES_IN_A_LIST)
        listing = partial(shelf.list_tales, key_hash=caller.key_hash, after_id=request.page_token, limit=size + 1)
        tales = await self._database.run(listing)
        return api.ListTalesResponse(tales=tales[:size], next_page_token=tales[size - 1].id if tales[size:] else "")

    async def delete_tale(self, request: api.DeleteTaleRequest, caller: Caller) -> api.DeleteTaleResponse:
        await self._database.delete_tale(request.tale_id)
        self._ahead.drop(request.tale_id)
        return api.DeleteTaleResponse()

    async def recognize_doodle(
        self, request: api.RecognizeDoodleRequest, caller: Caller
    ) -> api.RecognizeDoodleResponse:
        check_drawing(request.strokes)
        found = await self._models.recognize(request.strokes, request.all_categories)
        return api.RecognizeDoodleResponse(guesses=found.guesses, sure=found.sure)

    async def add_doodle(self, request: api.AddDoodleRequest, caller: Caller) -> api.AddDoodleResponse:
        event = await self._move(request, lambda page: moves.add_doodle(self._models, page, request))
        return api.AddDoodleResponse(event=event)

    async def move_character(self, request: api.MoveCharacterRequest, caller: Caller) -> api.MoveCharacterResponse:
        event = await self._move(request, lambda page: moves.move_character(self._models, page, request))
        return api.MoveCharacterResponse(event=event)

    async def remove_character(
        self, request: api.RemoveCharacterRequest, caller: Caller
    ) -> api.RemoveCharacterResponse:
        event = await self._store_move(request, lambda log: moves.remove_character(log, request.node_id))
        return api.RemoveCharacterResponse(event=event)

    async def undo_move(self, request: api.UndoMoveRequest, caller: Caller) -> api.UndoMoveResponse:
        return api.UndoMoveResponse(event=await self._store_move(request, moves.undo))

    async def get_picture(self, request: api.GetPictureRequest, caller: Caller) -> api.GetPictureResponse:
        if _is_painting("style", request.style):
            return await self._studio.painting(request.tale_id, request.page_number, request.style)
        page = await self._database.read(request.tale_id, partial(reading.one_page, number=request.page_number))
        svg = await self._models.render_svg(page)
        return api.GetPictureResponse(data=svg.encode(), media_type="image/svg+xml", revision=page.revision)

    async def export_tale(
        self, request: api.ExportTaleRequest, caller: Caller
    ) -> AsyncIterator[api.ExportTaleResponse]:
        book = RenderBookRequest(
            tale=await self._database.read(request.tale_id, reading.whole_tale), format=request.format
        )
        painted = book.tale.pages if request.format in PAINTED_BOOKS else []
        with self._books.take(request.tale_id, 1 + (book.ByteSize() + len(painted) * limits.JPEG_BYTES) // 2**20):
            for page in painted:
                book.paintings.append(await self._studio.for_book(request.tale_id, page))
            async for piece in self._models.render_book(book):
                yield api.ExportTaleResponse(data=piece.data, media_type=piece.media_type)

    async def share_tale(self, request: api.ShareTaleRequest, caller: Caller) -> api.ShareTaleResponse:
        token = secrets.token_urlsafe(32)
        await self._database.write(request.tale_id, lambda log: log.add_token(hashed(token), is_guest=True))
        return api.ShareTaleResponse(guest_token=token)

    async def sketch_doodles(self, request: api.SketchDoodlesRequest, caller: Caller) -> api.SketchDoodlesResponse:
        kind = noun_for(validation.checked_noun("word", request.word))
        count, seed = validation.checked_count("count", request.count, limits.SKETCHES) or 1, _seed_of(request)
        named = category_named(kind)
        if request.tale_id and (count > 1 or named is None or named in UNFIT_CATEGORIES):
            raise Refusal("with a tale_id, count must be 1, and word a category that RecognizeDoodle offers")
        category = named or (await self._models.map_words([Noun(kind=kind)])).nouns[0].category
        figure = "" if named else kind  # a category's own name asks for the decoder, and not for parts
        orders = [DoodleOrder(category=category, kind=figure, seed=derive_seed(seed, kind) + n) for n in range(count)]
        is_ahead.set(bool(request.tale_id))  # a class's pictures of guesses would else hold up its pages
        doodles = await self._models.draw_doodles(orders)
        nodes = [Node(name=kind, kind=kind, category=category, strokes=d.strokes, aspect=d.aspect) for d in doodles]
        return api.SketchDoodlesResponse(doodles=nodes)

    async def list_characters(self, request: api.ListCharactersRequest, caller: Caller) -> api.ListCharactersResponse:
        return api.ListCharactersResponse(characters=(await self._gallery.characters()).values())

    async def suggest_character(
        self, request: api.SuggestCharacterRequest, caller: Caller
    ) -> api.SuggestCharacterResponse:
        return await self._gallery.suggest(request.photo, _seed_of(request))

    async def suggest_titles(self, request: api.SuggestTitlesRequest, caller: Caller) -> api.SuggestTitlesResponse:
        cast = validation.checked_cast(request.cast)
        count = validation.checked_count("count", request.count, limits.TITLES) or DEFAULT_TITLES
        await self._models.screen(validation.typed_fields(cast))
        asked = FindTitlesRequest(cast=cast, count=count, seed=_seed_of(request))
        return api.SuggestTitlesResponse(titles=await self._models.find_titles(asked))

    async def _fresh_seed(self, tale: api.Tale) -> int:
        """Freshness comes by choosing the seed, so that the seed alone still repeats the tale."""
        seeds = [secrets.randbits(32) for _ in range(SEEDS_TO_CHOOSE_FROM)]
        recent = partial(shelf.recent_memories, key_hash=self._keys.secret_hash, limit=RECENT_TALES)
        request = ChooseSeedRequest(
            title=tale.title,
            cast=tale.cast,
            page_count=tale.page_count,
            seeds=[page_seed(seed, 1, 0, "story") for seed in seeds],
            recent=await self._database.run(recent),
        )
        return seeds[await self._models.choose_seed(request)]

    async def _page_meant(
        self, request: PageRequest, choose: Callable[[TaleLog], Position], typed: Mapping[str, str]
    ) -> Position:
        """Room is taken first, so that a full gateway says so at once, with no model asked and nothing written."""
        with self._room.place(request.tale_id) as has_room:
            if not has_room:
                await self._database.read(
                    request.tale_id, lambda log: leases.refuse_new_work(log, retries.page_meant(log, request, choose))
                )
            await self._models.screen(typed, are_pages=bool(typed.get("text")))
            return await self._database.write(request.tale_id, lambda log: retries.tie_to_page(log, request, choose))

    async def _move(self, request: MoveRequest, plan: Callable[[Page], Awaitable[Move]]) -> api.TaleEvent:
        earlier, page = await self._database.read(
            request.tale_id, lambda log: (retries.earlier_move(log, request), log.last_page_state().page)
        )
        return earlier or await self._store_move(request, await plan(page))

    async def _store_move(self, request: MoveRequest, move: Move) -> api.TaleEvent:
        event = await self._database.write(request.tale_id, partial(retries.store_move, request=request, move=move))
        self._ahead.begin(request.tale_id)
        return event


def _check_common_fields(request: Any) -> None:
    for field in ("request_id", "page_token"):
        validation.checked_text(field, getattr(request, field, ""), limits.REQUEST_ID_CHARACTERS)
    if getattr(request, "page_size", 0) < 0:
        raise Refusal("page_size is negative")


def _is_painting(field: str, style: api.PictureStyle.ValueType) -> bool:
    if style not in api.PictureStyle.values():
        raise Refusal(f"{field} is {style}, which is no PictureStyle")
    return style in MEDIA_TYPES


def _seed_of(request: api.SketchDoodlesRequest | api.SuggestCharacterRequest | api.SuggestTitlesRequest) -> int:
    return request.seed if request.HasField("seed") else secrets.randbits(32)
