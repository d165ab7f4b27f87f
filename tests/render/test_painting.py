"""A painted page is put together on a plain setting, so that every other pixel is the figures' doing."""

import math
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from taletorium.render.colorist.colorist import Colorist
from taletorium.render.painting.belonging import as_painted_at, as_shown
from taletorium.render.painting.files import as_jpeg
from taletorium.render.painting.page import compose
from taletorium.render.setting.scenery import Light, Scenery
from taletorium.shared import limits
from taletorium.v1.page_pb2 import Box, Node, Page, Setting, Stroke

NOON, NIGHT = Light((1, 1, 1), 1, -1), Light((0.45, 0.5, 0.8), 0.3, -1)
GREY, RED, BLUE = (200, 200, 200), "#d8403a", "#3b7dd8"
RING = Stroke(
    x=[round(127 + 127 * math.cos(n * math.pi / 8)) for n in range(17)],
    y=[round(127 + 127 * math.sin(n * math.pi / 8)) for n in range(17)],
)
WEDGE = Stroke(x=[0, 255, 0, 0], y=[0, 255, 255, 0])


def figure(color, left, strokes=(RING,), kind="bear", category="bear", **fields):
    """Its parts have their own colour, as a built figure's do."""
    parts = [Stroke(x=stroke.x, y=stroke.y, color_hex=color) for stroke in strokes]
    box = Box(x0=left, y0=0.5, x1=left + 0.25, y1=0.5 + 1 / 3)
    look = {"color_hex": color, "weight": 1, "aspect": 1, "strokes": parts}
    return Node(name=kind, kind=kind, category=category, box=box, **look, **fields)


@pytest.fixture(scope="module")
def paint():
    colorist = Colorist()

    def paint_page(*nodes, light=NOON, paper=GREY, ground="grass", overlay=None, place="", pause=lambda: None):
        scenery = Scenery(Image.new("RGB", (1024, 768), paper), overlay, light, ground)
        page = Page(nodes=nodes, setting=Setting(place=place))
        return np.asarray(compose(page, scenery, colorist.sprite, pause)).astype(int)

    return paint_page


def test_a_nearer_figure_hides_a_farther_ones_paint_and_lines(paint):
    far, near = figure(RED, 0.25), figure(BLUE, 0.375)
    where_the_far_line_runs = np.s_[490:530, 495:525]
    assert (paint(far, near)[where_the_far_line_runs] == paint(near)[where_the_far_line_runs]).all()
    assert (paint(near, far)[where_the_far_line_runs] != paint(near)[where_the_far_line_runs]).any()


def test_a_figure_looks_the_same_wherever_it_stands(paint):
    here, there = paint(figure(RED, 0.125)), paint(figure(RED, 0.625))
    assert (here[380:600, 120:392] == there[380:600, 632:904]).all()


def test_a_flip_and_a_mood_show(paint):
    def is_painted(picture, x):
        return tuple(picture[450, x]) != GREY

    plain, flipped = (paint(figure(RED, 0.25, [WEDGE], flipped=flipped)) for flipped in (False, True))
    assert [is_painted(picture, x) for picture in (plain, flipped) for x in (276, 492)] == [True, False, False, True]
    mouth = Stroke(x=[100, 160, 160, 100, 100], y=[100, 100, 160, 160, 100], color_hex="#000000", feature="mouth")
    assert paint(figure(RED, 0.25, expression=[mouth]))[512, 384].max() == 0


def test_only_one_who_stands_has_a_shadow_and_at_sea_a_sandbank(paint):
    standing, flying = figure(RED, 0.25), figure(RED, 0.25)
    flying.box.y0, flying.box.y1 = 0.1, 0.4
    below = np.s_[646, 384]
    assert paint(standing)[below].sum() < sum(GREY) - 30
    assert (paint(flying)[330:] == GREY).all()
    red, _, blue = paint(standing, paper=(40, 100, 200), ground="water")[640, 230]
    assert red > blue


def test_the_night_tints_things_more_than_characters_and_spares_the_moon(paint):
    def dimming(kind, category=""):
        node = figure("#e0a91b", 0.25, kind=kind, category=category or kind)
        return paint(node, light=NIGHT)[512, 384, 0] / paint(node)[512, 384, 0]

    assert dimming("table") < 0.7 < dimming("bear") < 0.9 < dimming("moon")
    assert dimming("starfish", "star") < 0.9 < dimming("star")


def test_a_black_figure_is_clear_on_a_black_night(paint):
    picture = paint(figure("#101010", 0.25), light=NIGHT, paper=(16, 16, 32))
    assert picture[512, 248:254].mean() > 60


