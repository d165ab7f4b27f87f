"""Figures built from parts, for the people, creatures and things that Quick, Draw! cannot teach."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from svg.path import parse_path

from taletorium.sketch.lines import Line, Lines

CURVE_STEPS, OVAL_STEPS = 12, 32
SMALLEST_REMNANT = 3.0  # of a shape that is mostly hidden: an area, or a line's length


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "parts" / f"{name}.toml").read_text(encoding="utf-8"))


_THINGS = _table("things")
PARTS: dict[str, list[str]] = _table("people") | _table("animals") | _table("creatures") | _THINGS
COLORS: dict[str, list[str]] = _table("figures")["colors"]
FIGURES: dict[str, dict[str, Any]] = _table("figures")["figures"] | {name: {"parts": name} for name in _THINGS}


@dataclass(frozen=True)
class Shape:
    color: str
    geometry: shapely.Polygon | shapely.LineString


def build_figure(name: str, random: np.random.Generator) -> tuple[Lines, list[str]]:
    """A figure's visible lines, back to front, and each one's colour: "#rrggbb", or empty for the node's."""
    figure = FIGURES[name]
    shades = {color: str(random.choice(choices)) for color, choices in COLORS.items()}
    shades |= {color: shades[stand_in] for color, stand_in in figure.get("colors", {}).items()}
    parts = [str(random.choice(choices.split("|"))) for choices in figure["parts"].split()]
    visible = list(_visible([shape for part in parts for shape in shapes_of(part)]))[::-1]
    return [line for line, _ in visible], [shades[color] for _, color in visible]


@cache
def shapes_of(part: str) -> tuple[Shape, ...]:
    shapes = []
    for text in PARTS[part]:
        color, outline = text.removeprefix("both ").split(" ", 1)
        points = _trace(outline)
        build = shapely.Polygon if outline.startswith("O") or outline.endswith("Z") else shapely.LineString
        sides = (-1, 1) if text.startswith("both ") else (1,)
        shapes += [Shape(color, build(points * [side, 1])) for side in sides]
    return tuple(shapes)


def _trace(outline: str) -> Line:
    if outline.startswith("O"):
        x, y, width, height = map(float, outline.split()[1:])
        angles = np.linspace(0, 2 * np.pi, OVAL_STEPS, endpoint=False)
        return np.column_stack([x + width * np.cos(angles), y + height * np.sin(angles)])
    steps = np.linspace(0, 1, CURVE_STEPS + 1)[1:]
    points = np.array([segment.point(step) for segment in parse_path(outline) for step in steps])
    return np.column_stack([points.real, points.imag]).round(3)


def _visible(shapes: list[Shape]) -> Iterator[tuple[Line, str]]:
    """From front to back. What shows of a closed shape is closed too, so that it can take a wash."""
    cover: shapely.Geometry = shapely.Polygon()
    for shape in reversed(shapes):
        whole = shape.geometry
        for piece in shapely.get_parts(shapely.difference(whole, cover)):
            size, full_size = (piece.area, whole.area) if whole.area else (piece.length, whole.length)
            if size >= min(SMALLEST_REMNANT, full_size / 2):
                yield shapely.get_coordinates(piece.exterior if whole.area else piece), shape.color
        if whole.area:
            cover = shapely.union(cover, whole)
