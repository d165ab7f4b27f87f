import pytest
from hypothesis import given
from hypothesis import strategies as st

from taletorium.render.description import describe
from taletorium.v1.page_pb2 import Edge, Node, Page, Setting, Stroke


def node(id, kind, name="", **fields):
    return Node(id=id, kind=kind, name=name or kind, **fields)


PIP, BEA = node("pip", "owl", "Pip", color="brown"), node("bea", "girl", "Bea", color="red", category="person")
BOAT = node("boat", "boat", color="black", drawn_by_child=True)
MICE = [node(f"mouse{number}", "mouse", color="orange") for number in range(3)]


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (Page(nodes=[node("a", "glasses"), node("b", "sand"), node("c", "bus")]), "Some glasses, some sand and a bus."),
        (Page(nodes=[BEA], setting=Setting(place="kitchen", weather="rain")), "Bea the girl, in the kitchen."),
        (Page(nodes=[node("a", "cat", mood="sad", expression=[Stroke()])]), "A cat. The cat is looking sad."),
        (
            Page(nodes=[BEA], setting=Setting(place="castle", weather="rain")),
            "Bea the girl, at the castle, in the rain.",
        ),
        (Page(nodes=[BEA], setting=Setting(place="snow", weather="snow")), "Bea the girl, in the snow."),
        (Page(), "An empty scene."),
        (Page(nodes=MICE[:1], setting=Setting(place="beach")), "An orange mouse, on the beach."),
        (
            Page(nodes=[*MICE, BOAT, PIP], setting=Setting(place="wood", time="night", weather="rain")),
            "Pip the brown owl, three orange mice and a child's drawing of a boat, in the wood, at night, in the rain.",
        ),
        (
            Page(
                nodes=[PIP, BEA, BOAT],
                edges=[Edge(subject=who, relation="sit in", object="boat") for who in ("pip", "bea")],
            ),
            "Pip the brown owl, Bea the girl and a child's drawing of a boat. Pip and Bea are sitting in the boat.",
        ),
        (
            Page(nodes=[PIP, *MICE[:2]], edges=[Edge(subject="mouse1", relation="next to", object="pip")]),
            "Pip the brown owl and two orange mice. A mouse is next to Pip.",
        ),
    ],
)
def test_a_picture_in_words(page, words):
    assert describe(page) == words


@given(st.text(max_size=60), st.text(max_size=60), st.text(max_size=20))
def test_any_typed_word_can_be_described(kind, name, relation):
    nodes = [node("a", kind), node("b", kind), node("c", kind, name)]
    assert describe(Page(nodes=nodes, edges=[Edge(subject="a", relation=relation, object="c")])).endswith(".")
