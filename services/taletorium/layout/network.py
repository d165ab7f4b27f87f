"""A graph convolution network from a scene graph to boxes, after Johnson et al., Image Generation from Scene Graphs.

One graph fits many layouts, and their average is a heap in the middle. So the network gives several whole layouts,
and training mostly corrects the one that came nearest.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from taletorium.layout.scene import WIDTH, Box, Scene
from taletorium.shared.devices import best_device
from taletorium.shared.layout_words import LAYOUT_RELATIONS, LAYOUT_WORDS
from taletorium.shared.training import load_weights

WEIGHTS = Path(__file__).parent / "weights"
WEIGHTS_FILE = "layout.safetensors"
FEATURES, HIDDEN, LAYERS, PROPOSALS, NOISE = 64, 128, 4, 4, 2

_WORD_IDS = {word: number for number, word in enumerate(LAYOUT_WORDS)}
_RELATION_IDS = {relation: number for number, relation in enumerate(LAYOUT_RELATIONS)}


@dataclass
class Graphs:
    """Several scenes as one graph with no edge between them. A pose is a box's centre x, bottom and root of area."""

    words: Tensor
    log_aspects: Tensor
    poses: Tensor
    known: Tensor
    noise: Tensor
    scene_of: Tensor
    triples: Tensor

    @classmethod
    def of(cls, scenes: Sequence[Scene], device: torch.device, dtype: torch.dtype = torch.float32) -> "Graphs":
        items = [item for scene in scenes for item in scene.items]
        starts = np.cumsum([0, *(len(scene.items) for scene in scenes)]).tolist()
        triples = [
            (start + link.subject, _RELATION_IDS[link.relation], start + link.object)
            for start, scene in zip(starts, scenes, strict=False)
            for link in scene.links
        ]
        noise = [np.random.default_rng(scene.seed).normal(size=(len(scene.items), NOISE)) for scene in scenes]

        def tensor(values: object, kind: torch.dtype = dtype) -> Tensor:
            return torch.tensor(values, dtype=kind, device=device)

        return cls(
            words=tensor([_WORD_IDS[item.word] for item in items], torch.long),
            log_aspects=tensor([math.log(item.aspect) for item in items]),
            poses=tensor([pose_of(item.box) if item.box else (0, 0, 0) for item in items]).view(-1, 3),
            known=tensor([item.box is not None for item in items]),
            noise=tensor(np.concatenate(noise)),
            scene_of=tensor([number for number, scene in enumerate(scenes) for _ in scene.items], torch.long),
            triples=tensor(triples, torch.long).view(-1, 3),
        )


def pose_of(box: Box) -> tuple[float, float, float]:
    return box.x, box.y1, math.sqrt(box.area)


def box_of(pose: Sequence[float], aspect: float) -> Box:
    x, bottom, side = pose
    return Box.standing(x, bottom, side * math.sqrt(aspect), side / math.sqrt(aspect))


def _mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.LayerNorm(inputs), nn.Linear(inputs, HIDDEN), nn.SiLU(), nn.Linear(HIDDEN, outputs))


def mean_by(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """The mean of the rows of each group, and zero for a group with none."""
    sums = values.new_zeros(count, values.shape[1]).index_add(0, groups, values)
    return sums / torch.bincount(groups, minlength=count).clamp(min=1)[:, None]


class GraphConvolution(nn.Module):
    """Each triple sends a message to its two nodes. A node also hears the scene's mean, so it needs no edge."""

    def __init__(self) -> None:
        super().__init__()
        self.triple = _mlp(3 * FEATURES, 3 * FEATURES)
        self.node = _mlp(3 * FEATURES, FEATURES)

    def forward(self, nodes: Tensor, edges: Tensor, graphs: Graphs) -> tuple[Tensor, Tensor]:
        subjects, _, objects = graphs.triples.T
        triples = torch.cat([nodes[subjects], edges, nodes[objects]], 1)
        to_subjects, to_edges, to_objects = self.triple(triples).to(nodes.dtype).chunk(3, 1)
        heard = mean_by(torch.cat([to_subjects, to_objects]), torch.cat([subjects, objects]), len(nodes))
        scene = mean_by(nodes, graphs.scene_of, len(nodes))[graphs.scene_of]
        return nodes + self.node(torch.cat([nodes, heard, scene], 1)), edges + to_edges


class LayoutNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(len(LAYOUT_WORDS), FEATURES)
        self.relations = nn.Embedding(len(LAYOUT_RELATIONS), FEATURES)
        self.given = nn.Linear(5 + NOISE, FEATURES)
        self.layers = nn.ModuleList(GraphConvolution() for _ in range(LAYERS))
        self.head = _mlp(FEATURES, PROPOSALS * 3)

    def forward(self, graphs: Graphs) -> Tensor:
        """Poses, as (node, proposal, 3). Nodes whose pose is known are context for the rest."""
        known = graphs.known[:, None]
        given = torch.cat([graphs.log_aspects[:, None], known, known * (graphs.poses - 0.5) * 6, graphs.noise], 1)
        nodes, edges = self.words(graphs.words) + self.given(given), self.relations(graphs.triples[:, 1])
        for layer in self.layers:
            nodes, edges = layer(nodes, edges, graphs)
        poses: Tensor = self.head(nodes).to(nodes.dtype).view(-1, PROPOSALS, 3).sigmoid()
        return poses * poses.new_tensor([WIDTH, 1.05, 1.15])


class Proposer:
    """Runs in double precision and rounds, so that a scene's proposals do not depend on the rest of its batch."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._network = LayoutNetwork().to(best_device(), torch.float64)
        load_weights(self._network, weights / WEIGHTS_FILE)

    @torch.no_grad()
    def propose(self, scenes: Sequence[Scene]) -> list[NDArray[np.float64]]:
        """For each scene, poses as (proposal, item, 3)."""
        poses = self._network(Graphs.of(scenes, best_device(), torch.float64)).round(decimals=3).cpu()
        return [part.transpose(0, 1).numpy() for part in poses.split([len(scene.items) for scene in scenes])]
