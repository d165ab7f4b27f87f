import pytest
from taletorium.story.edits import Edit

from taletorium.story.checks import faults
from taletorium.story.language_model import LanguageModel
from taletorium.story.plots import Character
from taletorium.story.writer import Writer

PIP, DRAGON = Character("owl", "Pip", "he"), Character("dragon", "", "she")
DRAFT = "Pip looked under the bench and behind the shed. The dragon looked in the pond. They could not find the key."


@pytest.fixture(scope="module")
def writer():
    return Writer(LanguageModel())


def test_the_model_leaves_a_right_draft_alone(writer):
    retelling = writer.retell(Edit(DRAFT, (PIP, DRAGON)), seed=0)
    assert (retelling.text, retelling.is_plain) == (DRAFT, False)


@pytest.mark.parametrize("thing", ["ladder", "puppy", "hot air balloon"])
def test_the_model_weaves_in_a_drawing_the_same_way_for_a_seed(writer, thing):
    edit = Edit(DRAFT, (PIP, DRAGON), drawn=(thing,))
    retelling = writer.retell(edit, seed=0)
    assert not retelling.is_plain
    assert thing in retelling.text
    assert "could not find the key" in retelling.text
    assert writer.retell(edit, seed=0) == retelling


def test_a_childs_name_comes_out_as_typed(writer):
    name = "Łucja-Zoë O'Neill"
    retelling = writer.retell(
        Edit(DRAFT.replace("Pip", name), (Character("owl", name, "she"), DRAGON), drawn=("hat",)), 0
    )
    assert not retelling.is_plain
    assert name in retelling.text


@pytest.mark.parametrize(
    ("task", "text", "fault"),
    [
        ({}, DRAFT + " Then they", "unfinished"),
        ({}, DRAFT + ' "Oh dear.', "unfinished"),
        ({}, "Pip and the dragon had tea.", "strayed"),
        ({}, DRAFT + " Along came Oscar.", "stranger"),
        ({}, DRAFT + " They could not find the key.", "repeat"),
        ({}, DRAFT + " Pip and Pip sat down.", "echo"),
        ({}, DRAFT + " Pip waved goodbye.", "goodbye"),
        ({}, DRAFT + " Pip got a gun.", "unfit"),
        ({"drawn": ("boat",)}, DRAFT, "missing"),
        ({"wish": "make it snow"}, DRAFT, "wish"),
        ({"gone": (Character("shed"),)}, DRAFT, "gone"),
    ],
)
def test_the_checks(task, text, fault):
    assert list(faults(Edit(DRAFT, (PIP, DRAGON), **task), text)) == [fault]
