"""The conditional GAN. Both halves are small transformers with one token for each region, so a vote is always flat."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.utils.parametrizations import spectral_norm

from taletorium.render.colorist.palette import PAINTS, ROLES
from taletorium.render.colorist.picture import SIZE

WEIGHTS_FILE = "colorist.safetensors"
PLACE, SHAPE = 8, 6  # the sides of the grids on which a region's place and its shape are told
MEASURES, RELATIONS = PLACE**2 + SHAPE**2 + 14, 7
MEANING, HEADS = 96, 4


@dataclass(frozen=True)
class Layout:
    """A batch of pictures, region by region. Region 0 is the outside."""

    measures: Tensor  # picture, region, measure
    relations: Tensor  # picture, region, other region, relation
    area: Tensor  # in cells; 0 for padding


def measure(cells: Tensor, ink: Tensor, openness: Tensor) -> Layout:
    count, regions = openness.shape
    owner = cells.flatten(1).long()
    ramp = (torch.arange(SIZE, device=cells.device) + 0.5) / SIZE * 2 - 1
    x, y = ramp.repeat(SIZE), ramp.repeat_interleave(SIZE)

    def total(values: Tensor, slots: Tensor = owner, each: int = 1) -> Tensor:
        return openness.new_zeros(count, regions * each).scatter_add_(1, slots, values.expand(slots.shape))

    def on_grid(across: Tensor, down: Tensor, side: int, values: Tensor) -> Tensor:
        column, row = (((at + 1) * side / 2).clamp(0, side - 1).long() for at in (across, down))
        return total(values, (owner * side + row) * side + column, side**2).view(count, regions, -1)

    one = x.new_ones(1)
    area = total(one)
    some = area.clamp(min=1)
    mean_x, mean_y = total(x) / some, total(y) / some
    off_x, off_y = x - mean_x.gather(1, owner), y - mean_y.gather(1, owner)
    spread_x, spread_y = ((total(off**2) / some + 1e-4).sqrt() for off in (off_x, off_y))
    slant = total(off_x * off_y) / some / spread_x / spread_y
    shape = on_grid(off_x / (2.2 * spread_x).gather(1, owner), off_y / (2.2 * spread_y).gather(1, owner), SHAPE, one)

    grid = owner.view_as(cells)
    pairs = [(grid[:, 1:] * regions + grid[:, :-1]).flatten(1), (grid[..., 1:] * regions + grid[..., :-1]).flatten(1)]
    below, beside = (total(one, pair, regions).view(count, regions, regions) for pair in pairs)
    apart = 1 - torch.eye(regions, device=cells.device)
    below, border = below * apart, (below + below.mT + beside + beside.mT) * apart
    outline = border.sum(2).clamp(min=1)

    # Ink away from every border is what the regions do not tell: eyes, whiskers, stick legs.
    is_border = (cells != cells.roll(1, 1)) | (cells != cells.roll(1, 2))
    is_border = is_border | is_border.roll(1, 1) | is_border.roll(-1, 1)
    loose = (ink & ~(is_border | is_border.roll(1, 2) | is_border.roll(-1, 2))).flatten(1).float()
    place = on_grid(x, y, PLACE, torch.where(owner == 0, loose * 4, one)) * (PLACE / SIZE) ** 2

    is_outside = (torch.arange(regions, device=cells.device) == 0).expand_as(area)
    size, largest = some.log() / 2 - 2, some[:, 1:].amax(1, keepdim=True)
    measures = [
        *(size, some / largest * ~is_outside, mean_x * 3, mean_y * 3, spread_x.log() + 2, spread_y.log() + 2),
        *((spread_x / spread_y).log(), slant * 2, (outline / some.sqrt()).log() * 2 - 3, border[..., 0] / outline * 3),
        *(total(loose).log1p() / 2, openness * 8, (openness > 0).float(), is_outside.float()),
    ]
    share = border / outline[..., None]
    differences = [value[:, None] - value[..., None] for value in (mean_x, mean_y, size / 2)]
    relations = [share * 2, share.mT * 2, (border > 0).float(), (below - below.mT) / outline[..., None] * 3]
    return Layout(
        torch.cat([place.sqrt(), shape / some[..., None] * SHAPE**2 / 3, torch.stack(measures, 2)], 2),
        torch.stack([*relations, *differences], 3),
        area,
    )


class Block(nn.Module):
    """Attention between regions, steered by how they touch and lie, and then a layer that the kind modulates."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width + HEADS * RELATIONS, width)
        self.steer = nn.Linear(RELATIONS, HEADS)
        self.up, self.down = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)
        self.film = nn.Linear(width, 2 * width)

    def forward(self, x: Tensor, idea: Tensor, layout: Layout) -> Tensor:
        query, key, value = self.qkv(self.norms[0](x)).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        scores = query @ key.mT / query.shape[-1] ** 0.5 + 3 * self.steer(layout.relations).permute(0, 3, 1, 2)
        weights = scores.masked_fill(layout.area[:, None, None] == 0, -1e4).softmax(3)
        heard = [(weights @ value).transpose(1, 2), weights.transpose(1, 2) @ layout.relations]
        x = x + self.out(torch.cat([part.flatten(2) for part in heard], 2))
        return x + self.down(F.gelu(self.up(self.norms[1](x))) * (1 + self.film(idea)[:, None]))  # type: ignore[no-any-return]


