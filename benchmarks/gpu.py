"""Checks each network's output on the GPU against its output on the CPU, and then times large batches."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from timeit import repeat
from unittest.mock import patch

import click
import numpy as np
import torch
from numpy.typing import NDArray

from harness import median, print_table
from networks import Networks

MOST_ERROR = 0.02
"""Of an output's length. The writer's products are in bfloat16, and a GPU's convolutions in TF32."""


def outputs() -> dict[str, NDArray[np.float64]]:
    return {name: np.asarray(output).astype(float) for name, output in Networks().outputs()}


def outputs_on_the_cpu() -> dict[str, NDArray[np.float64]]:
    with patch.dict(os.environ, CUDA_VISIBLE_DEVICES=""), ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(outputs).result()


@click.command(help=__doc__)
@click.option("--batch", type=click.IntRange(1), default=2048, show_default=True)
@click.option("--without-gpu", is_flag=True, help="Run the same code on the CPU, to see that it runs.")
def main(batch: int, without_gpu: bool) -> None:
    if not (without_gpu or torch.cuda.is_available()):
        raise click.ClickException("PyTorch sees no GPU; to try this on the CPU, add --without-gpu --batch 4")
    if without_gpu:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    device, expected = "the CPU" if without_gpu else torch.cuda.get_device_name(), outputs_on_the_cpu()
    errors = {n: np.linalg.norm(found - expected[n]) / np.linalg.norm(expected[n]) for n, found in outputs().items()}
    print_table(
        (f"On {device}", "Distance from the CPU's output, over that output's length"),
        [(name, f"{error:.1e}") for name, error in errors.items()],
    )
    rows = []
    for name, count, job in Networks().jobs(batch):  # each ends by copying its results to the CPU, so it is all timed
        _warm_up, *seconds = repeat(job, number=1, repeat=4)
        rows.append((name, count, f"{count / median(seconds):,.0f}"))
    print_table((f"On {device}", "At a call", "A second"), rows)
    if differing := [name for name, error in errors.items() if not error <= MOST_ERROR]:
        sys.exit(f"these differ from the CPU by more than {MOST_ERROR}: {', '.join(differing)}")


if __name__ == "__main__":
    main()
