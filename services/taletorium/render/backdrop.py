"""The quiet place behind a page's doodles. It stays pale, so that every line shows."""

from random import Random
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from taletorium.shared.strokes import HORIZON_SHARE
from taletorium.v1.page_pb2 import Setting

WIDTH, HEIGHT = 1024, 768
HORIZON = round(HORIZON_SHARE * HEIGHT)

DAY_SKY, GRASS, SAND, WATER, SNOW = "#eaf4fb", "#e9f2da", "#f7ecd0", "#d3e9f5", "#fbfdff"
SKIES = {"morning": "#fdf3df", "evening": "#fbe3d3", "night": "#c3c9e8", "rain": "#dde4ea", "storm": "#ccd3dc"}
SNOWY_SKY = "#d9e6f2"

HILLS = f"M0 {HORIZON}q{WIDTH // 4} -36 {WIDTH // 2} -6t{WIDTH // 2} -12V{HEIGHT}H0z"
LEVEL = f"M0 {HORIZON - 10}H{WIDTH}V{HEIGHT}H0z"
WAVES = f"M0 {HORIZON - 20}{'q32 22 64 0' * 16}V{HEIGHT}H0z"
STRIP = f"M0 {HORIZON - 70}H{WIDTH}v90H0z"
SKIRTING = f"M0 {HORIZON - 34}H{WIDTH}v30H0z"
TREETOPS = f"M-20 {HORIZON + 20}v-90{'q30 -90 84 -20q50 -50 72 20' * 7}v90z"
STALACTITES = f"M0 0v50{'l40 60 36 -64 50 26 40 -34 30 44 60 -32' * 4}V0z"


class Place(NamedTuple):
    ground: str = GRASS
    outline: str = HILLS
    # What stands in for the sky where no weather is seen.
    wall: str = ""
    # A far-off shape behind the ground, and its colour.
    distance: tuple[str, str] | None = None
    is_starry: bool = False


_PLACES = {
    "sea ocean lake": Place(WATER, WAVES),
    "underwater seabed": Place(SAND, wall="#cbe8f0"),
    "beach seaside shore island": Place(SAND, distance=(STRIP, WATER)),
    "desert": Place(SAND),
    "street town market": Place("#efe4d6"),
    "forest jungle": Place(distance=(TREETOPS, "#d9ead3")),
    "kitchen room bedroom hall attic cellar shop school": Place("#ecdcc4", LEVEL, "#fbf3e4", (SKIRTING, "#fffdf8")),
    "cave": Place("#e2dad2", wall="#ebe7e8", distance=(STALACTITES, "#d8d2d6")),
    "moon space": Place("#e9e9ee", wall="#b9bfe3", is_starry=True),
}
PLACES = {name: place for names, place in _PLACES.items() for name in names.split()}


def draw_backdrop(svg: Element, setting: Setting) -> None:
    place = PLACES.get(setting.place, Place())
    weather, is_night = "" if place.wall else setting.weather, setting.time == "night"
    SubElement(svg, "rect", width=str(WIDTH), height=str(HEIGHT), fill=place.wall or _sky(setting))
    if place.is_starry or (is_night and not place.wall):
        _scatter(svg, "h0", count=36, bottom=HORIZON - 40, color="#fffbe3", width=6)
    ground = SNOW if weather == "snow" and place.ground != WATER else place.ground
    for outline, color in filter(None, [place.distance, (place.outline, ground)]):
        SubElement(svg, "path", d=outline, fill=color)
        if is_night and not place.is_starry:
            SubElement(svg, "path", d=outline, fill=SKIES["night"], opacity="0.3")
    if weather in ("rain", "storm"):
        _scatter(svg, "l-7 20", count=60, bottom=HEIGHT, color="#a9c3d9", width=3)
    if weather == "snow":
        _scatter(svg, "h0", count=60, bottom=HORIZON, color="#ffffff", width=11)


def _sky(setting: Setting) -> str:
    if setting.time == "night":
        return SKIES["night"]
    return SKIES.get(setting.weather) or SKIES.get(setting.time, SNOWY_SKY if setting.weather == "snow" else DAY_SKY)


def _scatter(svg: Element, mark: str, count: int, bottom: int, color: str, width: int) -> None:
    """Stars, raindrops or snowflakes, which keep their places from page to page."""
    random = Random(mark)
    marks = "".join(f"M{random.randrange(WIDTH)} {random.randrange(bottom)}{mark}" for _ in range(count))
    SubElement(svg, "path", {"d": marks, "stroke": color, "stroke-width": str(width), "stroke-linecap": "round"})
