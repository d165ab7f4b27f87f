"""An independent judge of our doodles: a perceptron on maps of which way the ink runs.

It shares no layer and no input with the recogniser, never sees a drawing that the decoder's styles were picked from,
and nothing in the product is chosen by it.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from taletorium.shared.catalogue import CATEGORIES, UNFIT_CATEGORIES, noun_for
from taletorium.shared.devices import best_device
from taletorium.shared.errors import Refusal
from taletorium.shared.training import TimedRun, load_weights, save_weights
from taletorium.sketch.doodler import Doodler, Order
from taletorium.sketch.lines import Lines, centred
from taletorium.sketch.quickdraw import read_drawings, training_drawings
from taletorium.sketch.service import WEIGHTS

CELLS, DIRECTIONS, SAMPLES = 14, 4, 512
WIDTH, DEPTH = 768, 3
BATCH = 1024
DOODLES_OF_A_CATEGORY = 6


def ink_maps(lines: Lines) -> NDArray[np.uint8]:
    """For each direction, how much ink runs that way through each cell."""
    lines = centred(lines)
    starts, ends = np.concatenate([line[:-1] for line in lines]), np.concatenate([line[1:] for line in lines])
    steps = ends - starts
    lengths = np.hypot(*steps.T)
    if not lengths.any():
        return np.zeros((DIRECTIONS, CELLS, CELLS), np.uint8)
    travelled = lengths.cumsum()
    along = (np.arange(SAMPLES) + 0.5) / SAMPLES * travelled[-1]
    step = travelled.searchsorted(along)
    points = ends[step] - steps[step] * ((travelled[step] - along) / lengths[step])[:, None]
    x, y = np.maximum(0, 1 - np.abs(points.T[:, None] * (CELLS - 1) - np.arange(CELLS)[:, None]))
    turns = np.arctan2(steps[:, 1], steps[:, 0]) - np.pi / DIRECTIONS * np.arange(DIRECTIONS)[:, None]
    ways = np.maximum(0, np.cos(2 * turns))[:, step]
    ink = (ways[:, None] * y).reshape(-1, SAMPLES) @ x.T * (travelled[-1] * CELLS / SAMPLES)
    maps: NDArray[np.uint8] = (255 * np.tanh(np.sqrt(ink))).astype(np.uint8).reshape(DIRECTIONS, CELLS, CELLS)
    return maps


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.read = nn.Linear(DIRECTIONS * CELLS**2, WIDTH)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))
            for _ in range(DEPTH)
        )
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, len(CATEGORIES)))

    def forward(self, maps: Tensor) -> Tensor:
        x = self.read(maps.flatten(1) / 64 - 0.5)
        for block in self.blocks:
            x = x + block(x)
        logits: Tensor = self.head(x)
        return logits


def train_judge(data: Path, out: Path, work: Path, minutes: float) -> None:
    device = best_device()
    maps, labels = _training_maps(data, work / "ink_maps.pt")
    torch.manual_seed(0)
    judge = Judge().to(device)
    optimizer = torch.optim.AdamW(judge.parameters(), lr=1.5e-3, weight_decay=0.2, fused=True)
    run = TimedRun(judge, [optimizer], work / "judge.pt", minutes)
    for _ in run:
        batch = torch.randint(len(labels), (BATCH,))
        ink = maps[batch]
        ink[: BATCH // 4] = ink[: BATCH // 4, -torch.arange(DIRECTIONS)].flip(3)  # mirrored: the diagonals swap
        with torch.autocast(device.type, torch.bfloat16):
            logits = judge(ink.to(device))
        run.learn(F.cross_entropy(logits.float(), labels[batch].to(device), label_smoothing=0.05))
    save_weights(judge, out / "judge.safetensors")


def evaluate_judge(data: Path, weights: Path) -> dict[str, float]:
    """How often the first of its 345 guesses is wrong, over the categories that a tale may draw."""
    if not (weights / "judge.safetensors").exists():
        raise Refusal("the judge is not shipped: run `taletorium train judge --out OUT`, then give `--weights OUT`")
    judge, doodler = Judge(), Doodler(WEIGHTS)
    load_weights(judge, weights / "judge.safetensors")
    drawn = [category for category in CATEGORIES if category not in UNFIT_CATEGORIES]

    def misses_of_doodles(in_a_tale: bool) -> float:
        doodles = []
        for number, category in enumerate(drawn):
            seeds = range(number * DOODLES_OF_A_CATEGORY, (number + 1) * DOODLES_OF_A_CATEGORY)
            orders = [Order(category, noun_for(category) if in_a_tale else "", seed) for seed in seeds]
            doodles += [(category, doodle.lines) for doodle in doodler.draw(orders)]
        return _misses(judge, doodles)

    people = _misses(judge, [row for row in read_drawings(data / "quickdraw/test.ndjson.xz") if row[0] in drawn])
    decoder, tales = misses_of_doodles(in_a_tale=False), misses_of_doodles(in_a_tale=True)
    return {
        "categories": len(drawn),
        "misses_people": people,
        "misses_decoder": decoder,
        "misses_as_in_tales": tales,
        "decoder_over_people": decoder / people,
        "as_in_tales_over_people": tales / people,
    }


@torch.inference_mode()
def _misses(judge: Judge, drawings: Sequence[tuple[str, Lines]]) -> float:
    guesses = judge(torch.from_numpy(np.stack([ink_maps(lines) for _, lines in drawings]))).argmax(1).tolist()
    return float(np.mean([CATEGORIES[guess] != word for guess, (word, _) in zip(guesses, drawings, strict=True)]))


def _training_maps(data: Path, cache: Path) -> tuple[Tensor, Tensor]:
    if not cache.exists():
        candidates = {_fingerprint(lines) for _, lines in read_drawings(data / "quickdraw/neatest.ndjson.xz")}
        rows = [(ink_maps(d), label) for label, d in training_drawings(data) if _fingerprint(d) not in candidates]
        maps, labels = zip(*rows, strict=True)
        cache.parent.mkdir(parents=True, exist_ok=True)
        torch.save((torch.from_numpy(np.stack(maps)), torch.tensor(labels)), cache)
    prepared: tuple[Tensor, Tensor] = torch.load(cache)
    return prepared


def _fingerprint(lines: Lines) -> bytes:
    return np.concatenate(lines).tobytes()
