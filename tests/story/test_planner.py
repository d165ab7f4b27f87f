import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taletorium.story.asides import Task
from taletorium.story.memory import Memory, PageRequest, Placing
from taletorium.story.plots import Character
from taletorium.story.stand_ins import Stage
from taletorium.story.words import mentions

PIP, DRAGON = Character("owl", "Pip"), Character("dragon")


def plans(planner, title, cast, page_count, moves=None, seed=0):
    memory = Memory()
    return [
        planner.plan(PageRequest(title, cast, page_count, n, seed + n, **(moves or {}).get(n, {})), memory)
        for n in range(1, page_count + 1)
    ]


def tell_plainly(*arguments, **options):
    """Each page as code alone tells it."""
    return [
        " ".join(passage.plain if isinstance(passage, Task) else passage for passage in plan.passages)
        for plan in plans(*arguments, **options)
    ]


@pytest.mark.parametrize("thing", ["moon", "cake", "kite", "snowman", "purple sock"])
def test_the_plot_is_about_the_title(planner, thing):
    assert sum(mentions(text, thing) for text in tell_plainly(planner, f"The Lost {thing.title()}", [PIP], 6)) >= 2


@pytest.mark.parametrize(
    ("title", "misreading"),
    [
        ("The Giant Turnip", r"[Tt]he giant [^t]"),
        ("Captain Pip's Voyage", r"[Tt]he captain"),
        ("A Trip to Mars", r"the mars"),
        ("The Owl Who Sneezed", r"\b(?:a|the) sneezed"),
        ("The Owl, the Dragon and the Missing Book", r"a missing book"),
        ("Two Little Owls", r"the two little owl\b"),
    ],
)
def test_a_describing_word_is_not_taken_for_a_thing_or_a_creature(planner, title, misreading):
    assert not re.search(misreading, " ".join(tell_plainly(planner, title, [PIP, DRAGON], 6)))


def test_a_deed_that_no_plot_has_is_told_in_the_titles_words_and_pronoun(planner):
    text = " ".join(tell_plainly(planner, "The Owl Who Knitted Her Own Trombone", [Character("owl")], 6))
    assert text.count("knitted her own trombone") >= 2
    assert not re.search(r"\bThe owl[^.]* his\b", text)


@settings(max_examples=8)
@given(st.integers(1, 20), st.integers(0, 12), st.integers(0, 99))
def test_any_page_count_and_cast_end_on_the_last_page_with_everyone_met(planner, page_count, size, seed):
    cast = [Character(kind) for kind in "pig hen hamster queen whale robot bee cat troll snail yak elf".split()[:size]]
    endings = [plan.is_ending for plan in plans(planner, "A Big Day", cast, page_count, seed=seed)]
    assert endings == [False] * (page_count - 1) + [True]
    pages = tell_plainly(planner, "A Big Day", cast, page_count, seed=seed)
    assert len(set(pages)) == page_count
    assert all(mentions(" ".join(pages[:2]), member.kind) for member in cast)
    assert not re.search(r"[\[\]{}*]|\b(?:Max|Zoe|Kit)\b", " ".join(pages)) or not cast


@settings(max_examples=8)
@given(st.sampled_from([PIP, DRAGON, Character("moon")]), st.integers(2, 5), st.integers(0, 99))
def test_whoever_is_rubbed_out_is_never_named_again(planner, removed, page, seed):
    pages = tell_plainly(planner, "The Lost Moon", [PIP, DRAGON], 10, {page: {"removed": [removed]}}, seed)
    assert not any(mentions(text, removed.word) for text in pages[page:])


@pytest.mark.parametrize("cast", [[PIP], [PIP, DRAGON], [DRAGON, PIP]])
def test_the_plot_goes_on_with_another_in_the_part(planner, cast):
    moves = {3: {"removed": [PIP]}}
    told, pages = (tell(planner, "The Lost Hat", cast, 6, moves) for tell in (plans, tell_plainly))
    assert [plan.beat for plan in told] == ["opening", "trouble", "try", "setback", "solve", "ending"]
    assert re.search("goodbye.* part", pages[2])


