"""One page's trip through the model services: write, read, map, sketch, arrange."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from taletorium.gateway.canvas import edges_among, moved_node_id, with_moves
from taletorium.gateway.database import Database
from taletorium.gateway.log import PageState
from taletorium.gateway.models import Models
from taletorium.shared import limits
from taletorium.shared.faces import expression
from taletorium.shared.seeds import derive_seed
from taletorium.shared.strokes import HORIZON_SHARE
from taletorium.v1.checkpoint_pb2 import Checkpoint, PageOrder
from taletorium.v1.graph_pb2 import ReadPageRequest, StagedNode
from taletorium.v1.layout_pb2 import ArrangePageRequest, Item
from taletorium.v1.mapping_pb2 import MappedNoun, Noun
from taletorium.v1.page_pb2 import Edge, Node, Page, Setting
from taletorium.v1.sketch_pb2 import DoodleOrder
from taletorium.v1.story_pb2 import WritePageRequest
from taletorium.v1.tale_pb2 import Tale, TaleEvent

LINGERING_DOODLES = 6
"""How many of the children's earlier drawings stay on a page that does not mention them."""
BEAT_MOODS = {"trouble": "worried", "setback": "worried", "ending": "happy"}
"""How the cast feel where the text does not say."""


@dataclass(frozen=True)
class MadePage:
    page: Page
    checkpoint: Checkpoint
    newcomers: list[Node]


def page_seed(tale_seed: int, page_number: int, telling: int, *stage: str) -> int:
    return derive_seed(tale_seed, page_number, telling, *stage)


