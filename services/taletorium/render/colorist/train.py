"""Trains the generator on its labels, and then against the critic too."""

import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from taletorium.render.colorist.art import clip_art
from taletorium.render.colorist.examples import Example, labelled_doodles
from taletorium.render.colorist.network import MEANING, Critic, Generator, Layout, measure, save_generator
from taletorium.render.colorist.palette import DEEP, PAINTS, ROLES
from taletorium.render.colorist.people import drawn_people
from taletorium.render.colorist.picture import MOST_REGIONS, SIZE
from taletorium.shared.catalogue import CATEGORIES, PLACEHOLDER, noun_for
from taletorium.shared.clip import text_encoder
from taletorium.shared.devices import best_device
from taletorium.shared.training import TimedRun

BATCH, PEOPLE = 64, 500
SHARES = (0.22, 0.48, 0.1, 0.2)  # of each batch: clip art, labelled doodles, people and figures
BANDS = (5, 10, 16, MOST_REGIONS + 1)  # a batch has pictures with about as many regions, so that little is padding
RECOLORED, NAMELESS, KIND_NOISE = 0.5, 0.06, 0.35
CRITIC_FROM, CRITIC_WEIGHT = 0.6, 0.03
UNKNOWN = -100

Sources = list[list[Example]]


@dataclass(frozen=True)
class Batch:
    layout: Layout
    words: Tensor
    usual: Tensor
    main: Tensor
    roles: Tensor


class Pairs:
    def __init__(self, sources: Sources, words: dict[str, int], device: torch.device) -> None:
        rows = [
            (example, words[word], share / len(source) / len(example.words))
            for source, share in zip(sources, SHARES, strict=True)
            for example in source
            for word in example.words
            if any(example.roles) and not example.held_out
        ]
        examples, numbers, chances = zip(*rows, strict=True)

        def stacked(values: Sequence[object]) -> Tensor:
            return torch.from_numpy(np.array(values)).to(device)

        def padded(values: Sequence[float], filler: float) -> list[float]:
            return [*values, *[filler] * (BANDS[-1] - len(values))]

        self._maps = stacked([one.picture.cells * 2 + one.picture.ink for one in examples])
        self._openness = stacked([padded(one.picture.openness, 0) for one in examples]).float()
        roles = [[ROLES.index(role) if role else UNKNOWN for role in one.roles] for one in examples]
        self._roles = stacked([padded(row, UNKNOWN) for row in roles])
        self._mains, self._words = stacked([ROLES.index(one.main) for one in examples]), stacked(numbers)
        bands = stacked(np.searchsorted(BANDS, [len(row) for row in roles]).tolist())
        self._chances = F.one_hot(bands, len(BANDS)).T * stacked(chances)
        self._nameless = words[PLACEHOLDER]

    def batch(self) -> Batch:
        band = int(torch.multinomial(self._chances.sum(1), 1))
        rows = torch.multinomial(self._chances[band], BATCH, replacement=True)
        chance = torch.rand(2, BATCH, device=rows.device)
        maps, usual = _bent(self._maps[rows]), self._mains[rows]
        layout = measure(maps // 2, maps % 2 == 1, self._openness[rows, : BANDS[band]])
        roles = self._roles[rows, : BANDS[band]].masked_fill(layout.area == 0, UNKNOWN)
        # A story may give it any colour. A part that had that colour must still stand out: a red house's roof.
        main = torch.where(chance[0] < RECOLORED, torch.randint_like(usual, len(PAINTS)), usual)
        is_lost = (roles == main[:, None]) & (roles != ROLES.index("white"))
        words = self._words[rows].masked_fill(chance[1] < NAMELESS, self._nameless)
        return Batch(layout, words, usual, main, roles.masked_fill(is_lost, ROLES.index(DEEP)))


def _bent(maps: Tensor) -> Tensor:
    """As another hand would draw it: mirrored, squashed, slanted and wobbly."""
    count = len(maps)
    turn = torch.eye(2, 3) + torch.randn(count, 2, 3) * torch.tensor([0.06, 0.06, 0.02])
    turn[:, :, 0] *= torch.randn(count, 1).sign()
    turn[:, :, :2] *= (torch.randn(count, 1, 1) * torch.tensor([0.22, -0.22])).clamp(min=0).exp()
    wobble = torch.randn(count, 2, 5, 5) * torch.rand(count, 1, 1, 1) * 0.11
    corners = F.affine_grid(turn, [count, 1, 5, 5], align_corners=True).permute(0, 3, 1, 2) + wobble
    grid = F.interpolate(corners.to(maps.device), SIZE, mode="bilinear", align_corners=True).permute(0, 2, 3, 1)
    return F.grid_sample(maps[:, None].float(), grid, "nearest", align_corners=True)[:, 0].to(torch.uint8)


def _prepared(data: Path, figures: Iterable[Example], cache: Path) -> tuple[Sources, list[str], Tensor]:
    """The examples, every word, and the chief directions of each word's CLIP vector."""
    if not cache.exists():
        sources = [list(clip_art(data)), list(labelled_doodles()), list(drawn_people(PEOPLE)), list(figures)]
        taught = {word for source in sources for example in source for word in example.words if not example.held_out}
        words = sorted({*taught, *map(noun_for, CATEGORIES), PLACEHOLDER})
        prompts = [f"a drawing of a {word}" for word in words]
        vectors = torch.cat([text_encoder().encode(prompts[at : at + BATCH]) for at in range(0, len(words), BATCH)])
        vectors = vectors - vectors.mean(0)
        meanings = F.normalize(vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:MEANING].T) * MEANING**0.5
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(pickle.dumps((sources, words, meanings)))
    prepared: tuple[Sources, list[str], Tensor] = pickle.loads(cache.read_bytes())
    return prepared


