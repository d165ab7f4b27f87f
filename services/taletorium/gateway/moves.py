"""A child's moves: each is worked out with the models, and then stored as one event."""

from collections.abc import Callable

from taletorium.gateway import validation
from taletorium.gateway.canvas import with_moves
from taletorium.gateway.log import TaleLog
from taletorium.gateway.models import Models
from taletorium.shared import limits
from taletorium.shared.catalogue import noun_for
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.strokes import CANVAS_ASPECT, check_drawing, fit_to_grid
from taletorium.v1 import tale_pb2
from taletorium.v1.layout_pb2 import Item, RelateItemRequest, RelateItemResponse
from taletorium.v1.mapping_pb2 import Noun
from taletorium.v1.page_pb2 import Node, Page
from taletorium.v1.tale_pb2 import CharacterMoved, CharacterRemoved, DoodleAdded, MoveUndone, TaleEvent

Move = Callable[[TaleLog], TaleEvent]
"""Makes the event inside the transaction that stores it, when the page may have changed."""

PEN_COLOR, PEN_COLOR_HEX, PEN_WEIGHT = "black", "#3b3236", 1.2
UNNUMBERED = "new"


async def add_doodle(models: Models, page: Page, request: tale_pb2.AddDoodleRequest) -> Move:
    check_drawing(request.strokes)
    strokes, aspect = fit_to_grid(request.strokes)
    node = Node(id=UNNUMBERED, strokes=strokes, drawn_by_child=True)
    node.color, node.color_hex, node.weight = PEN_COLOR, PEN_COLOR_HEX, PEN_WEIGHT
    if is_placed := request.HasField("box"):
        box = validation.checked_box(request.box)
        node.box.CopyFrom(box)
        aspect = CANVAS_ASPECT * (box.x1 - box.x0) / (box.y1 - box.y0)
    node.aspect = round(aspect, 4)
    if request.word:
        word = validation.checked_noun("word", request.word)
        await models.screen({"word": word})
    else:
        word = (await models.recognize(request.strokes)).guesses[0].category
    node.name = node.kind = noun_for(word)
    node.category = (await models.map_words([Noun(kind=node.kind)])).nouns[0].category
    related = await _relate(models, node, page)
    node.box.CopyFrom(related.box)

    def move(log: TaleLog) -> TaleEvent:
        if sum(other.drawn_by_child for other in log.last_page_state().page.nodes) >= limits.DOODLES_ON_A_PAGE:
            message = (
                f"the page has {limits.DOODLES_ON_A_PAGE} drawings, which is the limit; rub one out or turn the page"
            )
            raise Refusal(message, Code.OUT_OF_RANGE)
        node.id = f"d{log.next_sequence}"
        edges = list(related.edges) if is_placed else []
        for edge in edges:
            edge.subject, edge.object = (node.id if end == UNNUMBERED else end for end in (edge.subject, edge.object))
        log.keep_look(node, born_on_page=None)
        return TaleEvent(doodle_added=DoodleAdded(node=node, edges=edges, placed=is_placed))

    return move


async def move_character(models: Models, page: Page, request: tale_pb2.MoveCharacterRequest) -> Move:
    box = validation.checked_box(request.box)
    node = _find(page, request.node_id)
    moved = Node(
        id=node.id, kind=node.kind, category=node.category, drawn_as=node.drawn_as, aspect=node.aspect, box=box
    )
    related = await _relate(models, moved, page)

    def move(log: TaleLog) -> TaleEvent:
        _find(log.last_page_state().page, node.id)
        return TaleEvent(character_moved=CharacterMoved(node_id=node.id, box=box, edges=related.edges))

    return move


def remove_character(log: TaleLog, node_id: str) -> TaleEvent:
    node = _find(log.last_page_state().page, node_id)
    removal = CharacterRemoved(node_id=node.id, name=node.name, kind=node.kind, drawn_by_child=node.drawn_by_child)
    return TaleEvent(character_removed=removal)


def undo(log: TaleLog) -> TaleEvent:
    state = log.last_page_state()
    if not state.moves:
        raise Refusal("there is no move on this page to take back", Code.FAILED_PRECONDITION)
    *kept, last = state.moves
    if log.lease.attempt_id and last.sequence <= log.lease.sequence:
        if log.is_leased:
            raise Refusal("the next page is already being made from that move", Code.ABORTED)
        log.release_lease()  # so that a stalled attempt cannot still commit a page made from it
    page = with_moves(state.told.page_told, kept)
    page.revision = log.next_sequence
    return TaleEvent(move_undone=MoveUndone(sequence=last.sequence, page=page))


def _find(page: Page, node_id: str) -> Node:
    for node in page.nodes:
        if node.id == node_id:
            return node
    raise Refusal("there is no node with that node_id on the last page", Code.NOT_FOUND)


async def _relate(models: Models, node: Node, page: Page) -> RelateItemResponse:
    def item(node: Node) -> Item:
        box = node.box if node.HasField("box") else None
        return Item(
            id=node.id,
            kind=node.kind,
            category=node.category,
            drawn_as=node.drawn_as,
            aspect=node.aspect,
            size=1,
            box=box,
        )

    neighbours = [item(other) for other in page.nodes if other.id != node.id]
    return await models.relate_item(RelateItemRequest(item=item(node), neighbours=neighbours))
