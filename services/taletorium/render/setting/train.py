"""Trains the setting GAN in three stages, each of which carries on from its checkpoint.

The generator's two halves first learn apart, which is far quicker, with an agreed code between them: the setting and
the noise. The decoder learns the composer's maps from that code, and the reader learns the code from words. Then they
are joined, and the decoder and its attention to the words go on learning against the discriminator.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from math import ceil
from pathlib import Path
from random import Random

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.optim import Optimizer

from taletorium.render.gan.network import Generator, Stories
from taletorium.render.gan.training import Recipe, Trainer
from taletorium.render.setting import maps
from taletorium.render.setting.code import as_code, one_hot, strengths
from taletorium.render.setting.composer import compose
from taletorium.render.setting.labels import CLASS_COUNTS, VALUES, Label
from taletorium.render.setting.painter import CONFIG, WEIGHTS, draw_noise, story_noise
from taletorium.render.setting.stories import Sentence, Tale, draw_story
from taletorium.render.setting.words import CLIP_WIDTH, as_stories, word_features
from taletorium.shared.devices import best_device
from taletorium.shared.training import rate_factor, save_weights

# Steps for each minute asked for, so that any machine makes the same run.
DECODING_STEPS, READING_STEPS, JOINED_STEPS = 200, 215, 15
READING_BATCH, PAINTING_BATCH = 48, 8
SCENES_EACH = 6  # for each place, time and weather
SPARING = 10  # the decoder sees little but the reader's code, so one text in this many is enough
FEATURE_DROPOUT = 0.1
SUREST = 0.998  # tanh never reaches 1
CHECKPOINT_STEPS = 250

Batch = tuple[Stories, list[list[Label]]]  # with the setting after each passage
Scenes = dict[Label, list[tuple[Tensor, Tensor]]]  # for each setting, some noises and their maps, in bytes


def train(tales: Sequence[Tale], written: Sequence[Sentence], out: Path, work: Path, minutes: float) -> None:
    torch.manual_seed(0)
    features_of, scenes = cache(word_features), _compose_scenes()
    recipe = Recipe(2e-4, 1e-3, adversarial=0.01, reconstruction=1, distance=_distance, divergence=0)
    trainer = Trainer(CONFIG, recipe, best_device())
    reading = _batches(tales, written, READING_BATCH, features_of)
    painting = _batches(tales[::SPARING], written[::SPARING], PAINTING_BATCH, features_of)
    _learn_to_decode(trainer.generator, scenes, ceil(minutes * DECODING_STEPS), work / "decoder.pt")
    _learn_to_read(trainer.generator, reading, ceil(minutes * READING_STEPS), work / "reader.pt")
    _learn_joined(trainer, painting, scenes, ceil(minutes * JOINED_STEPS), work / "joined.pt")
    save_weights(trainer.average, out / WEIGHTS.name)


def _batches(
    tales: Sequence[Tale], written: Sequence[Sentence], size: int, features_of: Callable[[str], Tensor]
) -> Iterator[Batch]:
    """Stories of like length go together, which saves padding."""
    random = Random(size)
    while True:
        drawn = sorted((draw_story(tales, written, random) for _ in range(16 * size)), key=lambda one: len(one[0]))
        for start in random.sample(range(0, len(drawn), size), 16):
            passages, labels = zip(*drawn[start : start + size], strict=True)
            yield as_stories(passages, features_of).to(best_device()), list(labels)


def _reader(generator: Generator) -> nn.Module:
    return nn.ModuleList([generator.project, generator.story, generator.context, generator.code])


def _learn_to_decode(generator: Generator, scenes: Scenes, count: int, checkpoint: Path) -> None:
    decoder = nn.ModuleList([generator.seed, generator.blocks, generator.head])
    device, random, settings = best_device(), Random(0), list(scenes)
    wordless = Stories(torch.zeros(PAINTING_BATCH, 1, 1, CONFIG.dim), torch.ones(PAINTING_BATCH, 1, 1).bool())
    assert generator.attention and generator.head.bias is not None
    for parameter in generator.attention.out.parameters():  # so that the words change nothing when they first come
        nn.init.zeros_(parameter)
    nn.init.constant_(generator.head.bias.view(maps.CHANNELS, -1)[maps.COLORS.stop :], -1.5)  # most maps are empty
    optimizer = torch.optim.Adam(decoder.parameters(), 2e-3, betas=(0.9, 0.99), fused=True)
    for _ in _steps(decoder, [optimizer], count, checkpoint):
        labels, rivals = (random.choices(settings, k=PAINTING_BATCH) for _ in range(2))
        noise, real = _examples(scenes, labels, random)
        code = as_code(_wavering(labels, rivals), noise, generator.seed.in_features)
        with torch.autocast(device.type, torch.bfloat16):
            painted = generator.decode(code, wordless.to(device))
        _descend(_distance(painted, real), decoder, optimizer)


def _wavering(labels: Sequence[Label], rivals: Sequence[Label]) -> Tensor:
    """As a reader in doubt would have it. The decoder learns to paint the strongest, and not a blend."""
    doubt = torch.rand(len(labels), len(VALUES)).pow(3).repeat_interleave(torch.tensor(CLASS_COUNTS), 1)
    setting = (1 - 0.55 * doubt) * _one_hot(labels) + 0.35 * doubt * torch.rand(len(labels), 1) * _one_hot(rivals)
    return setting + 0.03 * torch.randn_like(setting)


def _one_hot(labels: Sequence[Label]) -> Tensor:
    return one_hot(torch.tensor([label.indices for label in labels]))


def _learn_to_read(generator: Generator, batches: Iterator[Batch], count: int, checkpoint: Path) -> None:
    reader, device, random = _reader(generator), best_device(), np.random.default_rng(0)
    optimizer = torch.optim.AdamW(reader.parameters(), 4e-3, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    for _ in _steps(reader, [optimizer], count, checkpoint):
        stories, labels = next(batches)
        noise = torch.from_numpy(draw_noise(random, len(labels))).to(device)
        kept = F.dropout(torch.ones(len(labels), 1, 1, CLIP_WIDTH, device=device), FEATURE_DROPOUT)
        stories.words[..., :CLIP_WIDTH] *= kept.bfloat16()
        with torch.autocast(device.type, torch.bfloat16):
            words, mask = generator.project(stories)
        codes, _ = generator.read(Stories(words.float(), mask), story_noise(stories, noise), last_only=False)
        lengths = torch.tensor([len(story) for story in labels], device=device)
        settings = _one_hot([label for story in labels for label in story]).to(device)
        losses = _code_losses(codes[stories.frame_mask], settings, noise.repeat_interleave(lengths, 0))
        # Only the last passage is ever painted, but every one has something to teach.
        _descend(losses.mean() + losses[lengths.cumsum(0) - 1].mean(), reader, optimizer)


def _code_losses(codes: Tensor, setting: Tensor, noise: Tensor) -> Tensor:
    likelihoods = torch.cat([(8 * aspect).log_softmax(1) for aspect in strengths(codes)], 1)
    return 20 * (codes - as_code(setting, noise, codes.shape[1])).square().mean(1) - (likelihoods * setting).sum(1)


def _descend(loss: Tensor, model: nn.Module, optimizer: Optimizer) -> None:
    loss.backward(inputs=list(model.parameters()))
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    optimizer.zero_grad()


def _learn_joined(trainer: Trainer, batches: Iterator[Batch], scenes: Scenes, count: int, checkpoint: Path) -> None:
    _reader(trainer.generator).requires_grad_(False)
    trainer.average.load_state_dict(trainer.generator.state_dict())
    random = Random(1)
    for _ in _steps(trainer, trainer.optimizers, count, checkpoint):
        stories, labels = next(batches)
        noise, real = _examples(scenes, [story[-1] for story in labels], random)
        trainer.step(stories, real[:, None], story_noise(stories, noise), last_only=True)


def _examples(scenes: Scenes, labels: Sequence[Label], random: Random) -> tuple[Tensor, Tensor]:
    """A noise for each setting, and its maps from -1 to 1."""
    chosen = zip(*(random.choice(scenes[label]) for label in labels), strict=True)
    noise, real = (torch.stack(column).to(best_device()) for column in chosen)
    return noise, real.contiguous(memory_format=torch.channels_last).div(127.5).sub_(1)


def _compose_scenes() -> Scenes:
    random = np.random.default_rng(0)
    return {
        label: [
            (torch.from_numpy(noise), (255 * torch.from_numpy(maps.draw_maps(compose(label, noise)))).round().byte())
            for noise in draw_noise(random, SCENES_EACH)
        ]
        for label in map(Label._make, product(*VALUES.values()))
    }


def _distance(painted: Tensor, real: Tensor) -> Tensor:
    """Cross-entropy on every map, and more care for the colours and, where a thing stands, for its size.

    Only its gradient is right. That needs no logarithms, and is written out because autograd's took half of each step.
    """
    with torch.no_grad():
        error = torch.sub(painted, real, alpha=SUREST)
        slope = (error * _map_weights().to(real.device)).div_(painted.square().neg_().add_(1 + 1e-6))
        for part, weight in ((maps.COLORS, 6), (maps.LIGHT, 0.6), (maps.SIZES, 30 * (real[:, maps.SPOTS] + 1))):
            slope[:, part] += weight * error[:, part].sign()
    return (painted * slope).sum() / real[:, 0].numel()


@cache
def _map_weights() -> Tensor:
    weights = torch.ones(maps.CHANNELS, 1, 1)
    weights[maps.AIR], weights[maps.SPOTS], weights[maps.KIND_MAPS] = 0.4, 30, 3
    return weights


def _steps(model: nn.Module, optimizers: Sequence[Optimizer], count: int, checkpoint: Path) -> Iterator[int]:
    """Sets the learning rates for each step, and saves now and then."""
    groups = [(group, group["lr"]) for optimizer in optimizers for group in optimizer.param_groups]
    first = 0
    if checkpoint.exists():
        first, weights, states = torch.load(checkpoint, map_location="cpu")
        model.load_state_dict(weights)
        for optimizer, state in zip(optimizers, states, strict=True):
            optimizer.load_state_dict(state)
    for step in range(first, count):
        live = (group for optimizer in optimizers for group in optimizer.param_groups)
        for group, (_, rate) in zip(live, groups, strict=True):
            group["lr"] = rate * rate_factor(step / count)
        yield step
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == count:
            unfinished = checkpoint.with_suffix(".part")
            torch.save((step + 1, model.state_dict(), [optimizer.state_dict() for optimizer in optimizers]), unfinished)
            unfinished.replace(checkpoint)
            print(f"{checkpoint.stem}: step {step + 1} of {count}", file=sys.stderr, flush=True)
