"""One node as SVG: a wash that hides what is behind it, and then its lines."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.colorist.sprite import has_parts
from taletorium.render.silhouette import Line, silhouette
from taletorium.shared.catalogue import PLACEHOLDER, built_as
from taletorium.shared.faces import shown_strokes
from taletorium.shared.strokes import GRID
from taletorium.v1.page_pb2 import Node, Stroke

INK, PAPER = "#3b3236", "#fffdf7"
# How much of its colour a wash has. Skin, hair and clothes need the most, to read as dark or fair.
PEN_WASH, NODE_WASH, PART_WASH = 0.3, 0.6, 0.76
PALEST_PEN, PALEST_LINE, LINE_SHADE = 0.6, 0.5, 0.34
GREYEST_PEN = 40  # the spread of red, green and blue below which a pen is a pencil
MOST_PENS = 8
ROUND_PEN = {"stroke-linecap": "round", "stroke-linejoin": "round"}
# People leave the bottom of these open, for the ground to close.
OPEN_BELOW = frozenset({"barn", "cactus", "castle", "church", "house", "mountain", "palm tree", "skyscraper", "tree"})


class PenLine(NamedTuple):
    points: Line
    color: str
    width: float


def draw_doodle(svg: Element, node: Node, without_patch: bool = False) -> None:
    """Without its patch, the sea is a few ripples and a beach is its shells."""
    group = SubElement(svg, "g", {"data-node": node.id} | ROUND_PEN)
    SubElement(group, "title").text = node.name
    strokes = strokes_of(node, without_patch)
    lines = [line_of(stroke, node) for stroke in strokes]
    in_parts = without_patch or has_parts(node)
    for outline, color in _part_washes(node, strokes, lines) if in_parts else _pen_washes(node, lines):
        SubElement(group, "path", d=path_of(outline), fill=color)
    draw_lines(group, pen_lines(node, strokes, LINE_SHADE))
    draw_label(group, node)


def strokes_of(node: Node, without_patch: bool) -> list[Stroke]:
    return [stroke for stroke in shown_strokes(node) if not (without_patch and _is_patch(stroke))]


def pen_lines(node: Node, strokes: list[Stroke], shade: float) -> list[PenLine]:
    """`shade` is how much darker a line is than its colour. A child's keeps its pen's."""
    side = max((node.box.x1 - node.box.x0) * WIDTH, (node.box.y1 - node.box.y0) * HEIGHT)
    width = node.weight * min(4.6, 1.3 + side / 110)
    return [PenLine(line_of(stroke, node), _line_color(stroke, node, shade), width) for stroke in strokes]


def draw_lines(group: Element, lines: list[PenLine]) -> None:
    for line in lines:
        pen = {"stroke": line.color, "stroke-width": f"{line.width:.1f}"}
        SubElement(group, "path", {"d": path_of(line.points), "fill": "none"} | pen)


def _is_patch(stroke: Stroke) -> bool:
    return (stroke.x[0], stroke.y[0]) == (stroke.x[-1], stroke.y[-1]) and max(stroke.x) - min(stroke.x) > GRID / 2


def _line_color(stroke: Stroke, node: Node, shade: float) -> str:
    color = _color(stroke, node)
    if stroke.feature:
        return color
    return _dark(color, PALEST_PEN) if node.drawn_by_child else _dark(_blend(color, 0, shade), PALEST_LINE)


def _part_washes(node: Node, strokes: list[Stroke], lines: list[Line]) -> Iterator[tuple[Line, str]]:
    """A figure's parts come back to front, and those that take a wash are closed."""
    for line, stroke in zip(lines, strokes, strict=True):
        if len(line) > 2 and (line[0] == line[-1]).all():
            strength = 1 if stroke.feature else PART_WASH if stroke.color_hex else NODE_WASH
            yield line, _blend(_color(stroke, node), 255, 1 - strength)


def _pen_washes(node: Node, lines: list[Line]) -> Iterator[tuple[Line, str]]:
    """The whole drawing takes its widest pen's wash, and what another pen encloses takes that pen's."""
    pens: dict[str, list[Line]] = {}
    for line, stroke in zip(lines, node.strokes, strict=True):
        pens.setdefault(_color(stroke, node), []).append(line)
    widest_first = sorted(pens, key=lambda pen: -np.ptp(np.concatenate(pens[pen]), axis=0).prod())
    if node.category in OPEN_BELOW:
        lines = [*lines, line_of(Stroke(x=[0, GRID], y=[GRID, GRID]), node)]
    for number, pen in enumerate(widest_first[:MOST_PENS]):
        is_pencil = node.drawn_by_child and np.ptp(list(bytes.fromhex(pen[1:]))) < GREYEST_PEN
        wash = PAPER if is_pencil else _blend(pen, 255, 1 - (PEN_WASH if node.drawn_by_child else NODE_WASH))
        yield from ((outline, wash) for outline in silhouette(pens[pen] if number else lines))


def _color(stroke: Stroke, node: Node) -> str:
    return stroke.color_hex or node.color_hex or INK


def line_of(stroke: Stroke, node: Node) -> Line:
    return on_canvas(np.column_stack([stroke.x, stroke.y]), node)


def on_canvas(points: Line, node: Node) -> Line:
    """From the node's grid to its box."""
    box = node.box
    left, right = (box.x1, box.x0) if node.flipped else (box.x0, box.x1)
    line: Line = (points / GRID * [right - left, box.y1 - box.y0] + [left, box.y0]) * [WIDTH, HEIGHT]
    return line


def path_of(line: Line) -> str:
    """The closing `h0` makes a lone point show as a dot."""
    return "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in line.tolist()) + "h0"


def _blend(color: str, grey: int, share: float) -> str:
    return "#" + bytes(round(value + (grey - value) * share) for value in bytes.fromhex(color[1:])).hex()


def _dark(color: str, palest: float) -> str:
    """White and yellow lines are darkened until they show on the backdrop."""
    red, green, blue = bytes.fromhex(color[1:])
    lightness = (0.3 * red + 0.59 * green + 0.11 * blue) / 255
    return _blend(color, 0, 1 - palest / lightness) if lightness > palest else color


def draw_label(group: Element, node: Node) -> None:
    """A placeholder says what it stands for."""
    if node.drawn_by_child or built_as(node.drawn_as or node.kind, node.category) != PLACEHOLDER:
        return
    box = node.box
    size = min(30.0, 1.45 * (box.x1 - box.x0) * WIDTH / max(len(node.kind), 1))
    place = {"x": f"{(box.x0 + box.x1) / 2 * WIDTH:.0f}", "y": f"{(box.y0 + box.y1) / 2 * HEIGHT + size / 3:.0f}"}
    font = {"font-family": "sans-serif", "font-size": f"{size:.0f}", "text-anchor": "middle", "fill": INK}
    SubElement(group, "text", place | font).text = node.kind
