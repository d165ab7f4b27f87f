"""The code between the generator's reader and its decoder: the setting, one-hot, and the noise, over and over.

With nothing else in it, other words leave the picture be.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from taletorium.render.setting.labels import CLASS_COUNTS

NOISE_DIM = 4
PERIOD = sum(CLASS_COUNTS) + NOISE_DIM


def as_code(setting: Tensor, noise: Tensor, length: int) -> Tensor:
    once = torch.cat([setting.to(noise.device), 1 + noise / 2], 1)
    return once[:, torch.arange(length) % PERIOD]


def one_hot(indices: Tensor) -> Tensor:
    """From [story, aspect]."""
    return torch.cat([F.one_hot(index, count) for index, count in zip(indices.T, CLASS_COUNTS, strict=True)], 1).float()


def strengths(codes: Tensor) -> list[Tensor]:
    """Of each place, each time and each weather."""
    return list(codes.unfold(1, PERIOD, PERIOD).mean(1)[:, :-NOISE_DIM].split(CLASS_COUNTS, 1))


def strongest(codes: Tensor) -> Tensor:
    """[story, aspect]."""
    return torch.stack([aspect.argmax(1) for aspect in strengths(codes)], 1)


def rounded(codes: Tensor, noise: Tensor) -> Tensor:
    """To the nearest clean code. Half a cave and half a forest is no picture."""
    return as_code(one_hot(strongest(codes)), noise, codes.shape[1])
