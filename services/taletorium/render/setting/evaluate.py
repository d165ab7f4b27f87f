"""Scores the setting GAN with a judge that sees only the picture's colours, and has seen only composed scenes."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from PIL.Image import Image
from torch import Tensor, nn

from taletorium.render.setting.composer import as_seen, compose
from taletorium.render.setting.finish import finish
from taletorium.render.setting.labels import CLASS_COUNTS, VALUES, Label
from taletorium.render.setting.maps import COLORS, draw_maps
from taletorium.render.setting.painter import WEIGHTS, SettingPainter, draw_noise
from taletorium.render.setting.passages import Passage
from taletorium.render.setting.scene import CELL
from taletorium.render.setting.scenery import Scenery

TEST_TALES = Path(__file__).parent / "data" / "test_tales.txt"
JUDGE_STEPS, JUDGE_BATCH = 1500, 64


class Case(NamedTuple):
    passages: list[Passage]  # of the tale's own words alone
    served: list[Passage]  # as the service has them, with any plain sentences
    seed: int
    label: Label


def labelled_tales(path: Path) -> list[list[tuple[str, Label]]]:
    tales = [tale for tale in path.read_text(encoding="utf-8").split("\n\n") if not tale.startswith("#")]
    pages = [[line.split(" | ") for line in tale.splitlines()] for tale in tales]
    return [[(text, Label(*label.split())) for label, text in tale] for tale in pages]


def evaluate(cases: Sequence[Case], weights: Path) -> dict[str, float]:
    painter, judge = SettingPainter(weights / WEIGHTS.name), _train_judge()
    noises = draw_noise(np.random.default_rng(1), len(cases))
    pictures = {
        "raw": [torch.from_numpy(painter.maps(case.passages, case.seed)[COLORS]) for case in cases],
        "finished": [_shrunk(painter.paint(case.served, case.seed)) for case in cases],
        # What the judge makes of faultless pictures.
        "composed": [_shrunk(finish(compose(case.label, noise), 0)) for case, noise in zip(cases, noises, strict=True)],
    }
    scores = {"pages": float(len(cases))}
    wanted = torch.tensor([as_seen(case.label).indices for case in cases])
    for name, batch in pictures.items():
        is_right = (
            torch.stack([part.argmax(1) for part in judge(torch.stack(batch)).split(CLASS_COUNTS, 1)], 1) == wanted
        )
        scores[f"{name}_all_right"] = is_right.all(1).float().mean().item()
        scores |= {
            f"{name}_{aspect}": share for aspect, share in zip(VALUES, is_right.float().mean(0).tolist(), strict=True)
        }
    return scores


def _train_judge() -> nn.Module:
    """It learns every setting once as the composer's small picture and once finished, mirrored and shaken."""
    torch.manual_seed(0)
    labels = sorted({as_seen(Label(*values)) for values in product(*VALUES.values())})
    scenes = list(map(compose, labels * 2, draw_noise(np.random.default_rng(2), 2 * len(labels))))
    small = [torch.from_numpy(draw_maps(scene)[COLORS]) for scene in scenes[: len(labels)]]
    pictures = torch.stack(
        [*small, *(_shrunk(finish(scene, seed)) for seed, scene in enumerate(scenes[len(labels) :]))]
    )
    answers = torch.tensor([label.indices for label in labels * 2])
    judge = nn.Sequential(
        *(
            nn.Conv2d(3, 24, 4, 4),
            nn.BatchNorm2d(24),
            nn.ReLU(),
            nn.Conv2d(24, 32, 3, 2, 1),
            nn.BatchNorm2d(32),
            nn.ReLU(),
        ),
        *(nn.Flatten(), nn.Linear(32 * 6 * 8, 128), nn.ReLU(), nn.Linear(128, sum(CLASS_COUNTS))),
    )
    optimizer = torch.optim.AdamW(judge.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=JUDGE_STEPS)
    for step in range(JUDGE_STEPS):
        picks = torch.randint(len(pictures), (JUDGE_BATCH,))
        batch = pictures[picks].roll(step % 3 - 1, 3) + 0.015 * torch.randn(JUDGE_BATCH, 3, 1, 1)
        batch = torch.cat([batch[: JUDGE_BATCH // 2].flip(3), batch[JUDGE_BATCH // 2 :]])
        parts = judge(batch).split(CLASS_COUNTS, 1)
        torch.autograd.backward(
            [F.cross_entropy(part, answer) for part, answer in zip(parts, answers[picks].T, strict=True)]
        )
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return judge.eval().requires_grad_(False)


def _shrunk(scenery: Scenery) -> Tensor:
    picture: Image = scenery.picture
    if scenery.overlay:
        picture.paste(scenery.overlay, mask=scenery.overlay)
    return torch.from_numpy(np.array(picture.reduce(CELL))).permute(2, 0, 1) / 255
