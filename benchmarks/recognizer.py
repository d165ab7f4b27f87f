"""Times one guess, from strokes to ranked categories, on two threads. Run it on an idle machine."""

from statistics import median, quantiles
from timeit import repeat

import numpy as np
import torch

from taletorium.shared import limits
from taletorium.sketch.guesser import Guesser, Question
from taletorium.sketch.service import WEIGHTS

WARM_UP, RUNS = 20, 300


def milliseconds(guesser: Guesser, points: int) -> list[float]:
    angles = np.linspace(0, 20, points)
    question = Question(np.array_split(np.column_stack([angles * np.cos(angles), angles * np.sin(angles)]), 5))
    return [1000 * s for s in repeat(lambda: guesser.guess([question]), number=1, repeat=WARM_UP + RUNS)[WARM_UP:]]


if __name__ == "__main__":
    torch.set_num_threads(2)
    shipped = Guesser(WEIGHTS)
    print("| One guess | Median | 95th percentile |\n|---|---|---|")
    for size in (50, 1000, limits.POINTS):
        times = milliseconds(shipped, size)
        print(f"| {size:,} points | {median(times):.1f} ms | {quantiles(times, n=20)[-1]:.1f} ms |")
