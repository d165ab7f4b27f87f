"""The regions that a doodle's lines mark out, once the gaps that a hand leaves are closed.

Lengths are shares of the doodle's longer side. The regions' edges are the lines themselves, so paint meets ink exactly.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from taletorium.render.silhouette import Line

Shapes = NDArray[np.object_]

HAIRLINE, TOUCHING, CRACK, DOORWAY = 0.002, 0.012, 0.06, 0.36
DETOUR = 3.0  # how much further than across a gap it must be along the line
MOST_OPEN = 0.24  # of a region's outline
MOST_SEGMENTS, MOST_NEAR_PAIRS, MOST_ENDS = 2_500, 16_000, 120
BLOT_CELLS = 200


@dataclass(frozen=True)
class Region:
    area: shapely.Polygon
    openness: float = 0.0  # the share of its outline that crosses wide gaps


def find_regions(lines: Sequence[Line], grounded: bool = False) -> list[Region]:
    """Largest first. With `grounded`, the ground closes what is open below."""
    drawn = [shapely.LineString(line) for line in lines if np.ptp(line, axis=0).any()]
    if not drawn:
        return []
    strokes = shapely.simplify(drawn, HAIRLINE, preserve_topology=False)
    if _is_scribbled(strokes):
        regions = [Region(face) for face in _faces(_blot_outlines(lines))]
    else:
        walls = [*strokes, *_cracks(strokes), *(_ground(strokes) if grounded else [])]
        regions = _with_doorways(walls)
    return sorted(regions, key=lambda region: -region.area.area)


def _noded(walls: Sequence[shapely.Geometry]) -> Shapes:
    # On a fixed grid, lines that nearly coincide cannot defeat the arithmetic.
    return shapely.get_parts(shapely.union_all(walls, grid_size=1e-5))


def _faces(walls: Sequence[shapely.Geometry]) -> list[shapely.Polygon]:
    return list(shapely.get_parts(shapely.polygonize(_noded(walls))))


def _segments(strokes: Shapes) -> tuple[Line, Line, NDArray[np.intp]]:
    """Each segment's start and end, and its stroke."""
    points, owners = shapely.get_coordinates(strokes, return_index=True)
    joined = owners[:-1] == owners[1:]
    return points[:-1][joined], points[1:][joined], owners[1:][joined]


def _is_scribbled(strokes: Shapes) -> bool:
    starts, ends, _ = _segments(strokes)
    if len(starts) > MOST_SEGMENTS or len(strokes) > MOST_ENDS:
        return True
    low, high = np.minimum(starts, ends).T, np.maximum(starts, ends).T
    reaches = (low[0][:, None] <= high[0]) & (low[1][:, None] <= high[1])
    return bool((reaches & reaches.T).sum() > MOST_NEAR_PAIRS)


def _blot_outlines(lines: Sequence[Line]) -> list[shapely.Geometry]:
    """A scribble crosses itself too often to trace, so its ink is run together on a raster and that is outlined."""
    margin = 6
    sheet = Image.new("1", (BLOT_CELLS + 2 * margin,) * 2)
    pen = ImageDraw.Draw(sheet)
    for line in lines:
        pen.line((line * BLOT_CELLS + margin).ravel().tolist(), 1)
    blot = ndimage.binary_closing(np.asarray(sheet), np.ones((3, 3), bool), iterations=3)
    rows, columns = np.nonzero(np.diff(blot, axis=1))
    runs = shapely.box(columns[::2] + 1, rows[::2], columns[1::2] + 1, rows[::2] + 1)
    outline = shapely.union_all(runs).simplify(1).boundary
    return [shapely.transform(outline, lambda points: (points - margin) / BLOT_CELLS)] if len(runs) else []


def _bridge(start: Line, end: Line) -> shapely.LineString:
    """A little too long at both ends, so that it surely crosses what it joins."""
    beyond = (end - start) / np.linalg.norm(end - start) * 2e-4
    return shapely.LineString([start - beyond, end + beyond])


