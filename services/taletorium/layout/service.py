"""LayoutService."""

import math
from collections.abc import Sequence
from dataclasses import replace

from taletorium.layout.compose import compose
from taletorium.layout.modifier import Modifier
from taletorium.layout.network import Proposer
from taletorium.layout.outline import Line, outline_of
from taletorium.layout.relate import relate
from taletorium.layout.room import find_room
from taletorium.layout.scene import LEAST_HEIGHT, LEAST_WIDTH, WIDTH, Box, Item, Link, Placement, Scene
from taletorium.shared import limits
from taletorium.shared.errors import Refusal
from taletorium.shared.layout_words import ANY_RELATION, ANY_WORD, LAYOUT_RELATIONS, LAYOUT_WORDS
from taletorium.shared.serving import Scheduler, Service
from taletorium.v1 import layout_pb2, page_pb2

ITEMS, EDGES = 64, 500
SIZES = (0.4, 2.0)
ASPECTS = (LEAST_WIDTH, WIDTH / LEAST_HEIGHT)  # beyond these, a box that can be seen does not fit the canvas


class LayoutService(Service):
    descriptor = layout_pb2.DESCRIPTOR.services_by_name["LayoutService"]

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._pages = scheduler.queue("layout", self._arrange)
        self._additions = scheduler.single_queue("relate", self._relate)

    def load(self) -> None:
        self._proposer, self._modifier = Proposer(), Modifier()
        self._arrange([Scene([Item("owl", "owl"), Item("tree", "tree")], [Link(0, "in", 1)])])

    async def arrange_page(self, request: layout_pb2.ArrangePageRequest) -> layout_pb2.ArrangePageResponse:
        items = _items(request.items)
        limits.check_limit("the page", len(request.edges), EDGES, "edges")
        numbers = {item.id: number for number, item in enumerate(request.items)}
        links = [
            Link(numbers[e.subject], e.relation if e.relation in LAYOUT_RELATIONS else ANY_RELATION, numbers[e.object])
            for e in request.edges
            if e.subject in numbers and e.object in numbers and e.subject != e.object
        ]
        scene, response = Scene(items, links, request.seed, request.setting.place), layout_pb2.ArrangePageResponse()
        for number, box, flipped in await self._pages.submit(scene) if items else []:
            given = request.items[number]
            placed = given.box if items[number].pinned else _box_message(box)
            response.placements.add(id=given.id, box=placed, flipped=flipped)
        return response

    async def relate_item(self, request: layout_pb2.RelateItemRequest) -> layout_pb2.RelateItemResponse:
        given = [request.item, *(neighbour for neighbour in request.neighbours if neighbour.id != request.item.id)]
        items = _items(given)
        box, links = await self._additions.submit(items)
        return layout_pb2.RelateItemResponse(
            edges=[
                page_pb2.Edge(subject=given[a].id, relation=relation, object=given[b].id) for a, relation, b in links
            ],
            box=request.item.box if items[0].box else _box_message(box),
        )

    def _arrange(self, scenes: list[Scene]) -> list[list[Placement]]:
        return [compose(*pair) for pair in zip(scenes, self._proposer.propose(scenes), strict=True)]

    def _relate(self, items: list[Item]) -> tuple[Box, list[Link]]:
        item, *neighbours = items
        box = item.box or find_room(item, neighbours, self._proposer)
        return box, relate([replace(item, box=box), *neighbours], self._modifier)


def _items(messages: Sequence[layout_pb2.Item]) -> list[Item]:
    limits.check_limit("the page", len(messages), ITEMS, "items")
    if len({message.id for message in messages}) < len(messages):
        raise Refusal("two items have the same id")
    return [_item(message, number) for number, message in enumerate(messages, 1)]


def _item(message: layout_pb2.Item, number: int) -> Item:
    for name, value in (("aspect", message.aspect), ("size", message.size)):
        if not 0 <= value < math.inf:
            raise Refusal(f"item {number} has {value:g} as its {name}, which must be a positive number")
    words = message.kind + message.category + message.drawn_as
    limits.check_limit(f"item {number}", len(words), limits.PAGE_CHARACTERS, "characters")
    if any(len(stroke.x) != len(stroke.y) for stroke in message.strokes):
        raise Refusal(f"item {number} has a stroke whose x and y differ in length")
    box = _box(message.box, number)
    aspect = message.aspect or (box.width / box.height if box else 1.0)
    return Item(
        kind=message.kind,
        category=message.category,
        word=message.layout_word if message.layout_word in LAYOUT_WORDS else ANY_WORD,
        aspect=min(max(aspect, ASPECTS[0]), ASPECTS[1]),
        size=min(max(message.size or 1.0, SIZES[0]), SIZES[1]),
        is_character=message.is_character,
        is_cast=message.is_cast,
        box=box,
        flipped=message.flipped,
        may_settle=message.may_settle,
        pinned=message.pinned and box is not None,
        drawn_as=message.drawn_as,
        outline=outline_of([Line(stroke.x, stroke.y, stroke.feature) for stroke in message.strokes]),
    )


def _box(box: page_pb2.Box, number: int) -> Box | None:
    if box == page_pb2.Box():
        return None
    if not (0 <= box.x0 < box.x1 <= 1 and 0 <= box.y0 < box.y1 <= 1):
        raise Refusal(f"item {number} has a box that is empty or not inside the canvas")
    # A sliver is widened a little, so that its area is never zero.
    return Box(box.x0 * WIDTH, box.y0, max(box.x1, box.x0 + 1e-6) * WIDTH, max(box.y1, box.y0 + 1e-6))


def _box_message(box: Box) -> page_pb2.Box:
    x0, y0, x1, y1 = (abs(round(edge, 4)) for edge in (box.x0 / WIDTH, box.y0, box.x1 / WIDTH, box.y1))
    return page_pb2.Box(x0=x0, y0=y0, x1=x1, y1=y1)
