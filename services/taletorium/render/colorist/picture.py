"""A doodle as the network sees it: a small raster of numbered regions, and its ink."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from taletorium.render.colorist.regions import Region
from taletorium.render.silhouette import Line

SIZE, MARGIN = 64, 5
MOST_REGIONS = 23


@dataclass(frozen=True)
class Picture:
    cells: NDArray[np.uint8]  # 0 outside, and then the regions from 1
    ink: NDArray[np.bool_]  # so coarse that a hand's line looks like clip art's
    openness: NDArray[np.float32]  # for the outside and each region


def picture_of(lines: Sequence[Line], regions: Sequence[Region]) -> tuple[Picture, list[int]]:
    """Also gives each region's number in the picture: its leader's if it has one, or 0 if it is one too many."""
    extent = np.concatenate(lines)
    middle = (extent.min(0) + extent.max(0)) / 2

    def on_raster(line: Line) -> list[float]:
        return list(((line - middle) * (SIZE - 2 * MARGIN) + SIZE / 2).ravel())

    numbers, openness = [], [0.0]
    for region in regions:
        # One that may be a gap gets a vote of its own even so.
        if (region.leader is None or _may_be_gap(region)) and len(openness) <= MOST_REGIONS:
            numbers.append(len(openness))
            openness.append(0 if region.is_closed else region.openness + 0.05)
        else:
            numbers.append(0 if region.leader is None else numbers[region.leader])
    cells, ink = Image.new("L", (SIZE, SIZE)), Image.new("1", (SIZE, SIZE))
    brush, pen = ImageDraw.Draw(cells), ImageDraw.Draw(ink)
    outlines = [(region.area.exterior, number) for region, number in zip(regions, numbers, strict=True) if number]
    for outline, number in sorted(outlines, key=lambda pair: -shapely.Polygon(pair[0]).area):
        brush.polygon(on_raster(shapely.get_coordinates(outline)), number)
    for line in lines:
        pen.line(on_raster(np.vstack([line, line[-1:]])), 1)
    return Picture(np.array(cells), np.array(ink), np.array(openness, np.float32)), numbers


def _may_be_gap(region: Region) -> bool:
    return not region.is_closed and region.area.area > 0.003
