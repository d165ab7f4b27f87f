"""The regions that a doodle's lines mark out, once the gaps that a hand leaves are closed.

Lengths are shares of the doodle's longer side. The regions' edges are the lines themselves, so paint meets ink exactly.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from taletorium.render.doodles import OPEN_BELOW
from taletorium.render.silhouette import Line

Shapes = NDArray[np.object_]

HAIRLINE, TOUCHING, SLIVER, DOORWAY, TALL = 0.002, 0.012, 0.014, 0.3, 0.65
DETOUR = 3.0  # how much further than across a gap it must be along the line
MOST_OPEN, NEARLY_CLOSED = 0.25, 0.12  # of an outline
UNMARKED = 0.55  # of a border
NOOK, SPECK = 0.004, 0.0008  # areas
MOST_SEGMENTS, MOST_NEAR_PAIRS, MOST_STROKES, MOST_JOINS = 2_500, 16_000, 120, 200
MOST_FACES = 400  # each takes half a millisecond, in which no guess or page can be made
BLOT_CELLS, BLOT_MARGIN = 200, 6
GROUNDED = OPEN_BELOW | {"bush", "grass", "hand", "lighthouse", "tent"}
# People draw these in one outline, with no line between the crown and what it stands on.
STEMMED = frozenset({"broccoli", "mushroom", "palm tree", "tree"})


@dataclass(frozen=True)
class Gap:
    """How far a stroke's end and its corners reach across one, and the radius of the least room worth closing."""

    end: float
    corner: float
    room: float = 0.0


SEAM, CRACK = Gap(0.02, TOUCHING), Gap(0.06, TOUCHING)
LEAK, BREACH = Gap(0.11, 0.035, 0.03), Gap(0.24, 0.06, 0.055)


@dataclass(frozen=True)
class Region:
    area: shapely.Polygon
    openness: float = 0.0  # the share of its outline that was not drawn
    is_closed: bool = True  # whether it lies within a shape that needed no gap closing
    leader: int | None = None  # a larger neighbour that it should match, being a sliver or parted by no line


def find_regions(lines: Sequence[Line], category: str = "") -> list[Region]:
    """Largest first."""
    drawn = [shapely.LineString(line) for line in lines if np.ptp(line, axis=0).any()]
    if not drawn:
        return []
    strokes = shapely.simplify(drawn, HAIRLINE, preserve_topology=False)
    if _is_scribbled(strokes):
        return [Region(face) for face in _largest_first(_faces(_noded(_blot_outlines(lines))))]
    closed = shapely.union_all(_faces(_noded([*strokes, *_joins(strokes, SEAM)])))
    edges = [*strokes, *(_ground(strokes) if category in GROUNDED else [])]
    ink = shapely.MultiLineString(edges)
    walls = _noded([ink, *_loops(strokes), *_joins(strokes, CRACK)])
    walls = _with_rooms(walls, _joins(strokes, LEAK), LEAK.room, ink)
    walls = _with_rooms(walls, _doors(walls), 0, ink)
    walls = _with_rooms(walls, _joins(strokes, BREACH), BREACH.room, ink)
    if category in STEMMED:
        cuts = [cut for face in _faces(walls) for cut in _top_of_stem(face, ink.bounds[3])]
        walls, ink = _noded([*walls, *cuts]), shapely.MultiLineString([*edges, *cuts])
    faces = _largest_first(_faces(walls))
    is_closed = shapely.intersects(closed, shapely.point_on_surface(faces)).tolist()
    return list(map(Region, faces, _openness(faces, ink).tolist(), is_closed, _leaders(faces, ink)))


def _largest_first(faces: Shapes) -> Shapes:
    return faces[np.argsort(-shapely.area(faces), kind="stable")]


def _noded(walls: Sequence[shapely.Geometry]) -> Shapes:
    # On a fixed grid, lines that nearly coincide cannot defeat the arithmetic.
    return shapely.get_parts(shapely.union_all(walls, grid_size=1e-5))


def _faces(walls: Shapes) -> Shapes:
    return shapely.get_parts(shapely.polygonize(walls))


def _is_undrawn(starts: Line, ends: Line, ink: shapely.Geometry) -> NDArray[np.bool_]:
    shapely.prepare(ink)
    return ~np.asarray(shapely.dwithin(ink, shapely.points((starts + ends) / 2), HAIRLINE))


def _openness(areas: Shapes, ink: shapely.Geometry) -> NDArray[np.float64]:
    starts, ends, owners = _segments(shapely.get_exterior_ring(areas))
    lengths = np.linalg.norm(ends - starts, axis=1)
    undrawn = np.bincount(owners, lengths * _is_undrawn(starts, ends, ink))
    return np.asarray(undrawn / np.bincount(owners, lengths).clip(1e-9))


