"""What is in the air: stars, sunbeams and wallpaper behind the land, and rain, snow and fog before the characters."""

import numpy as np
from PIL import Image

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.setting.brush import Brush, brushing, circle, copies
from taletorium.render.setting.details import DOT, SLIVER, WHITE, star
from taletorium.render.setting.scene import SKY_DEPTH, Floats, Scene, lit, mixed, rgb, toned

STARLIGHT = rgb("#fff4c8")


def draw_heavens(brush: Brush, scene: Scene, random: np.random.Generator) -> None:
    if "indoors" in scene.air:
        stripes = np.column_stack([np.arange(32.0, WIDTH, 96), np.zeros(11)])
        brush.stroke(copies(np.array([[0, 0], [0, 480.0]]), stripes), toned(scene.sky[1], -0.1), 46, 0.25)
        sprigs = np.array([[x + 48, y + 30 * (x // 96 % 2)] for x in range(-64, WIDTH, 96) for y in range(20, 460, 60)])
        brush.fill(copies(star(4, 0.45), sprigs, 6), toned(scene.sky[1], -0.2), 0.5)
    elif "deep" in scene.air:
        for x in np.arange(60, WIDTH, 190) + random.uniform(-50, 50, 6):
            for width in random.uniform(14, 50) * np.array([1, 0.5]):
                beam = np.array(
                    [[x - width, 0], [x + width, 0], [x + 2 * width - 130, 480], [x - 2 * width - 130, 480]]
                )
                brush.fill(beam, toned(scene.sky[0], 0.4), 0.11)
        brush.fill(copies(SLIVER, _places(random, 26, 60), random.uniform(30, 70, 26)), lit(WHITE, scene.light), 0.3)
    elif "stars" in scene.air:
        brush.fill(copies(DOT, _places(random, 130, SKY_DEPTH), random.uniform(0.4, 1.5, 130)), STARLIGHT, 0.75)
        bright = _places(random, 18, SKY_DEPTH - 120)
        brush.fill(copies(DOT, bright, 9), STARLIGHT, 0.08)
        brush.fill(copies(star(4, 0.26), bright, random.uniform(4, 9, 18)), STARLIGHT)
    else:
        streaks = copies(SLIVER, _places(random, 14, SKY_DEPTH - 60), random.uniform(70, 190, 14))
        brush.fill(streaks, toned(scene.sky[-1], 0.08), 0.14)


def draw_motes(brush: Brush, scene: Scene, random: np.random.Generator) -> None:
    """Bubbles, fireflies, puddles or banks of fog, among the things on the land."""
    if "deep" in scene.air:
        places, sizes = _places(random, 34, 520), random.uniform(3, 11, 34)
        brush.fill(copies(circle(20), places, sizes), lit(WHITE, scene.light), 0.25)
        brush.fill(copies(DOT * 0.22 - 0.4, places, sizes), WHITE, 0.8)
    if "indoors" in scene.air:
        return
    if "stars" in scene.air and scene.ground.material == "grass":
        fireflies = _places(random, 16, 260) + np.array([0, 340])
        for radius, opacity in ((11, 0.1), (6, 0.2), (2, 1)):
            brush.fill(copies(circle(16), fireflies, radius), rgb("#fff09a"), opacity)
    if "rain" in scene.air and scene.ground.material in ("grass", "paving"):
        puddles = np.array([[170, 650], [880, 580], [690, 728]]) + random.uniform(-24, 24, (3, 2))
        for place, size in ((0, 62), ((44, 9), 44)):
            brush.fill(copies(circle(28) * (1, 0.18), puddles + place, size), mixed(scene.sky[1], scene.sky[2], 0.6))
        brush.stroke(copies(circle(20)[:19] * (1, 0.2), puddles, 24), lit(WHITE, scene.light), 1.5, 0.6)
    if "fog" in scene.air:
        banks = _places(random, 16, 230) + np.array([0, 250])
        brush.fill(copies(circle(40) * (1, 0.09), banks, random.uniform(170, 340, 16)), toned(scene.sky[1], 0.05), 0.3)


def weather_overlay(scene: Scene, random: np.random.Generator) -> Image.Image | None:
    if "indoors" in scene.air or scene.air.isdisjoint(("rain", "flakes", "fog")):
        return None
    cover, color = Image.new("L", (WIDTH, HEIGHT)), mixed(WHITE, scene.light, 0.3)
    with brushing(cover) as brush:
        if "rain" in scene.air:
            drops = copies(SLIVER * (1, 1.3), _places(random, 230, HEIGHT), random.uniform(9, 20, 230), 1.82)
            brush.fill(drops, WHITE, 0.5)
        if "flakes" in scene.air:
            brush.fill(copies(DOT, _places(random, 170, HEIGHT), random.uniform(1.2, 4, 170)), WHITE, 0.9)
            brush.fill(copies(star(6, 0.35), _places(random, 14, SKY_DEPTH), random.uniform(6, 10, 14)), WHITE, 0.9)
        if "fog" in scene.air:
            color, wisps = toned(scene.sky[1], 0.05), _places(random, 9, 320) + np.array([0, 440])
            brush.fill(copies(circle(40) * (1, 0.08), wisps, random.uniform(200, 380, 9)), WHITE, 0.17)
    overlay = Image.new("RGBA", cover.size, tuple(round(255 * value) for value in color.tolist()))
    overlay.putalpha(cover)
    return overlay


def _places(random: np.random.Generator, count: int, bottom: float) -> Floats:
    return random.random((count, 2)) * (WIDTH, bottom)
