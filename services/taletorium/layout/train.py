"""Trains the layout network on VRD's relations and COCO's boxes."""

from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from taletorium.layout.datasets import read_coco, read_vrd
from taletorium.layout.network import WEIGHTS_FILE, Graphs, LayoutNetwork, mean_by
from taletorium.layout.scene import WIDTH, Link, Scene
from taletorium.shared.devices import best_device
from taletorium.shared.layout_words import ANY_WORD, LAYOUT_RELATIONS, LAYOUT_WORDS
from taletorium.shared.training import TimedRun, save_weights

BATCH = 64
VRD_REPEATS = 4  # it is a twentieth of COCO's size, but has the only stated relations
FORGET_WORD = 0.1
NEAREST_SHARE = 0.85


def train(data: Path, out: Path, work: Path, minutes: float) -> None:
    device, random = best_device(), Random(0)
    vrd = list(read_vrd(data, "train"))
    scenes = [*read_coco(data, "train"), *(_thinned(scene, random) for scene in vrd * VRD_REPEATS)]
    random.shuffle(scenes)
    batches = [Graphs.of(scenes[start : start + BATCH], device) for start in range(0, len(scenes), BATCH)]

    torch.manual_seed(0)
    network = LayoutNetwork().to(device)
    optimizer = torch.optim.AdamW(network.parameters(), lr=3e-3, weight_decay=0.05, fused=True)
    run = TimedRun(network, [optimizer], work / "layout.pt", minutes)
    for step in run:
        graphs = _varied(batches[step % len(batches)])
        with torch.autocast(device.type, torch.bfloat16):
            poses = network(graphs)
        run.learn(_loss(poses, graphs))
    save_weights(network, out / WEIGHTS_FILE)


def _thinned(scene: Scene, random: Random) -> Scene:
    """A story states fewer relations than VRD does."""
    keep = random.uniform(0.5, 1.2)
    links: list[Link] = [link for link in scene.links if random.random() < keep]
    return scene._replace(links=links)


def _varied(graphs: Graphs) -> Graphs:
    """Fresh noise, a few words forgotten, some boxes given in a third of the scenes, and half the time a mirror."""
    chance = torch.rand(3, len(graphs.words), device=graphs.words.device)
    graphs = replace(
        graphs,
        words=graphs.words.masked_fill(chance[0] < FORGET_WORD, LAYOUT_WORDS.index(ANY_WORD)),
        known=((chance[1][graphs.scene_of] < 1 / 3) & (chance[2] < 0.5)).float(),
        noise=torch.randn_like(graphs.noise),
    )
    return _mirrored(graphs) if torch.rand(()) < 0.5 else graphs


def _mirrored(graphs: Graphs) -> Graphs:
    opposite = {"left of": "right of", "right of": "left of"}
    swapped = graphs.triples.new_tensor([LAYOUT_RELATIONS.index(opposite.get(name, name)) for name in LAYOUT_RELATIONS])
    poses, triples = graphs.poses.clone(), graphs.triples.clone()
    poses[:, 0], triples[:, 1] = WIDTH - poses[:, 0], swapped[triples[:, 1]]
    return replace(graphs, poses=poses, triples=triples)


def _loss(poses: Tensor, graphs: Graphs) -> Tensor:
    """The error of each pose and of each edge's offset, mostly for the nearest of a scene's proposals."""
    errors = poses - graphs.poses[:, None]
    subjects, _, objects = graphs.triples.T
    terms = torch.cat([errors, errors[subjects] - errors[objects]]).abs().sum(2)
    scene_of = torch.cat([graphs.scene_of, graphs.scene_of[subjects]])
    nearest = mean_by(terms, scene_of, BATCH).argmin(1)[scene_of]
    return NEAREST_SHARE * terms.gather(1, nearest[:, None]).mean() + (1 - NEAREST_SHARE) * terms.mean()
