"""Says what is fit for children: a word list, and then a small classifier on each sentence."""

import re
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

import torch
from cachetools import LRUCache
from torch import Tensor, nn

from taletorium.shared.encoders import SentenceEncoder
from taletorium.shared.training import load_weights
from taletorium.story.word_list import is_fit, undisguised

WEIGHTS = Path(__file__).parent / "weights"
SCREEN_FILE = "screen.safetensors"
ENCODER = "sentence-transformers/all-mpnet-base-v2"
"""MiniLM, even fine-tuned, stopped twice as many harmless near misses for the same catch."""
LAYERS = (3, 6, 9, 12)
WIDTH, HIDDEN = 768, 256
BATCH_SIZE = 16
REMEMBERED = 4096
WINDOW = 30
"""In words. A longer sentence is read in overlapping pieces, so that padding cannot hide a part of it."""
MARKUP = re.compile(r'</?(?:[a-z]|br|em|div|img|span|title|strong|script)\b(?: [a-z]+="?\w{0,4}"?)?>?|&[a-z]{2,4};')
"""The names of tags and entities, which the classifier takes for slang."""
LEAST_CHANCE = 0.6


class Verdict(IntEnum):
    FIT = 0
    PERIL = 1
    """An old tale's harshness, which only a person's own page may hold."""
    UNFIT = 2


def classifier() -> nn.Sequential:
    width = WIDTH * len(LAYERS)
    return nn.Sequential(
        nn.BatchNorm1d(width, affine=False),
        nn.Dropout(0.4),
        nn.Linear(width, HIDDEN),
        nn.GELU(),
        nn.Linear(HIDDEN, len(Verdict)),
    )


def features(encoder: SentenceEncoder, texts: Sequence[str]) -> Tensor:
    """Texts of like length are read together, so that little is padding."""
    order, found = (
        sorted(range(len(texts)), key=lambda row: len(texts[row])),
        torch.empty(len(texts), WIDTH * len(LAYERS)),
    )
    for start in range(0, len(order), BATCH_SIZE):
        rows = order[start : start + BATCH_SIZE]
        found[rows] = encoder.mean_states([texts[row] for row in rows], LAYERS)
    return found


def pieces(text: str) -> list[str]:
    """Bare words, so that the verdict hangs on neither case nor punctuation."""
    parts = re.split(r'(?<=[.!?])"?\s', undisguised(MARKUP.sub(" ", text)))
    found = (re.findall(r"[^\W_]+(?:'[a-z]+)?", part) for part in parts)
    return [
        " ".join(words[start : start + WINDOW])
        for words in filter(None, found)
        for start in range(0, max(1, len(words) - WINDOW // 2), WINDOW // 2)
    ]


class Screen:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._encoder, self._classifier = SentenceEncoder(ENCODER), classifier()
        self._known: LRUCache[str, list[float]] = LRUCache(REMEMBERED)
        load_weights(self._classifier, weights / SCREEN_FILE)

    def fit(self, texts: Sequence[str], are_pages: bool = False, least_chance: float = LEAST_CHANCE) -> list[bool]:
        """A person's own page may hold an old tale's peril."""
        chances = self.chances(texts, are_pages)
        return [is_fit(text, are_pages) and chance < least_chance for text, chance in zip(texts, chances, strict=True)]

    @torch.no_grad()
    def chances(self, texts: Sequence[str], are_pages: bool = False) -> list[float]:
        """How likely each text's worst piece is to be unfit."""
        parts = [pieces(text) for text in texts]
        verdicts = {piece: self._known.get(piece, []) for some in parts for piece in some}
        new = [piece for piece, verdict in verdicts.items() if not verdict]
        verdicts |= zip(new, self._classifier(features(self._encoder, new)).softmax(1).tolist(), strict=True)
        self._known.update(verdicts)
        unfit = {piece: v[Verdict.UNFIT] + (not are_pages) * v[Verdict.PERIL] for piece, v in verdicts.items()}
        return [max((unfit[piece] for piece in some), default=0) for some in parts]
