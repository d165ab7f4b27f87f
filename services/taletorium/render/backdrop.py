"""The quiet sky and ground behind a page's doodles. They stay pale, so that every line shows."""

from random import Random
from xml.etree.ElementTree import Element, SubElement

from taletorium.v1.page_pb2 import Setting

WIDTH, HEIGHT = 1024, 768
HORIZON = round(0.6 * HEIGHT)

DAY_SKY, GRASS, SNOW = "#eaf4fb", "#e9f2da", "#fbfdff"
SKIES = {"morning": "#fdf3df", "evening": "#fbe3d3", "night": "#c3c9e8", "rain": "#dde4ea", "storm": "#ccd3dc"}
GROUNDS = {
    "#d3e9f5": {"sea", "ocean", "lake"},
    "#f7ecd0": {"beach", "desert", "seaside", "shore", "island"},
    "#efe4d6": {"kitchen", "room", "bedroom", "hall", "attic", "cellar", "cave", "shop", "street", "town", "market"},
}


def draw_backdrop(svg: Element, setting: Setting) -> None:
    is_night = setting.time == "night"
    sky = SKIES["night"] if is_night else SKIES.get(setting.weather) or SKIES.get(setting.time, DAY_SKY)
    ground = next((color for color, places in GROUNDS.items() if setting.place in places), GRASS)
    SubElement(svg, "rect", width=str(WIDTH), height=str(HEIGHT), fill=sky)
    if is_night:
        _scatter(svg, "h0", count=36, bottom=HORIZON - 40, color="#fffbe3", width=6)
    hills = f"M0 {HORIZON}q{WIDTH // 4} -36 {WIDTH // 2} -6t{WIDTH // 2} -12V{HEIGHT}H0z"
    SubElement(svg, "path", d=hills, fill=SNOW if setting.weather == "snow" else ground)
    if is_night:
        SubElement(svg, "path", d=hills, fill=SKIES["night"], opacity="0.3")
    if setting.weather in ("rain", "storm"):
        _scatter(svg, "l-7 20", count=60, bottom=HEIGHT, color="#a9c3d9", width=3)
    if setting.weather == "snow":
        _scatter(svg, "h0", count=60, bottom=HORIZON, color="#ffffff", width=11)


def _scatter(svg: Element, mark: str, count: int, bottom: int, color: str, width: int) -> None:
    """Stars, raindrops or snowflakes, which keep their places from page to page."""
    random = Random(mark)
    marks = "".join(f"M{random.randrange(WIDTH)} {random.randrange(bottom)}{mark}" for _ in range(count))
    SubElement(svg, "path", {"d": marks, "stroke": color, "stroke-width": str(width), "stroke-linecap": "round"})