def _leaders(faces: Shapes, ink: shapely.Geometry) -> Iterator[int | None]:
    rings, ring_faces = shapely.get_rings(faces, return_index=True)
    starts, ends, owners = _segments(rings)
    lengths, middles = np.linalg.norm(ends - starts, axis=1), (starts + ends) @ np.array([1, 1j])
    # Two faces that meet have the very same segment there, and sorting brings its two copies together.
    order = np.argsort(middles, kind="stable")
    is_twin = np.diff(middles[order]) == 0
    first, second = order[:-1][is_twin], order[1:][is_twin]
    larger, smaller = ring_faces[owners[first]], ring_faces[owners[second]]
    undrawn = lengths[first] * _is_undrawn(starts[first], ends[first], ink)
    for number, face in enumerate(faces):
        mine = (smaller == number) & (larger < number)
        shared, unmarked = (np.bincount(larger[mine], along[mine], 1) for along in (lengths[first], undrawn))
        if (unmarked > UNMARKED * shared).any():
            yield int((unmarked * (unmarked > UNMARKED * shared)).argmax())
        else:
            is_slight = face.area < SPECK or face.area < SLIVER * face.length / 2
            yield int(shared.argmax()) if is_slight and shared.any() else None


def _segments(strokes: Shapes) -> tuple[Line, Line, NDArray[np.intp]]:
    """Each segment's start and end, and its stroke."""
    points, owners = shapely.get_coordinates(strokes, return_index=True)
    joined = owners[:-1] == owners[1:]
    return points[:-1][joined], points[1:][joined], owners[1:][joined]


def _is_scribbled(strokes: Shapes) -> bool:
    starts, ends, _ = _segments(strokes)
    if len(starts) > MOST_SEGMENTS or len(strokes) > MOST_STROKES:
        return True
    low, high = np.minimum(starts, ends).T, np.maximum(starts, ends).T
    reaches = (low[0][:, None] <= high[0]) & (low[1][:, None] <= high[1])
    return bool((reaches & reaches.T).sum() > MOST_NEAR_PAIRS) or len(_faces(_noded([*strokes]))) > MOST_FACES


def _blot_outlines(lines: Sequence[Line]) -> list[shapely.Geometry]:
    """A scribble crosses itself too often to trace, so its ink is run together on a raster and that is outlined."""
    sheet = Image.new("1", (BLOT_CELLS + 2 * BLOT_MARGIN,) * 2)
    pen = ImageDraw.Draw(sheet)
    for line in lines:
        pen.line((line * BLOT_CELLS + BLOT_MARGIN).ravel().tolist(), 1)
    blot = ndimage.binary_closing(np.asarray(sheet), np.ones((3, 3), bool), iterations=3)
    rows, columns = np.nonzero(np.diff(blot, axis=1))
    runs = shapely.box(columns[::2] + 1, rows[::2], columns[1::2] + 1, rows[::2] + 1)
    outlines = shapely.get_rings(shapely.get_parts(shapely.union_all(runs).simplify(0.8)))
    return list(shapely.transform(outlines, lambda points: (points - BLOT_MARGIN) / BLOT_CELLS))


def _ground(strokes: Shapes) -> list[shapely.LineString]:
    """A string drawn tight under the ends that come down near the bottom."""
    ends = shapely.get_coordinates(shapely.boundary(strokes))
    _, top, _, bottom = shapely.total_bounds(strokes)
    feet = ends[ends[:, 1] > bottom - (bottom - top) / 3.5]
    if len(np.unique(feet[:, 0])) < 2:
        return []
    hull = shapely.get_coordinates(shapely.multipoints([*feet, *(feet * [1, 0] - [0, 1])]).convex_hull)
    under = np.unique(hull[hull[:, 1] > -1], axis=0)
    return [shapely.LineString(under)]


def _spans(starts: Line, ends: Line) -> Shapes:
    """Straight lines that are a little too long at both ends, so that they surely cross what they join."""
    beyond = (ends - starts) / np.linalg.norm(ends - starts, axis=1, keepdims=True).clip(1e-9) * 2e-4
    return np.asarray(shapely.linestrings(np.stack([starts - beyond, ends + beyond], 1)))


def _loops(strokes: Shapes) -> Shapes:
    """Closes the strokes that come nearly all the way round."""
    starts, ends = (shapely.get_coordinates(shapely.get_point(strokes, at)) for at in (0, -1))
    is_near = np.linalg.norm(ends - starts, axis=1) < np.minimum(LEAK.end, NEARLY_CLOSED * shapely.length(strokes))
    is_loop = is_near & shapely.is_simple(strokes) & ~shapely.is_closed(strokes)
    return _spans(starts[is_loop], ends[is_loop])


