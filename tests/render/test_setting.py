"""The setting, from the words that are chosen, through the shipped GAN, to the finished picture."""

import io
from random import Random

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from taletorium.graph.words import PLACES, TIMES, WEATHERS
from taletorium.render.painting.painter import Painter
from taletorium.render.setting import maps, train
from taletorium.render.setting.composer import compose
from taletorium.render.setting.finish import finish
from taletorium.render.setting.labels import PAINTED_AS, VALUES, Label
from taletorium.render.setting.painter import WEIGHTS, SettingPainter
from taletorium.render.setting.passages import (
    PAGE_SENTENCES,
    PAGES_READ,
    SENTENCE_CHARACTERS,
    Passage,
    choose_passages,
    passages_of,
)
from taletorium.render.setting.scene import CELL
from taletorium.render.setting.stories import Sentence, draw_story, write_sentences
from taletorium.v1.page_pb2 import Page, Setting
from taletorium.v1.render_pb2 import PaintPageRequest

QUIET_PAGES = ["Pip found a red ball.", "He threw it to his friend.", "They laughed and laughed."] * 3
NO_NOISE = np.zeros(4)


@pytest.fixture(scope="module")
def painter():
    return SettingPainter()


def unmarked(*texts):
    """With nothing from the graph service, so the GAN has only the words."""
    return choose_passages(texts, {})


def placed(first, *texts):
    """Marked as the sentence that set the place, with no word of which place that is."""
    return choose_passages([first, *texts], {"place": first})


def sky_brightness(scenery):
    return np.asarray(scenery.picture)[:200].mean() / 255


def kinds_in(scene):
    return {thing.kind for thing in scene.things}


def test_a_dark_night_on_page_one_keeps_page_three_dark_until_morning(painter):
    night, day = (unmarked(f"It was a {words}.", *QUIET_PAGES[:2]) for words in ("dark night", "sunny day"))
    assert painter.maps(night, 1)[maps.COLORS].mean() < 0.4 < 0.6 < painter.maps(day, 1)[maps.COLORS].mean()
    assert sky_brightness(painter.paint(night, 1)) < 0.4 < 0.65 < sky_brightness(painter.paint(day, 1))
    assert sky_brightness(painter.paint([*night, Passage("Then morning came.")], 1)) > 0.65


def test_snow_stays_after_its_page_has_gone_by(painter):
    snowed = "It began to snow."
    passages = choose_passages([snowed, *QUIET_PAGES], {"weather": snowed})
    assert passages[0] == Passage(snowed, frozenset({"weather"}), is_earlier=True)
    scenery = painter.paint(passages, 1)
    assert scenery.ground == "snow" and scenery.overlay
    assert painter.paint(unmarked(snowed, *QUIET_PAGES), 1).ground == "grass"


@pytest.mark.parametrize(
    ("text", "ground", "kind"),
    [
        ("They sailed far out on the sea.", "water", "lighthouse"),
        ("A camel plodded across the desert.", "sand", "cactus"),
        ("Mum was baking in the kitchen.", "floor", "pots"),
        ("Pip sat on the farm and dreamed of the desert.", "grass", "barn"),
    ],
)
def test_the_place_comes_from_the_words(painter, text, ground, kind):
    scene = maps.trace(painter.maps(placed(text), 1))
    assert scene.ground.material == ground and kind in kinds_in(scene)


def test_a_place_keeps_its_look_within_a_tale_but_not_between_tales(painter):
    first, later = (placed("They went to the mountains.", *QUIET_PAGES[:count]) for count in (0, 3))

    def skyline(passages, seed):
        return maps.trace(painter.maps(passages, seed)).bands[0].line

    assert np.abs(skyline(first, 1) - skyline(later, 1)).mean() < 4
    assert max(np.abs(skyline(first, 1) - skyline(first, seed)).mean() for seed in range(2, 6)) > 8
    assert painter.paint(first, 1).picture.tobytes() == painter.paint(first, 1).picture.tobytes()


def test_a_page_with_a_doodled_moon_gets_no_second(painter):
    passages = unmarked("It was night.")
    with_moon, without = (np.asarray(painter.paint(passages, 1, doodled).picture) for doodled in ((), ("moon",)))
    assert (with_moon[:300].min(2) > 180).sum() > 3000 > 3 * (without[:300].min(2) > 180).sum()


def test_a_lost_moon_is_not_in_the_sky():
    def bright_pixels(earlier):
        page = Page(text="Pip looked and looked.", setting=Setting(time="night", time_sentence=earlier))
        png = Painter().paint(PaintPageRequest(page=page, earlier_texts=[earlier], seed=1), lambda: None).png
        return (np.asarray(Image.open(io.BytesIO(png)))[:300].min(2) > 180).sum()

    assert bright_pixels("One night, the hat was gone.") > 3000 > 3 * bright_pixels("One night, the moon was gone.")


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.lists(st.text(max_size=300), min_size=1, max_size=6), st.integers(0, 2**64 - 1))
def test_any_words_get_a_setting(painter, texts, seed):
    scenery = painter.paint(unmarked(*texts), seed)
    assert scenery.picture.size == (1024, 768)
    assert all(0.2 < part <= 1 for part in scenery.light.tint)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.text('ab A.!"\n', max_size=2000), min_size=1, max_size=9))
