"""Training pairs: from doodles with a dab of paint in each region, and from figures whose parts have colours."""

import gzip
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from taletorium.render.colorist.palette import AIR, MAIN, nearest_paint
from taletorium.render.colorist.picture import Picture, picture_of
from taletorium.render.colorist.regions import find_regions
from taletorium.render.colorist.sprite import cell_size, parts_of, true_lines
from taletorium.render.silhouette import Line
from taletorium.shared.catalogue import noun_for
from taletorium.shared.faces import CHEEK, GLINT
from taletorium.shared.strokes import GRID
from taletorium.v1.page_pb2 import Node

Dab = tuple[float, float, str]


@dataclass(frozen=True)
class Example:
    words: list[str]  # what it may be called
    main: str  # the paint that its main body has
    picture: Picture
    roles: list[str]  # for the outside and each region; empty where it is not known
    held_out: bool = False


def dabbed(words: list[str], main: str, lines: Sequence[Line], dabs: Sequence[Dab], held_out: bool = False) -> Example:
    """Of two dabs in one region, the first counts."""
    regions = find_regions(lines, words[0])
    picture, numbers = picture_of(lines, regions)
    roles = [""] * len(picture.openness)
    places = np.array([dab[:2] for dab in dabs])
    for region, number in zip(regions, numbers, strict=True):
        inside = shapely.contains_xy(region.area, places)
        if number and inside.any() and not roles[number]:
            roles[number] = dabs[int(inside.argmax())][2]
    return Example(words, main, picture, roles, held_out)


def from_parts(node: Node, pen_roles: Mapping[str, str]) -> Example:
    """A figure's bare lines, less the touches that a child would leave out. Any other pen gives its nearest paint."""
    plain = Node(
        strokes=[stroke for stroke in node.strokes if stroke.feature not in (CHEEK, GLINT)], aspect=node.aspect
    )
    parts, lines = list(parts_of(plain.strokes))[::-1], true_lines(plain)
    dabs = []
    for region in find_regions(lines, node.kind):
        x, y = shapely.get_coordinates(region.area.point_on_surface())[0]
        spot = shapely.Point([x, y] / cell_size(node))
        pen = next((stroke.color_hex for stroke, area in parts if shapely.contains(area, spot)), None)
        dabs.append((x, y, AIR if pen is None else pen_roles.get(pen, nearest_paint(pen)) if pen else MAIN))
    return dabbed([node.kind], nearest_paint(node.color_hex), lines, dabs)


def labelled_doodles(only_held_out: bool = False) -> Iterator[Example]:
    """Drawings from Quick, Draw!'s training files, with model-labelled colours."""
    with gzip.open(Path(__file__).parent / "data/colorings.jsonl.gz", "rt", encoding="utf-8") as rows:
        for row in map(json.loads, rows):
            if row["held_out"] or not only_held_out:
                lines = [np.array(stroke).T / GRID for stroke in row["drawing"]]
                dabs = [(x / GRID, y / GRID, role) for x, y, role in row["dabs"]]
                yield dabbed([noun_for(row["word"])], row["color"], lines, dabs, row["held_out"])
