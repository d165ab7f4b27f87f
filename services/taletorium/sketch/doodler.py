"""Makes doodles: figures from parts where there is one for the kind, and from the stroke decoder otherwise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from taletorium.shared.catalogue import CATEGORIES, PERSON, PLACEHOLDER, built_as
from taletorium.shared.devices import best_device
from taletorium.shared.training import load_weights
from taletorium.sketch.decoder import DOWN, END, MAX_POINTS, StrokeDecoder
from taletorium.sketch.figures import Pen, build_figure
from taletorium.sketch.lines import Lines, smoothed, swayed, thinned
from taletorium.sketch.styles import STYLES, Style

TEMPERATURE = 0.25
TRIES = 2
SWAY = 0.045
INVISIBLE = 0.002  # of a doodle's longer side

_STYLES_OF = {name: [s for s in STYLES if s.category == name and not s.withdrawn] for name in CATEGORIES}
DRAWABLE = frozenset({*CATEGORIES, PERSON, PLACEHOLDER})


@dataclass(frozen=True)
class Order:
    category: str
    kind: str = ""
    seed: int = 0


@dataclass(frozen=True)
class Doodle:
    """Smooth lines in drawing order, facing right, and the pen that draws each."""

    lines: Lines
    pens: list[Pen]


class Doodler:
    def __init__(self, weights: Path, between_steps: Callable[[], None] = lambda: None) -> None:
        self._device, self._between_steps = best_device(), between_steps
        self._decoder = StrokeDecoder().to(self._device)
        load_weights(self._decoder, weights / "decoder.safetensors")
        for layer in self._decoder.modules():
            if isinstance(layer, nn.Linear):  # stored by columns, its product with a few rows is a third quicker
                layer.weight.data = layer.weight.data.T.contiguous().T

    def draw(self, orders: Sequence[Order]) -> list[Doodle]:
        randoms = [np.random.default_rng(order.seed) for order in orders]
        figures = [built_as(order.kind, order.category) for order in orders]
        learned = [row for row, figure in enumerate(figures) if figure is None]
        styles = [_style_for(orders[row]) for row in learned]
        decoded = iter(self.decode(styles, [randoms[row] for row in learned]))
        doodles = []
        for order, figure, random in zip(orders, figures, randoms, strict=True):
            if figure:
                lines, pens = build_figure(figure, order.seed)
            else:
                lines = [smoothed(line) for line in next(decoded)]
                pens = [Pen()] * len(lines)
            doodles.append(Doodle([thinned(line, INVISIBLE) for line in swayed(lines, random, SWAY)], pens))
        return doodles

    def decode(self, styles: Sequence[Style], randoms: Sequence[Generator]) -> list[Lines]:
        """Keeps the likeliest try at each style, so that a sample that goes astray is not the one shown."""
        if not styles:
            return []
        codes = torch.tensor([style.code for style in styles]).repeat_interleave(TRIES)
        chance = torch.from_numpy(np.concatenate([random.random((TRIES, MAX_POINTS, 2)) for random in randoms]))
        points, likelihood = self._decoder.sample(
            codes.to(self._device), chance.to(self._device), TEMPERATURE, self._between_steps
        )
        best = likelihood.view(-1, TRIES).argmax(1).tolist()
        tries = points.cpu().split(TRIES)
        return [_lines(tries[row][best[row]], style.faces_left) for row, style in enumerate(styles)]


def _style_for(order: Order) -> Style:
    """Consecutive seeds take the styles in turn, which is how a caller gets three different pigs."""
    styles = _STYLES_OF[order.category]
    return styles[order.seed % len(styles)]


def _lines(points: Tensor, mirror: bool) -> Lines:
    pens = points[:, 2].tolist()
    length = pens.index(END) + 1 if END in pens else len(pens)
    places = points[:length, :2].numpy() * np.array([-1.0 if mirror else 1.0, 1.0])
    return np.split(places, [index + 1 for index in range(length - 1) if pens[index] != DOWN])
