"""The network that ranks the candidates for "he" and "she". It runs in NumPy, so the service needs no torch."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from taletorium.graph.features import Matrix, describe
from taletorium.graph.memory import Entity
from taletorium.graph.phrases import Phrase
from taletorium.graph.reading import Reading

WEIGHTS = Path(__file__).parent / "weights"
FILE_NAME = "ranker.safetensors"

# Given a pronoun and the candidates that agree with it, returns the one that it means, or none.
Chooser = Callable[[Phrase, list[Entity], Reading], list[Entity]]


class Ranker:
    """One hidden layer gives each candidate a score. `train.Network` is the same in torch."""

    def __init__(self, folder: Path) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in load_file(folder / FILE_NAME).items()}

    def scores(self, rows: Matrix) -> Matrix:
        weights = self._weights
        hidden = np.maximum(rows @ weights["hidden.weight"].T + weights["hidden.bias"], 0)
        scores: Matrix = hidden @ weights["score.weight"][0]
        return scores

    def __call__(self, phrase: Phrase, candidates: list[Entity], reading: Reading) -> list[Entity]:
        if len(candidates) == 1:
            return candidates
        return [candidates[int(self.scores(describe(phrase, candidates, reading)).argmax())]]


@cache
def _shipped() -> Ranker:
    return Ranker(WEIGHTS)


def choose_likeliest(phrase: Phrase, candidates: list[Entity], reading: Reading) -> list[Entity]:
    return _shipped()(phrase, candidates, reading)
