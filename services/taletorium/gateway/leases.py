"""The transactions that make a page once: choose which page a request means, lease it, and commit it."""

from collections.abc import Sequence
from dataclasses import dataclass

from taletorium.gateway.canvas import moved_node_id, with_moves
from taletorium.gateway.log import Lease, PageState, Position, TaleLog
from taletorium.gateway.rates import no_room
from taletorium.gateway.round_trip import MadePage
from taletorium.shared import limits
from taletorium.shared.errors import Code, Refusal
from taletorium.v1.checkpoint_pb2 import PageOrder
from taletorium.v1.tale_pb2 import AdvanceTaleRequest, CharacterRemoved, Tale, TaleEvent

LEASE_SECONDS = 6.0


@dataclass(frozen=True)
class Claim:
    """The right to make one page, with all that it is made from."""

    lease: Lease
    tale: Tale
    before: PageState
    order: PageOrder


def next_page(log: TaleLog, request: AdvanceTaleRequest) -> Position:
    told = log.tale.told_pages
    after = request.after_page if request.HasField("after_page") else told
    if not 0 <= after <= told:
        raise Refusal(f"after_page is {after}, but the tale has {told} pages", Code.OUT_OF_RANGE)
    if after >= limits.PAGES:
        raise Refusal(f"the tale has {after} pages, which is the limit", Code.OUT_OF_RANGE)
    has_words = bool(request.text or request.wish)
    if log.is_leased and has_words and not request.HasField("after_page"):
        raise Refusal(f"page {log.lease.page_number} is being made; send this again once it is told", Code.ABORTED)
    if after == told and not has_words and not log.is_leased:
        state = log.last_page_state()
        if state.told.page_told.is_ending and not (state.moves or state.checkpoint.carried):
            raise Refusal(
                "the tale has ended; a wish, a text or a new drawing makes it go on", Code.FAILED_PRECONDITION
            )
    return Position(after + 1, 0)


def last_page_again(log: TaleLog) -> Position:
    if not log.tale.told_pages:
        raise Refusal("the tale has no page to tell again", Code.FAILED_PRECONDITION)
    return Position(log.tale.told_pages, log.last_page_state().told.sequence)


def refuse_new_work(log: TaleLog, goal: Position) -> None:
    """For a gateway that is full. A page that is told, or is being made, costs it nothing."""
    if not log.is_leased and log.page_state(goal.page_number).told.sequence <= goal.sequence:
        raise no_room()


def claim_page(
    log: TaleLog, goal: Position, order: PageOrder, attempt_id: str, has_room: bool = True
) -> TaleEvent | Lease | Claim:
    """Returns the page if it is told, or the lease to wait for, or a claim to make it."""
    state = log.page_state(goal.page_number)
    if state.told.sequence > goal.sequence:
        return state.told
    is_redo = goal.sequence > 0
    if is_redo and (
        log.tale.told_pages > goal.page_number or (log.is_leased and log.lease.page_number > goal.page_number)
    ):
        raise Refusal(f"the tale has moved on from page {goal.page_number}", Code.ABORTED)
    if log.is_leased:
        return log.lease
    if not has_room:
        refuse_new_work(log, goal)
    lease = Lease(attempt_id, goal.page_number, log.tale.last_sequence)
    log.hold_lease(lease, LEASE_SECONDS)
    log.keep_drafts([lease.first_draft()])
    before = log.page_state(goal.page_number - 1)
    if is_redo:
        first = state.checkpoint.order
        moves = _lasting(log, goal.page_number, [*first.moves, *state.checkpoint.carried, *state.moves])
        order = PageOrder(text=first.text, wish=first.wish, telling=first.telling + 1, moves=moves)
    else:
        order = PageOrder(text=order.text, wish=order.wish, moves=_moves_since(before))
    return Claim(lease, log.tale, before, order)


def foreseen(log: TaleLog) -> Claim | None:
    """What turning the page now would claim, with no lease. Nothing if a person is writing the pages.

    Like that turn, it is refused once the tale has ended.
    """
    goal, before = next_page(log, AdvanceTaleRequest()), log.last_page_state()
    if log.is_leased or before.checkpoint.order.text:
        return None
    lease = Lease("", goal.page_number, log.tale.last_sequence)
    return Claim(lease, log.tale, before, PageOrder(moves=_moves_since(before)))


def renew(log: TaleLog, lease: Lease, drafts: Sequence[TaleEvent]) -> None:
    _check_held(log, lease)
    log.hold_lease(lease, LEASE_SECONDS)
    log.keep_drafts(drafts)


def release(log: TaleLog, lease: Lease) -> None:
    if log.lease == lease:
        log.release_lease()
        log.keep_drafts([])


def commit_page(log: TaleLog, lease: Lease, made: MadePage, drafts: Sequence[TaleEvent]) -> TaleEvent:
    _check_held(log, lease)
    log.keep_drafts(drafts)  # a watcher may not have seen the last of them yet
    meanwhile = [move for move in log.last_page_state().moves if move.sequence > lease.sequence]
    made.checkpoint.carried.extend(_lasting(log, lease.page_number, meanwhile))
    made.checkpoint.carried.extend(_rubbed_out_again(made))
    page = with_moves(made.page, made.checkpoint.carried)
    page.revision = log.next_sequence
    if page.number == log.tale.told_pages:
        log.forget_looks(born_on_page=page.number)
    for node in made.newcomers:
        log.keep_look(node, born_on_page=page.number)
    log.release_lease()
    return log.append(TaleEvent(attempt_id=lease.attempt_id, page_number=page.number, page_told=page), made.checkpoint)


def _moves_since(before: PageState) -> list[TaleEvent]:
    return [*before.checkpoint.carried, *before.moves]


def _check_held(log: TaleLog, lease: Lease) -> None:
    if log.lease != lease:
        raise Refusal("another gateway took this page over; ask for it again", Code.ABORTED)


def _rubbed_out_again(made: MadePage) -> list[TaleEvent]:
    """Someone who was rubbed out of this page's last telling stays out, under their new id."""
    newcomers, removals = list(made.newcomers), []
    for move in (*made.checkpoint.order.moves, *made.checkpoint.carried):
        gone = move.character_removed
        same = [node for node in newcomers if (node.name, node.kind) == (gone.name, gone.kind)]
        if same and not gone.node_id:
            newcomers.remove(same[-1])
            removal = CharacterRemoved(node_id=same[-1].id, name=gone.name, kind=gone.kind)
            removals.append(TaleEvent(sequence=move.sequence, character_removed=removal))
    return removals


def _lasting(log: TaleLog, page_number: int, moves: Sequence[TaleEvent]) -> list[TaleEvent]:
    """The moves that still hold when this page is told anew, and its newcomers' ids mean nothing any more."""
    ends = [
        (edge.subject, edge.object)
        for move in moves
        for edge in (*move.doodle_added.edges, *move.character_moved.edges)
    ]
    lasting = log.looks({*map(moved_node_id, moves), *(end for pair in ends for end in pair)}, born_before=page_number)
    kept = []
    for move in (TaleEvent.FromString(move.SerializeToString()) for move in moves):
        for edges in (move.doodle_added.edges, move.character_moved.edges):
            for edge in [edge for edge in edges if edge.subject not in lasting or edge.object not in lasting]:
                edges.remove(edge)
        if moved_node_id(move) in lasting:
            kept.append(move)
        elif move.HasField("character_removed"):
            move.character_removed.node_id = ""  # they are still left out, by name
            kept.append(move)
    return kept