class RoundTrip:
    def __init__(self, models: Models, database: Database, tale: Tale, before: PageState, order: PageOrder) -> None:
        self._models, self._database, self._tale, self._order = models, database, tale, order
        self._number = before.told.page_number + 1
        self._memories = before.checkpoint
        self._on_stage = {node.id: node for node in with_moves(before.told.page_told, order.moves).nodes}
        added = {move.doodle_added.node.id for move in order.moves if move.HasField("doodle_added")}
        self._drawn = [node for node in self._on_stage.values() if node.id in added]
        removals = [move.character_removed for move in order.moves if move.HasField("character_removed")]
        self._removed = [removal for removal in removals if removal.node_id not in added]
        self._placed = [move for move in order.moves if move.doodle_added.placed or move.HasField("character_moved")]

    async def make_page(self, on_draft: Callable[[TaleEvent], None]) -> MadePage:
        page, checkpoint = await self._write(on_draft)
        reading = await self._models.read_page(
            ReadPageRequest(
                text=page.text,
                memory=self._memories.graph,
                cast=checkpoint.cast,
                drawn=[Node(id=node.id, name=node.name, kind=node.kind) for node in self._drawn],
                removed_ids=[removal.node_id for removal in self._removed if removal.node_id],
                seed=self._seed("graph"),
            )
        )
        checkpoint.graph.CopyFrom(reading.memory)
        page.setting.CopyFrom(reading.setting)
        stage = [*reading.stage, *self._lingering_doodles(reading.stage)]
        page.edges.extend(edges_among(self._edges(reading.edges), [staged.node.id for staged in stage]))
        nouns = [_noun(staged) for staged in stage]
        mapped = await self._models.map_words(nouns, [edge.relation for edge in page.edges])
        newcomers = await self._dress(stage, mapped.nouns)
        layout_edges = [
            Edge(subject=edge.subject, relation=relation, object=edge.object)
            for edge, relation in zip(page.edges, mapped.relations, strict=True)
        ]
        for staged in stage:
            _show_mood(staged, page.plan.beat)
        page.nodes.extend(await self._arrange(stage, mapped.nouns, layout_edges, page.setting))
        return MadePage(page, checkpoint, newcomers)

    def _seed(self, *stage: str) -> int:
        return page_seed(self._tale.seed, self._number, self._order.telling, *stage)

    async def _write(self, on_draft: Callable[[TaleEvent], None]) -> tuple[Page, Checkpoint]:
        memories, order = self._memories, self._order
        drawn = [*memories.untold_drawn, *(node.kind for node in self._drawn)]
        # While one of three pigs is left, the story may still speak of pigs.
        left = {(node.name, node.drawn_by_child) for node in self._on_stage.values()}
        removed = list(memories.untold_removed) + [
            Node(name=gone.name, kind=gone.kind, drawn_by_child=gone.drawn_by_child)
            for gone in self._removed
            if (gone.name, gone.drawn_by_child) not in left
        ]
        if order.text:
            is_ending = self._number == self._tale.page_count
            return Page(number=self._number, text=order.text, is_ending=is_ending), Checkpoint(
                order=order,
                story=memories.story,
                cast=memories.cast or self._tale.cast,
                untold_drawn=drawn[-limits.DOODLES_ON_A_PAGE :],
                untold_removed=removed[-limits.MOVES_ON_A_PAGE :],
            )
        names = {node.id: node.name for node in self._on_stage.values()}
        request = WritePageRequest(
            title=self._tale.title,
            cast=self._tale.cast,
            page_count=self._tale.page_count,
            page_number=self._number,
            memory=memories.story,
            drawn=drawn,
            removed=removed,
            wish=order.wish,
            seed=self._seed("story"),
            placed=[
                Edge(subject=names[edge.subject], relation=edge.relation, object=names[edge.object])
                for edge in edges_among(self._shown_edges(), list(names))
            ],
        )
        page, sentences = Page(number=self._number), []
        async for response in self._models.write_page(request):
            if response.HasField("plan"):
                page.plan.CopyFrom(response.plan)
                on_draft(TaleEvent(page_planned=response.plan))
            if response.HasField("sentence"):
                sentences.append(response.sentence)
                on_draft(TaleEvent(sentence=response.sentence))
            written = response.written
        page.text, page.is_ending = " ".join(sentences), written.is_ending
        return page, Checkpoint(order=order, story=written.memory, cast=written.cast)

    def _lingering_doodles(self, stage: Sequence[StagedNode]) -> list[StagedNode]:
        """The children's drawings that the text does not mention: all the new ones, and the latest of the rest."""
        staged_ids = {staged.node.id for staged in stage}
        unmentioned = [node for node in self._on_stage.values() if node.drawn_by_child and node.id not in staged_ids]
        earlier = sorted((node for node in unmentioned if node not in self._drawn), key=lambda node: int(node.id[1:]))
        lingering = earlier[-LINGERING_DOODLES:] + [node for node in unmentioned if node in self._drawn]
        return [StagedNode(node=Node(id=node.id, name=node.name, kind=node.kind), size=1) for node in lingering]

    def _edges(self, read: Sequence[Edge]) -> list[Edge]:
        """What the text says, and what the children showed by placing things, where the text is silent."""
        told = [{edge.subject, edge.object} for edge in read]
        return [*read, *(edge for edge in self._shown_edges() if {edge.subject, edge.object} not in told)]

    def _shown_edges(self) -> Sequence[Edge]:
        earlier = [node for node in self._on_stage.values() if node not in self._drawn]
        return with_moves(Page(nodes=earlier), self._order.moves).edges

    async def _dress(self, stage: Sequence[StagedNode], mapped: Sequence[MappedNoun]) -> list[Node]:
        """Gives each node the look that it had before, or a new doodle. Returns those that are new."""
        node_ids = [staged.node.id for staged in stage]
        looks = await self._database.read(self._tale.id, lambda log: log.looks(node_ids, born_before=self._number))
        newcomers = []
        for staged, noun in zip(stage, mapped, strict=True):
            if staged.node.id in looks:
                _wear(staged.node, looks[staged.node.id])
            else:
                staged.node.category, staged.node.drawn_as = noun.category, noun.drawn_as
                newcomers.append(staged.node)
        kinds = [node.drawn_as or node.kind for node in newcomers]
        orders = [
            DoodleOrder(category=node.category, kind=kind, seed=self._seed("sketch", kind) + kinds[:n].count(kind))
            for n, (node, kind) in enumerate(zip(newcomers, kinds, strict=True))
        ]
        for node, doodle in zip(newcomers, await self._models.draw_doodles(orders), strict=True):
            node.strokes.extend(doodle.strokes)
            node.aspect = round(doodle.aspect, 4)
        return newcomers

    async def _arrange(
        self, stage: Sequence[StagedNode], mapped: Sequence[MappedNoun], edges: list[Edge], setting: Setting
    ) -> list[Node]:
        pinned = {moved_node_id(move) for move in self._placed}
        # A drawing with no box may have been hung in the sky, for want of room on its page.
        aloft = {node.id for node in self._drawn if node.box.y1 < HORIZON_SHARE} - pinned
        items = []
        for staged, noun in zip(stage, mapped, strict=True):
            node, before = staged.node, self._on_stage.get(staged.node.id)
            items.append(
                Item(
                    id=node.id,
                    kind=node.kind,
                    category=node.category,
                    layout_word=noun.layout_word,
                    drawn_as=node.drawn_as,
                    strokes=node.strokes,
                    aspect=node.aspect,
                    size=staged.size,
                    is_character=staged.is_character,
                    is_cast=staged.is_cast,
                    box=before.box if before else None,
                    flipped=bool(before and before.flipped),
                    pinned=bool(before) and node.id in pinned,
                    may_settle=not node.drawn_by_child or node.id in aloft,
                )
            )
        placements = await self._models.arrange_page(
            ArrangePageRequest(items=items, edges=edges, setting=setting, seed=self._seed("layout"))
        )
        nodes = {staged.node.id: staged.node for staged in stage}
        for placement in placements:
            node = nodes[placement.id]
            node.box.CopyFrom(placement.box)
            node.flipped = placement.flipped and not node.drawn_by_child  # a child may have written on theirs
        return [nodes[placement.id] for placement in placements]


def _noun(staged: StagedNode) -> Noun:
    """A bat in the cast or with a name is surely the animal. Any other takes its sense from its sentence."""
    node = staged.node
    return Noun(kind=node.kind, sentence=staged.sentence, is_character=staged.is_cast or node.name != node.kind)


def _show_mood(staged: StagedNode, beat: str) -> None:
    node = staged.node
    if staged.is_cast:
        node.mood = node.mood or BEAT_MOODS.get(beat, "")
    node.expression.extend(expression(node))


def _wear(node: Node, look: Node) -> None:
    node.category, node.aspect, node.drawn_by_child = look.category, look.aspect, look.drawn_by_child
    node.drawn_as = look.drawn_as
    node.strokes.extend(look.strokes)
    if look.drawn_by_child:
        node.color, node.color_hex, node.weight = look.color, look.color_hex, look.weight
