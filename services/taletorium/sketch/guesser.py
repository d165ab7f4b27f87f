"""Turns the recogniser's logits into guesses, and says whether the first can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from taletorium.shared.catalogue import CATEGORIES, UNFIT_CATEGORIES
from taletorium.shared.devices import best_device
from taletorium.shared.training import load_weights
from taletorium.sketch.lines import Lines, bounds
from taletorium.sketch.recognizer import RecognizerNetwork, views

GUESSES = 5
# What an aimless mark looks like. These may be guessed, but never with confidence.
AIMLESS = frozenset({"camouflage", "hurricane", "line", "squiggle", "zigzag"})


@dataclass(frozen=True)
class Question:
    lines: Lines
    all_categories: bool = False


@dataclass(frozen=True)
class Answer:
    guesses: list[tuple[str, float]]
    sure: bool


class Guesser:
    def __init__(self, weights: Path) -> None:
        self._device = best_device()
        self._network = RecognizerNetwork().to(self._device)
        load_weights(self._network, weights / "recognizer.safetensors")

    @torch.inference_mode()
    def guess(self, questions: Sequence[Question]) -> list[Answer]:
        pictures = torch.from_numpy(np.stack([views(question.lines) for question in questions]))
        chances = (self._network.consider(pictures.to(self._device)) / self._network.temperature).softmax(1)
        return [self._answer(question, row) for question, row in zip(questions, chances.tolist(), strict=True)]

    def _answer(self, question: Question, chances: list[float]) -> Answer:
        """An unfit category's share is not handed to the rest, so that a rifle is never surely something else."""
        ranked = sorted(zip(CATEGORIES, chances, strict=True), key=lambda guess: -guess[1])
        guesses = [guess for guess in ranked if question.all_categories or guess[0] not in UNFIT_CATEGORIES][:GUESSES]
        category, chance = guesses[0]
        is_dot = not bounds(question.lines)[1].any()
        return Answer(guesses, chance >= float(self._network.sure_above) and category not in AIMLESS and not is_dot)
