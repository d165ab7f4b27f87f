"""A pretrained network's layers, by their names in its file."""

from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors import safe_open
from torch import Tensor

from taletorium.shared.devices import best_device

ROW_COUNTS = (8, 16, 32, 48, 64, 128)
"""oneDNN keeps half a megabyte for each shape that it has multiplied, so it is shown few."""


class Layers:
    """The file is mapped, so a weight takes no memory until it is read."""

    def __init__(self, file: Path, are_kept: bool = True) -> None:
        """Weights that are not kept are let go after each use, which suits a large network that seldom runs."""
        self.device, self._file, self._are_kept = best_device(), file, are_kept
        self._mapping = safe_open(file, "pt")
        self._kept: dict[str, Tensor] = {}

    def __getitem__(self, name: str) -> Tensor:
        if not self._are_kept:
            return self._borrowed(name).to(self.device)
        if name not in self._kept:
            self._kept[name] = self._mapping.get_tensor(name).to(self.device)
        return self._kept[name]

    def rows(self, name: str, indices: Tensor) -> Tensor:
        """Of an embedding. It is never kept, since each row that is read brings up to 2 MB of its neighbours."""
        return self._borrowed(name)[indices.cpu()].to(self.device)

    def linear(self, prefix: str, x: Tensor) -> Tensor:
        weight, bias = self[f"{prefix}weight"], self[f"{prefix}bias"]
        if x.is_cpu and torch.backends.mkldnn.is_available() and not torch.is_autocast_enabled("cpu"):
            pieces = [_by_onednn(piece, weight, bias) for piece in x.flatten(0, -2).split(ROW_COUNTS[-1])]
            return torch.cat(pieces).view(*x.shape[:-1], -1)
        return F.linear(x, weight, bias)

    def norm(self, name: str, x: Tensor, epsilon: float = 1e-5) -> Tensor:
        return F.layer_norm(x, x.shape[-1:], self[f"{name}.weight"], self[f"{name}.bias"], epsilon)

    def _borrowed(self, name: str) -> Tensor:
        """From a mapping of its own, which ends when the tensor does."""
        with safe_open(self._file, "pt") as mapping:
            tensor: Tensor = mapping.get_tensor(name)
        return tensor


def _by_onednn(rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """On AMD's processors, it is twice as fast as PyTorch's usual MKL."""
    padding = next(count for count in ROW_COUNTS if count >= len(rows)) - len(rows)
    return F.linear(F.pad(rows, (0, 0, 0, padding)).to_mkldnn(), weight, bias).to_dense()[: len(rows)]
