"""What a child draws joins the tale, and what they rub out leaves it."""

import re

import pytest

from processes import BOAT, Tale, kinds, node_of, refused
from taletorium.v1.page_pb2 import Box

CORNER = Box(x0=0.05, y0=0.7, x1=0.25, y1=0.95)


@pytest.fixture
def tale(gateway):
    tale = Tale(gateway, cast=[])
    tale.advance(text="A cat sat beside a dog.")
    return tale


def last_page(tale):
    return tale.read().pages[-1]


def test_a_drawing_is_in_the_next_pages_text_and_picture(gateway):
    tale = Tale(gateway)
    tale.advance()
    drawn = tale.draw_boat(box=CORNER)
    page = tale.advance()
    boat = node_of(page, "boat")
    assert (boat.id, boat.strokes, boat.box, boat.drawn_by_child) == (drawn.id, drawn.strokes, CORNER, True)
    assert any("boat" in page.text[span.start : span.end] for span in boat.mentions)


def test_an_unnamed_drawing_is_recognised(tale):
    assert tale.RecognizeDoodle(strokes=BOAT).guesses[0].category == "sailboat"
    assert tale.draw_boat(word="").kind == "sailboat"


def test_a_move_during_an_attempt_is_carried_onto_the_new_page_and_told_next(gateway, models):
    tale = Tale(gateway)
    tale.advance()
    with models["graph"].paused():
        events = tale.AdvanceTale()
        next(events)
        boat = tale.draw_boat()
    page = list(events)[-1].event.page_told
    assert node_of(page, "boat").id == boat.id
    assert not node_of(page, "boat").mentions
    assert node_of(tale.advance(), "boat").mentions


def test_someone_rubbed_out_says_goodbye_and_is_never_named_again(gateway):
    tale = Tale(gateway)
    tale.RemoveCharacter(node_id=node_of(tale.advance(), "dragon").id)
    goodbye, *rest = [tale.advance() for _ in range(5)]
    assert "dragon" in goodbye.text
    assert not any("dragon" in page.text.lower() for page in rest)
    assert not any("dragon" in kinds(page) for page in [goodbye, *rest])
    assert rest[-1].is_ending


def test_a_moved_character_stays_where_the_child_put_it(tale):
    tale.MoveCharacter(node_id=node_of(last_page(tale), "cat").id, box=CORNER)
    assert node_of(last_page(tale), "cat").box == CORNER
    assert node_of(tale.advance(text="The cat looked at the dog."), "cat").box == CORNER


def test_undo_takes_moves_back_in_turn(tale):
    before = last_page(tale)
    tale.draw_boat()
    tale.RemoveCharacter(node_id=node_of(before, "cat").id)
    undone = tale.UndoMove(request_id="undo").event
    assert tale.UndoMove(request_id="undo").event == undone
    assert undone.move_undone.page == last_page(tale)
    assert kinds(last_page(tale)) == {"cat", "dog", "boat"}
    tale.UndoMove()
    assert (last_page(tale).nodes, last_page(tale).edges) == (before.nodes, before.edges)
    with refused("FAILED_PRECONDITION", "no move"):
        tale.UndoMove()
    assert "boat" not in kinds(tale.advance(text="The cat slept."))


def test_a_move_that_a_page_is_being_made_from_cannot_be_undone(tale, models):
    tale.draw_boat()
    with models["graph"].paused():
        events = tale.AdvanceTale(text="The cat slept.")
        next(events)
        with refused("ABORTED", "being made"):
            tale.UndoMove()
    assert "boat" in kinds(list(events)[-1].event.page_told)


def test_redo_keeps_the_childrens_doodles_and_happens_once(tale):
    tale.draw_boat()
    first = tale.advance(text="The cat met a frog.")
    tale.draw_boat(word="hat")
    again = tale.redo(request_id="again")
    assert tale.redo(request_id="again") == again == last_page(tale)
    assert (again.number, again.text) == (2, first.text)
    assert {"boat", "hat", "frog"} <= kinds(again)
    assert node_of(again, "cat").strokes == node_of(first, "cat").strokes
    assert node_of(again, "frog").strokes != node_of(first, "frog").strokes


