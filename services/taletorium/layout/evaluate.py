"""Scores the layout on VRD's test split. Every method is told each object's word and shape, and the relations."""

import math
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from taletorium.layout.compose import compose
from taletorium.layout.datasets import read_vrd
from taletorium.layout.geometry import DEEDS, Array, area, miss, overlap, shared_area
from taletorium.layout.network import Proposer, box_of, pose_of
from taletorium.layout.scene import Box, Scene
from taletorium.shared.layout_words import ANY_WORD


def evaluate(data: Path, weights: Path) -> dict[str, float]:
    scenes = list(read_vrd(data, "test"))
    hidden = [scene._replace(items=[replace(item, box=None) for item in scene.items]) for scene in scenes]
    proposals = Proposer(weights).propose(hidden)
    means = _mean_poses(data)

    def boxes(scene: Scene, poses: Array | list[Array]) -> list[Box]:
        return [box_of(pose.tolist(), item.aspect) for item, pose in zip(scene.items, poses, strict=True)]

    truth = [[item.box for item in scene.items if item.box] for scene in scenes]
    pairs = list(zip(hidden, proposals, strict=True))
    # For each method and scene, one or more layouts, whose scores are averaged.
    layouts = {
        "true_boxes": [[true] for true in truth],
        "mean_box": [[boxes(s, [means.get(item.word, means[ANY_WORD]) for item in s.items])] for s in scenes],
        "network": [[boxes(scene, poses) for poses in proposed] for scene, proposed in pairs],
        "refined": [[[placement.box for placement in sorted(compose(*pair))]] for pair in pairs],
    }
    scores = {}
    for method, found in layouts.items():
        held = [
            (link.relation, miss(layout[link.subject], link.relation, layout[link.object]) == 0)
            for scene, options in zip(scenes, found, strict=True)
            for layout in options
            for link in scene.links
        ]
        ious = [_iou(layout, true) for options, true in zip(found, truth, strict=True) for layout in options]
        scores[f"{method}_relations"] = float(np.mean([holds for _, holds in held]))
        scores[f"{method}_spatial_relations"] = float(np.mean([ok for name, ok in held if name not in DEEDS]))
        scores[f"{method}_iou"] = float(np.concatenate(ious).mean())
        scores[f"{method}_overlap"] = float(np.mean([mean_overlap(layout) for options in found for layout in options]))
    nearest = [
        max((_iou(layout, true) for layout in options), key=math.fsum)
        for options, true in zip(layouts["network"], truth, strict=True)
    ]
    return scores | {"network_best_proposal_iou": float(np.concatenate(nearest).mean())}


def _mean_poses(data: Path) -> dict[str, Array]:
    poses: dict[str, list[tuple[float, float, float]]] = defaultdict(list)
    for scene in read_vrd(data, "train"):
        for item in scene.items:
            poses[item.word] += [pose_of(item.box)] if item.box else []
    return {word: np.mean(found, 0) for word, found in poses.items()}


def mean_overlap(layout: list[Box]) -> float:
    """The mean over pairs. It is read beside the relations, since a heap of boxes satisfies most of those."""
    pairs = overlap(np.array(layout)[:, None], layout)[np.triu_indices(len(layout), 1)]
    return float(pairs.mean()) if len(pairs) else 0.0


def _iou(a: list[Box], b: list[Box]) -> Array:
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared)
