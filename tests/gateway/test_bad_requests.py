"""Bad input gets its canonical code and a message that names the cause, and the tale is unchanged."""

import pytest

from processes import BOAT, PUBLIC, Tale, refused
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import Box, CastMember, PenStroke

NAN, DOT = float("nan"), PenStroke(x=[1], y=[1])


@pytest.fixture(scope="module")
def tale(gateway):
    tale = Tale(gateway)
    tale.advance(text="A cat sat on a bench.")
    return tale


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"title": ""}, "title is empty"),
        ({"title": " \n"}, "title is empty"),
        ({"title": "x" * 201}, "the limit is 200"),
        ({"title": "a\0b"}, "control character"),
        ({"title": "The Sh1t Moon"}, "title has words"),
        ({"cast": [CastMember(kind="owl")] * 13}, "the limit is 12"),
        ({"cast": [CastMember(name="Pip")]}, "kind of cast member 1 is empty"),
        ({"cast": [CastMember(kind="owl", pronoun="it")]}, "pronoun"),
        ({"cast": [CastMember(kind="owl", name="Al"), CastMember(kind="cat", name="al")]}, "same name"),
        ({"cast": [CastMember(kind="owl", name="Bitch")]}, "cast member 1 has words"),
        ({"page_count": -1}, "page_count"),
        ({"page_count": 301}, "page_count"),
    ],
)
def test_create_tale(gateway, fields, words):
    with refused("INVALID_ARGUMENT", words):
        gateway.stub.CreateTale(api.CreateTaleRequest(**{"title": "Jam"} | fields), metadata=PUBLIC)


@pytest.mark.parametrize(
    ("call", "fields", "code", "words"),
    [
        ("AddDoodle", {}, "INVALID_ARGUMENT", "no strokes"),
        ("AddDoodle", {"strokes": [PenStroke()]}, "INVALID_ARGUMENT", "no points"),
        ("AddDoodle", {"strokes": [PenStroke(x=[0, NAN], y=[0, 1])]}, "INVALID_ARGUMENT", "NaN"),
        ("AddDoodle", {"strokes": [PenStroke(x=[float("inf")], y=[0])]}, "INVALID_ARGUMENT", "inf"),
        ("AddDoodle", {"strokes": [PenStroke(x=[0, 1], y=[0])]}, "INVALID_ARGUMENT", "2 x values and 1 y"),
        ("AddDoodle", {"strokes": [PenStroke(x=[0], y=[0], color_hex='"><')]}, "INVALID_ARGUMENT", "color_hex"),
        ("AddDoodle", {"strokes": [DOT] * 501}, "INVALID_ARGUMENT", "the limit is 500"),
        ("AddDoodle", {"strokes": [PenStroke(x=[0] * 20_001, y=[0] * 20_001)]}, "INVALID_ARGUMENT", "20,000"),
        ("AddDoodle", {"strokes": BOAT, "box": Box(x1=NAN, y1=1)}, "INVALID_ARGUMENT", "box"),
        ("AddDoodle", {"strokes": BOAT, "word": "a gun"}, "INVALID_ARGUMENT", "word has words"),
        ("RecognizeDoodle", {}, "INVALID_ARGUMENT", "no strokes"),
        ("AdvanceTale", {"text": "x" * 2001}, "INVALID_ARGUMENT", "the limit is 2,000"),
        ("AdvanceTale", {"text": "  "}, "INVALID_ARGUMENT", "text is empty"),
        ("AdvanceTale", {"text": "Hi.", "wish": "snow"}, "INVALID_ARGUMENT", "not both"),
        ("AdvanceTale", {"text": "Oh fuck."}, "INVALID_ARGUMENT", "text has words"),
        ("AdvanceTale", {"wish": "kill the cat"}, "INVALID_ARGUMENT", "wish has words"),
        ("AdvanceTale", {"after_page": 5}, "OUT_OF_RANGE", "after_page"),
        ("AdvanceTale", {"request_id": "x" * 129}, "INVALID_ARGUMENT", "request_id"),
        ("MoveCharacter", {"node_id": "n1"}, "INVALID_ARGUMENT", "box"),
        ("MoveCharacter", {"node_id": "nobody", "box": Box(x1=1, y1=1)}, "NOT_FOUND", "node_id"),
        ("RemoveCharacter", {"node_id": "nobody"}, "NOT_FOUND", "node_id"),
        ("GetPicture", {"page_number": 2}, "NOT_FOUND", "no page 2"),
        ("GetTale", {"page_token": "²"}, "INVALID_ARGUMENT", "page_token"),
        ("ShareTale", {"request_id": "a\0b"}, "INVALID_ARGUMENT", "request_id has a control character"),
        ("WatchTale", {"after_sequence": 9}, "OUT_OF_RANGE", "after_sequence"),
    ],
)
def test_calls_on_a_tale(tale, call, fields, code, words):
    before = tale.read()
    with refused(code, words):
        list(getattr(tale, call)(**fields))
    assert tale.read() == before


def test_an_unknown_tale(gateway, tale):
    with refused("NOT_FOUND", "no tale"):
        gateway.stub.GetTale(api.GetTaleRequest(tale_id="nothing"), metadata=tale.headers)


def test_bytes_that_are_no_request(gateway):
    with refused("INVALID_ARGUMENT", "not a valid CreateTaleRequest"):
        gateway.channel.unary_unary("/taletorium.v1.TaleService/CreateTale")(b"\xff\xff\xff")


def test_a_dot_and_a_straight_line_are_drawings_too(gateway):
    tale = Tale(gateway)
    for stroke in (DOT, PenStroke(x=[0, 5000], y=[3, 3])):
        tale.AddDoodle(strokes=[stroke])
    page = tale.advance(text="Pip looked.")
    assert sum(node.drawn_by_child and node.box.y1 > node.box.y0 for node in page.nodes) == 2