def _joins(strokes: Shapes, gap: Gap) -> Shapes:
    """Joins each end and corner to the nearest line in its reach or, when looking for rooms, to every such stroke."""
    starts, ends, owners = _segments(strokes)
    steps = ends - starts
    lengths = np.linalg.norm(steps, axis=1).clip(1e-9)
    walked = np.cumsum(lengths) - lengths
    firsts = np.append(True, np.diff(owners) != 0)
    lasts = np.roll(firsts, -1)
    points, point_owners = np.vstack([starts, ends[lasts]]), np.append(owners, owners[lasts])
    point_walked = np.append(walked, (walked + lengths)[lasts])
    reach = np.where(np.append(firsts, lasts[lasts]), gap.end, gap.corner)

    tree = shapely.STRtree(np.asarray(shapely.linestrings(np.stack([starts, ends], 1))))
    point, segment = tree.query(shapely.box(*(points - reach[:, None]).T, *(points + reach[:, None]).T))
    along = (((points[point] - starts[segment]) * steps[segment]).sum(1) / lengths[segment] ** 2).clip(0, 1)
    nearest = starts[segment] + along[:, None] * steps[segment]
    widths = np.linalg.norm(nearest - points[point], axis=1)
    detours = abs(walked[segment] + along * lengths[segment] - point_walked[point])
    is_same_stretch = (owners[segment] == point_owners[point]) & (detours <= DETOUR * widths + TOUCHING)
    pairs = np.flatnonzero((widths < reach[point]) & ~is_same_stretch)
    pairs = pairs[np.argsort(widths[pairs], kind="stable")]
    groups = point * len(strokes) + owners[segment] if gap.room else point
    pairs = pairs[np.sort(np.unique(groups[pairs], return_index=True)[1])]
    pairs = pairs[widths[pairs] > 0][: 3 * MOST_JOINS]
    return _spans(points[point[pairs]], nearest[pairs])


def _doors(walls: Shapes) -> Iterator[shapely.LineString]:
    """Joins loose ends in pairs, the nearest first, as at the foot of a trunk or a sleeve."""
    tips, counts = np.unique(shapely.get_coordinates(shapely.boundary(walls)), axis=0, return_counts=True)
    loose = tips[counts == 1]
    loose = loose[~shapely.dwithin(shapely.union_all(_faces(walls)), shapely.points(loose), TOUCHING)]
    ink = shapely.MultiLineString(list(walls))
    shapely.prepare(ink)
    widths = np.linalg.norm(loose[:, None] - loose, axis=2)
    free = set(range(len(loose)))
    pairs = np.argwhere(np.triu((widths > TOUCHING) & (widths < DOORWAY)))
    for one, other in pairs[np.argsort(widths[*pairs.T], kind="stable")].tolist():
        inset = (loose[other] - loose[one]) * 0.05
        if {one, other} <= free and not ink.intersects(shapely.LineString([loose[one] + inset, loose[other] - inset])):
            free -= {one, other}
            yield from _spans(loose[[one]], loose[[other]])


def _with_rooms(walls: Shapes, offered: Iterable[shapely.LineString], radius: float, ink: shapely.Geometry) -> Shapes:
    """Adds what the joins enclose, if it is roomy and mostly walled: a slit between whiskers is not, nor is a fork."""
    inside = shapely.union_all(_faces(walls))
    joins = np.array(list(offered), dtype=object)
    joins = joins[~shapely.intersects(inside, shapely.centroid(joins))][:MOST_JOINS]
    if not len(joins):
        return walls
    faces = _faces(_noded([*walls, *joins]))
    faces = faces[~shapely.intersects(inside, shapely.point_on_surface(faces))]
    roomy = shapely.union_all(faces[~shapely.is_empty(shapely.buffer(faces, -radius, quad_segs=1))])
    if roomy.is_empty:
        return walls
    nooks = faces[(shapely.area(faces) < NOOK) & shapely.intersects(roomy, faces)]
    rooms = shapely.get_parts(shapely.union_all([roomy, *nooks]))
    return _noded([*walls, *shapely.boundary(rooms[_openness(rooms, ink) < MOST_OPEN])])


def _top_of_stem(face: shapely.Polygon, ground: float) -> list[shapely.LineString]:
    """Climbs a tall outline from its foot, and cuts across where it starts to spread."""
    left, top, right, bottom = face.bounds
    if bottom - top < TALL or bottom < ground - 0.1:
        return []
    foot = face.intersection(shapely.box(left, bottom - 0.1, right, bottom)).point_on_surface()
    rungs: list[shapely.LineString] = []
    for y in np.linspace(bottom - 0.08, top + 0.15, 40):
        pieces = shapely.get_parts(face.intersection(shapely.LineString([(left, y), (right, y)])))
        rung = pieces[shapely.distance(pieces, rungs[-1] if rungs else foot).argmin()]
        if len(rungs) > 6 and rung.length > min(below.length for below in rungs) * 1.4 + 0.07:
            ends = shapely.get_coordinates(rungs[-1])
            return list(_spans(ends[:1], ends[-1:]))
        rungs.append(rung)
    return []
