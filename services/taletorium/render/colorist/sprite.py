"""A doodle's paint, as shapes on its strokes' grid."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from taletorium.render.silhouette import Line
from taletorium.shared.strokes import GRID
from taletorium.v1.page_pb2 import Node, Stroke


@dataclass(frozen=True)
class Patch:
    area: shapely.Geometry  # one polygon or several, which may have holes
    color: str


@dataclass(frozen=True)
class Sprite:
    """The patches run from back to front. A face's features are left out, since a mood redraws them."""

    patches: tuple[Patch, ...]
    silhouette: shapely.Geometry


def sprite_of(patches: Sequence[Patch]) -> Sprite:
    areas = [patch.area for patch in patches]
    return Sprite(tuple(patches), shapely.union_all(areas) if areas else shapely.Polygon())


def has_parts(node: Node) -> bool:
    """Told by its strokes and not by its kind, so that a stored doodle keeps its look when its kind gains a figure."""
    return not node.drawn_by_child and any(stroke.color_hex for stroke in node.strokes)


def parts_of(strokes: Iterable[Stroke]) -> Iterator[tuple[Stroke, BaseGeometry]]:
    """A figure's closed strokes, each with its area."""
    for stroke in strokes:
        ring = np.column_stack([stroke.x, stroke.y])
        if len(ring) > 3 and (ring[0] == ring[-1]).all() and (area := valid(shapely.Polygon(ring))).area:
            yield stroke, area


def valid(area: BaseGeometry) -> BaseGeometry:
    return area if area.is_valid else shapely.make_valid(area, method="structure", keep_collapsed=False)


def cell_size(node: Node) -> Line:
    """The width and height of a cell of the node's grid, in shares of the doodle's longer side."""
    aspect = node.aspect or 1.0
    return np.array([min(aspect, 1) / GRID, min(1 / aspect, 1) / GRID])


def true_lines(node: Node) -> list[Line]:
    """Its strokes in their true proportions, with the longer side running from 0 to 1."""
    size = cell_size(node)
    return [np.column_stack([stroke.x, stroke.y]) * size for stroke in node.strokes]
