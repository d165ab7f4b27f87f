"""A split of a data set as tensors, in which each frame is drawn and encoded once."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from taletorium.render.gan.datasets import Story
from taletorium.render.gan.network import Stories
from taletorium.shared.clip import text_encoder


class Corpus(NamedTuple):
    pictures: Tensor  # [frame, 3, side, side], bytes
    layouts: Tensor  # [frame, map, side / 2, side / 2]
    captions: list[str]
    words: list[Tensor]  # for each frame, [word, feature]
    stories: Tensor  # [story, N], numbers of frames

    @classmethod
    def of(cls, stories: Sequence[Story], side: int) -> Self:
        frames = list(dict.fromkeys(frame for story in stories for frame in story))
        numbers = {frame: number for number, frame in enumerate(frames)}
        captions = [frame.caption for frame in frames]
        words = {caption: text_encoder().words([caption])[0][0].half() for caption in set(captions)}
        return cls(
            torch.from_numpy(np.array([frame.picture(side) for frame in frames])).permute(0, 3, 1, 2),
            torch.from_numpy(np.stack([frame.layout(side // 2) for frame in frames])),
            captions,
            [words[caption] for caption in captions],
            torch.tensor([[numbers[frame] for frame in story] for story in stories]),
        )

    def batch(self, rows: Tensor) -> tuple[Stories, Tensor, Tensor]:
        """Those stories' words, their frames from -1 to 1, and their layouts."""
        frames = self.stories[rows]
        words = pad_sequence([self.words[frame] for frame in frames.flatten()], batch_first=True).float()
        words = words.unflatten(0, frames.shape)
        return Stories(words, words.any(-1)), self.pictures[frames] / 127.5 - 1, self.layouts[frames].float()
