"""StoryGAN, with the three parts of "Word-Level Fine-Grained Story Visualization". Each part can be switched off.

Shapes: B stories, N frames, L words in a frame, D features. No layer mixes one story with another.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.parametrizations import spectral_norm

SLOPE = 0.2
GIST_TAPS = 5


@dataclass(frozen=True)
class Config:
    height: int = 64
    width: int = 64
    channels: int = 3
    word_dim: int = 512
    dim: int = 64
    word_hidden: int = 0  # the width of an optional layer that lets a telling word outweigh the rest of its sentence
    noise_dim: int = 16
    layout_maps: int = 0  # of optional spatial noise, at half the picture's size
    # From the coarsest grid to half the picture's size, doubling each time.
    generator_widths: tuple[int, ...] = (96, 64, 32, 16)
    # From the picture's full size, halving each time.
    discriminator_widths: tuple[int, ...] = (8, 16, 32, 48, 64)
    sentence_attention: bool = True
    fusion: bool = True
    spatial_attention: bool = True

    def __post_init__(self) -> None:
        step = 2 ** max(len(self.generator_widths), len(self.discriminator_widths) - 1)
        if self.height % step or self.width % step:
            raise ValueError(f"{self.height} by {self.width} pixels is not a multiple of {step} each way")

    def grid(self, halvings: int) -> tuple[int, int]:
        return self.height >> halvings, self.width >> halvings


class Stories(NamedTuple):
    """`words` is [B, N, L, D], and `mask` [B, N, L] is false at padding. A frame with no words is padding."""

    words: Tensor
    mask: Tensor

    @property
    def frame_mask(self) -> Tensor:
        return self.mask.any(2)

    @property
    def sentences(self) -> Tensor:
        return masked_mean(self.words, self.mask)

    def as_one_frame(self) -> Self:
        return type(self)(self.words.flatten(1, 2)[:, None], self.mask.flatten(1)[:, None])

    def last_frame(self, values: Tensor) -> Tensor:
        """[B, N, ...] to [B, 1, ...], at each story's last frame that is not padding."""
        return values[torch.arange(len(values)), self.frame_mask.cumsum(1).argmax(1)][:, None]

    def to(self, device: torch.device) -> Self:
        return type(self)(self.words.to(device), self.mask.to(device))


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    """Over the mask's last axis. It is zero where everything is padding."""
    return (values * mask[..., None]).sum(-2) / mask.sum(-1, keepdim=True).clamp(min=1)


def attend(queries: Tensor, stories: Stories) -> Tensor:
    """softmax(q w') w'^T, where w' is every word of the story: the paper's s' for sentences, and v_w for places."""
    words, mask = stories.as_one_frame()
    return F.scaled_dot_product_attention(queries[:, None], words, words, mask[:, :, None], scale=1.0)[:, 0]


