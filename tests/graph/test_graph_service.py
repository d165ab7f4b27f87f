import re

import pytest
from graph_helpers import Tale
from hypothesis import given
from hypothesis import strategies as st

from taletorium.graph.service import GraphService
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving import Scheduler
from taletorium.v1.graph_pb2 import ReadPageRequest
from taletorium.v1.page_pb2 import CastMember, Node

WORDS = """the a no three 40 Pip Zoë Mr. Fox THE owl owls boat piece of top in on into like and , . ! ? " ' “ ” ; 's
he she it they I you her one other each said turned became sat was not held named who red little forest night rain 🐉"""
tale_words = st.lists(st.sampled_from([*WORDS.split(), "\n"]), max_size=40).map(" ".join)
any_text = st.text(max_size=200)
any_word = st.text(min_size=1, max_size=20).filter(str.strip)


def check_page(page):
    assert len(set(page.ids)) == len(page.ids)
    assert sum(not node.drawn_by_child for node in page.nodes) <= 12
    assert all(edge.subject != edge.object and edge.relation for edge in page.response.edges)
    for node in page.nodes:
        assert node.kind and node.name and re.fullmatch("#[0-9a-f]{6}", node.color_hex)
        assert all(0 <= span.start < span.end <= len(page.text) for span in node.mentions)


@given(st.lists(tale_words | any_text, min_size=1, max_size=3))
def test_any_text_gives_a_sound_page(pages):
    tale = Tale()
    for text in pages:
        check_page(tale.read(text))


@given(any_word, any_word, any_word, tale_words)
def test_any_name_and_kind_can_be_cast_or_drawn(name, kind, drawn, text):
    page = Tale((name, kind, "")).read(f"{name} the {kind} saw a {drawn}. {text}", drawn={"d1": drawn})
    check_page(page)
    assert page.nodes


@given(tale_words)
def test_a_page_reads_the_same_twice(text):
    assert Tale(seed=5).read(text).response == Tale(seed=5).read(text).response


@pytest.mark.parametrize("piece", ["a cat and ", "cat of the ", "Ab ", '"', "'a ", "x", "who saw a dog ", "one of "])
def test_a_full_page_of_one_thing_is_read(piece):
    check_page(Tale().read((piece * 2000)[:2000]))


async def test_the_service_answers_through_its_queue():
    service = GraphService(Scheduler())
    service.load()
    response = await service.read_page(ReadPageRequest(text="It was late. An owl sat on a bench."))
    assert [staged.sentence for staged in response.stage] == ["An owl sat on a bench."] * 2
    assert [staged.is_character for staged in response.stage] == [True, False]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (ReadPageRequest(text="a" * 2001), "text has 2,001 characters"),
        (ReadPageRequest(cast=[CastMember(kind="owl")] * 13), "cast has 13 members"),
        (ReadPageRequest(cast=[CastMember(name="Pip")]), "a cast member has no kind"),
        (ReadPageRequest(drawn=[Node(kind="boat")]), "a drawing has no id"),
    ],
)
async def test_bad_input_is_refused_with_its_cause(request_, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        await GraphService(Scheduler()).read_page(request_)
    assert refusal.value.code is Code.INVALID_ARGUMENT
