"""The broad, grainy washes of colour: the sky, the bands of land and water, and the paper under them all."""

from functools import cache

import numpy as np
from PIL import Image, ImageChops
from scipy.interpolate import CubicSpline

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.setting.brush import Brush
from taletorium.render.setting.scene import CEILINGS, COLUMN_MIDDLES, SKY_DEPTH, Band, Floats, toned

ACROSS = np.arange(-4.0, WIDTH + 5, 4)
SCALLOPS = {"woods": 34, "canopy": 30, "cloud": 52}  # the radius of the bumps on a leafy or fluffy edge
PAPER = 7  # how many levels, of 255, the paper's grain darkens or lightens


def edge_of(band: Band) -> Floats:
    """Its line as points [point, 2] across the page, smooth or scalloped."""
    line = CubicSpline(COLUMN_MIDDLES, band.line, bc_type="natural")(ACROSS)
    if radius := SCALLOPS.get(band.material):
        random = np.random.default_rng(radius)
        middles = np.cumsum(random.uniform(0.9, 1.7, WIDTH // radius + 2)) * radius - 2 * radius
        radii = radius * random.uniform(0.8, 1.3, len(middles))
        bumps = np.sqrt(np.clip(radii**2 - (ACROSS[:, None] - middles) ** 2, 0, None)).max(1) - 0.75 * radius
        line += bumps if band.material in CEILINGS else -bumps
    return np.column_stack([ACROSS, line])


def wash_sky(colors: Floats, size: tuple[int, int]) -> Image.Image:
    rows = np.linspace(0, HEIGHT / SKY_DEPTH, size[1], dtype=np.float32)[:, None]
    return _wash(colors, rows, 0, size[0], roughness=0.035)


def wash_band(image: Image.Image, band: Band, edge: Floats, until: float) -> None:
    """Down to the row `until`, or for a ceiling up to the top."""
    scale, is_ceiling = image.width / WIDTH, band.material in CEILINGS
    start, end = (0, edge[:, 1].max() + 2) if is_ceiling else (edge[:, 1].min() - 2, until)
    top = int(np.clip(start * scale, 0, image.height - 1))
    bottom = int(np.clip(np.ceil(end * scale), top + 1, image.height))
    line = np.interp(np.arange(image.width) / scale, COLUMN_MIDDLES, band.line).astype(np.float32)
    rows = np.arange(top, bottom, dtype=np.float32)[:, None] / np.float32(scale)
    depth = (rows - line) * np.float32((-1 if is_ceiling else 1) / band.depth)
    # The colours reach a little beyond the GAN's, so that the grain shows at both ends.
    colors = np.array([toned(band.colors[0], 0.02), toned(band.colors[1], -0.02)])
    mask = Image.new("L", (image.width, bottom - top))
    brush, side = Brush(mask, scale, top / scale), -8 if is_ceiling else HEIGHT + 8
    brush.fill(np.vstack([edge, [[ACROSS[-1], side], [ACROSS[0], side]]]), np.ones(3))
    brush.flush()
    image.paste(_wash(colors, depth, top, image.width, roughness=0.11), (0, top), mask)


def on_paper(image: Image.Image) -> Image.Image:
    return ImageChops.add(image, _paper(), offset=-4 * PAPER)


def _wash(colors: Floats, depth: Floats, top: int, width: int, roughness: float) -> Image.Image:
    """The colours in turn as `depth` goes from 0 to 1, broken up as by a dry brush."""
    shares = depth + _bristles()[top : top + len(depth), :width] * np.float32(roughness)
    wash = Image.fromarray((shares.clip(0, 1) * 255).astype(np.uint8))
    stops = np.linspace(0, 255, len(colors))
    ramp = np.column_stack([np.interp(np.arange(256), stops, channel) for channel in colors.T])
    wash.putpalette((ramp.clip(0, 1) * 255).round().astype(np.uint8).tobytes())
    return wash.convert("RGB")


def _noise(seed: int, across: float, down: float) -> Floats:
    """Over the page, with blotches of this size."""
    coarse = np.random.default_rng(seed).standard_normal((round(HEIGHT / down), round(WIDTH / across)), np.float32)
    return np.asarray(Image.fromarray(coarse).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))


@cache
def _bristles() -> Floats:
    return np.asarray(0.6 * _noise(1, 1.6, 1.6) + 0.4 * _noise(2, 46, 3) + 0.55 * _noise(3, 170, 22))


@cache
def _paper() -> Image.Image:
    grain = 0.36 * _noise(4, 1.5, 1.5) + 0.16 * _noise(5, 4, 4) + 0.14 * _noise(6, 36, 26)
    return Image.fromarray((PAPER * (4 + grain.clip(-4, 4))).round().astype(np.uint8)).convert("RGB")
