"""Passages as the GAN takes them: each is a frame, of CLIP's word features and marks that say what it last set."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from taletorium.render.gan.network import Stories
from taletorium.render.setting.passages import ASPECTS, Passage
from taletorium.shared.clip import text_encoder

CLIP_WIDTH, MOST_TOKENS = 512, 36
WORD_DIM = CLIP_WIDTH + len(ASPECTS) + 1
MARK = 12.0  # loud enough to be heard among CLIP's features


def word_features(text: str) -> Tensor:
    """[token, CLIP_WIDTH]. An empty page still needs a frame, so it reads as a full stop."""
    features, _ = text_encoder().words([text.strip() or "."])
    return features[0, :MOST_TOKENS].bfloat16()


def as_stories(stories: Sequence[Sequence[Passage]], features_of: Callable[[str], Tensor]) -> Stories:
    rows = [[features_of(passage.text) for passage in story] for story in stories]
    shape = len(rows), max(map(len, rows)), max(len(features) for row in rows for features in row)
    words, lengths = torch.zeros(*shape, WORD_DIM, dtype=torch.bfloat16), [[0] * shape[1] for _ in rows]
    for number, (story, row) in enumerate(zip(stories, rows, strict=True)):
        marks = [[*(aspect in passage.sets for aspect in ASPECTS), passage.is_earlier] for passage in story]
        words[number, : len(row), :, CLIP_WIDTH:] = MARK * torch.tensor(marks)[:, None]
        for frame, features in enumerate(row):
            words[number, frame, : len(features), :CLIP_WIDTH] = features
            lengths[number][frame] = len(features)
    return Stories(words, torch.arange(shape[2]) < torch.tensor(lengths)[..., None])
