"""The learned graph modifier: from two doodles' kinds and boxes, how likely each relation is between them."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from taletorium.layout.geometry import Array, area, gaps, shared_area
from taletorium.layout.network import WEIGHTS
from taletorium.layout.scene import Item
from taletorium.layout.traits import Zone, traits_of
from taletorium.shared.catalogue import CATEGORIES, PERSON, PLACEHOLDER
from taletorium.shared.devices import best_device
from taletorium.shared.layout_words import LAYOUT_RELATIONS
from taletorium.shared.training import load_weights

WEIGHTS_FILE = "modifier.safetensors"
EMBEDDING, HIDDEN = 24, 192
SHAPES = "seat vessel ship tree building hat glasses collar clothes shoes canopy hill".split()
TRAITS, GEOMETRY = len(SHAPES) + len(Zone) + 3, 19

_CATEGORY_IDS = {category: number for number, category in enumerate((PLACEHOLDER, PERSON, *CATEGORIES))}


class Pairs(NamedTuple):
    """Subject first. The category 0 is any that the model does not know."""

    categories: Tensor
    features: Tensor

    @classmethod
    def of(cls, pairs: Sequence[tuple[Item, Item]]) -> "Pairs":
        categories = [[_CATEGORY_IDS.get(item.category, 0) for item in pair] for pair in pairs]
        traits = [[*_traits(a), *_traits(b)] for a, b in pairs]
        boxes = np.array([[item.box for item in pair] for pair in pairs])
        features = np.hstack([traits, _geometry(boxes[:, 0], boxes[:, 1])])
        return cls(torch.tensor(categories).to(best_device()), torch.tensor(features).float().to(best_device()))


def _traits(item: Item) -> list[float]:
    traits = traits_of(item)
    flags = [*(traits.shape == shape for shape in SHAPES), *(traits.zone == zone for zone in Zone)]
    return [*flags, traits.is_being, traits.water == "water", math.log(traits.true_extent / 0.2)]


def _geometry(a: Array, b: Array) -> Array:
    """Each box as the other sees it. Where the pair is on the page plays no part."""

    def seen(box: Array, frame: Array) -> Array:
        size = frame[:, 2:] - frame[:, :2]
        edges = (box - np.tile(frame[:, :2] + size / 2, 2)) / np.tile(size, 2)
        off_centre = np.abs(edges[:, 0] + edges[:, 2])
        covered = shared_area(box, frame) / area(frame)
        return np.column_stack([np.arcsinh(2 * edges), np.arcsinh(off_centre), 2 * covered, np.log(size) / 2 + 0.7])

    return np.column_stack(
        [seen(a, b), seen(b, a), *np.tanh(np.multiply(gaps(a, b), 10)), np.log(area(a) / area(b)) / 2]
    )


class ModifierNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.categories = nn.Embedding(len(_CATEGORY_IDS), EMBEDDING)
        nn.init.normal_(self.categories.weight, std=0.1)
        self.layers = nn.Sequential(
            nn.Linear(2 * (EMBEDDING + TRAITS) + GEOMETRY, HIDDEN),
            nn.SiLU(),
            nn.Dropout(0.15),
            nn.Linear(HIDDEN, HIDDEN),
            nn.SiLU(),
            nn.Dropout(0.15),
            nn.Linear(HIDDEN, len(LAYOUT_RELATIONS)),
        )

    def forward(self, pairs: Pairs) -> Tensor:
        logits: Tensor = self.layers(torch.cat([self.categories(pairs.categories).flatten(1), pairs.features], 1))
        return logits


class Modifier:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._network = ModifierNetwork().to(best_device())
        load_weights(self._network, weights / WEIGHTS_FILE)

    @torch.no_grad()
    def chances(self, pairs: Sequence[tuple[Item, Item]]) -> list[dict[str, float]]:
        """For each pair of placed items, the probability of each relation from the first to the second."""
        rows = self._network(Pairs.of(pairs)).softmax(1).tolist()
        return [dict(zip(LAYOUT_RELATIONS, row, strict=True)) for row in rows]
