import pytest
from layout_pages import covered, relate, thing

OWL = thing("owl", (0.1, 0.55, 0.28, 0.9))
HOUSE = thing("house", (0.4, 0.25, 0.7, 0.7))
TABLE = thing("table", (0.75, 0.7, 0.98, 0.95))


@pytest.mark.parametrize(
    ("item", "edges"),
    [
        (thing("hat", (0.13, 0.47, 0.25, 0.58)), [("owl", "wear", "hat")]),
        (thing("key", (0.26, 0.7, 0.33, 0.76)), [("owl", "hold", "key")]),
        (thing("cake", (0.82, 0.6, 0.92, 0.71)), [("cake", "on", "table")]),
        (thing("cat", (0.82, 0.81, 0.92, 0.96)), [("cat", "under", "table")]),
        (thing("cat", (0.5, 0.5, 0.6, 0.66)), [("cat", "in", "house")]),
        (thing("cloud", (0.45, 0.05, 0.65, 0.2)), [("cloud", "above", "house")]),
        (thing("flower", (0.01, 0.75, 0.07, 0.9)), [("flower", "beside", "owl")]),
        (thing("canoe", (0.02, 0.8, 0.36, 0.95)), [("owl", "ride", "canoe")]),
        (thing("horse", (0.02, 0.7, 0.38, 1)), [("owl", "ride", "horse")]),
        (thing("crown", (0.14, 0.46, 0.24, 0.55)), [("owl", "wear", "crown")]),
        (thing("hat", (0.8, 0.61, 0.92, 0.71)), [("hat", "on", "table")]),
        (thing("dog", (0.22, 0.7, 0.42, 0.93)), [("dog", "beside", "owl")]),
        (thing("star", (0.02, 0.02, 0.1, 0.12)), []),
    ],
)
def test_a_relation_is_read_from_where_a_thing_was_put(item, edges):
    assert relate(item, OWL, HOUSE, TABLE) == (edges, item.box)


def test_a_thing_with_no_box_gets_a_free_and_generous_one():
    _, box = relate(thing("apple", aspect=1.5), OWL, HOUSE)
    assert max(covered(box, other.box) for other in (OWL, HOUSE)) < 0.1
    assert box.y1 > 0.6
    assert box.y1 - box.y0 > 0.15
    assert (box.x1 - box.x0) * 4 / 3 / (box.y1 - box.y0) == pytest.approx(1.5, rel=0.01)


def test_a_thing_with_no_box_goes_where_it_belongs():
    assert relate(thing("sun"), OWL, HOUSE)[1].y1 < 0.5
    assert relate(thing("sailboat"), thing("pond", (0.4, 0.7, 0.9, 0.95)))[0] == [("sailboat", "on", "pond")]


def test_a_thing_alone_has_no_edges():
    assert relate(thing("apple"))[0] == []


@pytest.mark.parametrize(
    "others",
    [
        [thing("pond", (0.5, 0.7, 0.95, 0.95)), thing("owl", (0.62, 0.5, 0.83, 0.88))],
        [thing(f"person{n}", (0.02 + 0.245 * n, 0.45, 0.245 * (n + 1), 0.95)) for n in range(4)],
    ],
    ids=["its water is taken", "the ground is full"],
)
def test_a_thing_with_no_box_hides_nobody(others):
    _, box = relate(thing("sailboat"), *others)
    assert max(covered(box, other.box) for other in others if other.id != "pond") < 0.08
    assert box.y1 - box.y0 > 0.2
