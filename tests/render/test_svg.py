import io
from xml.etree import ElementTree

import resvg_py
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from taletorium.render.svg import page_svg
from taletorium.v1.page_pb2 import Box, Node, Page, Setting, Stroke

SQUARE = Stroke(x=[0, 255, 255, 0, 0], y=[0, 0, 255, 255, 0])
MIDDLE = Box(x0=0.25, y0=0.25, x1=0.75, y1=0.75)


def pixel(page, x, y):
    png = resvg_py.svg_to_bytes(svg_string=page_svg(page), width=1024, height=768)
    return Image.open(io.BytesIO(bytes(png))).convert("RGB").getpixel((round(x * 1024), round(y * 768)))


@given(st.text(st.sampled_from("<>&\"'/ ab=é]!-"), min_size=1))
def test_a_users_words_stay_text(words):
    node = Node(id="n1", name=words, kind=words, category="placeholder", box=MIDDLE, strokes=[SQUARE], weight=1)
    svg = ElementTree.fromstring(page_svg(Page(text=words, nodes=[node])))
    assert [svg.findtext(path) for path in ("{*}desc", "{*}g/{*}title", "{*}g/{*}text")] == [words] * 3


def test_strokes_are_stretched_to_the_box_and_mirrored_when_flipped():
    node = Node(box=MIDDLE, strokes=[Stroke(x=[0, 0], y=[0, 255])], color_hex="#aa0000", weight=1)
    assert pixel(Page(nodes=[node]), 0.25, 0.7) == (170, 0, 0)
    node.flipped = True
    assert pixel(Page(nodes=[node]), 0.75, 0.7) == (170, 0, 0) != pixel(Page(nodes=[node]), 0.25, 0.7)


def test_a_doodle_hides_the_lines_behind_it():
    behind = Node(box=MIDDLE, strokes=[Stroke(x=[0, 255], y=[0, 255])], color_hex="#000000", weight=2)
    front = Node(box=MIDDLE, strokes=[SQUARE], color_hex="#0000aa", weight=1)
    assert pixel(Page(nodes=[front, behind]), 0.5, 0.5) == (0, 0, 0)
    assert min(pixel(Page(nodes=[behind, front]), 0.5, 0.5)) > 150


def test_night_is_darker_than_day():
    assert sum(pixel(Page(setting=Setting(time="night")), 0.5, 0.01)) < sum(pixel(Page(), 0.5, 0.01))