class WordProjection(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.linear = nn.Linear(config.word_dim, config.dim)
        dim, hidden = config.dim, config.word_hidden
        self.stress = nn.Sequential(nn.Linear(dim, hidden), nn.ReLU(), nn.Linear(hidden, dim)) if hidden else None

    def forward(self, stories: Stories) -> Stories:
        words = self.linear(stories.words)
        words = F.layer_norm(words, words.shape[-1:])
        if self.stress:
            words = words.index_put((stories.mask,), self.stress(words[stories.mask]).to(words.dtype), accumulate=True)
        return Stories(words, stories.mask)


class StoryEncoder(nn.Module):
    """Conditioning augmentation: the story's code is drawn from a Gaussian that its sentences set."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.gaussian = nn.Linear(config.dim, 2 * config.noise_dim)
        self.state = nn.Linear(config.dim + config.noise_dim, config.dim)

    def forward(self, sentences: Tensor, frame_mask: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
        story = masked_mean(sentences, frame_mask)
        mean, log_variance = self.gaussian(story).float().chunk(2, -1)
        divergence = (mean.square() + log_variance.exp() - 1 - log_variance).mean(-1) / 2
        return self.state(torch.cat([story, mean + noise * (log_variance / 2).exp()], -1)), divergence


class ContextEncoder(nn.Module):
    """A GRU over sentences and noise, then Text2Gist: a second GRU, whose state a filter made from the first reads."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.reader = nn.GRUCell(config.dim + config.noise_dim, config.dim)
        self.memory = nn.GRUCell(config.dim, config.dim)
        self.filter = nn.Linear(config.dim, GIST_TAPS)

    def forward(self, sentences: Tensor, frame_mask: Tensor, story: Tensor, noise: Tensor) -> Tensor:
        read, memory, states = torch.zeros_like(story), story, []
        for inputs, present in zip(torch.cat([sentences, noise], -1).unbind(1), frame_mask.unbind(1), strict=True):
            read = torch.where(present[:, None], self.reader(inputs, read), read)
            memory = torch.where(present[:, None], self.memory(read, memory), memory)
            states.append(torch.stack([read, memory]))
        reads, memories = torch.stack(states, 2)
        windows = F.pad(memories, (GIST_TAPS // 2, GIST_TAPS // 2)).unfold(-1, GIST_TAPS, 1)
        gists = (windows * self.filter(reads)[:, :, None]).sum(-1)
        return torch.cat([sentences, reads, gists, story[:, None].expand_as(gists)], -1)


class UpBlock(nn.Module):
    """Doubles the size. The frame's code scales and shifts each channel."""

    def __init__(self, inputs: int, outputs: int, code_dim: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 3, padding=1)
        self.norm = nn.GroupNorm(4, outputs, affine=False)
        self.style = nn.Linear(code_dim, 2 * outputs)

    def forward(self, x: Tensor, code: Tensor) -> Tensor:
        scale, shift = self.style(code)[..., None, None].chunk(2, 1)
        x = self.norm(self.conv(F.interpolate(x, scale_factor=2)))
        return F.leaky_relu(torch.addcmul(shift, x, 1 + scale), SLOPE)


class SpatialAttention(nn.Module):
    """Every place of every frame attends to every word of the story."""

    def __init__(self, channels: int, dim: int) -> None:
        super().__init__()
        self.query = nn.Linear(channels, dim)
        self.out = nn.Linear(dim, channels)

    def forward(self, x: Tensor, stories: Stories) -> Tensor:
        places = x.permute(0, 2, 3, 1)
        queries = self.query(places).reshape(len(stories.words), -1, self.query.out_features)
        found: Tensor = self.out(attend(queries * self.query.out_features**-0.5, stories))
        return x + found.view(places.shape).permute(0, 3, 1, 2)


class Painting(NamedTuple):
    frames: Tensor  # [B, N, channels, height, width], from -1 to 1; zero at padding
    divergence: Tensor  # [B], of the story's code from a unit Gaussian


class Generator(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, widths, code_dim = config, config.generator_widths, 4 * config.dim
        self.grid = config.grid(len(widths))
        self.project = WordProjection(config)
        self.story = StoryEncoder(config)
        self.context = ContextEncoder(config)
        self.code = nn.Sequential(nn.Linear(code_dim, code_dim), nn.LeakyReLU(SLOPE))
        self.seed = nn.Linear(code_dim, self.grid[0] * self.grid[1] * widths[0])
        self.blocks = nn.ModuleList(UpBlock(*pair, code_dim) for pair in pairwise(widths))
        self.head = nn.Conv2d(widths[-1], 4 * config.channels, 3, padding=1)
        self.placers = nn.ModuleList(
            nn.Conv2d(config.layout_maps, width, 2**halvings, 2**halvings)
            for halvings, width in zip(range(len(widths) - 1, 0, -1), widths, strict=False)
            if config.layout_maps
        )
        # Made last, so that a seed gives the other layers the same weights with or without it.
        self.attention = SpatialAttention(widths[-2], config.dim) if config.spatial_attention else None

    def noise(self, stories: Stories, random: torch.Generator | None = None) -> Tensor:
        """[B, 1 + N, noise_dim]: a row for the story's code, then one for each frame."""
        count, frames = stories.mask.shape[:2]
        return torch.randn(count, 1 + frames, self.config.noise_dim, generator=random).to(stories.words.device)

    def forward(
        self, stories: Stories, noise: Tensor, last_only: bool = False, layouts: Tensor | None = None
    ) -> Painting:
        """With `last_only`, N is 1 in the result and in `layouts`: a frame needs the others' words, not pixels."""
        stories = self.project(stories)
        codes, divergence = self.read(stories, noise, last_only)
        present = stories.last_frame(stories.frame_mask) if last_only else stories.frame_mask
        frames = self.decode(codes.flatten(0, 1), stories, layouts).unflatten(0, present.shape)
        return Painting(frames * present[..., None, None, None], divergence)

    def read(self, stories: Stories, noise: Tensor, last_only: bool) -> tuple[Tensor, Tensor]:
        """From projected words, each frame's code [B, N, 4 dim], and the divergence."""
        sentences, present = stories.sentences, stories.frame_mask
        if self.config.sentence_attention:
            sentences = sentences + attend(sentences, stories)
        story, divergence = self.story(sentences, present, noise[:, 0])
        codes = self.context(sentences, present, story, noise[:, 1:])
        return self.code(stories.last_frame(codes) if last_only else codes), divergence

    def decode(self, code: Tensor, stories: Stories, layouts: Tensor | None = None) -> Tensor:
        x = F.leaky_relu(self.seed(code), SLOPE).unflatten(1, (*self.grid, -1)).permute(0, 3, 1, 2)
        for number, block in enumerate(self.blocks):
            if layouts is not None:
                x = x + self.placers[number](layouts.flatten(0, 1))
            if self.attention and block is self.blocks[-1]:
                x = self.attention(x, stories)
            x = block(x, code)
        return F.pixel_shuffle(self.head(x), 2).float().tanh()


class Fusion(nn.Module):
    """The product w^T v of a frame's words and its full-size features, which is one map for each word.

    The maps are mixed into fixed channels by weights u that come from the words, so there may be any number of them.
    Computing (u w^T) v gives the same result without ever holding the maps.
    """

    def __init__(self, channels: int, dim: int) -> None:
        super().__init__()
        self.words = spectral_norm(nn.Linear(dim, 2 * channels))

    def forward(self, x: Tensor, stories: Stories) -> Tensor:
        w, u = self.words(stories.words.flatten(0, 1)).chunk(2, -1)
        mask = stories.mask.flatten(0, 1)[..., None]
        mixing: Tensor = (w * mask / mask.sum(1, keepdim=True).clamp(min=1)).mT @ u
        places = x.permute(0, 2, 3, 1)
        return x + (places.flatten(1, 2) @ mixing).view(places.shape).permute(0, 3, 1, 2)


class Verdict(nn.Module):
    """With fusion, one output. Without, StoryGAN's two: whether it looks real, and whether it also fits the text."""

    def __init__(self, features: int, config: Config) -> None:
        super().__init__()
        self.real = spectral_norm(nn.Linear(features, 1))
        self.text = None if config.fusion else spectral_norm(nn.Linear(config.dim, features))

    def forward(self, features: Tensor, text: Tensor) -> Tensor:
        real: Tensor = self.real(features)
        if self.text is None:
            return real
        return torch.cat([real, real + (features * self.text(text)).sum(-1, keepdim=True)], -1)


class Discriminator(nn.Module):
    """The image and story discriminators, which share their convolutions."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        widths, features = config.discriminator_widths, 2 * config.dim
        rows, columns = config.grid(len(widths) - 1)
        self.project = WordProjection(config)
        self.stem = spectral_norm(nn.Conv2d(config.channels, widths[0], 3, padding=1))
        self.downs = nn.ModuleList(spectral_norm(nn.Conv2d(*pair, 4, 2, 1)) for pair in pairwise(widths))
        self.summary = spectral_norm(nn.Linear(rows * columns * widths[-1], features))
        self.change = spectral_norm(nn.Linear(2 * features, features))
        self.image, self.story = Verdict(features, config), Verdict(features, config)
        self.fusion = Fusion(widths[0], config.dim) if config.fusion else None

    def forward(self, frames: Tensor, stories: Stories) -> tuple[Tensor, Tensor]:
        """Scores for each frame [B, N, outputs] and for each story [B, outputs]. Higher is more real."""
        stories = self.project(stories)
        sentences, present = stories.sentences, stories.frame_mask
        x = F.leaky_relu(self.stem(frames.flatten(0, 1).contiguous(memory_format=torch.channels_last)), SLOPE)
        if self.fusion:
            x = self.fusion(x, stories)
        for down in self.downs:
            x = F.leaky_relu(down(x), SLOPE)
        features = F.leaky_relu(self.summary(x.flatten(1)), SLOPE).unflatten(0, present.shape)
        before = F.pad(features * present[..., None], (0, 0, 1, -1))
        changes = F.leaky_relu(self.change(torch.cat([before, features], -1)), SLOPE)
        story = self.story(masked_mean(changes, present), masked_mean(sentences, present))
        return self.image(features, sentences).float(), story.float()
