import json
from pathlib import Path

import numpy as np
import pytest
import torch
from google.protobuf import json_format
from graph_helpers import Tale, last_page

from taletorium.graph import examples, train
from taletorium.graph.annotated import AnnotatedTale
from taletorium.graph.evaluate import pronoun_accuracy, read_nodes
from taletorium.graph.memory import TRAIL_KEPT
from taletorium.graph.ranker import FILE_NAME, Ranker
from taletorium.shared.training import save_weights
from taletorium.v1.graph_pb2 import GraphMemory

PIP, DRAGON = ("Pip", "owl", "he"), ("", "dragon", "she")


@pytest.mark.parametrize(
    ("story", "edge"),
    [
        ("The king slept. He snored. / A giant came in. He carried a drum.", "giant carry drum"),
        ("A king met a wizard. The king gave him a cake.", "wizard hold cake"),
        ("A queen had a parrot. / A sailor came. / He gave her a shell.", "sailor give shell"),
        (
            "A cat and a mouse sat on a rug. / The cat left. / The mouse sang. / She came back with a pie.",
            "cat come with pie",
        ),
        ("A hen laid an egg. / A farmer took it.", "farmer take egg"),
        ("A spider dangled above the bed, and a mouse hid beneath it.", "mouse hide beneath bed"),
        ("Tom and Sue found a box. / Inside was a frog.", "frog in box"),
        ("A wizard twisted some wire into a crown. He put it on.", "wizard wear crown"),
        ("A king and a queen had a castle. / The king gave his wife a ring.", "queen hold ring"),
    ],
)
def test_a_pronoun_finds_its_node(story, edge):
    assert edge in last_page(story).edges


def test_agreement_outweighs_any_salience():
    page = last_page("A queen sat down. A king came in. The king sang. The king danced. She held a lamp.")
    assert page.edges == {"queen hold lamp"}


def test_a_reflexive_tells_the_gender():
    assert "farmer hold lamp" in last_page("A farmer sang. A mole washed herself. He held a lamp.").edges


def test_it_may_mean_something_that_is_not_drawn():
    assert not last_page("Tom had a doughnut. Then something flopped out of the grass. It crept to a tree.").edges - {
        "boy have doughnut"
    }


def test_a_plural_word_does_not_swallow_whoever_is_about():
    page = last_page("A girl met a hen and a cow. The animals were hungry.")
    assert page.mentions("girl") == ["A girl"]
    assert page.mentions("hen") == ["a hen", "The animals"]


def test_a_stray_pronoun_brings_no_stranger_into_a_tale_with_a_cast():
    assert Tale(DRAGON).read("The dragon sang. Then he went to sleep.").kinds == ["dragon"]


def test_a_cast_member_with_no_name_is_not_mistaken_for_a_drawing_of_its_kind():
    tale = Tale(DRAGON)
    tale.read("The dragon woke.")
    assert tale.read("A dragon curled round the dragon.", drawn={"d1": "dragon"}).ids == ["n1", "d1"]


def test_the_trail_is_bounded():
    tale = Tale(PIP)
    tale.read("Pip sang, and he danced. " * 40)
    assert len(tale.memory.trail) == TRAIL_KEPT


def test_a_format_1_memory_goes_on():
    stored = json.loads((Path(__file__).parent / "format_1_memory.json").read_text())
    tale = Tale(PIP, DRAGON)
    tale.memory = json_format.ParseDict(stored, GraphMemory())
    before = {entity.kind: entity for entity in tale.memory.entities}
    page = tale.read("He gave her the lamp. Pip waved a flag.")
    assert {"king give to dragon", "dragon hold lamp"} <= page.edges
    assert all((page[kind].id, page[kind].color) == (before[kind].id, before[kind].color) for kind in ("owl", "lamp"))
    assert page["flag"].id not in {entity.id for entity in before.values()}


def test_the_ranker_learns_from_labels_and_runs_without_torch(tmp_path):
    text = "A king met a boy. He smiled."
    tale = AnnotatedTale(text, [(0, len(text))], [[(0, 6)], [(11, 16), (18, 20)]])
    (example,) = examples.from_clusters([tale])
    network = train.fit([[example]], steps=30)
    save_weights(network, tmp_path / FILE_NAME)
    ranker = Ranker(tmp_path)
    assert np.allclose(ranker.scores(example.rows), network(torch.from_numpy(example.rows)).detach(), atol=0.02)
    assert pronoun_accuracy([(tale, read_nodes(tale, ranker))]) == 1


def test_a_plot_labels_its_pronouns_by_gender():
    cast = [{"name": "Max", "kind": "", "pronoun": "he"}, {"name": "Zoe", "kind": "", "pronoun": "she"}]
    plot = {"slot": [], "cast": cast, "pages": [{"text": "Max met Zoe. [Kit hid.] She gave him the {x}."}]}
    assert [example.right for example in examples.from_plots([plot])] == [[False, True], [True, False]]
