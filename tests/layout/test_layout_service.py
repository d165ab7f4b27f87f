import asyncio
import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from layout_pages import arrange, hero, request, service, thing

from taletorium.shared.errors import Refusal
from taletorium.shared.layout_words import LAYOUT_RELATIONS

KINDS = ["owl", "person", "tree", "pond", "sailboat", "hat", "moon", "bench", "bee", "mountain", "umbrella", "zzz", ""]


@st.composite
def boxes(draw):
    x0, y0 = draw(st.floats(0, 0.95)), draw(st.floats(0, 0.95))
    return x0, y0, draw(st.floats(x0 + 0.001, 1)), draw(st.floats(y0 + 0.001, 1))


@st.composite
def scenes(draw):
    items = [
        thing(
            f"{draw(st.sampled_from(KINDS))}{number}",
            draw(st.none() | boxes()),
            aspect=draw(st.floats(1 / 12, 12)),
            size=draw(st.floats(0, 5)),
            **{flag: draw(st.booleans()) for flag in ("is_character", "is_cast", "flipped", "pinned", "may_settle")},
        )
        for number in range(draw(st.integers(1, 12)))
    ]
    ids = st.sampled_from([*(item.id for item in items), "nobody"])
    edges = draw(st.lists(st.tuples(ids, st.sampled_from([*LAYOUT_RELATIONS, "zzz"]), ids), max_size=20))
    return items, edges, draw(st.integers(0, 2**64 - 1))


@given(scenes())
def test_any_scene_gives_true_visible_boxes_on_the_canvas(scene):
    items, edges, seed = scene
    page = arrange(items, *edges, seed=seed)
    assert sorted(page) == sorted(item.id for item in items)
    for item in items:
        box = page[item.id].box
        if item.pinned and item.HasField("box"):
            assert box == item.box
            continue
        assert all(0 <= edge <= 1 and edge == round(edge, 4) for edge in (box.x0, box.y0, box.x1, box.y1))
        assert min(box.x1 - box.x0, box.y1 - box.y0) >= 0.04 - 1e-9
        assert (box.x1 - box.x0) * 4 / 3 / (box.y1 - box.y0) == pytest.approx(item.aspect, rel=0.015)


def test_a_page_does_not_depend_on_its_batch():
    requests = [
        request([hero("owl"), *(thing(f"tree{n}") for n in range(count))], ("owl", "under", "tree0"), seed=count)
        for count in range(6)
    ]

    async def together():
        return await asyncio.gather(*map(service().arrange_page, requests))

    assert asyncio.run(together()) == [asyncio.run(service().arrange_page(each)) for each in requests]


def test_seeds_give_different_pages():
    items = [hero("owl"), hero("dog"), thing("tree")]
    assert len({str(arrange(items, seed=seed)) for seed in range(8)}) > 1


def test_no_items_give_an_empty_page():
    assert arrange([], ("a", "on", "b")) == {}


def test_a_tower_of_cats_is_not_a_heap():
    names = [f"cat{number}" for number in range(20)]
    page = arrange(list(map(thing, names)), *((a, "on", b) for a, b in pairwise(names)))
    assert len({(p.box.x0, p.box.y0) for p in page.values()}) == 20


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        ([thing("owl", aspect=math.nan)], "aspect"),
        ([thing("owl", size=-1)], "size"),
        ([thing("owl", (0.5, 0.5, 0.4, 0.6))], "box"),
        ([thing("owl", (0.5, 0.5, math.inf, 0.6))], "box"),
        ([thing("owl"), thing("owl")], "same id"),
        ([thing(f"owl{number}") for number in range(65)], "limit"),
    ],
)
def test_bad_items_are_refused(items, cause):
    with pytest.raises(Refusal, match=cause):
        arrange(items)
