"""What every trainer needs: a resumable schedule against the clock, and half-precision weights files."""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import Optimizer

WARM_UP = 0.02
COOL_DOWN = 0.6
CHECKPOINT_SECONDS = 60


def rate_factor(progress: float) -> float:
    """The share of the full learning rate: a short rise, a plateau, then a straight fall to nothing."""
    return max(0.0, min(0.01 + progress / WARM_UP, 1.0, (1 - progress) / COOL_DOWN))


class TimedRun:
    """Trains for some minutes in all, carrying on from `checkpoint` if it exists.

    run = TimedRun(model, [optimizer], work / "checkpoint.pt", minutes)
    for step in run:
        run.learn(loss_of(next_batch()))
    """

    def __init__(self, model: nn.Module, optimizers: Sequence[Optimizer], checkpoint: Path, minutes: float) -> None:
        self.model, self.optimizers, self.checkpoint = model, optimizers, checkpoint
        self.step, self.seconds, self.budget = 0, 0.0, minutes * 60
        self._full_rates = [group["lr"] for optimizer in optimizers for group in optimizer.param_groups]
        self._losses: list[Tensor] = []
        if checkpoint.exists():
            self._resume()

    @property
    def progress(self) -> float:
        return self.seconds / self.budget

    def __iter__(self) -> Iterator[int]:
        started, saved_at = time.monotonic() - self.seconds, self.seconds
        while self.seconds < self.budget:
            groups = (group for optimizer in self.optimizers for group in optimizer.param_groups)
            for group, rate in zip(groups, self._full_rates, strict=True):
                group["lr"] = rate * rate_factor(self.progress)
            yield self.step
            self.step, self.seconds = self.step + 1, time.monotonic() - started
            if self.seconds >= min(saved_at + CHECKPOINT_SECONDS, self.budget):
                self._save()
                saved_at = self.seconds

    def learn(self, loss: Tensor, max_norm: float = 1.0) -> None:
        """One step of every optimizer down the clipped gradient of `loss`."""
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._parameters(), max_norm)
        for optimizer in self.optimizers:
            optimizer.step()
            optimizer.zero_grad()
        self._losses.append(loss.detach())

    def _parameters(self) -> list[Tensor]:
        return [parameter for parameter in self.model.parameters() if parameter.requires_grad]

    def _save(self) -> None:
        # Frozen parameters are left out, so an adapter's checkpoint stays small.
        frozen = {name for name, p in self.model.named_parameters(remove_duplicate=False) if not p.requires_grad}
        state = {
            "model": {name: tensor for name, tensor in self.model.state_dict().items() if name not in frozen},
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
            "random": torch.get_rng_state(),
            "step": self.step,
            "seconds": self.seconds,
        }
        self.checkpoint.parent.mkdir(parents=True, exist_ok=True)
        unfinished = self.checkpoint.with_suffix(".part")
        torch.save(state, unfinished)
        unfinished.replace(self.checkpoint)
        loss = f", loss {torch.stack(self._losses).float().mean():.4f}" if self._losses else ""
        print(f"{min(self.progress, 1):4.0%} step {self.step}{loss}", file=sys.stderr, flush=True)
        self._losses.clear()

    def _resume(self) -> None:
        state = torch.load(self.checkpoint, map_location="cpu")
        self.model.load_state_dict(state["model"], strict=False)
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        torch.set_rng_state(state["random"])
        self.step, self.seconds = state["step"], state["seconds"]


def save_weights(model: nn.Module, path: Path) -> None:
    tensors = {name: t.half() if t.is_floating_point() else t for name, t in model.state_dict().items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, path)


def load_weights(model: nn.Module, path: Path) -> None:
    """Fills `model`, which keeps its own precision and device, and readies it for inference."""
    model.load_state_dict(load_file(path))
    model.eval()
