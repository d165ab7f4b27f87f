import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from taletorium.shared.catalogue import UNFIT_CATEGORIES
from taletorium.sketch.guesser import Guesser, Question
from taletorium.sketch.service import WEIGHTS


def drawing(*lines):
    return [np.array(line, dtype=float).reshape(-1, 2) for line in lines]


ENVELOPE = drawing([0, 0, 100, 0, 100, 60, 0, 60, 0, 0], [0, 0, 50, 35, 100, 0])
SAILBOAT = drawing([0, 70, 100, 70, 80, 95, 20, 95, 0, 70], [50, 70, 50, 0, 88, 55, 50, 55])
STAR = drawing([50, 0, 62, 36, 100, 36, 69, 59, 81, 95, 50, 73, 19, 95, 31, 59, 0, 36, 38, 36, 50, 0])
WINE_GLASS = drawing([0, 0, 2, 30, 12, 44, 25, 48, 38, 44, 48, 30, 50, 0, 0, 0], [25, 48, 25, 100], [5, 100, 45, 100])


@pytest.fixture(scope="module")
def guess():
    guesser = Guesser(WEIGHTS)
    return lambda lines, **options: guesser.guess([Question(lines, **options)])[0]


@pytest.mark.parametrize(("lines", "category"), [(ENVELOPE, "envelope"), (SAILBOAT, "sailboat"), (STAR, "star")])
def test_a_clear_drawing_is_named_surely(guess, lines, category):
    answer = guess(lines)
    assert (answer.guesses[0][0], answer.sure) == (category, True)


@given(scale=st.floats(1e-3, 1e4), left=st.floats(-1e5, 1e5), top=st.floats(-1e5, 1e5))
def test_scale_and_position_do_not_matter(guess, scale, left, top):
    assert guess([line * scale + [left, top] for line in SAILBOAT]) == guess(SAILBOAT)


@given(st.lists(st.lists(st.tuples(*[st.integers(0, 255)] * 2), min_size=1, max_size=12), min_size=1, max_size=5))
def test_any_drawing_gets_the_same_answer_at_20_and_at_2000_pixels(guess, lines):
    small, large = ([line * side / 255 for line in drawing(*lines)] for side in (20, 2000))
    assert guess(small) == guess(large)


def test_a_slow_shaky_pen_is_understood(guess):
    random = np.random.default_rng(0)
    dense = [np.concatenate(np.linspace(line[:-1], line[1:], 2000, axis=1)) for line in ENVELOPE]
    assert guess([line + random.normal(0, 0.2, line.shape) for line in dense]).guesses[0][0] == "envelope"


def test_marks_that_mean_nothing_are_not_sure(guess):
    turns = np.linspace(0, 60, 400)
    marks = {
        "dot": drawing([5, 5]),
        "held dot": drawing([5, 5, 5, 5, 5, 5]),
        "slipped dot": drawing([5, 5, 6, 5]),
        "tangle": [np.random.default_rng(7).uniform(0, 300, (60, 2))],
        "to and fro": [np.column_stack([np.arange(24) * 4.0, np.arange(24) % 2 * 80])],
        "loops": [np.column_stack([np.cos(turns) + np.sin(turns / 7), np.sin(turns) + np.cos(turns / 3.3) / 2])],
    }
    assert [name for name, lines in marks.items() if guess(lines).sure] == []


def test_unfit_categories_are_guessed_only_on_request(guess):
    assert guess(WINE_GLASS, all_categories=True).guesses[0][0] == "wine glass"
    answer = guess(WINE_GLASS)
    assert not answer.sure
    assert not UNFIT_CATEGORIES & {category for category, _ in answer.guesses}


@given(st.lists(st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 2), min_size=1, max_size=8), min_size=1, max_size=4))
def test_any_drawing_gets_five_guesses_best_first(guess, lines):
    chances = [chance for _, chance in guess(drawing(*lines)).guesses]
    assert len(chances) == 5
    assert chances == sorted(chances, reverse=True)
    assert 0 < sum(chances) <= 1.0001
