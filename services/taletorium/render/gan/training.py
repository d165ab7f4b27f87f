"""One training step of the story GAN: hinge losses, an optional reconstruction term, and an averaged generator."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils import parametrize

from taletorium.render.gan.network import Config, Discriminator, Generator, Stories, masked_mean


@dataclass(frozen=True)
class Recipe:
    generator_rate: float = 2e-3
    discriminator_rate: float = 2e-3
    adversarial: float = 1.0
    reconstruction: float = 0.0
    distance: Callable[[Tensor, Tensor], Tensor] = F.l1_loss  # of painted from real frames, [frame, C, H, W]
    divergence: float = 0.1
    averaging: float = 0.98
    bfloat16: bool = True


class Trainer(nn.Module):
    """Holds the networks and their optimizers. `average` is the generator to keep."""

    def __init__(self, config: Config, recipe: Recipe, device: torch.device) -> None:
        super().__init__()
        self.recipe, self.device = recipe, device
        self.generator, self.discriminator = Generator(config).to(device), Discriminator(config).to(device)
        self.average = deepcopy(self.generator).eval()
        self.optimizers = [
            torch.optim.Adam(network.parameters(), rate, betas=(0.5, 0.99), fused=True)
            for network, rate in [
                (self.generator, recipe.generator_rate),
                (self.discriminator, recipe.discriminator_rate),
            ]
        ]

    def step(
        self, stories: Stories, real: Tensor, noise: Tensor, last_only: bool = False, layouts: Tensor | None = None
    ) -> dict[str, float]:
        """Moves both networks once. `real` is [B, N, C, H, W] from -1 to 1; with `last_only`, N is 1."""
        recipe, losses = self.recipe, {}
        judged = stories.as_one_frame() if last_only else stories
        present = judged.frame_mask
        with torch.autocast(self.device.type, torch.bfloat16, recipe.bfloat16), parametrize.cached():
            painted, divergence = self.generator(stories, noise, last_only, layouts)
            loss = recipe.divergence * divergence.mean()
            if recipe.reconstruction:
                losses["reconstruction"] = recipe.distance(painted[present], real[present])
                loss = loss + recipe.reconstruction * losses["reconstruction"]
            if recipe.adversarial:
                on_real, on_painted = self.discriminator(real, judged), self.discriminator(painted, judged)
                losses["discriminator"] = _hinge(on_real, 1, present) + _hinge(on_painted, -1, present)
                losses["generator"] = -_mean(on_painted, present)
                loss = loss + recipe.adversarial * losses["generator"]
        # Both gradients come from one pass over the painted frames.
        if recipe.adversarial:
            losses["discriminator"].backward(inputs=list(self.discriminator.parameters()), retain_graph=True)
        loss.backward(inputs=[parameter for parameter in self.generator.parameters() if parameter.requires_grad])
        for optimizer in self.optimizers:
            optimizer.step()
            optimizer.zero_grad()
        with torch.no_grad():
            for average, latest in zip(self.average.parameters(), self.generator.parameters(), strict=True):
                average.lerp_(latest, 1 - recipe.averaging)
        return {name: value.item() for name, value in losses.items()}


def _hinge(scores: tuple[Tensor, Tensor], sign: int, present: Tensor) -> Tensor:
    frames, stories = (F.relu(1 - sign * score) for score in scores)
    return _mean((frames, stories), present)


def _mean(scores: tuple[Tensor, Tensor], present: Tensor) -> Tensor:
    frames, stories = scores
    return masked_mean(frames, present).mean() + stories.mean()
