import io
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from taletorium.render.description import describe
from taletorium.render.silhouette import silhouette
from taletorium.render.svg import page_svg
from taletorium.shared import limits
from taletorium.v1.page_pb2 import Box, Node, Page, Setting, Stroke

SQUARE = Stroke(x=[0, 255, 255, 0, 0], y=[0, 0, 255, 255, 0])
MIDDLE = Box(x0=0.25, y0=0.25, x1=0.75, y1=0.75)


def picture(page):
    return bytes(resvg_py.svg_to_bytes(svg_string=page_svg(page), width=1024, height=768))


def pixel(page, x, y):
    return Image.open(io.BytesIO(picture(page))).convert("RGB").getpixel((round(x * 1024), round(y * 768)))


@given(st.text(st.sampled_from("<>&\"'/ ab=é]!-"), min_size=1))
def test_a_users_words_stay_text(words):
    node = Node(id="n1", name=words, kind=words, category="placeholder", box=MIDDLE, strokes=[SQUARE], weight=1)
    svg = ElementTree.fromstring(page_svg(Page(text=words, nodes=[node])))
    assert [svg.findtext(path) for path in ("{*}g/{*}title", "{*}g/{*}text")] == [words] * 2
    assert svg.findtext("{*}desc") == describe(Page(nodes=[node]))


def test_strokes_are_stretched_to_the_box_and_mirrored_when_flipped():
    node = Node(box=MIDDLE, strokes=[Stroke(x=[0, 0], y=[0, 255])], color_hex="#aa0000", weight=1, drawn_by_child=True)
    assert pixel(Page(nodes=[node]), 0.25, 0.7) == (170, 0, 0)
    node.flipped = True
    assert pixel(Page(nodes=[node]), 0.75, 0.7) == (170, 0, 0) != pixel(Page(nodes=[node]), 0.25, 0.7)


def test_a_doodle_hides_the_lines_behind_it():
    behind = Node(box=MIDDLE, strokes=[Stroke(x=[0, 255], y=[0, 255])], color_hex="#000000", weight=2)
    front = Node(box=MIDDLE, strokes=[SQUARE], color_hex="#0000aa", weight=1)
    assert pixel(Page(nodes=[front, behind]), 0.5, 0.5) == (0, 0, 0)
    assert pixel(Page(nodes=[behind, front]), 0.5, 0.5) == pixel(Page(nodes=[front]), 0.5, 0.5)


def test_night_is_darker_than_day():
    assert sum(pixel(Page(setting=Setting(time="night")), 0.5, 0.01)) < sum(pixel(Page(), 0.5, 0.01))


def test_it_does_not_rain_indoors():
    wet, dry = (Setting(place="kitchen", weather=weather) for weather in ("rain", ""))
    assert picture(Page(setting=wet)) == picture(Page(setting=dry)) != picture(Page())


def test_an_outline_of_several_strokes_with_gaps_is_filled():
    sides = [([15, 240], [0, 0]), ([255, 255], [15, 240]), ([240, 15], [255, 255]), ([0, 0], [240, 15])]
    node = Node(box=MIDDLE, strokes=[Stroke(x=x, y=y) for x, y in sides], color_hex="#aa0000", weight=1)
    red, green, _ = pixel(Page(nodes=[node]), 0.5, 0.5)
    assert red > green + 50


def test_the_ground_closes_a_mountain_but_not_a_zigzag():
    node = Node(category="mountain", box=MIDDLE, strokes=[Stroke(x=[0, 128, 255], y=[255, 0, 255])], weight=1)
    assert pixel(Page(nodes=[node]), 0.5, 0.5) != pixel(Page(), 0.5, 0.5)
    node.category = "zigzag"
    assert pixel(Page(nodes=[node]), 0.5, 0.5) == pixel(Page(), 0.5, 0.5)


def test_a_childs_black_pen_is_filled_with_paper_and_a_red_one_with_red():
    patch = Stroke(x=[20, 90, 90, 20, 20], y=[20, 20, 90, 90, 20], color_hex="#dd0000")
    page = Page(nodes=[Node(box=MIDDLE, strokes=[patch, SQUARE], color_hex="#3b3236", weight=1, drawn_by_child=True)])
    assert min(pixel(page, 0.6, 0.6)) > 240
    red, green, _ = pixel(page, 0.35, 0.35)
    assert red > green + 50


def test_dark_skin_is_dark():
    face = Stroke(x=SQUARE.x, y=SQUARE.y, color_hex="#7a3000")
    assert sum(pixel(Page(nodes=[Node(category="person", box=MIDDLE, strokes=[face], weight=1)]), 0.5, 0.5)) < 360


def test_an_expression_stands_in_for_the_resting_face():
    smile, frown = (Stroke(x=[0, 255], y=[y, y], color_hex="#110000", feature="mouth") for y in (51, 204))
    node = Node(box=MIDDLE, strokes=[SQUARE, smile], weight=2)
    assert pixel(Page(nodes=[node]), 0.5, 0.35) == (17, 0, 0)
    node.expression.append(frown)
    assert pixel(Page(nodes=[node]), 0.5, 0.65) == (17, 0, 0) != pixel(Page(nodes=[node]), 0.5, 0.35)


def test_a_stored_doodle_keeps_its_wash_though_its_kind_has_a_figure():
    open_outline = Stroke(x=[0, 255, 255, 0, 0], y=[0, 0, 255, 255, 20])
    node = Node(kind="cat", category="cat", box=MIDDLE, strokes=[open_outline], color_hex="#aa0000", weight=1)
    red, green, _ = pixel(Page(nodes=[node]), 0.5, 0.5)
    assert red > green + 50


def test_a_thing_with_a_drawing_has_no_word_on_it():
    node = Node(kind="heart", category="placeholder", box=MIDDLE, strokes=[SQUARE], weight=1)
    assert "<text" not in page_svg(Page(nodes=[node]))


@pytest.mark.parametrize("points", [[[5, 5]], [[5, 5], [5, 5]], [[0, 0], [90, 40]], [[0, 0], [0, 90], [0, 10]]])
def test_a_dot_or_a_straight_line_encloses_nothing(points):
    assert silhouette([np.array(points, dtype=float)]) == []


def test_the_largest_scribble_has_one_small_silhouette():
    lines = np.random.default_rng(0).uniform(0, 255, (limits.STROKES, limits.POINTS // limits.STROKES, 2))
    (outline,) = silhouette(list(lines))
    assert len(outline) < 100


@given(st.lists(st.lists(st.tuples(st.integers(0, 255), st.integers(0, 255)), min_size=1), min_size=1))
def test_any_silhouette_stays_by_its_lines(strokes):
    for outline in silhouette([np.array(points, dtype=float) for points in strokes]):
        assert -20 < outline.min() <= outline.max() < 275


@pytest.mark.parametrize(
    ("place", "is_drawing", "has_patch"),
    [("sea", False, False), ("beach", False, False), ("forest", False, True), ("sea", True, True)],
)
def test_there_is_no_patch_of_sea_on_the_sea(place, is_drawing, has_patch):
    strokes, setting = [SQUARE, Stroke(x=[10, 60], y=[200, 200])], Setting(place=place)
    sea = Node(category="ocean", box=MIDDLE, strokes=strokes, weight=1, color_hex="#aa0000", drawn_by_child=is_drawing)
    page, empty = Page(nodes=[sea], setting=setting), Page(setting=setting)
    assert (pixel(page, 0.5, 0.4) != pixel(empty, 0.5, 0.4)) == has_patch
    assert pixel(page, 0.3, 0.642) != pixel(empty, 0.3, 0.642)
