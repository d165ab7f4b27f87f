"""From a page's words to its setting."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from taletorium.render.gan.network import Config, Generator, Stories
from taletorium.render.setting.code import NOISE_DIM, rounded, strongest
from taletorium.render.setting.finish import finish
from taletorium.render.setting.labels import VALUES, Label
from taletorium.render.setting.maps import CHANNELS, trace
from taletorium.render.setting.motifs import MOTIFS
from taletorium.render.setting.passages import Passage
from taletorium.render.setting.scene import COLUMNS, ROWS, Floats
from taletorium.render.setting.scenery import Scenery
from taletorium.render.setting.words import WORD_DIM, as_stories, word_features
from taletorium.shared.devices import best_device
from taletorium.shared.seeds import derive_seed
from taletorium.shared.training import load_weights

WEIGHTS = Path(__file__).parent.parent / "weights" / "setting.safetensors"
CONFIG = Config(
    height=ROWS,
    width=COLUMNS,
    channels=CHANNELS,
    word_dim=WORD_DIM,
    dim=96,
    word_hidden=256,
    noise_dim=NOISE_DIM,
    generator_widths=(128, 96, 64, 48),
    discriminator_widths=(8, 16, 32, 48, 64),
)
WILDEST_NOISE = 1.5
REMEMBERED_SENTENCES = 1024  # each is read again for the next four pages


class SettingPainter:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._generator = Generator(CONFIG).to(best_device())
        load_weights(self._generator, weights)
        self._features = lru_cache(REMEMBERED_SENTENCES)(word_features)

    def paint(self, passages: Sequence[Passage], seed: int, doodled: Collection[str] = ()) -> Scenery:
        """With the tale's seed, a place keeps its hills. A page with a `doodled` sun or castle is given no second."""
        scene = trace(self.maps(passages, seed))
        things = [thing for thing in scene.things if set(doodled).isdisjoint(MOTIFS[thing.kind].doodles)]
        scene = replace(scene, things=things)
        return finish(scene.mirrored() if derive_seed(seed, "mirror") % 2 else scene, seed)

    def label(self, passages: Sequence[Passage], seed: int) -> Label:
        """The setting that it paints for these words."""
        indices = strongest(self._read(passages, seed)[0])[0].tolist()
        return Label(*(values[index] for values, index in zip(VALUES.values(), indices, strict=True)))

    @torch.no_grad()
    def maps(self, passages: Sequence[Passage], seed: int) -> Floats:
        """The GAN's raw picture."""
        frames = self._generator.decode(*self._read(passages, seed))
        return np.asarray((frames[0].cpu().numpy() + 1) / 2)

    @torch.no_grad()
    def _read(self, passages: Sequence[Passage], seed: int) -> tuple[Tensor, Stories]:
        words, mask = as_stories([passages], self._features)
        stories = self._generator.project(Stories(words.float(), mask).to(best_device()))
        noise = torch.from_numpy(draw_noise(np.random.default_rng(derive_seed(seed, "setting")), 1))
        codes, _ = self._generator.read(stories, story_noise(stories, noise), last_only=True)
        return rounded(codes[:, 0], noise.to(codes.device)), stories


def draw_noise(random: np.random.Generator, count: int) -> Floats:
    return random.uniform(-WILDEST_NOISE, WILDEST_NOISE, (count, CONFIG.noise_dim)).astype(np.float32)


def story_noise(stories: Stories, noise: Tensor) -> Tensor:
    """The story has noise and its sentences have none, so that the hills do not depend on how many there are."""
    return torch.nn.functional.pad(noise[:, None], (0, 0, 0, stories.mask.shape[1])).to(stories.words.device)
