"""A blue ghost is blue, although a ghost's figure names white for every part."""

from taletorium.render.colorist.palette import nearest_paint
from taletorium.render.colorist.sprite import has_parts, parts_of
from taletorium.v1.page_pb2 import Node

PLAIN_TO_SEE = 0.15  # of a figure's area


def in_stated_color(node: Node) -> Node:
    """If too little of a figure has the colour that the text states, the parts in its chief pen take that colour."""
    if not node.stated_color_hex or not has_parts(node):
        return node
    areas = {stroke.color_hex: 1.0 for stroke in node.strokes if not stroke.feature}  # a bubble is all lines
    for stroke, area in parts_of(stroke for stroke in node.strokes if not stroke.feature):
        areas[stroke.color_hex] += area.area
    stated = nearest_paint(node.stated_color_hex)
    shown = sum(area for pen, area in areas.items() if not pen or nearest_paint(pen) == stated)
    if shown >= PLAIN_TO_SEE * sum(areas.values()):
        return node
    chief = max(areas, key=areas.__getitem__)
    recolored = Node()
    recolored.CopyFrom(node)
    for stroke in recolored.strokes:
        if stroke.color_hex == chief and not stroke.feature:
            stroke.color_hex = ""
    return recolored
