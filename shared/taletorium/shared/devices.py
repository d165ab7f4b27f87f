"""Where models run."""

import torch

from taletorium.shared.serving.metrics import GPU_MEMORY

# Both give 0 until a model is on the GPU, and neither starts CUDA.
GPU_MEMORY.labels("allocated").set_function(torch.cuda.memory_allocated)
GPU_MEMORY.labels("reserved").set_function(torch.cuda.memory_reserved)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
