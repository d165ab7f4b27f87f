"""The GAN's picture, [channel, ROWS, COLUMNS] from 0 to 1, and how a scene is drawn into it and traced out of it.

The channels are the colours, then how much of each cell each material covers, the light and the air. Then come the
things: a spot where each one stands, its size there, and a map for each kind.
"""

from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.setting.finish import rough
from taletorium.render.setting.motifs import MOTIFS
from taletorium.render.setting.scene import (
    AIRS,
    CEILINGS,
    CELL,
    COLUMN_MIDDLES,
    COLUMNS,
    DISTANCES,
    GROUNDS,
    MATERIALS,
    ROWS,
    SKY_DEPTH,
    Band,
    Floats,
    Scene,
    Thing,
    depths,
)

KINDS = list(MOTIFS)
_ENDS = list(accumulate([0, 3, len(MATERIALS), 3, len(AIRS), 1, 1, len(KINDS)]))
COLORS, COVERS, LIGHT, AIR, SPOTS, SIZES, KIND_MAPS = (slice(*ends) for ends in pairwise(_ENDS))
CHANNELS = _ENDS[-1]

EDGE = 2 * CELL  # a band's cover fades in over this height, which tells where its line is within a cell
SPOT, KIND_SPOT = 0.9 * CELL, 2.2 * CELL
SWATCH_REACHES, BLEED = (0.6 * CELL, 2.5 * CELL), 0.5
LARGEST = 2.0
FAINTEST_SPOT, FAINTEST_KIND = 0.3, 0.3

_Y, _X = np.meshgrid((np.arange(ROWS) + 0.5) * CELL, COLUMN_MIDDLES, indexing="ij")


def draw_maps(scene: Scene) -> Floats:
    maps = np.zeros((CHANNELS, ROWS, COLUMNS), np.float32)
    maps[COLORS] = np.asarray(rough(scene, (4 * COLUMNS, 4 * ROWS)).reduce(4)).transpose(2, 0, 1) / 255
    for band in scene.bands:
        maps[COVERS][MATERIALS.index(band.material)] = _cover(band.material, band.line)
    maps[LIGHT] = scene.light[:, None, None]
    maps[AIR] = np.array([air in scene.air for air in AIRS])[:, None, None]
    distances = np.array([(_X - thing.x) ** 2 + (_Y - thing.y) ** 2 for thing in scene.things])
    nearest, distance = distances.argmin(0), distances.min(0)
    maps[SPOTS] = np.exp(-distance / (2 * SPOT**2))
    maps[SIZES] = np.array([thing.size for thing in scene.things])[nearest] / LARGEST
    kinds = np.array([KINDS.index(thing.kind) for thing in scene.things])[nearest]
    np.put_along_axis(maps[KIND_MAPS], kinds[None], np.exp(-distance / (2 * KIND_SPOT**2))[None], 0)
    return maps


def trace(maps: Floats) -> Scene:
    colors, things, lines = maps[COLORS], _trace_things(maps), _trace_lines(maps[COVERS])
    showing, bands = _uncluttered(things), []
    for material, depth in reversed(depths(lines).items()):
        cover, below = _cover(material, lines[material]), np.abs(_Y - lines[material])
        bands.append(Band(material, lines[material], _fit_ramp(colors, below / depth, showing * cover**6, 2), depth))
        showing = showing * (1 - cover) ** 6
    air = frozenset(name for name, amount in zip(AIRS, maps[AIR].mean((1, 2)), strict=True) if amount > 0.5)
    return Scene(_fit_ramp(colors, _Y / SKY_DEPTH, showing, 3), bands[::-1], things, maps[LIGHT].mean((1, 2)), air)


def _cover(material: str, line: Floats) -> Floats:
    return np.asarray(np.clip((line - _Y if material in CEILINGS else _Y - line) / EDGE + 0.5, 0, 1))


