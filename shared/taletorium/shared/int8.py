"""A linear layer with 8-bit weights. With few rows a layer's time is that of reading them, so it is 4 times as fast."""

import torch
from torch import Tensor, nn

LARGEST = 127


class Int8Linear(nn.Module):
    """Only the weights are rounded, with a scale for each output: a language model's states have outliers."""

    weight: Tensor
    scales: Tensor

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        scales = (weight.abs().amax(1) / LARGEST).clamp(min=1e-8).bfloat16()
        self.register_buffer("weight", (weight / scales.float()[:, None]).round_().clamp_(-LARGEST, LARGEST).char())
        self.register_buffer("scales", scales)

    def forward(self, rows: Tensor) -> Tensor:
        """From (rows, inputs) to (rows, outputs), in bfloat16."""
        return torch._weight_int8pack_mm(rows.bfloat16(), self.weight, self.scales)

    def rows(self, indices: Tensor) -> Tensor:
        """For a layer that is also an embedding."""
        return self.weight[indices].float() * self.scales[indices, None]
