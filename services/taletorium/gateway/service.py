"""TaleService. It knows no transport: gRPC and Connect both call this one class."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from taletorium.gateway import leases, moves, shelf, validation
from taletorium.gateway.access import Caller, Keys, hashed, request_hash
from taletorium.gateway.database import Database
from taletorium.gateway.gallery import Gallery
from taletorium.gateway.log import Position, TaleLog
from taletorium.gateway.models import Models
from taletorium.gateway.moves import Move
from taletorium.gateway.round_trip import page_seed
from taletorium.gateway.telling import Teller
from taletorium.shared import limits
from taletorium.shared.catalogue import UNFIT_CATEGORIES, category_named, noun_for
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.seeds import derive_seed
from taletorium.shared.serving import Scheduler, Service
from taletorium.shared.strokes import check_drawing
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.checkpoint_pb2 import PageOrder
from taletorium.v1.mapping_pb2 import Noun
from taletorium.v1.page_pb2 import Node, Page
from taletorium.v1.render_pb2 import RenderBookRequest
from taletorium.v1.sketch_pb2 import DoodleOrder
from taletorium.v1.story_pb2 import ChooseSeedRequest, FindTitlesRequest

Result = TypeVar("Result")
PageRequest = api.AdvanceTaleRequest | api.RedoPageRequest
MoveRequest = api.AddDoodleRequest | api.MoveCharacterRequest | api.RemoveCharacterRequest | api.UndoMoveRequest

REPLY_BYTES = 2 * 2**20
TALES_IN_A_LIST = 100
DEFAULT_TITLES = 6
RECENT_TALES = 30
SEEDS_TO_CHOOSE_FROM = 32
PAGE_TOKENS = frozenset(["", *map(str, range(2, limits.PAGES + 1))])


class TaleService(Service):
    descriptor = api.DESCRIPTOR.services_by_name["TaleService"]

    def __init__(self, scheduler: Scheduler, database: Database, models: Models, keys: Keys) -> None:
        super().__init__(scheduler)
        self._database, self._models, self._keys = database, models, keys
        self._teller = Teller(database, models)
        self._gallery = Gallery(models)

    async def start(self) -> None:
        await self._models.wait_until_serving()

    async def drain(self) -> None:
        await self._teller.drain()

    def handler(self, call: str, headers: Mapping[str, str]) -> Callable[[Any], Any]:
        method: Callable[..., Any] = super().handler(call, headers)
        return partial(method, caller=self._keys.identify(headers))

    async def create_tale(self, request: api.CreateTaleRequest, caller: Caller) -> api.CreateTaleResponse:
        caller.require_any_key()
        _check_request_id(request.request_id)
        tale = validation.new_tale(request)
        typed = validation.typed_fields(tale.cast)
        if request.unscreened:
            caller.require_secret_key("an unscreened title")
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
        await self._authorize(request.tale_id, caller)
        text = validation.checked_text("text", request.text, limits.PAGE_CHARACTERS)
        wish = validation.checked_line("wish", request.wish, limits.WISH_CHARACTERS)
        if text and wish:
            raise Refusal("give a text or a wish, not both: a person's text is illustrated as it is")
        if request.unscreened:
            caller.require_secret_key("unscreened text")
        await self._models.screen({"wish": wish, "text": "" if request.unscreened else text}, are_pages=bool(text))
        goal = await self._page_meant(request, lambda log: leases.next_page(log, request))
        async for event in self._teller.tell(request.tale_id, goal, PageOrder(text=text, wish=wish)):
            if text and not request.HasField("after_page") and event.sequence and event.page_told.text != text:
                raise Refusal(
                    f"page {goal.page_number} was told with other words, so this text was not used", Code.ABORTED
                )
            yield api.AdvanceTaleResponse(event=event)

    async def redo_page(self, request: api.RedoPageRequest, caller: Caller) -> AsyncIterator[api.RedoPageResponse]:
        await self._authorize(request.tale_id, caller)
        goal = await self._page_meant(request, leases.last_page_again)
        async for event in self._teller.tell(request.tale_id, goal, PageOrder()):
            yield api.RedoPageResponse(event=event)

    async def get_tale(self, request: api.GetTaleRequest, caller: Caller) -> api.GetTaleResponse:
        def read(log: TaleLog) -> api.GetTaleResponse:
            response, size = api.GetTaleResponse(tale=log.tale), 0
            for number in range(first, log.tale.told_pages + 1):
                page = log.page_state(number).page
                size += page.ByteSize()
                if number > first and (size > REPLY_BYTES or number - first == request.page_size):
                    response.next_page_token = str(number)
                    break
                response.tale.pages.append(page)
            return response

        _check_page_size(request.page_size)
        if request.page_token not in PAGE_TOKENS:
            raise Refusal("page_token is not one that GetTale gave")
        first = int(request.page_token or 1)
        return await self._read(request.tale_id, caller, read)

    async def watch_tale(self, request: api.WatchTaleRequest, caller: Caller) -> AsyncIterator[api.WatchTaleResponse]:
        last = await self._read(request.tale_id, caller, lambda log: log.tale.last_sequence)
        if not 0 <= request.after_sequence <= last:
            raise Refusal(f"after_sequence is {request.after_sequence}, but the last is {last}", Code.OUT_OF_RANGE)
        async for event in self._teller.watch(request.tale_id, request.after_sequence):
            yield api.WatchTaleResponse(event=event)

    async def list_tales(self, request: api.ListTalesRequest, caller: Caller) -> api.ListTalesResponse:
        caller.require_secret_key("listing tales")
        _check_page_size(request.page_size)
        size = min(request.page_size or TALES_IN_A_LIST, TALES_IN_A_LIST)
        listing = partial(shelf.list_tales, key_hash=caller.key_hash, after_id=request.page_token, limit=size + 1)
        tales = await self._database.run(listing)
        return api.ListTalesResponse(tales=tales[:size], next_page_token=tales[size - 1].id if tales[size:] else "")

    async def delete_tale(self, request: api.DeleteTaleRequest, caller: Caller) -> api.DeleteTaleResponse:
        await self._read(request.tale_id, caller, partial(caller.require_owner, purpose="deleting a tale"))
        await self._database.delete_tale(request.tale_id)
        self._teller.announce(request.tale_id)
        return api.DeleteTaleResponse()

    async def recognize_doodle(
        self, request: api.RecognizeDoodleRequest, caller: Caller
    ) -> api.RecognizeDoodleResponse:
        if request.tale_id:
            await self._authorize(request.tale_id, caller)
        else:
            caller.require_secret_key_if_any("recognising outside a tale")
        check_drawing(request.strokes)
        found = await self._models.recognize(request.strokes, request.all_categories)
        return api.RecognizeDoodleResponse(guesses=found.guesses, sure=found.sure)

    async def add_doodle(self, request: api.AddDoodleRequest, caller: Caller) -> api.AddDoodleResponse:
        event = await self._move(request, caller, lambda page: moves.add_doodle(self._models, page, request))
        return api.AddDoodleResponse(event=event)

    async def move_character(self, request: api.MoveCharacterRequest, caller: Caller) -> api.MoveCharacterResponse:
        event = await self._move(request, caller, lambda page: moves.move_character(self._models, page, request))
        return api.MoveCharacterResponse(event=event)

    async def remove_character(
        self, request: api.RemoveCharacterRequest, caller: Caller
    ) -> api.RemoveCharacterResponse:
        await self._authorize(request.tale_id, caller)
        event = await self._store_move(request, lambda log: moves.remove_character(log, request.node_id))
        return api.RemoveCharacterResponse(event=event)

    async def undo_move(self, request: api.UndoMoveRequest, caller: Caller) -> api.UndoMoveResponse:
        await self._authorize(request.tale_id, caller)
        return api.UndoMoveResponse(event=await self._store_move(request, moves.undo))

    async def get_picture(self, request: api.GetPictureRequest, caller: Caller) -> api.GetPictureResponse:
        def read(log: TaleLog) -> Page:
            if not 1 <= request.page_number <= log.tale.told_pages:
                raise Refusal(
                    f"there is no page {request.page_number}: the tale has {log.tale.told_pages}", Code.NOT_FOUND
                )
            return log.page_state(request.page_number).page

        page = await self._read(request.tale_id, caller, read)
        if request.style == api.PICTURE_STYLE_PAINTING:
            data, media_type = await self._models.paint_page(page), "image/png"
        else:
            data, media_type = (await self._models.render_svg(page)).encode(), "image/svg+xml"
        return api.GetPictureResponse(data=data, media_type=media_type, revision=page.revision)

    async def export_tale(
        self, request: api.ExportTaleRequest, caller: Caller
    ) -> AsyncIterator[api.ExportTaleResponse]:
        def read(log: TaleLog) -> RenderBookRequest:
            if not log.tale.told_pages:
                raise Refusal("the tale has no pages yet", Code.FAILED_PRECONDITION)
            book = RenderBookRequest(tale=log.tale, format=request.format)
            book.tale.pages.extend(log.page_state(number + 1).page for number in range(log.tale.told_pages))
            if book.ByteSize() > limits.BOOK_BYTES:
                raise Refusal("the tale's drawings are too large for one book", Code.OUT_OF_RANGE)
            return book

        async for piece in self._models.render_book(await self._read(request.tale_id, caller, read)):
            yield api.ExportTaleResponse(data=piece.data, media_type=piece.media_type)

    async def share_tale(self, request: api.ShareTaleRequest, caller: Caller) -> api.ShareTaleResponse:
        await self._read(request.tale_id, caller, partial(caller.require_owner, purpose="sharing a tale"))
        _check_request_id(request.request_id)
        token = secrets.token_urlsafe(32)
        await self._database.write(request.tale_id, lambda log: log.add_token(hashed(token), is_guest=True))
        return api.ShareTaleResponse(guest_token=token)

    async def sketch_doodles(self, request: api.SketchDoodlesRequest, caller: Caller) -> api.SketchDoodlesResponse:
        if request.tale_id:
            await self._authorize(request.tale_id, caller)
        else:
            caller.require_secret_key_if_any("sketching outside a tale")
        kind = noun_for(validation.checked_noun("word", request.word))
        count, seed = validation.checked_count("count", request.count, limits.SKETCHES) or 1, _seed_of(request)
        named = category_named(kind)
        if request.tale_id and (count > 1 or named is None or named in UNFIT_CATEGORIES):
            raise Refusal("with a tale_id, count must be 1, and word a category that RecognizeDoodle offers")
        category = named or (await self._models.map_words([Noun(kind=kind)])).nouns[0].category
        figure = "" if named else kind  # a category's own name asks for the decoder, and not for parts
        orders = [DoodleOrder(category=category, kind=figure, seed=derive_seed(seed, kind) + n) for n in range(count)]
        doodles = await self._models.draw_doodles(orders)
        nodes = [Node(name=kind, kind=kind, category=category, strokes=d.strokes, aspect=d.aspect) for d in doodles]
        return api.SketchDoodlesResponse(doodles=nodes)

    async def list_characters(self, request: api.ListCharactersRequest, caller: Caller) -> api.ListCharactersResponse:
        caller.require_any_key()
        return api.ListCharactersResponse(characters=(await self._gallery.characters()).values())

    async def suggest_character(
        self, request: api.SuggestCharacterRequest, caller: Caller
    ) -> api.SuggestCharacterResponse:
        caller.require_any_key()
        return await self._gallery.suggest(request.photo, _seed_of(request))

    async def suggest_titles(self, request: api.SuggestTitlesRequest, caller: Caller) -> api.SuggestTitlesResponse:
        caller.require_any_key()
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

    async def _read(self, tale_id: str, caller: Caller, read: Callable[[TaleLog], Result]) -> Result:
        def guarded(log: TaleLog) -> Result:
            caller.require_tale(log)
            return read(log)

        if not tale_id:
            raise Refusal("tale_id is empty")
        return await self._database.read(tale_id, guarded)

    async def _authorize(self, tale_id: str, caller: Caller) -> None:
        await self._read(tale_id, caller, lambda _: None)

    async def _page_meant(self, request: PageRequest, choose: Callable[[TaleLog], Position]) -> Position:
        """A request_id is tied to its page before any work begins, so a retry can never mean a later page."""

        def settle(log: TaleLog) -> Position:
            if earlier := log.recall_request(request.request_id, request_hash(request)):
                return earlier
            goal = choose(log)
            log.remember_request(request.request_id, request_hash(request), goal)
            return goal

        _check_request_id(request.request_id)
        return await self._database.write(request.tale_id, settle)

    async def _move(
        self, request: MoveRequest, caller: Caller, plan: Callable[[Page], Awaitable[Move]]
    ) -> api.TaleEvent:
        earlier, page = await self._read(
            request.tale_id, caller, lambda log: (_earlier_move(log, request), log.last_page_state().page)
        )
        return earlier or await self._store_move(request, await plan(page))

    async def _store_move(self, request: MoveRequest, move: Move) -> api.TaleEvent:
        def store(log: TaleLog) -> api.TaleEvent:
            if earlier := _earlier_move(log, request):
                return earlier
            if len(log.last_page_state().later_events) >= limits.MOVES_ON_A_PAGE:
                raise Refusal(
                    f"the page has had {limits.MOVES_ON_A_PAGE:,} moves, which is the limit", Code.OUT_OF_RANGE
                )
            event = move(log)
            event.page_number = log.tale.told_pages
            log.append(event)
            log.remember_request(request.request_id, request_hash(request), Position(event.page_number, event.sequence))
            return event

        event = await self._database.write(request.tale_id, store)
        self._teller.announce(request.tale_id)
        return event


def _earlier_move(log: TaleLog, request: MoveRequest) -> api.TaleEvent | None:
    _check_request_id(request.request_id)
    earlier = log.recall_request(request.request_id, request_hash(request))
    return log.events_after(earlier.sequence - 1, limit=1)[0] if earlier else None


def _check_request_id(request_id: str) -> None:
    validation.checked_text("request_id", request_id, limits.REQUEST_ID_CHARACTERS)


def _check_page_size(page_size: int) -> None:
    if page_size < 0:
        raise Refusal("page_size is negative")


def _seed_of(request: api.SketchDoodlesRequest | api.SuggestCharacterRequest | api.SuggestTitlesRequest) -> int:
    return request.seed if request.HasField("seed") else secrets.randbits(32)