def _cracks(strokes: Shapes) -> Iterator[shapely.LineString]:
    """Joins each stroke's ends to the lines near them, and each corner to a line that it all but touches."""
    starts, ends, owners = _segments(strokes)
    steps = ends - starts
    lengths = np.linalg.norm(steps, axis=1).clip(1e-9)
    walked = np.cumsum(lengths) - lengths
    firsts = np.append(True, np.diff(owners) != 0)
    lasts = np.roll(firsts, -1)
    points, point_owners = np.vstack([starts, ends[lasts]]), np.append(owners, owners[lasts])
    point_walked = np.append(walked, (walked + lengths)[lasts])
    reach = np.where(np.append(firsts, lasts[lasts]), CRACK, TOUCHING)

    tree = shapely.STRtree(shapely.linestrings(np.stack([starts, ends], 1)))
    point, segment = tree.query(shapely.box(*(points - reach[:, None]).T, *(points + reach[:, None]).T))
    along = (((points[point] - starts[segment]) * steps[segment]).sum(1) / lengths[segment] ** 2).clip(0, 1)
    nearest = starts[segment] + along[:, None] * steps[segment]
    gaps = np.linalg.norm(nearest - points[point], axis=1)
    detours = abs(walked[segment] + along * lengths[segment] - point_walked[point])
    is_own = owners[segment] == point_owners[point]
    pairs = np.flatnonzero((gaps < reach[point]) & ~(is_own & (detours <= DETOUR * gaps + TOUCHING)))
    pairs = pairs[np.argsort(gaps[pairs], kind="stable")]
    for pair in pairs[np.unique(point[pairs], return_index=True)[1]]:
        if gaps[pair] > 0:
            yield _bridge(points[point[pair]], nearest[pair])


def _ground(strokes: Shapes) -> list[shapely.Geometry]:
    """A line through the ends that come down near the bottom."""
    ends = shapely.get_coordinates(shapely.boundary(strokes))
    _, top, _, bottom = shapely.total_bounds(strokes)
    feet = ends[ends[:, 1] > bottom - (bottom - top) / 4]
    return [shapely.LineString(feet[np.argsort(feet[:, 0])])] if len(feet) > 1 else []


def _with_doorways(walls: list[shapely.Geometry]) -> list[Region]:
    """Wide gaps are closed only where that makes a room: an open trunk is one, and a fork of twigs is not."""
    edges = _noded(walls)
    rooms = shapely.get_parts(shapely.polygonize(edges))
    inside = shapely.union_all(rooms)
    doors = list(_doors(edges, inside))
    regions = [Region(room) for room in rooms]
    if not doors:
        return regions
    doorways = shapely.multilinestrings(doors).buffer(1e-4, quad_segs=1)
    for face in _faces([*edges, *doors]):
        if not inside.intersects(face.point_on_surface()):
            openness = face.exterior.intersection(doorways).length / face.exterior.length
            if openness < MOST_OPEN:
                regions.append(Region(face, openness))
    return regions


def _doors(edges: Shapes, inside: shapely.Geometry) -> Iterator[shapely.LineString]:
    """Joins loose ends in pairs, the nearest first. An end left over is carried straight on, to a line ahead."""
    tips = shapely.get_coordinates(shapely.boundary(edges))
    places, counts = np.unique(tips, axis=0, return_counts=True)
    rims = shapely.get_rings(shapely.get_parts(inside))
    loose = places[counts == 1]
    if len(rims):
        loose = loose[~shapely.dwithin(inside, shapely.points(loose), TOUCHING)]
    ink = shapely.multilinestrings(edges)
    shapely.prepare(ink)
    gaps = np.linalg.norm(loose[:, None] - loose, axis=2)
    free = set(range(len(loose)))
    for one, other in sorted(np.argwhere(np.triu((gaps > TOUCHING) & (gaps < DOORWAY))), key=lambda at: gaps[*at]):
        if {one, other} <= free and _is_clear(loose[one], loose[other], ink):
            free -= {one, other}
            yield _bridge(loose[one], loose[other])
    for tip in loose[sorted(free)]:
        yield from _carried_on(tip, edges, ink)


def _is_clear(start: Line, end: Line, ink: shapely.Geometry) -> bool:
    return not ink.intersects(shapely.LineString([start + (end - start) * 0.05, end + (start - end) * 0.05]))


def _carried_on(tip: Line, edges: Shapes, ink: shapely.Geometry) -> Iterator[shapely.LineString]:
    edge = edges[shapely.distance(edges, shapely.Point(tip)).argmin()]
    is_start = (shapely.get_coordinates(edge)[0] == tip).all()
    heading = tip - shapely.get_coordinates(edge.interpolate(0.03 if is_start else -0.03))[0]
    if (length := np.linalg.norm(heading)) > TOUCHING:
        ray = shapely.LineString([tip + heading / length * TOUCHING, tip + heading / length * DOORWAY / 2])
        if ink.intersects(ray):
            hits = shapely.get_coordinates(ink.intersection(ray))
            yield _bridge(tip, hits[np.linalg.norm(hits - tip, axis=1).argmin()])