def _trace_lines(covers: Floats) -> dict[str, Floats]:
    """Where the GAN wavers between grounds, the strongest takes the shape that they have together."""
    cover_of = dict(zip(MATERIALS, covers, strict=True))
    strength = {name: float((cover[0] if name in CEILINGS else cover[-8:]).mean()) for name, cover in cover_of.items()}
    shown = [material for material in DISTANCES if strength[material] > 0.5]
    if "water" not in shown or sum(strength[ground] for ground in GROUNDS) > 0.5:
        shown.append(max(GROUNDS, key=strength.__getitem__))
        cover_of[shown[-1]] = np.sum([cover_of[ground] for ground in GROUNDS], 0)
    shown += [material for material in CEILINGS if strength[material] > 0.5]
    return {material: _trace_line(material, cover_of[material]) for material in shown}


def _trace_line(material: str, cover: Floats) -> Floats:
    fullest = max(float(np.median(cover.max(0))), 0.05)
    reach = CELL * np.clip((cover / fullest - 0.1) / 0.8, 0, 1).sum(0)
    line = reach if material in CEILINGS else HEIGHT - reach
    if material in ("panel", "floor", "paving") or (material == "water" and line.std() < 3):
        return np.asarray(np.full_like(line, line.mean()))
    return np.asarray(gaussian_filter1d(line, 0.3 if material == "peaks" else 1.3, mode="nearest"))


def _trace_things(maps: Floats) -> list[Thing]:
    spots = maps[SPOTS][0]
    things: list[Thing] = []
    for row, column in np.argwhere((spots == maximum_filter(spots, 3)) & (spots > FAINTEST_SPOT)):
        near = np.s_[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
        weights = spots[near] ** 2 / np.sum(spots[near] ** 2)
        kinds = (maps[KIND_MAPS][:, *near] * weights).sum((1, 2))
        x, y, size = (float((values[near] * weights).sum()) for values in (_X, _Y, LARGEST * maps[SIZES][0]))
        kind = KINDS[kinds.argmax()]
        is_twin = any(abs(other.x - x) + abs(other.y - y) < 2.5 * CELL for other in things if other.kind == kind)
        if kinds.max() > FAINTEST_KIND and not is_twin:
            color = _color_at(maps[COLORS], *(np.array(MOTIFS[kind].swatch) * size + (x, y)))
            things.append(Thing(kind, x, y, size, color))
    # Trees, roofs and bunting hide parts of clouds, and are all darker than they are.
    clouds = [thing.color for thing in things if thing.kind == "cloud"]
    return [replace(thing, color=max(clouds, key=min)) if thing.kind == "cloud" else thing for thing in things]


def _color_at(colors: Floats, x: float, y: float) -> Floats:
    """The GAN lets what is round a thing bleed into it, so some of that is taken out again."""
    near, around = (np.exp(-((_X - x) ** 2 + (_Y - y) ** 2) / (2 * reach**2)) + 1e-12 for reach in SWATCH_REACHES)
    weights = (1 + BLEED) * near / near.sum() - BLEED * around / around.sum()
    return np.asarray((colors * weights).sum((1, 2)).clip(0, 1))


def _uncluttered(things: list[Thing]) -> Floats:
    """How far each cell's colour can be trusted to be that of the land or sky there."""
    trust = np.ones((ROWS, COLUMNS))
    for thing in things:
        corners = MOTIFS[thing.kind].box * thing.size + (thing.x, thing.y)
        (left, top), (right, bottom) = (corners.clip(0, WIDTH) / CELL).round().astype(int)
        trust[top:bottom, left:right] = 0.02
    return trust


def _fit_ramp(colors: Floats, shares: Floats, weights: Floats, stops: int) -> Floats:
    """The evenly spaced colours whose blend, by `shares` from 0 to 1, best matches the picture."""
    basis = np.clip(1 - np.abs(shares.clip(0, 1).reshape(-1, 1) * (stops - 1) - np.arange(stops)), 0, 1)
    weighted, steps = basis.T * (weights.ravel() + 1e-9), np.diff(np.eye(stops), axis=0)
    return np.linalg.solve(weighted @ basis + 0.3 * steps.T @ steps, weighted @ colors.reshape(3, -1).T).clip(0, 1)
