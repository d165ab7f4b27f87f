import gzip
import json
import tomllib
from pathlib import Path

import pytest

import taletorium.layout
from taletorium.layout.evaluate import evaluate
from taletorium.layout.network import Proposer
from taletorium.layout.scene import Item, Link, Scene
from taletorium.layout.train import train
from taletorium.layout.train_modifier import evaluate_modifier, train_modifier
from taletorium.shared.layout_words import LAYOUT_RELATIONS, LAYOUT_WORDS


def test_the_shipped_network_alone_knows_up_from_down_and_left_from_right():
    items = [Item(word="bird"), Item(word="tree")]
    above, left = Proposer().propose([Scene(items, [Link(0, relation, 1)]) for relation in ("above", "left of")])
    assert (above[:, 0, 1] < above[:, 1, 1]).all()
    assert (left[:, 0, 0] < left[:, 1, 0]).all()


@pytest.fixture
def data(tmp_path):
    objects = [{"name": "dog", "box": [20, 10, 50, 45]}, {"name": "sofa", "box": [10, 40, 90, 70]}]
    objects.append({"name": "unheard of", "box": [0, 0, 0, 5]})
    image = {"width": 100, "height": 75, "objects": objects, "relations": [[0, "sit on", 1], [0, "taller than", 1]]}
    (tmp_path / "layout").mkdir()
    for name in ("vrd", "coco"):
        with gzip.open(tmp_path / "layout" / f"{name}.jsonl.gz", "wt") as file:
            file.writelines(json.dumps(image | {"split": split}) + "\n" for split in ("train", "test"))
    return tmp_path


def test_training_gives_weights_that_can_be_scored(data, tmp_path):
    train(data, tmp_path / "out", tmp_path / "work", minutes=0.005)
    scores = evaluate(data, tmp_path / "out")
    assert scores["true_boxes_relations"] == scores["refined_relations"] == 1
    assert 0 <= scores["network_iou"] < scores["mean_box_iou"]


def test_the_datasets_are_read_in_the_layouts_vocabulary():
    tables = tomllib.loads((Path(taletorium.layout.__file__).parent / "data" / "datasets.toml").read_text())
    assert set(tables["objects"].values()) <= set(LAYOUT_WORDS)
    assert set(tables["predicates"]) <= set(LAYOUT_RELATIONS)


def test_training_the_modifier_gives_small_weights_that_can_be_scored(data, tmp_path, monkeypatch):
    monkeypatch.setattr("taletorium.layout.train_modifier.DOODLE_PAIRS", 5)
    train_modifier(data, tmp_path / "out", tmp_path / "work", minutes=0.005)
    assert (tmp_path / "out" / "modifier.safetensors").stat().st_size < 1e6
    assert evaluate_modifier(data, tmp_path / "out")["commonest_relation"] == 1
