"""Says what is fit for children: a word list, and then a small classifier on each sentence."""

import re
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from torch import Tensor, nn

from taletorium.shared.devices import best_device
from taletorium.shared.encoders import SentenceEncoder
from taletorium.story.word_list import is_fit, undisguised

WEIGHTS = Path(__file__).parent / "weights"
SCREEN_FILE = "screen.safetensors"
RANK = 16
BATCH_SIZE = 32
WINDOW = 30
"""In words. A longer sentence is read in overlapping pieces, so that padding cannot hide a part of it."""
LEAST_CHANCE = 0.5


class Verdict(IntEnum):
    FIT = 0
    PERIL = 1
    """An old tale's harshness, which only a person's own page may hold."""
    UNFIT = 2


class Classifier(nn.Module):
    """A MiniLM of its own, with an adapter and one layer on top."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = SentenceEncoder()
        adapter = LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=r"encoder\..*(query|key|value|dense)")
        self.adapted = get_peft_model(self.encoder.model, adapter)
        self.head = nn.Linear(self.encoder.model.config.hidden_size, len(Verdict), device=best_device())

    def forward(self, texts: Sequence[str]) -> Tensor:
        logits: Tensor = self.head(self.encoder.mean_states(texts))
        return logits


def pieces(text: str) -> list[str]:
    """Bare words, so that the verdict hangs on neither case nor punctuation."""
    found = (re.findall(r"[^\W_]+(?:'[a-z]+)?", part) for part in re.split(r'(?<=[.!?])"?\s', undisguised(text)))
    return [
        " ".join(words[start : start + WINDOW])
        for words in filter(None, found)
        for start in range(0, max(1, len(words) - WINDOW // 2), WINDOW // 2)
    ]


class Screen:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._classifier = Classifier().eval()
        self._classifier.load_state_dict(load_file(weights / SCREEN_FILE), strict=False)
        self._classifier.adapted.merge_and_unload()

    def fit(self, texts: Sequence[str], are_pages: bool = False, least_chance: float = LEAST_CHANCE) -> list[bool]:
        """A person's own page may hold an old tale's peril."""
        parts = [pieces(text) for text in texts]
        chances = self.chances({piece for some in parts for piece in some}, are_pages)
        return [
            is_fit(text, are_pages) and all(chances[piece] < least_chance for piece in some)
            for text, some in zip(texts, parts, strict=True)
        ]

    @torch.no_grad()
    def chances(self, distinct: set[str], are_pages: bool = False) -> dict[str, float]:
        """How likely each piece is to be unfit. Those of like length are read together."""
        ordered, found = sorted(distinct, key=lambda piece: (len(piece), piece)), []
        for start in range(0, len(ordered), BATCH_SIZE):
            verdicts = self._classifier(ordered[start : start + BATCH_SIZE]).softmax(1)
            found += (verdicts[:, Verdict.UNFIT] + (not are_pages) * verdicts[:, Verdict.PERIL]).tolist()
        return dict(zip(ordered, found, strict=True))
