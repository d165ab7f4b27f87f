"""The quiet place behind a page's doodles. It stays pale, so that every line shows."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from xml.etree.ElementTree import Element, SubElement

from taletorium.shared.catalogue import built_as, figure_of
from taletorium.shared.strokes import HORIZON_SHARE
from taletorium.v1.page_pb2 import Box, Node, Page, Setting

WIDTH, HEIGHT = 1024, 768
HORIZON = round(HORIZON_SHARE * HEIGHT)

SKIES = {"morning": "#fdf3df", "evening": "#fbe3d3", "night": "#c3c9e8", "rain": "#dde4ea", "storm": "#ccd3dc"}
SNOWY_SKY, SNOW, FOG = "#d9e6f2", "#fbfdff", "#eef1f3"
CLOUDS = "cloud 150 130 1 560 84 .6 850 180 .8"
RAIN_CLOUDS = "cloud 90 90 1.4 330 70 1.1 620 96 1.5 920 76 1.3"


@dataclass(frozen=True)
class Place:
    scenery: list[str]
    sky: str = "#e4f1fb"
    shadow: str = "#cfe0b4"
    wall: str = ""
    is_starry: bool = False
    sandbank: str = ""
    paints: Sequence[str] = ()


_TABLES = tomllib.loads(Path(__file__).with_name("backdrops.toml").read_text(encoding="utf-8"))
PLACES = {name: Place(**place) for names, place in _TABLES["places"].items() for name in names.split(" ")}


def shown_setting(page: Page) -> Setting:
    place = page.setting.place or _likely_place(page)
    if place in _TABLES["clues"]["buildings"] and any(node.category == "house" for node in page.nodes):
        place = "street"
    return Setting(place=place, time=page.setting.time, weather=page.setting.weather)


def _likely_place(page: Page) -> str:
    """Until the text names a place, a bed is in a room and a mermaid is under the sea."""
    clues, nodes = _TABLES["clues"], [node for node in page.nodes if not node.drawn_by_child]
    creatures = {figure_of(node.drawn_as or node.kind) for node in nodes} - {None}
    is_outdoors = page.setting.weather or any(node.category in clues["outdoors"] for node in nodes)
    doodles = {built_as(node.drawn_as or node.kind, node.category) or node.category for node in nodes}
    if not creatures.isdisjoint(clues["sea_creatures"]):
        can_all_dive = creatures <= {*clues["sea_creatures"], *clues["swimmers"]}
        return "underwater" if can_all_dive and not is_outdoors else "beach"
    return "" if is_outdoors or doodles.isdisjoint(clues["indoors"]) else "room"


def is_painted(node: Node, setting: Setting) -> bool:
    """Whether the backdrop has the node's water or sand already."""
    return node.category in _place(setting).paints and not node.drawn_by_child


def _place(setting: Setting) -> Place:
    return PLACES.get(setting.place, PLACES[""])


def draw_backdrop(svg: Element, setting: Setting) -> None:
    place = _place(setting)
    weather, is_night = "" if place.wall else setting.weather, setting.time == "night"
    SubElement(svg, "rect", width=str(WIDTH), height=str(HEIGHT), fill=place.wall or _sky(setting, place))
    if place.is_starry or (is_night and not place.wall and weather not in ("rain", "storm")):
        _scatter(svg, "h0", count=36, bottom=HORIZON - 40, color="#fffbe3", width=6)
    clouds = [RAIN_CLOUDS] if weather in ("rain", "storm") else [] if place.wall or is_night else [CLOUDS]
    for entry in (*clouds, *place.scenery):
        _draw_scenery(svg, entry, setting, place)
    if weather in ("rain", "storm"):
        _scatter(svg, "l-7 20", count=60, bottom=HEIGHT, color="#a9c3d9", width=3)
    if weather == "snow":
        _scatter(svg, "h0", count=60, bottom=HORIZON, color="#ffffff", width=11)
    if weather == "wind":
        _scatter(svg, "q50 -14 100 0t60 -10q4 -24 -20 -18", count=5, bottom=HORIZON - 60, color="#ffffff", width=4)


