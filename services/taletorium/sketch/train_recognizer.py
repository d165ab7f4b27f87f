"""Trains and calibrates the recogniser."""

from itertools import islice
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from taletorium.shared.catalogue import CATEGORIES
from taletorium.shared.devices import best_device
from taletorium.shared.training import TimedRun, save_weights
from taletorium.sketch.lines import Lines
from taletorium.sketch.quickdraw import training_drawings
from taletorium.sketch.recognizer import MARGIN, RecognizerNetwork, rasterize, views

BATCH = 256
HOLD_OUT_EVERY = 80
SCRIBBLES, SCRIBBLES_IN_BATCH = 6000, 2
SURE_PRECISION = 0.9


def train_recognizer(data: Path, out: Path, work: Path, minutes: float) -> None:
    device = best_device()
    pictures, labels = _pictures(data, work / "pictures.pt")
    rows = (torch.arange(len(labels)) % HOLD_OUT_EVERY).nonzero()[:, 0]
    random = np.random.default_rng(0)
    scribbles = torch.from_numpy(np.stack([rasterize(scribble(random)) for _ in range(SCRIBBLES)]))

    torch.manual_seed(0)
    order = rows[torch.randperm(len(rows))]
    network = RecognizerNetwork().to(device)
    matrices = [p for name, p in network.named_parameters() if name.endswith("matrix")]
    rest = [p for name, p in network.named_parameters() if not name.endswith("matrix")]
    optimizers = [
        torch.optim.Muon(matrices, lr=3e-3, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, lr=3e-3, weight_decay=0.02, fused=True),
    ]
    run = TimedRun(network, optimizers, work / "recognizer.pt", minutes)
    drawn = BATCH - SCRIBBLES_IN_BATCH
    for step in run:
        batch = order[torch.arange(step * drawn, (step + 1) * drawn) % len(order)]
        ink = torch.cat([pictures[batch], scribbles[torch.randint(SCRIBBLES, (SCRIBBLES_IN_BATCH,))]])
        # A scribble's target is no opinion at all.
        known = F.one_hot(labels[batch], len(CATEGORIES)).float()
        targets = F.pad(known, (0, 0, 0, SCRIBBLES_IN_BATCH), value=1 / len(CATEGORIES))
        with torch.autocast(device.type, torch.bfloat16):
            logits = network(_jostled(ink).to(device))
        run.learn(F.cross_entropy(logits.float(), targets.to(device), label_smoothing=0.03))

    held_out = np.stack([views(lines) for _, lines in islice(training_drawings(data), 0, None, HOLD_OUT_EVERY)])
    _calibrate(network.eval(), torch.from_numpy(held_out).to(device), labels[::HOLD_OUT_EVERY].to(device))
    save_weights(network, out / "recognizer.safetensors")


def scribble(random: np.random.Generator) -> Lines:
    """A pen wandering about one patch of paper, in jerks or in loops."""
    lines = []
    for _ in range(random.integers(1, 4)):
        smoothness = int(random.choice([1, 1, 3, 8]))
        jumps = random.uniform(0, 1, (random.integers(12, 50), 2)).repeat(smoothness, 0)
        window = np.ones(smoothness) / smoothness
        for _ in range(2):
            jumps = np.stack([np.convolve(axis, window, "valid") for axis in jumps.T], 1)
        lines.append(jumps * random.uniform(0.5, 1, 2))
    return lines


def _pictures(data: Path, cache: Path) -> tuple[Tensor, Tensor]:
    if not cache.exists():
        rows = [(rasterize(lines), label) for label, lines in training_drawings(data)]
        pictures, labels = zip(*rows, strict=True)
        cache.parent.mkdir(parents=True, exist_ok=True)
        torch.save((torch.from_numpy(np.stack(pictures)), torch.tensor(labels)), cache)
    prepared: tuple[Tensor, Tensor] = torch.load(cache)
    return prepared


def _jostled(pictures: Tensor) -> Tensor:
    """Moved by up to a pixel, and now and then mirrored."""
    mirrored = torch.rand(len(pictures), 1, 1) < 0.15
    shift = torch.randint(1 - MARGIN, MARGIN, (2,)).tolist()
    return torch.where(mirrored, pictures.flip(2), pictures).roll(shift, (1, 2))


@torch.no_grad()
def _calibrate(network: RecognizerNetwork, drawings: Tensor, labels: Tensor) -> None:
    """Sets the likeliest temperature, and the lowest threshold at which sure guesses are right often enough."""
    logits = torch.cat([network.consider(part) for part in drawings.split(BATCH)])
    temperatures = torch.linspace(0.5, 2, 76)
    losses = torch.stack([F.cross_entropy(logits / temperature, labels) for temperature in temperatures])
    network.temperature.fill_(temperatures[int(losses.argmin())])
    confidence, guess = (logits / network.temperature).softmax(1).max(1)
    order = confidence.argsort(descending=True)
    precision = (guess == labels)[order].cumsum(0) / torch.arange(1, len(order) + 1, device=order.device)
    network.sure_above.fill_(torch.where(precision >= SURE_PRECISION, confidence[order], 1.0).min())
