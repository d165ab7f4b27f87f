"""How well sprites are filled, judged on a raster that owes nothing to the region finder, and how good the vote is."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from taletorium.render.colorist.colorist import Colorist
from taletorium.render.colorist.examples import Example
from taletorium.render.colorist.palette import MAIN, ROLES
from taletorium.render.colorist.regions import GROUNDED
from taletorium.render.colorist.sprite import Sprite, cell_size, true_lines
from taletorium.shared.strokes import GRID
from taletorium.v1.page_pb2 import Node

SIDE, MARGIN, PEN = 200, 30, 3
WIDEST_GAP = 0.25 * SIDE
SLIGHT = 0.002 * SIDE**2  # a blank or a spill of 9 pixels by 9

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Verdict:
    is_filled: bool
    is_tidy: bool


def judge(node: Node, sprite: Sprite) -> Verdict:
    """A closed shape is what a flood from the edge cannot reach. A spill is where a wide ball can roll from there."""
    sheet = Image.new("1", (SIDE + 2 * MARGIN,) * 2)
    pen = ImageDraw.Draw(sheet)
    for line in true_lines(node):
        pen.line((line * SIDE + MARGIN).ravel().tolist(), 1, PEN, "curve")
    ink = np.array(sheet)
    blank = ndimage.binary_fill_holes(ink) & ~ink
    if node.category in GROUNDED:
        ground = cell_size(node)[1] * GRID * SIDE + MARGIN
        pen.line([MARGIN, ground, cell_size(node)[0] * GRID * SIDE + MARGIN, ground], 1, PEN)
    ball_fits = _distance_to(np.array(sheet)) > WIDEST_GAP / 2
    labels, _ = ndimage.label(ball_fits)
    open_air = _distance_to(labels == labels[0, 0]) < WIDEST_GAP / 2 - 1

    rows, columns = np.indices(ink.shape)
    area = shapely.transform(sprite.silhouette, lambda points: points * cell_size(node) * SIDE + MARGIN)
    shapely.prepare(area)
    painted = shapely.contains_xy(area, columns + 0.5, rows + 0.5)
    return Verdict(_largest(blank & ~painted) < SLIGHT, _largest(painted & open_air) < SLIGHT)


def _distance_to(mask: Mask) -> NDArray[np.float64]:
    return np.asarray(ndimage.distance_transform_edt(~mask))


def _largest(mask: Mask) -> int:
    return int(np.bincount(ndimage.label(mask)[0].ravel())[1:].max(initial=0))


def fill_scores(colorist: Colorist, nodes: Iterable[Node]) -> dict[str, float]:
    verdicts = [judge(node, colorist.sprite(node)) for node in nodes]
    filled, tidy = np.array([(verdict.is_filled, verdict.is_tidy) for verdict in verdicts]).T
    return {"count": len(verdicts), "filled": filled.mean(), "no_spill": tidy.mean(), "both": (filled & tidy).mean()}


def vote_scores(colorist: Colorist, examples: Iterable[Example]) -> dict[str, float]:
    """The share of a picture's area that gets its true role, from the vote and from one flat colour."""
    voted, flat = [], []
    for example in examples:
        word = next(filter(colorist.knows, reversed(example.words)), "")
        choices = np.array(ROLES)[colorist.vote(example.picture, word, example.main).argmax(1)]
        truth = np.array(example.roles)
        areas = np.bincount(example.picture.cells.ravel(), minlength=len(truth)) * (truth != "")
        if areas.any():
            voted.append(np.average(choices == truth, weights=areas))
            flat.append(np.average(truth == MAIN, weights=areas))
    return {"count": len(voted), "area_right": float(np.mean(voted)), "area_right_if_flat": float(np.mean(flat))}
