"""GraphService."""

from dataclasses import asdict, fields

from taletorium.graph.memory import Edge, Entity, Memory, Reference, Setting
from taletorium.graph.players import CastMember, Drawing
from taletorium.graph.reader import Staged, read_page
from taletorium.shared import limits
from taletorium.shared.colors import COLORS
from taletorium.shared.errors import Refusal
from taletorium.shared.serving import Scheduler, Service
from taletorium.v1 import graph_pb2, page_pb2


class GraphService(Service):
    descriptor = graph_pb2.DESCRIPTOR.services_by_name["GraphService"]

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._pages = scheduler.single_queue("graph", answer)

    def load(self) -> None:
        read_page("Pip the owl met a fox. He sat on a bench.", Memory())

    async def read_page(self, request: graph_pb2.ReadPageRequest) -> graph_pb2.ReadPageResponse:
        _check(request)
        return await self._pages.submit(request)


def answer(request: graph_pb2.ReadPageRequest) -> graph_pb2.ReadPageResponse:
    memory = _memory(request.memory)
    cast = [CastMember(member.kind, member.name, member.pronoun) for member in request.cast]
    drawn = [Drawing(node.id, node.kind, node.name) for node in request.drawn]
    graph = read_page(request.text, memory, cast, drawn, request.removed_ids, request.seed)
    remembered = graph_pb2.GraphMemory(**asdict(memory))
    return graph_pb2.ReadPageResponse(
        stage=map(_staged_node, graph.stage), edges=remembered.edges, setting=remembered.setting, memory=remembered
    )


def _check(request: graph_pb2.ReadPageRequest) -> None:
    limits.check_limit("text", len(request.text), limits.PAGE_CHARACTERS, "characters")
    limits.check_limit("cast", len(request.cast), limits.CAST_MEMBERS, "members")
    limits.check_limit("drawn", len(request.drawn), limits.DOODLES_ON_A_PAGE, "doodles")
    for member in request.cast:
        _check_words("a cast member", member.kind, member.name)
    for node in request.drawn:
        _check_words("a drawing", node.kind, node.name)
        if not node.id:
            raise Refusal("a drawing has no id")


def _check_words(owner: str, kind: str, name: str) -> None:
    if not kind.strip():
        raise Refusal(f"{owner} has no kind")
    limits.check_limit(f"the kind of {owner}", len(kind), limits.NAME_CHARACTERS, "characters")
    limits.check_limit(f"the name of {owner}", len(name), limits.NAME_CHARACTERS, "characters")


def _memory(message: graph_pb2.GraphMemory) -> Memory:
    return Memory(
        [_entity(entity) for entity in message.entities],
        message.id_count,
        message.sentence_count,
        list(message.stage),
        [Edge(edge.subject, edge.relation, edge.object) for edge in message.edges],
        Setting(**{field.name: getattr(message.setting, field.name) for field in fields(Setting)}),
        list(message.party),
        list(message.speakers),
        list(message.subject),
        [Reference(one.id, one.sentence, one.role, one.form, one.is_spoken) for one in message.trail],
        message.undrawn_singular,
        message.undrawn_plural,
    )


def _entity(message: graph_pb2.Entity) -> Entity:
    entity = Entity(**{field.name: getattr(message, field.name) for field in fields(Entity)})
    entity.traits = list(message.traits)
    return entity


def _staged_node(staged: Staged) -> graph_pb2.StagedNode:
    entity = staged.entity
    node = page_pb2.Node(
        id=entity.id,
        name=entity.name or entity.kind,
        kind=entity.kind,
        color=entity.color,
        color_hex=COLORS[entity.color],
        stated_color_hex=COLORS[entity.color] if entity.color_is_stated else "",
        weight=entity.weight,
        mentions=[page_pb2.Span(start=start, end=end) for start, end in staged.mentions],
        drawn_by_child=entity.is_drawing,
        turned_from=entity.turned_from,
        mood=staged.mood,
    )
    return graph_pb2.StagedNode(
        node=node,
        sentence=staged.sentence,
        size=entity.size,
        is_character=entity.is_character,
        is_cast=entity.cast_number > 0,
    )
