"""Trains the stroke decoder on the reviewed drawings."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from taletorium.shared.devices import best_device
from taletorium.shared.training import TimedRun, save_weights
from taletorium.sketch.decoder import DOWN, END, GRID, LIFT, MAX_POINTS, START, StrokeDecoder
from taletorium.sketch.lines import Lines, centred
from taletorium.sketch.quickdraw import style_sources

BATCH = 40
WARP = 0.025
FILL = 0.92  # of the grid, which leaves room for the warp
SLIP_RATE, SLIP_CELLS = 0.05, 5


def train_decoder(data: Path, out: Path, work: Path, minutes: float) -> None:
    device = best_device()
    drawings = [_points(lines) for lines in style_sources(data)]
    lengths = torch.tensor([len(points) for points in drawings])
    padded = pad_sequence(drawings, batch_first=True)

    torch.manual_seed(0)
    decoder = StrokeDecoder().to(device)
    tables = [p for module in decoder.children() if isinstance(module, torch.nn.Embedding) for p in module.parameters()]
    matrices = [*decoder.blocks.parameters(), *(decoder.get_parameter(f"{axis}_head.0.weight") for axis in "xy")]
    rest = [p for p in decoder.parameters() if not any(p is other for other in (*tables, *matrices))]
    optimizers = [
        torch.optim.Muon(matrices, lr=3e-3, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(tables, lr=6e-3, fused=True),
        torch.optim.AdamW(rest, lr=1.5e-3, fused=True),
    ]
    run = TimedRun(decoder, optimizers, work / "decoder.pt", minutes)
    for _, styles in zip(run, _batches(lengths), strict=False):
        points = _warped(padded[styles, : lengths[styles].max()])
        real = torch.arange(points.shape[1]) < lengths[styles, None]
        targets = points.masked_fill(~real[..., None], -100).to(device)
        with torch.autocast(device.type, torch.bfloat16):
            logits = decoder(styles.to(device), _points_before(points).to(device), points[..., 0].to(device))
        losses = [F.cross_entropy(logits[i].flatten(0, 1).float(), targets[..., i].flatten()) for i in range(3)]
        run.learn(torch.stack(losses).sum())
    save_weights(decoder, out / "decoder.safetensors")


def _points(lines: Lines) -> Tensor:
    """Rows of (x, y, pen), with x and y from -0.5 to 0.5."""
    pens = [LIFT if i == len(line) - 1 else DOWN for line in lines for i in range(len(line))]
    points = np.column_stack([np.concatenate(centred(lines)) - 0.5, pens])[:MAX_POINTS]
    points[-1, 2] = END
    return torch.from_numpy(points).float()


def _batches(lengths: Tensor) -> Iterator[Tensor]:
    """Drawings of about one length go together, so that little of a batch is padding."""
    while True:
        batches = (lengths + 8 * torch.rand(len(lengths))).argsort().tensor_split(len(lengths) // BATCH)
        yield from (batches[index] for index in torch.randperm(len(batches)).tolist())


def _warped(points: Tensor) -> Tensor:
    """The same drawings on the grid, each a little slanted and stretched."""
    warp = torch.eye(2) + WARP * torch.randn(len(points), 2, 2)
    cells = ((points[..., :2] @ warp * FILL + 0.5) * GRID).clamp(0, GRID - 1)
    return torch.cat([cells, points[..., 2:]], 2).long()


def _points_before(points: Tensor) -> Tensor:
    """What the decoder reads. A few points slip, so that it learns to recover from its own mistakes."""
    slips = torch.randn(*points.shape[:2], 2) * SLIP_CELLS * (torch.rand(*points.shape[:2], 1) < SLIP_RATE)
    before = (points + F.pad(slips.round().long(), (0, 1))).clamp(0, GRID - 1).roll(1, 1)
    before[:, 0] = torch.tensor(START)
    return before