class Reader(nn.Module):
    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Linear(MEASURES, width), nn.GELU(), nn.Linear(width, width))
        self.idea = nn.Linear(MEANING + len(PAINTS), width)
        self.blocks = nn.ModuleList(Block(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)

    def forward(self, layout: Layout, kind: Tensor, main: Tensor, added: Tensor | float = 0) -> Tensor:
        idea = self.idea(torch.cat([kind, F.one_hot(main, len(PAINTS)) * 2.0], 1))
        x = self.embed(layout.measures) + idea[:, None] / 2 + added
        for block in self.blocks:
            x = block(x, idea, layout)
        read: Tensor = self.norm(x)
        return read


class Generator(nn.Module):
    """Regions, a kind and the main paint in; each region's logits over the roles out."""

    meanings: Tensor

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__()
        self.words = {word: number for number, word in enumerate(words)}
        self.register_buffer("meanings", torch.zeros(len(words), MEANING))
        self.habits = nn.Parameter(torch.zeros(len(words), MEANING))  # what its meaning does not say of a word
        self.usual = nn.Linear(MEANING, len(PAINTS))
        self.reader = Reader(128, 4)
        self.vote = nn.Linear(128, len(ROLES))

    def kind(self, words: Tensor) -> Tensor:
        return self.meanings[words] + 4 * self.habits[words]

    def forward(self, layout: Layout, kind: Tensor, main: Tensor) -> Tensor:
        logits: Tensor = self.vote(self.reader(layout, kind, main))
        return logits.float()


class Critic(nn.Module):
    """Scores each region's role beside its neighbours', as a patch discriminator scores each patch."""

    def __init__(self) -> None:
        super().__init__()
        self.roles = spectral_norm(nn.Linear(len(ROLES), 64))
        self.reader = Reader(64, 1)
        self.score = spectral_norm(nn.Linear(64, 1))

    def forward(self, layout: Layout, kind: Tensor, main: Tensor, roles: Tensor) -> Tensor:
        scores: Tensor = self.score(self.reader(layout, kind, main, 3 * self.roles(roles)))
        return scores[..., 0].float()


def save_generator(generator: Generator, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tensors = {name: tensor.half().cpu().contiguous() for name, tensor in generator.state_dict().items()}
    save_file(tensors, folder / WEIGHTS_FILE, {"words": json.dumps(list(generator.words))})


def load_generator(folder: Path) -> Generator:
    with safe_open(folder / WEIGHTS_FILE, "pt") as stored:
        generator = Generator(json.loads(stored.metadata()["words"]))
        generator.load_state_dict({name: stored.get_tensor(name) for name in stored.keys()})  # noqa: SIM118
    return generator.eval().requires_grad_(False)
