import pytest

from taletorium.story.asides import Task
from taletorium.story.language_model import LanguageModel
from taletorium.story.plots import Character
from taletorium.story.stand_ins import Stage, with_stand_ins
from taletorium.story.writer import Writer, grant_faults

PIP, DRAGON = Character("owl", "Łucja-Zoë O'Neill", "she"), Character("dragon", "", "he")


def task(wish, drawn=""):
    asked, second = with_stand_ins(wish, [PIP, DRAGON])
    return Task(asked, Stage({"Max": [PIP], "Zoe": [second] if second else []}), "The plain sentence.", drawn)


@pytest.fixture(scope="module")
def writer(screen):
    return Writer(LanguageModel(), screen)


@pytest.mark.parametrize(
    ("wish", "words"),
    [("make it snow", "snow"), ("the dragon gets a trumpet", "dragon"), (f"{PIP.name} finds a red sock", PIP.name)],
)
def test_the_model_grants_a_wish_the_same_way_for_a_seed(writer, wish, words):
    written = writer.write(task(wish), (), seed=0)
    assert not written.is_plain
    assert words in written.text
    assert writer.write(task(wish), (), seed=0) == written


def test_he_or_she_in_a_wish_is_whoever_has_that_pronoun():
    assert with_stand_ins("he gets a hat", [PIP, DRAGON]) == ("Zoe gets a hat", DRAGON)
    assert with_stand_ins("she gets a hat", [PIP, DRAGON]) == ("she gets a hat", None)


def test_a_wish_against_something_does_not_bring_it_about():
    assert "denied" in grant_faults(task("don't let her melt"), "Max melted away.", ())


def test_a_drawing_gets_its_right_article(writer):
    assert "an accordion" in writer.write(task("add an accordion", "accordion"), (), seed=0).text


def test_the_last_resort_comes_when_no_try_can_pass(writer):
    written = writer.write(task("add a tuba", "tuba"), ["tuba"], seed=0)
    assert (written.text, written.is_plain) == ("The plain sentence.", True)


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        ("Max saw a boat.", []),
        ("Max saw a boat. Then he", ["unfinished"]),
        ('Max saw a boat. "Oh dear.', ["unfinished"]),
        ("Max saw a boat with Oscar.", ["stranger"]),
        ("Max saw a boat, and so did Zoe.", ["stranger", "stranger"]),
        ("Max saw a big red boat. Max saw a big red boat.", ["repeat"]),
        ("Max saw a boat in a boat.", ["echo"]),
        ("Max saw a <b>boat.", ["markup"]),
        ("Max saw a boat gettingallclose.", ["unknown word"]),
        ("Max saw a boat and a troll.", ["gone"]),
        ("Max did not see a boat.", ["denied"]),
        ("Max saw a cake.", ["missing"]),
    ],
)
def test_the_checks(text, faults):
    assert list(grant_faults(task("add a boat", "boat"), text, ["troll"])) == faults