def draw_shadows(svg: Element, page: Page) -> None:
    place = _place(shown_setting(page))
    for node in standing_nodes(page):
        box, is_ashore = node.box, place.sandbank and not floats(node)
        color = _in_this_light(place.sandbank if is_ashore else place.shadow, page.setting, place)
        radius = (0.8 if is_ashore else 0.46) * (box.x1 - box.x0) * WIDTH
        shape = {
            "cx": (box.x0 + box.x1) / 2 * WIDTH,
            "cy": box.y1 * HEIGHT - 3,
            "rx": radius,
            "ry": min(radius / 5, 22),
        }
        SubElement(svg, "ellipse", {name: f"{value:.0f}" for name, value in shape.items()}, fill=color)


def standing_nodes(page: Page) -> list[Node]:
    """Those on the ground, but for any that rests on another or lies flat."""

    def stands(box: Box) -> bool:
        is_borne = any(bears(other.box, box) for other in page.nodes)
        return box.y1 > HORIZON_SHARE + 0.04 and box.y0 < box.y1 - (box.x1 - box.x0) / 2 and not is_borne

    return [node for node in page.nodes if stands(node.box)]


def floats(node: Node) -> bool:
    return node.category in _TABLES["afloat"]


def bears(other: Box, box: Box) -> bool:
    """Under its middle, or at the hand of someone much taller."""
    reach = (box.x1 - box.x0) / 2 if box.y1 - box.y0 < 0.6 * (other.y1 - other.y0) else 0
    return other.x0 - reach < (box.x0 + box.x1) / 2 < other.x1 + reach and other.y0 < box.y1 < other.y1


def _draw_scenery(svg: Element, entry: str, setting: Setting, place: Place) -> None:
    name, *numbers = entry.split()
    copies = zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True) if numbers else [("0", "0", "1")]
    for x, y, scale in copies:
        for part in _TABLES["shapes"][name]:
            color, outline = part.split(" ", 1)
            color = _sky(setting, place) if color == "sky" else _in_this_light(color, setting, place)
            paint = {"fill": color} if outline.endswith("z") else _pen(color, 4)
            SubElement(svg, "path", paint, d=outline, transform=f"translate({x} {y}) scale({scale})")


def _sky(setting: Setting, place: Place) -> str:
    if setting.time == "night" or place.wall:
        return SKIES.get(setting.time, place.sky)
    weathers = {**SKIES, "snow": SNOWY_SKY, "fog": FOG}
    return weathers.get(setting.weather) or SKIES.get(setting.time, place.sky)


def _in_this_light(color: str, setting: Setting, place: Place) -> str:
    """Snow and fog whiten the scenery, and the night and the rain dim it."""
    if place.is_starry:
        return color
    if not place.wall:
        veil, share = {"snow": (SNOW, 0.7), "fog": (FOG, 0.55)}.get(setting.weather, (_sky(setting, place), 0.0))
        color = _mixed(color, veil, 0.3 if setting.weather in ("rain", "storm") else share)
    return _mixed(color, SKIES["night"], (0.2 if place.wall else 0.42) * (setting.time == "night"))


def _mixed(color: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(color[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def _pen(color: str, width: int) -> dict[str, str]:
    return {"fill": "none", "stroke": color, "stroke-width": str(width), "stroke-linecap": "round"}


def _scatter(svg: Element, mark: str, count: int, bottom: int, color: str, width: int) -> None:
    """Stars, raindrops, snowflakes or gusts, which keep their places from page to page."""
    random = Random(mark)
    marks = "".join(f"M{random.randrange(WIDTH)} {random.randrange(bottom)}{mark}" for _ in range(count))
    SubElement(svg, "path", _pen(color, width), d=marks)
