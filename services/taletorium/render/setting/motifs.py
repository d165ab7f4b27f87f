"""The drawings of the things in a setting, from data/motifs.toml."""

import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import aggdraw
import numpy as np
from PIL import Image

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.setting.brush import Brush, brushing, circle, copies
from taletorium.render.setting.scene import Floats, Scene, Thing, lit, rgb, toned

_ALONG = np.linspace(0, 1, 7)
_SWELL = np.sin(np.pi * _ALONG**1.15)
LEAF = np.column_stack([np.r_[_ALONG, _ALONG[-2:0:-1]], np.r_[_SWELL, -_SWELL[-2:0:-1]] * 0.22])
"""One long, pointing right from its stalk."""


def _oval(x: float, y: float, width: float, height: float) -> Floats:
    return (circle(int(np.clip(width + height, 12, 64))) * (width, height) + (x, y))[None]


def _rect(x: float, y: float, width: float, height: float) -> Floats:
    return np.array([[[x, y], [x + width, y], [x + width, y + height], [x, y + height]]])


def _puff(x: float, y: float, width: float, height: float) -> Floats:
    """An oval with a scalloped edge."""
    ring, lobes = circle(132), round(5 + (width + height) / 16)
    turns = np.linspace(0, np.pi, len(ring), endpoint=False)
    scallops = np.abs(np.sin(lobes * turns + 0.7 * np.sin(4 * turns + x) + y))
    return (ring * (0.89 + 0.14 * scallops)[:, None] * (width, height) + (x, y))[None]


def _dabs(x: float, y: float, width: float, height: float, count: float, length: float) -> Floats:
    """Leaves, spread over an oval as a sunflower's seeds are."""
    order = np.arange(int(count)) + 0.5
    angles = 2.4 * order + x
    places = np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(order / count)[:, None]
    return copies(
        LEAF * (1, 1.25), places * (width, height) + (x, y), length, -1.5 + places[:, 0] + np.sin(7 * order) / 2
    )


def _leaf(x: float, y: float, degrees: float, length: float, stoutness: float) -> Floats:
    return copies(LEAF * (1, stoutness), np.array([[x, y]]), length, np.radians(-degrees))


def _frond(x: float, y: float, degrees: float, length: float, droop: float) -> Floats:
    """Leaflets on both sides of a stem that bends by `droop` degrees."""
    along = np.linspace(0, 1, 11)
    turns = np.radians(-degrees + droop * along)
    stem = np.cumsum(np.column_stack([np.cos(turns), np.sin(turns)]), 0) * length / 12 + (x, y)
    sizes = length * (0.1 + 0.17 * np.sin(np.pi * along**0.8))
    return np.concatenate([copies(LEAF * (1, 0.7), stem, sizes, turns + side) for side in (-0.75, 0.75)])


def _bloom(x: float, y: float, radius: float) -> Floats:
    return copies(LEAF * (1, 1.6), np.tile([x, y], (6, 1)), radius, np.arange(6) * np.pi / 3 + x)


_SHAPES: dict[str, Callable[..., Floats]] = {
    shape.__name__[1:]: shape for shape in (_oval, _rect, _puff, _dabs, _leaf, _frond, _bloom)
}


@dataclass(frozen=True)
class Part:
    air: str  # it is drawn only in this air, if any is named
    paint: str
    opacity: float
    width: float
    shape: aggdraw.Symbol | list[Floats]

    def color(self, thing: Thing, light: Floats) -> Floats:
        if self.paint.startswith("@"):
            return toned(thing.color, float(self.paint[1:] or 0) / 100)
        return rgb(self.paint[1:]) if self.paint.startswith("!") else lit(rgb(self.paint), light)


@dataclass(frozen=True)
class Motif:
    art: list[str]
    color: str = "#ffffff"
    swatch: tuple[float, float] = (0, 0)
    layer: str = "land"
    halo: tuple[float, float, float] | None = None
    doodles: tuple[str, ...] = ()

    @cached_property
    def parts(self) -> list[Part]:
        return [_part(entry) for entry in self.art]

    @cached_property
    def box(self) -> Floats:
        """Its corners [2, 2], about its origin."""
        sheet, middle = Image.new("RGB", (WIDTH // 8, HEIGHT // 8)), np.array([WIDTH / 2, HEIGHT * 0.75])
        with brushing(sheet) as brush:
            brush.move_to(*middle.tolist())
            for part in self.parts:
                _draw_part(brush, part, np.ones(3))
        return np.asarray(np.reshape(sheet.getbbox() or (), (2, 2)) * 8.0 - middle)


def _part(entry: str) -> Part:
    words = entry.split()
    air = words.pop(0).removesuffix("?") if words[0].endswith("?") else ""
    paint, _, opacity = words.pop(0).partition("/")
    width = float(words.pop(0)[1:]) if words[0].startswith("w") else 0
    if words[0] not in _SHAPES:
        return Part(air, paint, float(opacity or 1), width, aggdraw.Symbol(" ".join(words)))
    return Part(air, paint, float(opacity or 1), width, [*_polygons(words[0], " ".join(words[1:]))])


def _polygons(name: str, arguments: str) -> Iterator[Floats]:
    for numbers in arguments.split(","):
        yield _SHAPES[name](*map(float, numbers.split()))


def _draw_part(brush: Brush, part: Part, color: Floats) -> None:
    if isinstance(part.shape, list):
        for polygons in part.shape:
            brush.fill(polygons, color, part.opacity)
    else:
        brush.outline(part.shape, color, part.width, part.opacity)


_TABLE = tomllib.loads((Path(__file__).parent / "data" / "motifs.toml").read_text(encoding="utf-8"))
MOTIFS = {kind: Motif(**motif) for kind, motif in _TABLE.items()}


def draw_things(brush: Brush, scene: Scene, layer: str) -> None:
    """From far to near. What is on a wall may have letters, so it is never turned round."""
    for thing in sorted(scene.things, key=lambda thing: thing.y):
        motif = MOTIFS[thing.kind]
        if motif.layer == layer:
            brush.move_to(thing.x, thing.y, thing.size, scene.is_mirrored and layer != "wall")
            for part in motif.parts:
                if not part.air or part.air in scene.air:
                    _draw_part(brush, part, part.color(thing, scene.light))
    brush.move_to(0, 0)
