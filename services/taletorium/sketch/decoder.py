"""Draws a doodle a point at a time: a causal transformer, conditioned on a category and a style code."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from taletorium.shared.catalogue import CATEGORIES
from taletorium.sketch.styles import STYLES

GRID = 128
MAX_POINTS = 128
# A point is (x, y, pen), and the pen says what happens after it.
DOWN, LIFT, END = range(3)
START = (0, 0, END)


@dataclass(frozen=True)
class DecoderConfig:
    width: int = 192
    heads: int = 3
    depth: int = 4
    frequencies: int = 16


class Block(nn.Module):
    def __init__(self, config: DecoderConfig) -> None:
        super().__init__()
        width, self.heads = config.width, config.heads
        self.qkv, self.mix = nn.Linear(width, 3 * width, bias=False), nn.Linear(width, width, bias=False)
        self.up, self.down = nn.Linear(width, 4 * width, bias=False), nn.Linear(4 * width, width, bias=False)
        nn.init.zeros_(self.mix.weight)
        nn.init.zeros_(self.down.weight)

    def forward(self, x: Tensor, cache: Tensor | None, position: int) -> Tensor:
        qkv = self.qkv(_normalised(x)).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        query, key, value = qkv
        if cache is not None:
            cache[:, :, :, position] = qkv[1:, :, :, 0]
            key, value = cache[:, :, :, : position + 1]
        # Written out, because in bfloat16 on a CPU this trains four times as fast as the fused kernel.
        scores = query @ key.mT * query.shape[-1] ** -0.5
        if cache is None:
            scores = scores + torch.full_like(scores[0, 0], -torch.inf).triu(1)
        attended = scores.softmax(3) @ value
        x = x + self.mix(attended.transpose(1, 2).flatten(2))
        result: Tensor = x + self.down(F.relu(self.up(_normalised(x))))
        return result


class StrokeDecoder(nn.Module):
    """Each step chooses x, then y given x, then the pen."""

    waves: Tensor
    category_of: Tensor

    def __init__(self, config: DecoderConfig | None = None) -> None:
        super().__init__()
        self.config = config = config or DecoderConfig()
        width, features = config.width, 2 * config.frequencies
        angles = torch.arange(GRID)[:, None] / GRID * torch.logspace(0.3, 2.1, config.frequencies)
        self.register_buffer("waves", torch.cat([angles.sin(), angles.cos()], 1), persistent=False)
        labels = torch.tensor([CATEGORIES.index(style.category) for style in STYLES])
        self.register_buffer("category_of", labels, persistent=False)

        self.category, self.style = nn.Embedding(len(CATEGORIES), width), nn.Embedding(len(STYLES), 2 * width)
        self.position, self.pen = nn.Embedding(MAX_POINTS, width), nn.Embedding(3, width)
        for table in (self.category, self.style, self.position, self.pen):
            nn.init.normal_(table.weight, std=0.3)
        self.point, self.given_x = nn.Linear(2 * features, width), nn.Linear(features, width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.depth))
        self.x_head, self.y_head = (
            nn.Sequential(nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, features)) for _ in range(2)
        )
        self.pen_head = nn.Linear(width, 3)

    def forward(self, styles: Tensor, before: Tensor, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits for each point's x, y and pen, given the points before it and its own true x."""
        state = self._read(styles, before)
        return self._x_logits(state), self._y_logits(state, x), self.pen_head(state)

    @torch.inference_mode()
    def sample(
        self, styles: Tensor, chance: Tensor, temperature: float, between_steps: Callable[[], None] = lambda: None
    ) -> tuple[Tensor, Tensor]:
        """Points (rows, steps, 3) and each row's mean log-likelihood; a row is over at its first END.

        `chance` (rows, MAX_POINTS, 2) holds each row's own uniform numbers, so no row depends on another.
        """
        rows, config, device = len(styles), self.config, styles.device
        shape = (config.depth, 2, rows, config.heads, MAX_POINTS, config.width // config.heads)
        caches = torch.empty(shape, device=device)
        points, scores = styles.new_tensor(START).repeat(rows, MAX_POINTS, 1), torch.zeros_like(chance[..., 0]).float()
        point, in_hand = points[:, :1], torch.arange(rows, device=device)
        drawing = torch.ones(rows, dtype=torch.bool, device=device)
        for position in range(MAX_POINTS):
            between_steps()
            state = self._read(styles, point, caches, position)
            x, x_score = _pick(self._x_logits(state), chance[:, position, 0], temperature)
            y, y_score = _pick(self._y_logits(state, x), chance[:, position, 1], temperature)
            pen_score, pen = self.pen_head(state).log_softmax(2).max(2)
            point = torch.stack([x, y, pen], 2)
            points[in_hand, position] = point[:, 0]
            scores[in_hand, position] = (x_score + y_score + pen_score)[:, 0] * drawing
            drawing = drawing & (pen[:, 0] != END)
            if not (left := int(drawing.sum())):
                break
            if left <= len(drawing) // 2:  # the finished rows are dropped, but seldom, since the caches are copied
                caches = caches[:, :, drawing]
                styles, chance, point, in_hand, drawing = (
                    t[drawing] for t in (styles, chance, point, in_hand, drawing)
                )
        lengths = ((points[..., 2] == END).cumsum(1) == 0).sum(1) + 1
        return points[:, : position + 1], scores.sum(1) / lengths.clamp(max=MAX_POINTS)

    def _read(self, styles: Tensor, before: Tensor, caches: Tensor | None = None, position: int = 0) -> Tensor:
        code, gain = self.style(styles)[:, None].chunk(2, 2)
        place = self.position.weight[position : position + before.shape[1]]
        wish = self.category(self.category_of[styles])[:, None] + code + place * (1 + 3 * gain)
        x = self.point(self.waves[before[..., :2]].flatten(2))
        x = x + (wish + self.pen(before[..., 2])).to(x.dtype)
        for depth, block in enumerate(self.blocks):
            x = block(x, None if caches is None else caches[depth], position)
        return _normalised(x)

    # The logits are sums of waves, so neighbouring cells are about as likely as each other.
    def _x_logits(self, state: Tensor) -> Tensor:
        return F.linear(self.x_head(state), self.waves)

    def _y_logits(self, state: Tensor, x: Tensor) -> Tensor:
        return F.linear(self.y_head(state + self.given_x(self.waves[x])), self.waves)


def _normalised(x: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[-1:])


def _pick(logits: Tensor, chance: Tensor, temperature: float) -> tuple[Tensor, Tensor]:
    below = (logits / temperature).softmax(2).cumsum(2) < chance[:, None, None]
    choice = below.sum(2).clamp(max=GRID - 1)
    return choice, logits.log_softmax(2).gather(2, choice[..., None])[..., 0]
