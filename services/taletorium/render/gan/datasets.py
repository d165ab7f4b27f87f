"""Reads Abstract Scenes and Pororo-SV as stories of five captioned frames."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from taletorium.shared.errors import Refusal

FRAMES = 5
CANVAS = (500, 400)
DEPTH_SCALES = (1.0, 0.7, 0.49)
SKY, LARGE, BOY, GIRL, ANIMAL = range(5)
SUN, TREES = "s_3s", ("p_7s", "p_8s", "p_9s")
# Kinds whose presence a layout hides: the usual size of one, and the heights at which it is found.
HIDDEN = {SKY: (140, (20, 100)), LARGE: (200, (150, 300)), ANIMAL: (100, (180, 340))}
TEST_SCENES, FIRST_VALIDATION_SCENE = range(8000, 9000), 9525

Split = Literal["train", "validation", "test"]


class Frame(NamedTuple):
    caption: str
    picture: Callable[[int], Image.Image]  # given the side of a square, in pixels
    layout: Callable[[int], NDArray[np.float16]]  # likewise; [map, side, side]


Story = tuple[Frame, ...]


def read_stories(data: Path, split: Split) -> list[Story]:
    """The folder's contents tell which set it is."""
    if (data / "train_seen_unseen_ids.npy").exists():
        return _pororo(data, split)
    for folder in (data, data / "abstract_scenes"):
        if (folder / "Scenes_10020.txt").exists():
            return _abstract_scenes(folder, split)
    raise Refusal(f"{data} holds neither Abstract Scenes' Scenes_10020.txt nor Pororo-SV's train_seen_unseen_ids.npy")


class Piece(NamedTuple):
    file: Path
    kind: int
    x: int
    y: int
    depth: int
    flipped: int


def _abstract_scenes(folder: Path, split: Split) -> list[Story]:
    """Five scenes in a row from one set of similar scenes. Training stories overlap, and the others do not."""
    captions: dict[int, str] = {}
    for line in (folder / "SimpleSentences/SimpleSentences1_10020.txt").read_text("latin-1").splitlines():
        if line.strip():
            scene, _, text = line.split("\t", 2)
            captions.setdefault(int(scene), text.strip())
    sets: dict[str, list[Frame]] = {}
    lines = iter((folder / "Scenes_10020.txt").read_text().splitlines())
    for number in range(int(next(lines))):
        name, count = next(lines).split()
        rows = [next(lines).split() for _ in range(int(count))]
        pieces = [Piece(folder / "Pngs" / file, int(kind), *map(int, place)) for file, kind, _, *place in rows]
        if pieces and captions.get(number) and _split_of(number) == split:
            frame = Frame(captions[number], partial(_scene, folder, pieces), partial(_layout, pieces, number))
            sets.setdefault(name, []).append(frame)
    return [
        tuple(frames[start : start + FRAMES])
        for frames in sets.values()
        for start in range(0, len(frames) - FRAMES + 1, 1 if split == "train" else FRAMES)
    ]


def _split_of(scene: int) -> Split:
    return "test" if scene in TEST_SCENES else "validation" if scene >= FIRST_VALIDATION_SCENE else "train"


def _scene(folder: Path, pieces: list[Piece], side: int) -> Image.Image:
    zoom = 2 * side / CANVAS[1]
    canvas = _sprite(folder / "Pngs/background.png", zoom, 0).convert("RGB")
    for piece in sorted(pieces, key=lambda piece: (piece.kind != SKY, -piece.depth)):
        sprite = _sprite(piece.file, zoom * DEPTH_SCALES[piece.depth], piece.flipped)
        corner = round(piece.x * zoom - sprite.width / 2), round(piece.y * zoom - sprite.height / 2)
        canvas.paste(sprite, corner, sprite)
    return canvas.resize((side, side), Image.Resampling.BICUBIC)


def _layout(pieces: list[Piece], seed: int, side: int) -> NDArray[np.float16]:
    """Soft spots, with their slopes down and forwards, for the boy, the girl, the sun, trees and the hidden kinds.

    A hidden kind has a spot whether or not the scene has such a thing, so that only the words can tell.
    """
    families = [BOY, GIRL, SUN, TREES, *HIDDEN]
    maps = np.zeros((len(families), 3, side, side), np.float16)
    x, y = ((np.arange(side) + 0.5) / side * length for length in CANVAS)

    def mark(family: object, centre: tuple[int, int], size: tuple[int, int], depth: int, flipped: int) -> None:
        width, height = (length * DEPTH_SCALES[depth] / 2 for length in size)
        across, down = (x - centre[0]) / width, (y[:, None] - centre[1]) / height
        spot, marked = 3 * np.exp(-(across**2) - down**2), maps[families.index(family)]
        np.copyto(marked, [spot, 2 * spot * down, (2 - 4 * flipped) * spot * across], where=spot > marked[0])

    absent, random = dict(HIDDEN), Random(seed)
    for piece in pieces:
        family = SUN if piece.file.stem == SUN else TREES if piece.file.stem in TREES else piece.kind
        if family in HIDDEN:
            absent.pop(piece.kind, None)
            mark(family, (piece.x, piece.y), (HIDDEN[piece.kind][0],) * 2, piece.depth, piece.flipped)
        elif family in families:
            mark(family, (piece.x, piece.y), _sprite(piece.file, 1, 0).size, piece.depth, piece.flipped)
    for kind, (size, heights) in absent.items():
        centre = random.randint(0, CANVAS[0]), random.randint(*heights)
        mark(kind, centre, (size, size), random.randrange(len(DEPTH_SCALES)), random.randrange(2))
    return maps.reshape(-1, side, side)


@cache
def _sprite(file: Path, scale: float, flipped: int) -> Image.Image:
    sprite = ImageOps.scale(Image.open(file).convert("RGBA"), scale)
    return ImageOps.mirror(sprite) if flipped else sprite


def _pororo(folder: Path, split: Split) -> list[Story]:
    """The published files are pickles, which can run code: use only a copy that you trust."""
    load = partial(np.load, allow_pickle=True, encoding="latin1")
    captions = load(folder / "descriptions.npy").item()
    names = np.column_stack([load(folder / "img_cache4.npy"), load(folder / "following_cache4.npy")]).astype(str)
    rows = load(folder / "train_seen_unseen_ids.npy")[("train", "validation", "test").index(split)]
    frames = {
        name: Frame(captions[name.removesuffix(".png")][0], partial(_first_still, folder / name), _no_layout)
        for row in rows
        for name in names[row]
    }
    return [tuple(frames[name] for name in names[row]) for row in sorted(rows)]


def _no_layout(side: int) -> NDArray[np.float16]:
    return np.zeros((1, side, side), np.float16)


def _first_still(file: Path, side: int) -> Image.Image:
    """Each file is a column of square stills from one shot."""
    strip = Image.open(file).convert("RGB")
    return strip.resize((side, side), Image.Resampling.BICUBIC, (0, 0, strip.width, strip.width))