def test_the_weather_falls_in_front_but_spares_a_character(paint):
    ball, bear = (
        paint(figure(RED, 0.25, kind=kind, category=kind), overlay=Image.new("RGBA", (1024, 768), "white"))
        for kind in ("ball", "bear")
    )
    assert (ball == 255).all()
    assert paint(figure(RED, 0.25))[512, 384, 1] + 20 < bear[512, 384, 1] < 160


def test_a_hill_is_of_its_ground_unless_the_text_colours_it(paint):
    hill = figure(RED, 0.25, kind="hill", category="mountain")
    assert paint(hill, paper=(250, 250, 255), ground="snow")[512, 384].min() > 200
    hill.stated_color_hex = RED
    assert paint(hill, paper=(250, 250, 255), ground="snow")[512, 384].min() < 120


def test_the_sea_is_not_painted_on_the_sea(paint):
    sea = figure(BLUE, 0.25, kind="sea", category="ocean")
    assert (paint(sea, place="sea", ground="water") == GREY).all()
    assert (paint(sea, place="town")[512, 384] != GREY).any()


def test_a_forest_is_left_out_of_a_forest_unless_it_is_needed(paint):
    forest, perched = figure(RED, 0.25, kind="forest", category="tree"), figure(BLUE, 0.25)
    childs = figure(RED, 0.25, kind="forest", category="tree", drawn_by_child=True)
    perched.box.y0, perched.box.y1 = 0.2, 0.52
    assert (paint(forest, place="forest") == GREY).all()
    for nodes, place in (([forest], "town"), ([childs], "forest"), ([forest, perched], "forest")):
        assert (paint(*nodes, place=place)[560, 384] != GREY).any()


@pytest.mark.parametrize(
    ("kind", "named", "painted", "is_shown"),
    [("barn", "farm", "farm", False), ("barn", "farm", "room", True), ("hill", "hill", "meadow", False)],
)
def test_a_doodle_of_the_place_is_left_out_only_where_that_place_is_painted(kind, named, painted, is_shown):
    page = Page(nodes=[figure(RED, 0.25, kind=kind, category=kind)], setting=Setting(place=named))
    assert (as_shown(page.nodes[0], as_painted_at(painted, page)) is not None) == is_shown
    assert page.setting.place == named


def test_a_river_runs_from_edge_to_edge_unless_someone_would_be_in_it(paint):
    river, bystander = figure(BLUE, 0.1, kind="river", category="river"), figure(RED, 0.6)
    river.box.y0, river.box.y1 = 0.75, 0.9
    assert (paint(river)[634, [0, -1], 0] < 120).all()
    assert (paint(river, bystander)[634, [0, -1]] == GREY).all()


def test_a_page_gives_way_at_every_figure(paint):
    pauses = []
    paint(*[figure(RED, 0.25)] * 5, pause=lambda: pauses.append(1))
    assert len(pauses) >= 5


def test_the_densest_scribble_keeps_its_pen_and_gives_way_often(paint):
    x, y = np.random.default_rng(0).integers(256, size=(2, limits.POINTS))
    pauses = []
    picture = paint(figure(RED, 0.25, [Stroke(x=x, y=y)], drawn_by_child=True), pause=lambda: pauses.append(1))
    assert np.abs(picture[512, 384] - list(bytes.fromhex(RED[1:]))).max() < 20
    assert len(pauses) > 40


def test_even_noise_fits_a_books_allowance():
    noise = np.random.default_rng(0).integers(256, size=(768, 1024, 3), dtype=np.uint8)
    assert len(file := as_jpeg(Image.fromarray(noise))) <= limits.JPEG_BYTES
    assert Image.open(BytesIO(file)).size == (1024, 768)


points = st.lists(st.tuples(st.integers(0, 255), st.integers(0, 255)), min_size=1, max_size=12)
strokes = points.map(lambda line: Stroke(x=[x for x, _ in line], y=[y for _, y in line]))
spans = st.tuples(st.floats(0, 0.9), st.floats(0.001, 1)).map(lambda span: (span[0], min(1, sum(span))))


@settings(max_examples=25)
@given(st.lists(strokes, min_size=1, max_size=4), spans, spans, st.booleans(), st.sampled_from(["grass", "water"]))
def test_any_drawing_in_any_box_shows(paint, drawing, across, down, by_child, ground):
    box = Box(x0=across[0], x1=across[1], y0=down[0], y1=down[1])
    aspect = 4 / 3 * (box.x1 - box.x0) / (box.y1 - box.y0)
    look = {"strokes": drawing, "aspect": aspect, "weight": 1, "color_hex": RED, "drawn_by_child": by_child}
    node = Node(kind="<zorble> ☃", category="placeholder", box=box, **look)
    assert (paint(node, ground=ground) != GREY).any()