def test_someone_rubbed_out_can_be_wished_back(planner):
    moves = {2: {"removed": [DRAGON]}, 4: {"wish": "bring the dragon back"}}
    assert "back! It was the dragon" in tell_plainly(planner, "The Lost Hat", [PIP, DRAGON], 6, moves)[3]


def test_every_move_on_one_page_is_told_and_the_drawings_come_back(planner):
    drawn = ["boat", "scissors", "egg", "hat", "zibble"]
    moves = {"drawn": drawn, "wish": "make it snow", "removed": [DRAGON], "placed": [Placing("Pip", "wear", "hat")]}
    pages = tell_plainly(planner, "The Lost Moon", [PIP, DRAGON], 6, {3: moves})
    assert all(mentions(pages[2], word) for word in [*drawn, "snow", "goodbye", "Pip was wearing a hat"])
    assert mentions(pages[5], "zibble")


def test_a_pronoun_that_could_be_either_becomes_a_name():
    text, fox = 'Zoe came down. "Hello," he said. Max sat, and he smiled.', Character("fox", "", "he")
    assert Stage({"Max": [Character("owl", "Pip", "he")], "Zoe": [fox]}).fill(text) == (
        'The fox came down. "Hello," Pip said. Pip sat, and he smiled.'
    )


def test_a_speaker_after_a_question_takes_no_capital_but_a_new_sentence_does():
    stage = Stage({"Zoe": [Character("fox", "", "she")]})
    assert stage.fill('"Did it hurt?" Zoe asked the mop.') == '"Did it hurt?" the fox asked the mop.'
    assert stage.fill('"Will you help?" Zoe said that she would.') == '"Will you help?" The fox said that she would.'


def test_the_part_that_a_title_describes_goes_to_whoever_it_describes(planner):
    cast = [Character("goose"), Character("king")]
    text = " ".join(tell_plainly(planner, "The Goose and the Grumpy King", cast, 6))
    assert re.search("king[^.]* grum[pb]|grum[pb][^.]* king", text)
    assert not re.search("goose (?:was )?grum[pb]|grumpy goose", text)


def test_an_overlap_of_two_things_is_not_told(planner):
    moves = {2: {"drawn": ["boat"], "placed": [Placing("curtain", "on", "boat"), Placing("boat", "hold", "Pip")]}}
    assert not re.search("curtain|holding", tell_plainly(planner, "The Lost Hat", [PIP], 6, moves)[1])


def test_rubbing_out_a_drawn_dragon_leaves_the_casts_own(planner):
    pages = tell_plainly(planner, "The Lost Moon", [DRAGON], 6, {2: {"drawn": ["dragon"]}, 3: {"erased": ["dragon"]}})
    assert "goodbye" not in pages[2]
    assert mentions(pages[5], "dragon")


def test_each_character_has_keywords_and_the_childrens_come_first(planner):
    plan = plans(planner, "The Lost Hat", [PIP, DRAGON], 6, {6: {"drawn": ["boat"], "wish": "make it snow"}})[5]
    (hero, asked), (other, own) = plan.keywords.items()
    assert (hero.name, asked[:2], other.kind) == ("Pip", ["boat", "snow"], "dragon")
    assert own


@pytest.mark.parametrize(("pronoun", "others"), [("he", r"\b[Ss]he\b|\b[Hh]er\b"), ("she", r"\b[Hh](?:e|im|is)\b")])
def test_a_given_pronoun_is_kept(planner, pronoun, others):
    cast = [Character("princess", "Max", pronoun), Character("king", "Zoe", pronoun)]
    assert not re.search(others, " ".join(tell_plainly(planner, "The Lost Hat", cast, 6)))
