"""Trains and scores the graph modifier."""

from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import torch
import torch.nn.functional as F

from taletorium.layout.datasets import read_vrd
from taletorium.layout.doodle_pairs import Example, doodle_pairs
from taletorium.layout.modifier import WEIGHTS_FILE, Modifier, ModifierNetwork, Pairs
from taletorium.shared.devices import best_device
from taletorium.shared.layout_words import LAYOUT_RELATIONS
from taletorium.shared.training import TimedRun, save_weights

BATCH = 256
DOODLE_PAIRS = 800  # of each sort: in all, about as many as VRD has
FORGET_CATEGORY = 0.15


def train_modifier(data: Path, out: Path, work: Path, minutes: float) -> None:
    examples = [*_vrd_pairs(data, "train"), *doodle_pairs(DOODLE_PAIRS, Random(0))]
    pairs = Pairs.of([(a, b) for a, _, b in examples])
    labels = torch.tensor([LAYOUT_RELATIONS.index(relation) for _, relation, _ in examples], device=best_device())

    torch.manual_seed(0)
    network = ModifierNetwork().to(best_device())
    optimizer = torch.optim.AdamW(network.parameters(), lr=3e-3, weight_decay=0.1, fused=True)
    run = TimedRun(network, [optimizer], work / "modifier.pt", minutes)
    for _ in run:
        rows = torch.randint(len(labels), (BATCH,), device=labels.device)
        is_known = torch.rand(BATCH, 2, device=labels.device) > FORGET_CATEGORY
        run.learn(
            F.cross_entropy(network(Pairs(pairs.categories[rows] * is_known, pairs.features[rows])), labels[rows])
        )
    save_weights(network, out / WEIGHTS_FILE)


def evaluate_modifier(data: Path, weights: Path) -> dict[str, float]:
    """The share of VRD's test relations that each method names, given the two objects and their boxes."""
    train, test = _vrd_pairs(data, "train"), _vrd_pairs(data, "test")
    overall = Counter(relation for _, relation, _ in train)
    by_kinds: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for a, relation, b in train:
        by_kinds[a.word, b.word][relation] += 1
    chances = Modifier(weights).chances([(a, b) for a, _, b in test])
    answers = {
        "accuracy": [max(row, key=row.__getitem__) for row in chances],
        "commonest_relation": [overall.most_common(1)[0][0]] * len(test),
        "commonest_for_the_two_kinds": [
            by_kinds.get((a.word, b.word), overall).most_common(1)[0][0] for a, _, b in test
        ],
    }
    truth = [relation for _, relation, _ in test]
    shares = {name: sum(map(str.__eq__, named, truth)) / len(test) for name, named in answers.items()}
    return {"relations": len(test), **shares}


def _vrd_pairs(data: Path, split: str) -> list[Example]:
    return [(scene.items[a], name, scene.items[b]) for scene in read_vrd(data, split) for a, name, b in scene.links]
