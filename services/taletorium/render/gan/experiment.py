"""The paper's comparison: five runs that differ only in which parts they have."""

import sys
import time
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from taletorium.render.gan.corpus import Corpus
from taletorium.render.gan.datasets import read_stories
from taletorium.render.gan.network import Config
from taletorium.render.gan.training import Recipe, Trainer
from taletorium.shared.devices import best_device
from taletorium.shared.training import rate_factor, save_weights

SIDE = 64
SEED = 0
STORIES_IN_A_BATCH = 4
# Runs are equal in steps, not in time. This many, for each of the five, take about a minute of one core.
STEPS_IN_A_MINUTE = 160
CHECKPOINT_STEPS = 200
ADVERSARIAL_FROM = 0.45

FULL = Config(SIDE, SIDE, generator_widths=(48, 48, 32, 24))
RUNS = {
    "full": FULL,
    "storygan": replace(FULL, sentence_attention=False, fusion=False, spatial_attention=False),
    "no-sentence-attention": replace(FULL, sentence_attention=False),
    "no-fusion": replace(FULL, fusion=False),
    "no-spatial-attention": replace(FULL, spatial_attention=False),
}


def foreground_distance(painted: Tensor, real: Tensor) -> Tensor:
    """L1 that counts most where a frame differs from the others. Plain L1 is content with an empty meadow."""
    weight = 1 + 6 * (real - real.mean(0)).abs().mean(1, keepdim=True)
    return ((painted - real).abs() * weight).mean() / weight.mean()


RECIPE = Recipe(generator_rate=3e-3, adversarial=0.1, reconstruction=30, distance=foreground_distance)


def train_story_gan(data: Path, out: Path, work: Path, minutes: float) -> None:
    corpus = Corpus.of(read_stories(data, "train"), SIDE)
    steps = max(1, round(minutes * STEPS_IN_A_MINUTE))
    work.mkdir(parents=True, exist_ok=True)
    for name, config in RUNS.items():
        torch.manual_seed(SEED)
        trainer = Trainer(replace(config, layout_maps=corpus.layouts.shape[1]), RECIPE, best_device())
        _run(trainer, corpus, steps, work / f"{name}-{steps}.pt")
        save_weights(trainer.average, out / f"{name}.safetensors")


def _run(trainer: Trainer, corpus: Corpus, steps: int, checkpoint: Path) -> None:
    done, started = _resume(trainer, checkpoint) if checkpoint.exists() else 0, time.process_time()
    for step in range(done, steps):
        trainer.recipe = RECIPE if step >= ADVERSARIAL_FROM * steps else replace(RECIPE, adversarial=0)
        for optimizer in trainer.optimizers:
            optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * rate_factor((step + 0.5) / steps)
        random = torch.Generator().manual_seed(SEED + step)  # so every run sees the same batches and noise
        rows = torch.randint(len(corpus.stories), (STORIES_IN_A_BATCH,), generator=random)
        stories, real, layouts = corpus.batch(rows)
        stories, real, layouts = stories.to(trainer.device), real.to(trainer.device), layouts.to(trainer.device)
        losses = trainer.step(stories, real, trainer.generator.noise(stories, random), layouts=layouts)
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == steps:
            _save(trainer, step + 1, checkpoint)
            figures = ", ".join(f"{name} {loss:.3f}" for name, loss in losses.items())
            seconds = time.process_time() - started
            print(f"{checkpoint.stem}: step {step + 1}, {seconds:.0f} CPU s, {figures}", file=sys.stderr, flush=True)


def _save(trainer: Trainer, step: int, checkpoint: Path) -> None:
    unfinished = checkpoint.with_suffix(".part")
    torch.save((step, [trainer.state_dict(), *(part.state_dict() for part in trainer.optimizers)]), unfinished)
    unfinished.replace(checkpoint)


def _resume(trainer: Trainer, checkpoint: Path) -> int:
    step, (networks, *optimizers) = torch.load(checkpoint, map_location="cpu")
    trainer.load_state_dict(networks)
    for optimizer, state in zip(trainer.optimizers, optimizers, strict=True):
        optimizer.load_state_dict(state)
    return int(step)
