"""Trains the pronoun ranker."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from taletorium.graph import annotated, examples
from taletorium.graph.examples import Example
from taletorium.graph.ranker import FILE_NAME
from taletorium.shared.training import rate_factor, save_weights

HIDDEN = 128
STEPS = 1500
_BATCH = (48, 48, 32)  # from classic tales, LitBank and the plot library
_PLOT_STRIDE = 5  # a fifth of the library has as many examples as LitBank


class Network(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(features, HIDDEN)
        self.score = nn.Linear(HIDDEN, 1, bias=False)
        self.blur, self.drop = nn.Dropout(0.1), nn.Dropout(0.3)

    def forward(self, rows: Tensor) -> Tensor:
        scores: Tensor = self.score(self.drop(self.hidden(self.blur(rows)).relu()))
        return scores.squeeze(-1)


def train(data: Path, out: Path) -> None:
    """It takes a fixed number of steps: the data is small, and more would overfit."""
    sources = (
        examples.from_clusters(annotated.classics(data, held_out=False)),
        examples.from_clusters(annotated.litbank(data, held_out=False)),
        examples.from_plots(examples.library_plots()[::_PLOT_STRIDE]),
    )
    save_weights(fit(sources), out / FILE_NAME)


def fit(sources: Sequence[Sequence[Example]], steps: int = STEPS) -> Network:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    network = Network(sources[0][0].rows.shape[1])
    optimizer = torch.optim.AdamW(network.parameters(), lr=2e-3, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: rate_factor(step / steps))
    for _ in range(steps):
        drawn = zip(sources, _BATCH, strict=False)
        batch = [source[index] for source, size in drawn for index in random.integers(len(source), size=size)]
        optimizer.zero_grad()
        torch.autograd.backward(_loss(network, batch))
        optimizer.step()
        schedule.step()
    return network.eval()


def _loss(network: Network, batch: list[Example]) -> Tensor:
    """Minus the log of the probability that goes to any right candidate."""
    counts = [len(example.right) for example in batch]
    scores = network(torch.from_numpy(np.concatenate([example.rows for example in batch])))
    is_right = torch.tensor([right for example in batch for right in example.right])
    is_there = torch.arange(max(counts)) < torch.tensor(counts)[:, None]
    every, right = (
        torch.full(is_there.shape, -torch.inf).masked_scatter(is_there, some).logsumexp(1)
        for some in (scores, scores.masked_fill(~is_right, -torch.inf))
    )
    return (every - right).mean()
