"""Scores the five runs on test stories, and draws their sample grids."""

from dataclasses import replace
from pathlib import Path
from random import Random
from textwrap import fill

import torch
from PIL import Image, ImageDraw
from torch import Tensor
from tqdm import tqdm

from taletorium.render.gan.corpus import Corpus
from taletorium.render.gan.datasets import FRAMES, read_stories
from taletorium.render.gan.experiment import RUNS, SEED, SIDE, foreground_distance
from taletorium.render.gan.metrics import FeatureNetworks, as_image, frechet_distance
from taletorium.render.gan.network import Generator, Stories
from taletorium.shared.clip import text_encoder
from taletorium.shared.errors import Refusal
from taletorium.shared.training import load_weights

SCORED_STORIES = 100
CELL, LABEL = 2 * SIDE, 40  # pixels


@torch.no_grad()
def evaluate_story_gan(data: Path, weights: Path, out: Path | None) -> dict[str, float]:
    for name in RUNS:
        if not (weights / f"{name}.safetensors").exists():
            raise Refusal(f"{weights} has no {name}.safetensors. None ship: give --weights the folder that train wrote")
    tests = read_stories(data, "test")
    corpus = Corpus.of(Random(SEED).sample(tests, min(len(tests), SCORED_STORIES)), SIDE)
    stories, real, own_layouts = corpus.batch(torch.arange(len(corpus.stories)))
    captions = [[corpus.captions[frame] for frame in story] for story in corpus.stories]
    meanings = torch.cat([text_encoder().encode(story) for story in captions])
    # Layouts are borrowed from training stories, so the scored pictures know nothing of the real ones but their words.
    lenders = Corpus.of(Random(SEED).choices(read_stories(data, "train"), k=len(real)), SIDE)
    _, unrelated, layouts = lenders.batch(torch.arange(len(real)))

    pictures, scores = {"real": real, "unrelated": unrelated}, {}
    for name, config in RUNS.items():
        generator = Generator(replace(config, layout_maps=layouts.shape[2]))
        load_weights(generator, weights / f"{name}.safetensors")
        noise = generator.noise(stories, torch.Generator().manual_seed(SEED))
        pictures[name] = generator(stories, noise, layouts=layouts).frames
        scores[f"{name} word gain"] = _word_gain(generator, stories, noise, own_layouts, real)
    if out:
        _draw_grids(pictures, captions, out)

    networks = FeatureNetworks()
    features = {name: networks.features(frames) for name, frames in tqdm(pictures.items(), "Scoring", disable=None)}
    for name, found in features.items():
        scores |= _cosines(name, found.meanings, meanings)
        if name != "real":
            scores[f"{name} FID"] = frechet_distance(found.frames, features["real"].frames)
            scores[f"{name} FSD"] = frechet_distance(found.stories, features["real"].stories)
    for metric in ("FID", "FSD"):
        scores[f"{metric} gain over storygan"] = 1 - scores[f"full {metric}"] / scores[f"storygan {metric}"]
    return dict(sorted(scores.items()))


def _word_gain(generator: Generator, stories: Stories, noise: Tensor, layouts: Tensor, real: Tensor) -> float:
    """The share of the error that a story's own words remove, against another story's."""
    own, other = (
        foreground_distance(generator(told, noise, layouts=layouts).frames.flatten(0, 1), real.flatten(0, 1))
        for told in (stories, Stories(*(part.roll(1, 0) for part in stories)))
    )
    return float(1 - own / other)


def _cosines(name: str, pictures: Tensor, captions: Tensor) -> dict[str, float]:
    """The paper's score, and what it would be by chance."""
    cosines = 100 * pictures @ captions.T
    return {f"{name} cosine": float(cosines.diagonal().mean()), f"{name} chance cosine": float(cosines.mean())}


def _draw_grids(pictures: dict[str, Tensor], captions: list[list[str]], out: Path) -> None:
    """The first stories as they come, with none picked."""
    out.mkdir(parents=True, exist_ok=True)
    _grid(list(zip(captions[:6], pictures["full"], strict=False))).save(out / "story-gan-full.png")
    runs = [(captions[0] if name == "real" else [name], stories[0]) for name, stories in pictures.items()]
    _grid(runs).save(out / "story-gan-runs.png")


def _grid(rows: list[tuple[list[str], Tensor]]) -> Image.Image:
    grid = Image.new("RGB", (FRAMES * (CELL + 4), len(rows) * (CELL + LABEL)), "white")
    for row, (labels, frames) in enumerate(rows):
        for column, frame in enumerate(frames):
            x, y = column * (CELL + 4) + 2, row * (CELL + LABEL) + LABEL
            grid.paste(as_image(frame).resize((CELL, CELL), Image.Resampling.NEAREST), (x, y))
            if column < len(labels):
                ImageDraw.Draw(grid).text((x, y - 1), fill(labels[column], 26, max_lines=3), "black", None, "ld", 2)
    return grid
