"""What the children's moves do to a page. Replaying a log is only this: it never runs a model."""

from collections.abc import Iterable, Sequence

from taletorium.v1.page_pb2 import Edge, Node, Page
from taletorium.v1.tale_pb2 import TaleEvent


def standing_moves(events: Iterable[TaleEvent]) -> list[TaleEvent]:
    """The moves among these events that were not taken back."""
    moves: dict[int, TaleEvent] = {}
    for event in events:
        if event.HasField("move_undone"):
            moves.pop(event.move_undone.sequence, None)
        elif not event.HasField("page_told"):
            moves[event.sequence] = event
    return list(moves.values())


def moved_node_id(move: TaleEvent) -> str:
    return move.doodle_added.node.id or move.character_moved.node_id or move.character_removed.node_id


def with_moves(page: Page, moves: Iterable[TaleEvent]) -> Page:
    """A move that already shows on the page, or whose node is not there, changes nothing."""
    nodes, edges = {node.id: node for node in page.nodes}, list(page.edges)
    for move in moves:
        node_id = moved_node_id(move)
        if move.HasField("doodle_added") and node_id not in nodes:
            nodes[node_id] = move.doodle_added.node
            edges += move.doodle_added.edges
        elif move.HasField("character_moved") and node_id in nodes:
            moved = Node()
            moved.CopyFrom(nodes[node_id])
            moved.box.CopyFrom(move.character_moved.box)
            nodes[node_id] = moved
            edges = [edge for edge in edges if node_id not in (edge.subject, edge.object)]
            edges += move.character_moved.edges
        elif move.HasField("character_removed"):
            nodes.pop(node_id, None)
    rest = {field.name: value for field, value in page.ListFields() if field.name not in ("nodes", "edges")}
    return Page(**rest, nodes=nodes.values(), edges=edges_among(edges, list(nodes)))


def edges_among(edges: Iterable[Edge], node_ids: Sequence[str]) -> list[Edge]:
    return [edge for edge in edges if edge.subject in node_ids and edge.object in node_ids]
