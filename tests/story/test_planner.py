from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from taletorium.story.edits import plain_retelling

from taletorium.story.library import Library
from taletorium.story.planner import Memory, PageRequest, Planner
from taletorium.story.plots import Character
from taletorium.story.word_list import is_fit
from taletorium.story.words import mentions

PIP, DRAGON = Character("owl", "Pip"), Character("dragon")


@pytest.fixture(scope="module")
def planner():
    return Planner(Library())


def tell_plainly(planner, title, cast, page_count, moves=None, seed=0):
    """The tale as code alone tells it: each page's text, and whether it is the ending."""
    memory, pages = Memory(), []
    for number in range(1, page_count + 1):
        request = PageRequest(title, cast, page_count, number, seed + number, **(moves or {}).get(number, {}))
        plan, texts = planner.plan(request, memory), []
        for passes in plan.paragraphs:
            text = passes[0].draft
            for edit in passes:
                text = plain_retelling(replace(edit, draft=text))
            texts.append(text)
        pages.append((" ".join(texts), plan.is_ending))
    return pages


@pytest.mark.parametrize("thing", ["moon", "cake", "kite", "snowman"])
def test_the_plot_is_about_the_title(planner, thing):
    pages = tell_plainly(planner, f"The Lost {thing.title()}", [PIP, DRAGON], 6)
    assert sum(mentions(text, thing) for text, _ in pages) >= 2


@settings(max_examples=20)
@given(st.integers(1, 20), st.integers(0, 12), st.integers(0, 99))
def test_any_page_count_and_cast_end_on_the_last_page_with_everyone_met(planner, page_count, size, seed):
    cast = [Character(kind) for kind in "pig pig hamster queen whale robot bee cat troll snail hen elf".split()[:size]]
    pages = tell_plainly(planner, "A Big Day", cast, page_count, seed=seed)
    assert [is_ending for _, is_ending in pages] == [False] * (page_count - 1) + [True]
    assert len({text for text, _ in pages}) == page_count
    assert all(mentions(" ".join(text for text, _ in pages[:2]), member.kind) for member in cast)


@settings(max_examples=20)
@given(st.sampled_from([PIP, DRAGON, Character("moon")]), st.integers(2, 5), st.integers(0, 99))
def test_whoever_is_rubbed_out_is_never_named_again(planner, removed, page, seed):
    pages = tell_plainly(planner, "The Lost Moon", [PIP, DRAGON], 10, {page: {"removed": [removed]}}, seed)
    assert not any(mentions(text, removed.word) for text, _ in pages[page:])
    assert pages[-1][1]


def test_every_move_on_one_page_is_told(planner):
    moves = {"drawn": ["boat", "scissors", "egg", "hat"], "wish": "make it snow", "removed": [DRAGON]}
    text, _ = tell_plainly(planner, "The Lost Moon", [PIP, DRAGON], 6, {3: moves})[2]
    assert "a boat, some scissors, an egg and a hat" in text
    assert "Make it snow" in text
    assert "time for the dragon to go" in text


def test_a_plot_with_a_word_that_the_screen_stops_is_not_told(planner):
    pages = tell_plainly(planner, "The Slowest Slide", [], 5)
    assert all(is_fit(text) for text, _ in pages)


def test_rubbing_out_a_drawn_dragon_leaves_the_casts_own(planner):
    pages = tell_plainly(planner, "The Lost Moon", [DRAGON], 6, {2: {"drawn": ["dragon"]}, 3: {"erased": ["dragon"]}})
    assert "Goodbye" not in pages[2][0]
    assert mentions(pages[5][0] + pages[4][0], "dragon")
