"""Figures built from parts, for the people, creatures and things that Quick, Draw! cannot teach."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import shapely
from svg.path import parse_path

from taletorium.shared.catalogue import figure_of
from taletorium.shared.faces import CHEEK, EYE, GLINT, MOUTH
from taletorium.shared.seeds import derive_seed
from taletorium.sketch.lines import Line, Lines

Choice = TypeVar("Choice")

CURVE_STEPS, OVAL_STEPS = 12, 32
SMALLEST_REMNANT = 3.0  # of a shape that is mostly hidden: an area, or a line's length
BUILDS = (0.92, 1.0, 1.08)  # slim to stout
FEATURES = {"eye": EYE, "glint": GLINT, "mouth": MOUTH, "lips": MOUTH, "cheek": CHEEK}  # by the colour that marks each


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "parts" / f"{name}.toml").read_text(encoding="utf-8"))


_RECIPES, _THINGS = _table("figures"), _table("things")
PARTS: dict[str, list[str]] = _THINGS | {
    part: shapes
    for name in ("people", "animals", "creatures", "farmyard", "faraway", "scenery")
    for part, shapes in _table(name).items()
}
COLORS: dict[str, str] = _RECIPES["colors"]
COMPLEXIONS: list[dict[str, str]] = _RECIPES["complexions"]
FIGURES: dict[str, dict[str, Any]] = {name.replace("_", " "): {"parts": name} for name in _THINGS} | _RECIPES["figures"]


@dataclass(frozen=True)
class Pen:
    color: str = ""  # "#rrggbb", or empty for the node's
    feature: str = ""


@dataclass(frozen=True)
class Shape:
    color: str
    geometry: shapely.Polygon | shapely.LineString


def build_figure(name: str, seed: int) -> tuple[Lines, list[Pen]]:
    """A figure's visible lines, back to front, and each one's pen."""
    figure = FIGURES[name]
    shades = COLORS | _in_turn(COMPLEXIONS, seed, "complexion")
    shades |= {color: shades[stand_in] for color, stand_in in figure.get("colors", {}).items()}
    parts = [_in_turn(choices.split("|"), seed, choices) for choices in figure["parts"].split()]
    visible = list(_visible([shape for part in parts if part for shape in shapes_of(part)]))[::-1]
    build = _in_turn(BUILDS, seed, "build") if figure_of(name) else 1.0
    pens = [Pen(shades[color], FEATURES.get(color, "")) for _, color in visible]
    return [line * [build, 1] for line, _ in visible], pens


def _in_turn(choices: Sequence[Choice], seed: int, question: str) -> Choice:
    """Consecutive seeds take the choices in turn, so three pigs differ. Distant seeds answer each question apart."""
    return choices[(seed + derive_seed(seed >> 32, question)) % len(choices)]


@cache
def shapes_of(part: str) -> tuple[Shape, ...]:
    name, _, place = part.partition("@")
    offset = np.array((place or "0,0").split(","), dtype=float)
    shapes = []
    for text in PARTS[name]:
        color, outline = text.removeprefix("both ").split(" ", 1)
        build = shapely.Polygon if outline.startswith("O") or outline.endswith("Z") else shapely.LineString
        for side in (-1, 1) if text.startswith("both ") else (1,):
            points = _trace(outline) * [side, 1] + offset
            shapes.append(Shape(color, build(points)))
            if color == "eye":
                shapes.append(_glint(points))
    return tuple(shapes)


def _glint(eye: Line) -> Shape:
    middle = eye.mean(0)
    return Shape("glint", shapely.Polygon(middle + (eye - middle) * 0.1 + np.ptp(eye, axis=0) * [0.2, -0.24]))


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
