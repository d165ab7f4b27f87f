import json
import lzma

import numpy as np
import pytest
import torch

from taletorium.shared.errors import Refusal
from taletorium.sketch.judge import evaluate_judge, ink_maps, train_judge


def test_ink_is_mapped_by_the_way_it_runs():
    across, falling, down, rising = ink_maps([np.array([[0.0, 5], [90, 5]])])
    assert across.any()
    assert not (falling.any() or down.any() or rising.any())
    assert not ink_maps([np.array([[3.0, 3]])]).any()


def test_the_judge_never_learns_from_the_decoders_sources(tmp_path):
    source, other = ({"word": word, "drawing": [[[0, x], [0, 9]]]} for word, x in (("ant", 4), ("zigzag", 7)))
    (tmp_path / "quickdraw").mkdir()
    for name, rows in (("train-0", [source, other]), ("neatest", [source])):
        (tmp_path / f"quickdraw/{name}.ndjson.xz").write_bytes(lzma.compress("\n".join(map(json.dumps, rows)).encode()))
    train_judge(tmp_path, tmp_path, tmp_path, minutes=1e-6)
    _, labels = torch.load(tmp_path / "ink_maps.pt")
    assert len(labels) == 1
    assert labels[0] > 300
    assert (tmp_path / "judge.safetensors").exists()


def test_scoring_with_no_judge_says_how_to_get_one(tmp_path):
    with pytest.raises(Refusal, match="train judge"):
        evaluate_judge(tmp_path, tmp_path)
