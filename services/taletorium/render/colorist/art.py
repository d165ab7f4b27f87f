"""Training pairs from colour clip art: each emoji is flattened into regions, and its thin details become ink."""

import io
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage

from taletorium.render.colorist.examples import Example
from taletorium.render.colorist.palette import AIR, DEEP, LIGHT, MAIN, nearest_paint
from taletorium.render.colorist.picture import MARGIN, MOST_REGIONS, SIZE, Picture
from taletorium.shared.catalogue import CATEGORIES, FIGURE_CATEGORIES, noun_for
from taletorium.shared.errors import Refusal
from taletorium.shared.seeds import derive_seed

FINE = 2 * SIZE
MOST_COLORS, SAME_COLOR, SMALLEST = 10, 58, 24
HOLD_OUT_EVERY = 10

_ART = tomllib.loads((Path(__file__).parent / "data/art.toml").read_text(encoding="utf-8"))
_NOUNS = sorted({*map(noun_for, CATEGORIES), *FIGURE_CATEGORIES})


def clip_art(data: Path, only_held_out: bool = False) -> Iterator[Example]:
    for package in _ART["packages"]:
        folder = data / "art/node_modules/@iconify-json" / package
        if not folder.is_dir():
            raise Refusal(f"{folder} is missing: run `npm install --prefix {data / 'art'} @iconify-json/{package}`")
        art, metadata = (json.loads((folder / name).read_bytes()) for name in ("icons.json", "metadata.json"))
        for name in [*(name for group in _ART["groups"] for name in metadata["categories"][group]), *_ART["also"]]:
            held_out = derive_seed(package, name) % HOLD_OUT_EVERY == 0
            if name in art["icons"] and not re.search(_ART["left_out"], name) and (held_out or not only_held_out):
                icon = art["icons"][name]
                box = " ".join(str(icon.get(side, art.get(side, 16))) for side in ("width", "height"))
                spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
                yield from flattened(f'<svg {spaces} viewBox="0 0 {box}">{icon["body"]}</svg>', _called(name), held_out)


def _called(name: str) -> list[str]:
    """A "red apple" is also an apple, and a "cat face" a cat."""
    plain = name.replace("-", " ")
    head = re.sub(" (face|with .*|without .*)$", "", plain)
    nouns = [noun for noun in _NOUNS if f" {head}".endswith(f" {noun}")]
    return [plain, *nouns, *([_ART["called"][name]] if name in _ART["called"] else [])]


def flattened(svg: str, words: list[str], held_out: bool) -> Iterator[Example]:
    """Nothing, if it is all thin lines."""
    shades, colors = _posterized(_pixels(svg))
    pieces, piece_shades = np.zeros_like(shades), [0]
    for shade in range(len(colors)):
        labels, count = ndimage.label(ndimage.binary_opening(shades == shade, np.ones((3, 3), bool)))
        pieces += np.where(labels, labels + len(piece_shades) - 1, 0)
        piece_shades += [shade] * count
    areas = np.bincount(pieces.ravel())
    outside = pieces[0, 0]
    kept = [piece for piece in np.argsort(-areas) if piece not in (0, outside) and areas[piece] >= SMALLEST]
    kept_shades = [piece_shades[piece] for piece in kept[:MOST_REGIONS]]
    if not any(kept_shades):
        return
    numbers = np.full(len(areas), -1)
    numbers[[outside, *kept[:MOST_REGIONS]]] = np.arange(len(kept_shades) + 1)
    nearest = tuple(ndimage.distance_transform_edt(numbers[pieces] < 0, return_distances=False, return_indices=True))
    cells, ink = numbers[pieces][nearest], shades != shades[nearest]
    main = int(np.bincount(kept_shades, areas[kept[:MOST_REGIONS]])[1:].argmax()) + 1
    roles = ["", *(_role(colors[shade], colors[main]) if shade else AIR for shade in kept_shades)]
    picture = Picture(cells[::2, ::2].astype(np.uint8), ink[::2, ::2], np.zeros(len(roles), np.float32))
    yield Example(words, nearest_paint(colors[main]), picture, roles, held_out)


def _pixels(svg: str) -> NDArray[np.int64]:
    png = resvg_py.svg_to_bytes(svg_string=svg, width=FINE, shape_rendering="crisp_edges", skip_system_fonts=True)
    image = Image.open(io.BytesIO(bytes(png))).convert("RGBA")
    inner = FINE - 4 * MARGIN
    fitted = ImageOps.pad(image.crop(image.getbbox()), (inner, inner), Image.Resampling.NEAREST)
    return np.asarray(ImageOps.expand(fitted, 2 * MARGIN), np.int64)


def _posterized(pixels: NDArray[np.int64]) -> tuple[NDArray[np.int64], list[str]]:
    """Each pixel's colour by number, with shading merged into the colour that it shades. 0 is the paper."""
    solid = pixels[..., 3] > 127
    packed, which, counts = np.unique(pixels[solid][:, :3] @ [65536, 256, 1], return_inverse=True, return_counts=True)
    values = packed[:, None] >> [16, 8, 0] & 255
    shade_of, colors = np.full(len(packed), -1), [""]
    while (shade_of < 0).any() and len(colors) <= MOST_COLORS:
        commonest = (counts * (shade_of < 0)).argmax()
        shade_of[(shade_of < 0) & (np.linalg.norm(values - values[commonest], axis=1) < SAME_COLOR)] = len(colors)
        colors.append(f"#{packed[commonest]:06x}")
    shades = np.zeros(solid.shape, np.int64)
    shades[solid] = shade_of[which]
    return shades, colors


def _role(color: str, main: str) -> str:
    if color == main:
        return MAIN
    if nearest_paint(color) == nearest_paint(main):
        return LIGHT if sum(bytes.fromhex(color[1:])) > sum(bytes.fromhex(main[1:])) else DEEP
    return nearest_paint(color)
