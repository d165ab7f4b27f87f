from itertools import count

import pytest
import torch

from taletorium.shared import training
from taletorium.shared.training import TimedRun, load_weights, save_weights


@pytest.fixture(autouse=True)
def a_second_for_each_step(monkeypatch):
    monkeypatch.setattr(training, "time", type("Clock", (), {"monotonic": count().__next__}))


def fit(checkpoint, stop_at=None):
    torch.manual_seed(0)
    model = torch.nn.Linear(2, 1)
    run = TimedRun(model, [torch.optim.Adam(model.parameters(), 0.1)], checkpoint, minutes=3)
    steps = []
    for step in run:
        if step == stop_at:
            break
        x = torch.randn(16, 2)
        run.learn((model(x)[:, 0] - 2 * x[:, 0]).square().mean())
        steps.append(step)
    return model, steps


def test_an_interrupted_run_ends_where_an_unbroken_one_does(tmp_path):
    unbroken, _ = fit(tmp_path / "unbroken.pt")
    fit(tmp_path / "broken.pt", stop_at=100)
    resumed, steps = fit(tmp_path / "broken.pt")
    assert steps == list(range(60, 180))
    assert torch.equal(resumed.weight, unbroken.weight)
    assert resumed.weight[0].tolist() == pytest.approx([2, 0], abs=0.02)


def test_weights_come_back_to_half_precision(tmp_path):
    saved, loaded = torch.nn.Linear(3, 3), torch.nn.Linear(3, 3)
    save_weights(saved, tmp_path / "new/model.safetensors")
    load_weights(loaded, tmp_path / "new/model.safetensors")
    assert torch.equal(loaded.weight, saved.weight.half().float())
