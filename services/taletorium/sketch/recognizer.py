"""Names a drawing: a small residual network on a picture of its strokes."""

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from torch import Tensor, nn

from taletorium.shared.catalogue import CATEGORIES
from taletorium.sketch.lines import Lines, bounds, centred

SIZE, MARGIN = 48, 2
OVERSAMPLING = 4
STAGES = ((64, 1), (128, 2), (256, 1))  # each halves the picture: (channels, residual blocks)


def rasterize(lines: Lines) -> NDArray[np.uint8]:
    """White ink on black, fitted to the picture, so that scale and position do not matter."""
    image = Image.new("L", (SIZE * OVERSAMPLING,) * 2)
    pen = ImageDraw.Draw(image)
    for line in centred(lines):
        # Rounding first keeps a point on a pixel's edge from falling either way with the drawing's scale.
        points = ((line.round(6) * (SIZE - 2 * MARGIN) + MARGIN) * OVERSAMPLING).astype(int)
        if (points == points[0]).all():
            pen.circle(points[0].tolist(), OVERSAMPLING / 2, fill=255)
        else:
            pen.line(points.ravel().tolist(), fill=255, width=OVERSAMPLING - 1)
    return np.asarray(image.reduce(OVERSAMPLING))


def views(lines: Lines) -> NDArray[np.uint8]:
    """The drawing as it is, mirrored, and stretched a little towards a square. Three looks are right more often."""
    lines = centred(lines)
    plain, stretch = rasterize(lines), (bounds(lines)[1] + 1 / 255) ** -0.25
    return np.stack([plain, plain[:, ::-1], rasterize([line * stretch for line in lines])])


class Conv(nn.Module):
    """A normalised 3 by 3 convolution. Its weight is kept as a matrix, which is what Muon optimises."""

    def __init__(self, before: int, after: int, stride: int = 1) -> None:
        super().__init__()
        self.matrix = nn.Parameter(torch.randn(after, 9 * before) / (9 * before) ** 0.5)
        self.norm, self.stride = nn.BatchNorm2d(after), stride

    def forward(self, x: Tensor) -> Tensor:
        kernel = self.matrix.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
        normalised: Tensor = self.norm(F.conv2d(x, kernel, stride=self.stride, padding=1))
        return normalised


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = Conv(width, width), Conv(width, width)
        nn.init.constant_(self.second.norm.weight, 0.2)

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(x + self.second(F.relu(self.first(x))))


class RecognizerNetwork(nn.Module):
    temperature: Tensor
    sure_above: Tensor

    def __init__(self) -> None:
        super().__init__()
        before = 32
        layers: list[nn.Module] = [nn.Conv2d(4, before, 3, padding=1), nn.ReLU()]
        for width, depth in STAGES:
            layers += [Conv(before, width, stride=2), nn.ReLU(), *(Residual(width) for _ in range(depth))]
            before = width
        self.features = nn.Sequential(*layers, nn.Conv2d(before, 768, 1), nn.ReLU())
        self.head = nn.Linear(768, len(CATEGORIES))
        # Both are calibrated after training, on held-out drawings.
        self.register_buffer("temperature", torch.tensor(1.0))
        self.register_buffer("sure_above", torch.tensor(0.5))

    def forward(self, pictures: Tensor) -> Tensor:
        """Uncalibrated logits, from a batch of `rasterize`'s pictures."""
        ink = F.pixel_unshuffle(pictures[:, None] / 64, 2).contiguous(memory_format=torch.channels_last)
        logits: Tensor = self.head(self.features(ink).mean((2, 3)))
        return logits

    def consider(self, drawings: Tensor) -> Tensor:
        """Uncalibrated logits, from a batch of `views`."""
        logits: Tensor = self(drawings.flatten(0, 1))
        return logits.view(len(drawings), -1, len(CATEGORIES)).mean(1)
