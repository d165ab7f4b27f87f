from taletorium.graph.service import answer
from taletorium.v1.graph_pb2 import GraphMemory, ReadPageRequest
from taletorium.v1.page_pb2 import CastMember, Node


class Tale:
    """Reads page after page as the gateway does, with the memory going over the wire."""

    def __init__(self, *cast, seed=0):
        self.cast = [CastMember(name=name, kind=kind, pronoun=pronoun) for name, kind, pronoun in cast]
        self.seed = seed
        self.memory = GraphMemory()

    def read(self, text, drawn=None, removed=()):
        nodes = [Node(id=id, kind=kind, name=kind) for id, kind in (drawn or {}).items()]
        request = ReadPageRequest(
            text=text, memory=self.memory, cast=self.cast, drawn=nodes, removed_ids=removed, seed=self.seed
        )
        response = answer(request)
        self.memory = GraphMemory.FromString(response.memory.SerializeToString())
        return Page(text, response)


class Page:
    def __init__(self, text, response):
        self.text, self.response, self.setting = text, response, response.setting
        self.nodes = [staged.node for staged in response.stage]
        self.ids = [node.id for node in self.nodes]
        self.kinds = sorted(node.kind for node in self.nodes)
        kind_of = {node.id: node.kind for node in self.nodes}
        self.edges = {f"{kind_of[edge.subject]} {edge.relation} {kind_of[edge.object]}" for edge in response.edges}

    def __getitem__(self, word):
        (node,) = [node for node in self.nodes if word in (node.kind, node.name, node.id)]
        return node

    def mentions(self, word):
        return [self.text[span.start : span.end] for span in self[word].mentions]


def last_page(story):
    """Pages are parted by " / "."""
    tale = Tale()
    return [tale.read(text) for text in story.split(" / ")][-1]
