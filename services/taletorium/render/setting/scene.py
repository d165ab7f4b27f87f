"""A setting as shapes and colours, on the page's canvas. The composer makes one, and so does tracing the GAN's maps."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from taletorium.render.backdrop import HEIGHT, WIDTH

Floats = NDArray[np.floating]

CELL = 16  # the canvas's pixels in one of the GAN's
ROWS, COLUMNS = HEIGHT // CELL, WIDTH // CELL
COLUMN_MIDDLES = (np.arange(COLUMNS) + 0.5) * CELL
SKY_DEPTH = 440  # the sky's colours are spread evenly down to here

# Each from back to front.
DISTANCES = ("peaks", "hills", "woods", "knolls", "panel", "water")
GROUNDS = ("grass", "sand", "snow", "paving", "floor", "rock", "cloud")
CEILINGS = ("canopy", "roof")
MATERIALS = (*DISTANCES, *GROUNDS, *CEILINGS)
AIRS = ("indoors", "deep", "space", "stars", "lamps", "rain", "flakes", "fog")

_AMBIENT = np.array([0.07, 0.1, 0.26])
_SUNLIT, _SHADED = np.array([1.3, 1.0, 0.55]), np.array([1.2, 1.0, 0.7])


@dataclass(frozen=True)
class Band:
    """It reaches from its line to the bottom of the page, or for a ceiling to the top."""

    material: str
    line: Floats  # a height for each column
    colors: Floats  # at the line, and at its depth from it
    depth: float


@dataclass(frozen=True)
class Thing:
    kind: str
    x: float
    y: float
    size: float
    color: Floats


@dataclass(frozen=True)
class Scene:
    sky: Floats  # three colours, from the top down; indoors, the wall's
    bands: list[Band]
    things: list[Thing]
    light: Floats
    air: frozenset[str]
    is_mirrored: bool = False

    @property
    def ground(self) -> Band:
        return [band for band in self.bands if band.material not in CEILINGS][-1]

    def mirrored(self) -> Self:
        bands = [replace(band, line=band.line[::-1]) for band in self.bands]
        things = [replace(thing, x=WIDTH - thing.x) for thing in self.things]
        return replace(self, bands=bands, things=things, is_mirrored=not self.is_mirrored)


def depths(lines: dict[str, Floats]) -> dict[str, float]:
    """How much of each band shows, before the next one or the edge of the page."""
    heights = {material: float(line.mean()) for material, line in lines.items()}
    standing = [material for material in lines if material not in CEILINGS]
    ends = dict(zip(standing, [*(heights[material] for material in standing[1:]), HEIGHT], strict=True))
    return {material: max(abs(ends.get(material, 0) - height), 3 * CELL) for material, height in heights.items()}


def rgb(code: str) -> Floats:
    return np.asarray(np.array(list(bytes.fromhex(code.removeprefix("#")))) / 255)


def mixed(color: Floats, other: Floats, share: float | Floats) -> Floats:
    return color + (other - color) * share


def lit(color: Floats, light: Floats) -> Floats:
    return np.asarray(color * light + (1 - light) * _AMBIENT)


def toned(color: Floats, change: float) -> Floats:
    """Lighter and warmer, or darker and cooler."""
    return np.asarray(np.clip(color * (1 + change * (_SUNLIT if change > 0 else _SHADED)), 0, 1))