def test_only_so_many_words_are_read(texts):
    passages = choose_passages(texts, {"time": "It was night."})
    assert len(passages) <= 1 + PAGES_READ * PAGE_SENTENCES
    assert max(len(passage.text) for passage in passages) <= SENTENCE_CHARACTERS


def test_the_setting_is_said_plainly(painter):
    page = Page(text="Pip hummed.", setting=Setting(place="beach", time="night"))
    passages = passages_of([], page)
    assert [passage.text for passage in passages] == ["Pip hummed.", "They were in the beach.", "It was night."]
    scenery = painter.paint(passages, 1)
    assert scenery.ground == "sand" and sky_brightness(scenery) < 0.4


@pytest.mark.parametrize("aspect", VALUES)
def test_the_setting_of_the_doodled_page_is_painted_whatever_else_is_mentioned(painter, aspect):
    text = "She had packed everything from her bedroom. She told him about the great storm, and the night in the cave."
    for value in {*{"place": PLACES, "time": TIMES, "weather": WEATHERS}[aspect].values()}:
        page = Page(text=text, setting=Setting(**{aspect: value, f"{aspect}_sentence": "Pip was there."}))
        assert getattr(painter.label(passages_of(["Pip was there."], page), 1), aspect) == PAINTED_AS.get(value, value)


def test_every_setting_that_the_graph_reads_can_be_painted():
    for aspect, words in {"place": PLACES, "time": TIMES, "weather": WEATHERS}.items():
        assert {PAINTED_AS.get(value, value) for value in words.values()} <= set(VALUES[aspect])


@pytest.mark.parametrize("place", VALUES["place"])
def test_tracing_finds_the_scene_that_was_drawn(place):
    scene = compose(Label(place), NO_NOISE)
    traced = maps.trace(maps.draw_maps(scene))
    assert sorted(thing.kind for thing in traced.things) == sorted(thing.kind for thing in scene.things)
    assert [band.material for band in traced.bands] == [band.material for band in scene.bands]
    assert np.abs(traced.ground.line - scene.ground.line).max() < CELL / 2


def test_finishing_takes_its_colours_and_shapes_from_the_raw_picture(painter):
    raw = painter.maps(unmarked("They played in the meadow."), 1)
    recoloured, lowered = raw.copy(), raw.copy()
    recoloured[maps.COLORS] = raw[maps.COLORS][::-1]
    lowered[:, 5:] = raw[:, :-5]
    plain, swapped = (np.asarray(finish(maps.trace(one), 1).picture).mean((0, 1)) for one in (raw, recoloured))
    assert swapped == pytest.approx(plain[::-1], abs=8) and swapped != pytest.approx(plain, abs=8)
    assert maps.trace(lowered).ground.line == pytest.approx(maps.trace(raw).ground.line + 5 * CELL, abs=4)


def test_a_training_story_is_labelled_by_its_latest_words():
    tale = [[Sentence("Night fell.", {"time": "night"}, ["time"])], [Sentence("Dawn broke.", {"time": "morning"})]]
    random = Random(0)
    for _ in range(50):
        passages, labels = draw_story([tale], [Sentence("Pip hummed.")], random)
        told = [passage.text for passage in passages if passage.text in ("Night fell.", "Dawn broke.")]
        assert labels[-1].time == {"Night fell.": "night", "Dawn broke.": "morning", None: "day"}[[None, *told][-1]]


def test_a_library_sentence_is_borrowed_with_other_places_in_it():
    told = Sentence("Zed swept the kitchen.", {"place": "kitchen"}, ["place"], {"place": "kitchen"})
    written = write_sentences(600, [[[told, Sentence("Zed hummed a tune.")]]], Random(0))
    borrowed = {sentence.text: sentence.tells for sentence in written if sentence.text.startswith("Zed swept")}
    assert borrowed["Zed swept the desert."] == {"place": "desert"}
    assert len(borrowed) > 40


def test_the_distance_has_the_gradient_of_cross_entropy():
    torch.manual_seed(0)
    painted, real = (1.8 * torch.rand(2, maps.CHANNELS, 3, 4) - 0.9 for _ in range(2))
    (found,) = torch.autograd.grad(train._distance(painted.requires_grad_(), real), painted)
    entropy = maps.CHANNELS * F.binary_cross_entropy((painted + 1) / 2, (train.SUREST * real + 1) / 2)
    (wanted,) = torch.autograd.grad(entropy, painted)
    assert torch.allclose(found[:, maps.COVERS], wanted[:, maps.COVERS], atol=1e-5)


def test_training_makes_weights_that_paint_and_carries_on_from_its_checkpoints(tmp_path, monkeypatch):
    monkeypatch.setattr(train, "SCENES_EACH", 1)
    monkeypatch.setattr(train, "VALUES", {aspect: values[:1] for aspect, values in VALUES.items()})
    written = [Sentence("Pip hummed."), Sentence("It was noon.", {"time": "day"})]
    runs = []
    for _ in range(2):
        train.train([[written]], written, tmp_path, tmp_path, minutes=0.01)
        runs.append((tmp_path / WEIGHTS.name).read_bytes())
    assert runs[0] == runs[1]
    assert SettingPainter(tmp_path / WEIGHTS.name).maps(unmarked("Hello."), 1).shape == (maps.CHANNELS, 48, 64)