def test_a_drawing_on_a_persons_page_reaches_the_storyteller_later(gateway):
    tale = Tale(gateway)
    tale.draw_boat(word="trombone")
    tale.advance(text="Pip the owl woke up.")
    assert "trombone" in tale.advance().text


def test_redo_does_not_bring_back_what_was_rubbed_out(tale):
    tale.RemoveCharacter(node_id=node_of(last_page(tale), "dog").id)
    assert [kinds(tale.redo()), kinds(tale.redo())] == [{"cat"}, {"cat"}]
    assert kinds(tale.advance(text="The cat slept.")) == {"cat"}


def edges_of(page):
    kind = {node.id: node.kind for node in page.nodes}
    return {(kind[edge.subject], edge.relation, kind[edge.object]) for edge in page.edges}


def across(node, top, bottom, share):
    """A box on the node's middle line, as wide as a share of it; `top` and `bottom` are in shares of its height."""
    box = node.box
    middle, half, height = (box.x0 + box.x1) / 2, share * (box.x1 - box.x0) / 2, box.y1 - box.y0
    return Box(x0=middle - half, x1=middle + half, y0=box.y0 + top * height, y1=min(box.y0 + bottom * height, 1))


@pytest.mark.parametrize(
    ("kind", "word", "place", "relation", "told"),
    [
        ("owl", "hat", (-0.25, 0.1, 0.6), "wear", "wear|wore"),
        ("fox", "boat", (0.85, 1.25, 1.3), "ride", "rid[ei]|rode"),
    ],
)
def test_where_a_drawing_is_put_is_told_and_drawn_on_the_next_page(gateway, kind, word, place, relation, told):
    written, invented = tales = [Tale(gateway, cast=[("Pip", kind)]) for _ in range(2)]
    for tale in tales:
        hero = node_of(tale.advance(text=f"Pip the {kind} stood still."), kind)
        tale.draw_boat(word=word, box=across(hero, *place))
        assert edges_of(last_page(tale)) == {(kind, relation, word)}
    assert re.search(f"({told})[^.]* {word}", invented.advance().text)

    before = node_of(last_page(written), kind).box
    page = written.advance(text="Pip smiled.")
    assert edges_of(page) == {(kind, relation, word)}
    assert node_of(page, kind).box == before
    assert [node.kind for node in page.nodes] == ([kind, word] if relation == "wear" else [word, kind])


def test_moving_and_rubbing_out_update_the_edges(gateway):
    tale = Tale(gateway, cast=[])
    page = tale.advance(text="A bear met a king.")
    hat = tale.draw_boat(word="hat", box=across(node_of(page, "bear"), -0.25, 0.1, 0.6))
    tale.MoveCharacter(node_id=hat.id, box=across(node_of(page, "king"), -0.25, 0.1, 0.6))
    assert {edge for edge in edges_of(last_page(tale)) if "hat" in edge} == {("king", "wear", "hat")}
    tale.RemoveCharacter(node_id=hat.id)
    assert last_page(tale).edges == page.edges


@pytest.mark.parametrize("word", ["boat", "tree", "mountain", "pond"])
def test_a_drawing_that_found_room_only_in_the_sky_comes_down_on_the_next_page(gateway, word):
    tale = Tale(gateway, cast=[])
    bear = node_of(tale.advance(text="A bear sang."), "bear")
    tale.MoveCharacter(node_id=bear.id, box=Box(x0=0, y0=0.45, x1=1, y1=1))
    assert tale.draw_boat(word=word).box.y1 < 0.6
    assert node_of(tale.advance(text="A mouse sang."), word).box.y1 > 0.6
