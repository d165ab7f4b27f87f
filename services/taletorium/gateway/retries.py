"""The transactions that give a `request_id` its effect once."""

from collections.abc import Callable

from taletorium.gateway.access import request_hash
from taletorium.gateway.log import Position, TaleLog
from taletorium.gateway.moves import Move
from taletorium.shared import limits
from taletorium.shared.errors import Code, Refusal
from taletorium.v1 import tale_pb2 as api

PageRequest = api.AdvanceTaleRequest | api.RedoPageRequest
MoveRequest = api.AddDoodleRequest | api.MoveCharacterRequest | api.RemoveCharacterRequest | api.UndoMoveRequest


def page_meant(log: TaleLog, request: PageRequest, choose: Callable[[TaleLog], Position]) -> Position:
    return _recall(log, request) or choose(log)


def tie_to_page(log: TaleLog, request: PageRequest, choose: Callable[[TaleLog], Position]) -> Position:
    """This comes before any work begins, so that a retry can never mean a later page."""
    if earlier := _recall(log, request):
        return earlier
    goal = choose(log)
    log.remember_request(request.request_id, request_hash(request), goal)
    return goal


def earlier_move(log: TaleLog, request: MoveRequest) -> api.TaleEvent | None:
    earlier = _recall(log, request)
    return log.events_after(earlier.sequence - 1, limit=1)[0] if earlier else None


def store_move(log: TaleLog, request: MoveRequest, move: Move) -> api.TaleEvent:
    if earlier := earlier_move(log, request):
        return earlier
    count, size = log.last_page_extent()
    if size >= limits.MOVE_BYTES_ON_A_PAGE:
        limit = f"{limits.MOVE_BYTES_ON_A_PAGE // 2**20} MB"
        raise Refusal(f"the page's moves come to {limit}, which is the limit; turn the page", Code.OUT_OF_RANGE)
    if count >= limits.MOVES_ON_A_PAGE:
        raise Refusal(f"the page has had {limits.MOVES_ON_A_PAGE:,} moves, which is the limit", Code.OUT_OF_RANGE)
    event = move(log)
    event.page_number = log.tale.told_pages
    log.append(event)
    log.remember_request(request.request_id, request_hash(request), Position(event.page_number, event.sequence))
    return event


def _recall(log: TaleLog, request: PageRequest | MoveRequest) -> Position | None:
    return log.recall_request(request.request_id, request_hash(request)) if request.request_id else None
