"""Paints a scene at the page's size. It knows nothing of the story: every shape and colour is the scene's."""

import numpy as np
from PIL import Image

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.setting.air import draw_heavens, draw_motes, weather_overlay
from taletorium.render.setting.brush import Brush, brushing
from taletorium.render.setting.details import DETAILS, Surface
from taletorium.render.setting.motifs import MOTIFS, draw_things
from taletorium.render.setting.scene import CEILINGS, SKY_DEPTH, Band, Scene, rgb
from taletorium.render.setting.scenery import Light, Scenery
from taletorium.render.setting.washes import edge_of, on_paper, wash_band, wash_sky
from taletorium.shared.seeds import derive_seed

GLOW = rgb("#fff2c0")
MARGIN = 110  # how far a band's details may reach beyond its line
SHINERS = ("sun", "moon", "window")


def finish(scene: Scene, seed: int) -> Scenery:
    """The seed places the small marks: stars, tufts and pebbles."""
    picture = on_paper(_paint(scene, (WIDTH, HEIGHT), seed))
    return Scenery(picture, weather_overlay(scene, _random(seed, "weather")), _light(scene), scene.ground.material)


def rough(scene: Scene, size: tuple[int, int]) -> Image.Image:
    """The washes and the things, with no small marks."""
    return _paint(scene, size, None)


def _paint(scene: Scene, size: tuple[int, int], seed: int | None) -> Image.Image:
    picture = wash_sky(scene.sky, size)
    with brushing(picture, 0, SKY_DEPTH + MARGIN) as brush:
        if seed is not None:
            draw_heavens(brush, scene, _random(seed, "sky"))
            _draw_halos(brush, scene, "sky")
        draw_things(brush, scene, "sky")
    standing = [band for band in scene.bands if band.material not in CEILINGS]
    for band, ahead in zip(standing, [*standing[1:], None], strict=True):
        _paint_band(picture, scene, band, ahead.line.max() + 30 if ahead else HEIGHT, seed)
    with brushing(picture) as brush:
        draw_things(brush, scene, "wall")
        if seed is not None and "lamps" in scene.air:
            _draw_halos(brush, scene, "land")
        draw_things(brush, scene, "land")
        draw_things(brush, scene, "front")
        if seed is not None:
            draw_motes(brush, scene, _random(seed, "motes"))
    for band in scene.bands[len(standing) :]:
        _paint_band(picture, scene, band, band.line.max() + 1.5 * MARGIN, seed)
    return picture


def _paint_band(picture: Image.Image, scene: Scene, band: Band, until: float, seed: int | None) -> None:
    edge = edge_of(band)
    wash_band(picture, band, edge, until)
    if seed is not None:
        with brushing(picture, 0 if band.material in CEILINGS else band.line.min() - MARGIN / 3, until) as brush:
            DETAILS[band.material](Surface(brush, scene, band, edge, _random(seed, band.material)))


def _draw_halos(brush: Brush, scene: Scene, layer: str) -> None:
    for thing in scene.things:
        if (motif := MOTIFS[thing.kind]).halo and motif.layer == layer:
            x, y, radius = (thing.size * number for number in motif.halo)
            brush.halo(thing.x + x, thing.y + y, radius, GLOW)


def _light(scene: Scene) -> Light:
    source = next((thing for thing in scene.things if thing.kind in SHINERS), None)
    red, green, blue = scene.light.tolist()
    strength = float(scene.light.mean()) * (1 if source else 0.5)
    return Light((red, green, blue), strength, 2 * source.x / WIDTH - 1 if source else 0.0)


def _random(seed: int, purpose: str) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, purpose))
