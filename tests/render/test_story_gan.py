from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

from taletorium.render.gan.network import Config, Discriminator, Fusion, Generator, Stories, attend
from taletorium.render.gan.training import Recipe, Trainer

SMALL = Config(24, 32, 5, word_dim=12, dim=16, generator_widths=(16, 8, 8), discriminator_widths=(4, 8, 8))
PARTS = ("sentence_attention", "fusion", "spatial_attention")
CONFIGS = [SMALL, replace(SMALL, **dict.fromkeys(PARTS, False))]


def padded_stories(seed, count=3, frames=6, words=7):
    """Stories of unequal lengths, with loud rubbish in the padding."""
    torch.manual_seed(seed)
    lengths = torch.randint(1, words, (count, frames))
    lengths *= torch.arange(frames) < torch.randint(1, frames, (count, 1))
    mask = torch.arange(words) < lengths[..., None]
    return Stories(torch.randn(count, frames, words, SMALL.word_dim) + 50 * ~mask[..., None], mask)


@pytest.mark.parametrize("config", CONFIGS)
@pytest.mark.parametrize("seed", range(3))
def test_a_story_alone_equals_the_same_story_in_a_padded_batch(config, seed):
    stories = padded_stories(seed)
    generator, discriminator = Generator(config), Discriminator(config).eval()
    noise = generator.noise(stories)
    together = generator(stories, noise).frames
    frame_scores, story_scores = discriminator(together, stories)
    last = generator(stories, noise, last_only=True).frames
    for row, (words, mask) in enumerate(zip(*stories, strict=True)):
        frames, length = mask.any(1).sum(), mask.sum(1).max()
        story = Stories(words[None, :frames, :length], mask[None, :frames, :length])
        alone = generator(story, noise[None, row, : 1 + frames]).frames
        assert alone.shape == (1, frames, 5, 24, 32)
        scores = discriminator(alone, story)
        assert_close(
            (alone[0], alone[0, -1], scores[0][0], scores[1][0]),
            (together[row, :frames], last[row, 0], frame_scores[row, :frames], story_scores[row]),
            atol=1e-4,
            rtol=0,
        )
        assert not together[row, frames:].any()


def test_a_layout_changes_only_its_own_frame():
    stories, generator = padded_stories(0), Generator(replace(SMALL, layout_maps=2))
    noise, layouts = generator.noise(stories), torch.zeros(3, 6, 2, 12, 16)
    before = generator(stories, noise, layouts=layouts).frames
    layouts[1, 0] = 1
    changed = (generator(stories, noise, layouts=layouts).frames != before).flatten(2).any(2)
    assert changed.nonzero().tolist() == [[1, 0]]


def test_attention_is_the_papers_equation():
    stories = padded_stories(0, count=1)
    s, w = stories.sentences[0], stories.words[stories.mask]
    assert_close(attend(s[None], stories)[0], (s @ w.T).softmax(1) @ w)


def test_fusion_mixes_one_full_size_map_for_each_word():
    stories = padded_stories(0, count=1).as_one_frame()
    fusion, v = Fusion(4, SMALL.word_dim).eval(), torch.randn(1, 4, 24, 32)
    w, u = fusion.words(stories.words[stories.mask]).chunk(2, -1)
    maps = torch.einsum("lc,chw->lhw", w, v[0])
    assert_close(fusion(v, stories)[0], v[0] + torch.einsum("lc,lhw->chw", u, maps) / len(maps))


@pytest.mark.parametrize(("config", "outputs"), [(CONFIGS[0], 1), (CONFIGS[1], 2)])
def test_the_fusion_discriminator_has_one_output(config, outputs):
    frames, stories = Discriminator(config)(torch.zeros(3, 6, 5, 24, 32), padded_stories(0))
    assert (frames.shape, stories.shape) == ((3, 6, outputs), (3, outputs))


def test_a_size_that_cannot_be_halved_is_refused():
    with pytest.raises(ValueError, match="multiple of 16"):
        Config(height=50)


@pytest.mark.parametrize("last_only", [False, True])
def test_training_learns_each_storys_picture(last_only):
    stories = padded_stories(0, count=2)
    real = torch.tensor([-0.6, 0.6]).view(2, 1, 1, 1, 1).expand(2, 1 if last_only else 6, 5, 24, 32)
    trainer = Trainer(SMALL, Recipe(reconstruction=10, averaging=0.5, bfloat16=False), torch.device("cpu"))
    for _ in range(30):
        trainer.step(stories, real, trainer.generator.noise(stories), last_only)
    painted = trainer.average(stories, trainer.generator.noise(stories), last_only=True).frames
    assert (painted - real[:, :1]).abs().mean() < 0.25
