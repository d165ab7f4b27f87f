"""One node as SVG: a pale wash that hides what is behind it, and then its lines."""

from math import dist
from xml.etree.ElementTree import Element, SubElement

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.shared.catalogue import PLACEHOLDER
from taletorium.shared.strokes import GRID
from taletorium.v1.page_pb2 import Node, Stroke

Point = tuple[float, float]

INK = "#3b3236"
WASH_STRENGTH = 0.25
PALEST_LINE = 0.62
NEARLY_CLOSED = 0.4


def draw_doodle(svg: Element, node: Node) -> None:
    group = SubElement(svg, "g", {"data-node": node.id, "stroke-linecap": "round", "stroke-linejoin": "round"})
    SubElement(group, "title").text = node.name
    lines = [(_on_canvas(stroke, node), stroke.color_hex or node.color_hex or INK) for stroke in node.strokes]
    for points, color in sorted(lines, key=lambda line: -_extent(line[0])):
        if len(points) > 2 and dist(points[0], points[-1]) < NEARLY_CLOSED * _length(points):
            SubElement(group, "path", d=_path(points), fill=_blend(color, 255, 1 - WASH_STRENGTH))
    side = max((node.box.x1 - node.box.x0) * WIDTH, (node.box.y1 - node.box.y0) * HEIGHT)
    width = f"{node.weight * min(4.6, 2 + side / 110):.1f}"
    for points, color in lines:
        SubElement(group, "path", {"d": _path(points), "fill": "none", "stroke": _dark(color), "stroke-width": width})
    if node.category == PLACEHOLDER and not node.drawn_by_child:
        _label(group, node)


def _on_canvas(stroke: Stroke, node: Node) -> list[Point]:
    box = node.box
    left, right = (box.x1, box.x0) if node.flipped else (box.x0, box.x1)
    return [
        ((left + (right - left) * x / GRID) * WIDTH, (box.y0 + (box.y1 - box.y0) * y / GRID) * HEIGHT)
        for x, y in zip(stroke.x, stroke.y, strict=True)
    ]


def _extent(points: list[Point]) -> float:
    xs, ys = zip(*points, strict=True)
    return float((max(xs) - min(xs)) * (max(ys) - min(ys)))


def _length(points: list[Point]) -> float:
    return sum(map(dist, points, points[1:]))


def _path(points: list[Point]) -> str:
    """The closing `h0` makes a lone point show as a dot."""
    return "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in points) + "h0"


def _blend(color: str, grey: int, share: float) -> str:
    return "#" + bytes(round(value + (grey - value) * share) for value in bytes.fromhex(color[1:])).hex()


def _dark(color: str) -> str:
    """White and yellow lines are darkened until they show on the backdrop."""
    red, green, blue = bytes.fromhex(color[1:])
    lightness = (0.3 * red + 0.59 * green + 0.11 * blue) / 255
    return _blend(color, 0, 1 - PALEST_LINE / lightness) if lightness > PALEST_LINE else color


def _label(group: Element, node: Node) -> None:
    box = node.box
    size = min(30.0, 1.45 * (box.x1 - box.x0) * WIDTH / max(len(node.kind), 1))
    place = {"x": f"{(box.x0 + box.x1) / 2 * WIDTH:.0f}", "y": f"{(box.y0 + box.y1) / 2 * HEIGHT + size / 3:.0f}"}
    font = {"font-family": "sans-serif", "font-size": f"{size:.0f}", "text-anchor": "middle", "fill": INK}
    SubElement(group, "text", place | font).text = node.kind
