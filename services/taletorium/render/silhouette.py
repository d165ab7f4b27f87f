"""The area that a doodle's lines enclose, even where its outline takes several strokes that do not quite meet."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

Line = NDArray[np.float64]  # one row of (x, y) for each point

HAIRLINE, CRACK, DOORWAY = 0.004, 0.025, 0.085  # in shares of the drawing's longer side
NEARLY_CLOSED = 0.4
MOST_CORNERS, PIECE = 600, 6


def silhouette(lines: Sequence[Line]) -> list[Line]:
    """The outlines of the enclosed areas. A dot or a straight line has none."""
    side = float(np.ptp(np.concatenate(lines), axis=0).max())
    drawn = [shapely.LineString(line) for line in lines if len(line) > 1]
    strokes = shapely.simplify(drawn, HAIRLINE * side, preserve_topology=False)
    if shapely.get_num_coordinates(strokes).sum() > MOST_CORNERS:  # a scribble crosses itself too often to trace
        pieces = list(shapely.convex_hull(strokes))
    else:
        pieces = [piece for stroke in strokes for piece in _pieces(stroke)]
    ink = shapely.union_all(shapely.buffer(pieces, CRACK * side, quad_segs=3))
    # Wide gaps are bridged only round a room, so that no web grows between an animal's legs.
    walls = ink.buffer((DOORWAY - CRACK) * side, quad_segs=3)
    rooms = _without_holes(walls).difference(walls).buffer((DOORWAY + CRACK) * side, quad_segs=3)
    area = _without_holes(ink.union(rooms)).buffer(-(CRACK + HAIRLINE) * side, quad_segs=3)
    outlines = shapely.get_exterior_ring(shapely.get_parts(area.simplify(HAIRLINE * side)))
    return [shapely.get_coordinates(outline) for outline in outlines if outline and outline.length]


def _pieces(stroke: shapely.LineString) -> list[shapely.LineString]:
    """The stroke, closed if it nearly is, in short lengths: a long one that crosses itself is slow to widen."""
    points = shapely.get_coordinates(stroke)
    if len(points) > 2 and np.linalg.norm(points[0] - points[-1]) < NEARLY_CLOSED * stroke.length:
        points = np.vstack([points, points[0]])
    return [shapely.LineString(points[start : start + PIECE + 1]) for start in range(0, len(points) - 1, PIECE)]


def _without_holes(area: BaseGeometry) -> BaseGeometry:
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(area))))