def train(data: Path, out: Path, work: Path, minutes: float, figures: Iterable[Example]) -> None:
    device = best_device()
    sources, words, meanings = _prepared(data, figures, work / "colorist-examples.pickle")
    torch.manual_seed(0)
    generator, critic = Generator(words), Critic()
    generator.meanings.copy_(meanings)
    both = nn.ModuleList([generator, critic]).to(device)
    pairs = Pairs(sources, generator.words, device)
    optimizer = torch.optim.AdamW(both.parameters(), 2e-3, (0.9, 0.98), weight_decay=0.08, fused=True)
    run = TimedRun(both, [optimizer], work / "colorist.pt", minutes)
    for _ in run:
        batch = pairs.batch()
        kind = generator.kind(batch.words) + KIND_NOISE * torch.randn(BATCH, MEANING, device=device)
        # A large region matters more, but an eye still matters.
        weights = batch.layout.area**0.35 * (batch.roles != UNKNOWN)
        weights = weights / weights.sum()
        with torch.autocast(device.type, torch.bfloat16):
            logits = generator(batch.layout, kind, batch.main)
            loss = (F.cross_entropy(logits.mT, batch.roles, reduction="none") * weights).sum()
            loss = loss + 0.2 * F.cross_entropy(generator.usual(kind), batch.usual)
            if run.progress > CRITIC_FROM:
                loss = loss + (_contest(critic, batch, kind.detach(), logits) * weights).sum()
        run.learn(loss)
    save_generator(generator, out)


def _contest(critic: Critic, batch: Batch, kind: Tensor, logits: Tensor) -> Tensor:
    """The critic's loss for each region. Its gradient is reversed on the way to the generator, which so opposes it."""
    is_known = (batch.roles != UNKNOWN)[..., None]
    real = F.one_hot(batch.roles.clamp(min=0), len(ROLES)).float() * is_known
    fake = F.gumbel_softmax(logits, hard=True) * is_known
    fake = fake.detach() - CRITIC_WEIGHT * (fake - fake.detach())
    real_score, fake_score = (critic(batch.layout, kind, batch.main, roles) for roles in (real, fake))
    return F.softplus(-real_score) + F.softplus(fake_score)
