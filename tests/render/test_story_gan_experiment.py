import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file
from scipy.linalg import sqrtm

from taletorium.render.gan import evaluate, experiment
from taletorium.render.gan.corpus import Corpus
from taletorium.render.gan.datasets import read_stories
from taletorium.render.gan.evaluate import evaluate_story_gan
from taletorium.render.gan.metrics import Features, frechet_distance
from taletorium.shared.errors import Refusal

RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture
def abstract_scenes(tmp_path):
    """A red boy before a blue tent, in the first set of each split but for scene 3. The other scenes are empty."""
    (tmp_path / "Pngs").mkdir()
    (tmp_path / "SimpleSentences").mkdir()
    for name, size, color in [
        ("background", (500, 400), "green"),
        ("hb0_0s", (80, 160), RED),
        ("p_4s", (300, 200), BLUE),
    ]:
        Image.new("RGBA", size, color).save(tmp_path / f"Pngs/{name}.png")
    filled = [number for start in (0, 8000, 9530) for number in range(start, start + 10) if number != 3]
    pieces = "2\nhb0_0s.png\t2\t0\t125\t200\t0\t1\np_4s.png\t1\t4\t125\t200\t1\t0"
    scenes = [f"{number // 10}\t{pieces if number in filled else 0}" for number in range(10020)]
    (tmp_path / "Scenes_10020.txt").write_text("\n".join(["10020", *scenes]))
    sentences = "".join(f"{number}\t0\tScene {number} \n{number}\t1\tMore.\n\n" for number in [3, *filled])
    (tmp_path / "SimpleSentences/SimpleSentences1_10020.txt").write_text(sentences)
    return tmp_path


def test_an_abstract_story_is_five_scenes_of_one_set(abstract_scenes):
    train, test = (read_stories(abstract_scenes, split) for split in ("train", "test"))
    assert len(train) == 5
    assert [frame.caption for frame in train[0]] == [f"Scene {number}" for number in (0, 1, 2, 4, 5)]
    assert [story[0].caption for story in test] == ["Scene 8000", "Scene 8005"]
    picture, layout = test[0][0].picture(64), test[0][0].layout(32)
    assert (picture.getpixel((16, 32)), picture.getpixel((26, 32))) == (RED, BLUE)
    boy, girl, *_, animal = layout[::3]
    assert boy[16, 8] == boy.max()
    assert not girl.any()
    assert animal.max() > 2  # though there is none


def test_pororo_is_read_from_its_published_layout(tmp_path):
    (tmp_path / "episode").mkdir()
    names = [f"episode/{number}.png" for number in range(7)]
    for name in names:
        strip = Image.new("RGB", (128, 384), BLUE)
        strip.paste(RED, (0, 0, 128, 128))
        strip.save(tmp_path / name)
    np.save(tmp_path / "img_cache4.npy", np.array(names[:3], "S"))
    np.save(tmp_path / "following_cache4.npy", np.array([names[start : start + 4] for start in (1, 2, 3)], "S"))
    np.save(tmp_path / "descriptions.npy", {name[:-4]: [f"shot {name[-5]}", "another"] for name in names})
    np.save(tmp_path / "train_seen_unseen_ids.npy", np.array([[1, 0], [], [2]], object))
    corpus = Corpus.of(read_stories(tmp_path, "train"), 64)
    assert corpus.stories.tolist() == [[0, 1, 2, 3, 4], [1, 2, 3, 4, 5]]
    assert corpus.pictures[0, :, 32, 32].tolist() == list(RED)
    assert [frame.caption for frame in read_stories(tmp_path, "test")[0]] == [f"shot {n}" for n in range(2, 7)]


def test_missing_data_and_weights_are_named(tmp_path):
    with pytest.raises(Refusal, match="Scenes_10020"):
        read_stories(tmp_path, "train")
    with pytest.raises(Refusal, match="--weights"):
        evaluate_story_gan(tmp_path, tmp_path, None)


@pytest.mark.parametrize("seed", range(3))
def test_the_frechet_distance_is_the_textbooks(seed):
    random = np.random.default_rng(seed)
    a, b = (random.normal(size=(count, 6)) @ random.normal(size=(6, 6)) + random.normal() for count in (40, 55))
    spread = np.cov(a.T) + np.cov(b.T) - 2 * sqrtm(np.cov(a.T) @ np.cov(b.T)).real
    expected = np.square(a.mean(0) - b.mean(0)).sum() + np.trace(spread)
    assert frechet_distance(torch.tensor(a), torch.tensor(b)) == pytest.approx(expected)


def test_five_runs_are_trained_resumed_and_scored(abstract_scenes, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(experiment, "STORIES_IN_A_BATCH", 1)
    out, results = tmp_path / "out", []
    for expected_reports in (5, 0):
        experiment.train_story_gan(abstract_scenes, out, out / "work", minutes=2 / experiment.STEPS_IN_A_MINUTE)
        assert capsys.readouterr().err.count("step 2,") == expected_reports
        results.append({name: load_file(out / f"{name}.safetensors") for name in experiment.RUNS})
    torch.testing.assert_close(*results)
    assert [name for name, weights in results[0].items() if "attention.out.bias" not in weights] == [
        "storygan",
        "no-spatial-attention",
    ]

    monkeypatch.setattr(evaluate, "FeatureNetworks", PixelFeatures)
    scores = evaluate_story_gan(abstract_scenes, out, out)
    assert scores["unrelated FID"] == pytest.approx(0, abs=1e-6)  # every scene here is the same
    assert all(scores[f"{name} {metric}"] > 1 for name in experiment.RUNS for metric in ("FID", "FSD"))
    assert Image.open(out / "story-gan-runs.png").height == 7 * (evaluate.CELL + evaluate.LABEL)


class PixelFeatures:
    """Stands in for a gigabyte of feature networks."""

    def features(self, stories):
        pixels = stories[:, :, :2, ::4, ::4].flatten(2)
        return Features(pixels.flatten(0, 1), pixels.flatten(1), pixels.flatten(0, 1))
