from xml.etree.ElementTree import Element

import pytest

from taletorium.layout.window import ROOMS
from taletorium.render.backdrop import PLACES, draw_backdrop, draw_shadows, shown_setting
from taletorium.v1.page_pb2 import Box, Node, Page, Setting


def colors(**setting):
    svg = Element("svg")
    draw_backdrop(svg, Setting(**setting))
    return [color for shape in svg for color in (shape.get("fill"), shape.get("stroke")) if color not in (None, "none")]


@pytest.mark.parametrize("place", PLACES)
def test_every_backdrop_is_pale_in_any_weather(place):
    for weather in ("", "rain", "snow", "wind", "fog", "storm"):
        for time in ("", "evening", "night"):
            assert min(min(bytes.fromhex(color[1:])) for color in colors(place=place, weather=weather, time=time)) > 160


def test_an_unknown_place_is_a_meadow():
    assert colors(place="nowhere") == colors() != colors(place="forest")


def test_only_what_stands_on_the_ground_has_a_shadow():
    boxes = {"bench": (0.4, 0.7, 0.7, 0.9), "cat": (0.5, 0.6, 0.6, 0.8), "sun": (0.1, 0.1, 0.2, 0.25)}
    nodes = [Node(box=Box(x0=x0, y0=y0, x1=x1, y1=y1)) for x0, y0, x1, y1 in boxes.values()]
    svg = Element("svg")
    draw_shadows(svg, Page(nodes=nodes))
    assert [round(int(shadow.get("cy")) / 768, 1) for shadow in svg] == [0.9]


@pytest.mark.parametrize(
    ("kinds", "place", "shown"),
    [
        (["mermaid", "crab", "fish"], "", "underwater"),
        (["mermaid", "owl"], "", "beach"),
        (["mermaid", "sun"], "", "beach"),
        (["mermaid"], "forest", "forest"),
        (["owl", "bed"], "", "room"),
        (["owl", "bed", "tree"], "", ""),
        (["owl", "fish"], "", ""),
        (["owl"], "shop", "shop"),
        (["owl", "house"], "shop", "street"),
    ],
)
def test_the_backdrop_suits_the_doodles(kinds, place, shown):
    page = Page(nodes=[Node(kind=kind, category=kind) for kind in kinds], setting=Setting(place=place))
    assert shown_setting(page).place == shown


def test_a_childs_drawing_does_not_change_the_place():
    assert shown_setting(Page(nodes=[Node(kind="bed", category="bed", drawn_by_child=True)])).place == ""


def test_the_window_is_where_the_layout_puts_the_moon():
    windows = {name: entry for name, place in PLACES.items() for entry in place.scenery if entry.startswith("window")}
    assert windows == dict.fromkeys(ROOMS, "window 790 290 1")
