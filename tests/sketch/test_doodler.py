import tomllib

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from taletorium.shared.catalogue import (
    CATEGORIES,
    FIGURE_CATEGORIES,
    PERSON,
    PLACEHOLDER,
    built_as,
    figure_category,
    figure_of,
)
from taletorium.shared.training import load_weights
from taletorium.sketch.decoder import MAX_POINTS, START, StrokeDecoder
from taletorium.sketch.doodler import Doodler, Order
from taletorium.sketch.evaluate import widest_gap
from taletorium.sketch.figures import COLORS, COMPLEXIONS, FIGURES, PARTS, build_figure, shapes_of
from taletorium.sketch.guesser import Guesser, Question
from taletorium.sketch.lines import centred, smoothed
from taletorium.sketch.service import WEIGHTS
from taletorium.sketch.styles import STYLES


@pytest.fixture(scope="module")
def doodler():
    return Doodler(WEIGHTS)


def test_every_category_has_a_style_to_draw():
    assert {style.category for style in STYLES if not style.withdrawn} == set(CATEGORIES)


def test_doodles_look_like_their_category(doodler):
    categories = CATEGORIES[::7]
    doodles = doodler.draw([Order(category, seed=seed) for seed, category in enumerate(categories)])
    answers = Guesser(WEIGHTS).guess([Question(doodle.lines, all_categories=True) for doodle in doodles])
    named = [category in dict(answer.guesses[:3]) for category, answer in zip(categories, answers, strict=True)]
    assert np.mean(named) > 0.9


@given(
    st.sampled_from(["pig", "bear", "cat", "dog", "girl", "mouse", "rabbit", "house", "tree"]), st.integers(0, 2**31)
)
def test_three_of_a_kind_differ_in_their_parts(name, first):
    figures = [build_figure(name, seed) for seed in range(first, first + 3)]
    assert len({(tuple(map(len, lines)), tuple(pens)) for lines, pens in figures}) == 3


def test_the_decoders_three_pigs_are_three_different_pigs(doodler):
    first, second, third = (doodle.lines for doodle in doodler.draw([Order("pig", seed=seed) for seed in range(3)]))
    assert min(widest_gap(first, second), widest_gap(second, third), widest_gap(first, third)) > 0.1


def test_a_doodle_does_not_depend_on_its_neighbours(doodler):
    (alone,) = doodler.draw([Order("cat", seed=5)])
    among = doodler.draw([Order(PERSON, "king", 1), Order("cat", seed=5), Order("castle", seed=2)])[1]
    assert widest_gap(alone.lines, among.lines) < 0.01


def test_every_giraffe_has_its_head_on_the_right(doodler):
    styles = [style for style in STYLES if style.category == "giraffe"]
    assert any(style.faces_left for style in styles)
    for lines in doodler.decode(styles, [np.random.default_rng(0) for _ in styles]):
        points = np.concatenate(centred(lines))
        assert points[points[:, 1] < 0.2, 0].mean() > 0.5


def test_sampling_with_the_cache_agrees_with_a_whole_pass():
    decoder, styles = StrokeDecoder(), torch.tensor([10])
    load_weights(decoder, WEIGHTS / "decoder.safetensors")
    points = decoder.sample(styles, torch.full((1, MAX_POINTS, 2), 0.5), temperature=1e-4)[0].clone()
    before = torch.cat([torch.tensor([[START]]), points[:, :-1]], 1)
    assert torch.equal(torch.stack([logits.argmax(2) for logits in decoder(styles, before, points[..., 0])], 2), points)


def test_smoothing_rounds_a_ring_and_leaves_a_square():
    angles = np.linspace(0, 2 * np.pi, 9)
    ring = smoothed(np.column_stack([np.cos(angles), np.sin(angles)]))
    assert np.linalg.norm(ring[5:-5], axis=1).min() > 0.98
    square = smoothed(np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]))
    assert np.abs(square).max(1) == pytest.approx(1)


def test_the_catalogue_and_the_parts_agree():
    assert set(FIGURES) == {*FIGURE_CATEGORIES, PERSON, PLACEHOLDER}
    assert set(FIGURE_CATEGORIES.values()) <= {*CATEGORIES, PERSON, PLACEHOLDER}
    used = {part for figure in FIGURES.values() for part in figure["parts"].replace("|", " ").split()}
    assert {part.partition("@")[0] for part in used} == set(PARTS)
    shapes = [shape for part in used for shape in shapes_of(part)]
    assert all(shape.color in COLORS | COMPLEXIONS[0] and shape.geometry.is_valid for shape in shapes)


@pytest.mark.parametrize(
    ("kind", "category"),
    [("princess", PERSON), ("little old woman", PERSON), ("unicorn", "horse"), ("hot dog", None), ("spoon", None)],
)
def test_a_kind_stands_on_a_category(kind, category):
    assert figure_category(kind) == category


def test_no_two_figures_have_one_recipe():
    assert len({figure["parts"] for figure in FIGURES.values()}) == len(FIGURES)


def test_the_kind_chooses_the_figure(doodler):
    def colors(category, kind):
        return [pen.color for pen in doodler.draw([Order(category, kind, 3)])[0].pens]

    assert colors(PERSON, "granny") == colors(PERSON, "grandma") != colors(PERSON, "plumber")
    assert colors(PERSON, "plumber") == colors(PERSON, "")
    assert colors("horse", "unicorn") != colors("horse", "pony")
    assert not any(colors("horse", ""))


def test_people_come_in_every_skin_colour():
    seen = {pen.color for seed in range(30) for pen in build_figure("girl", seed)[1]}
    assert seen >= {color for complexion in COMPLEXIONS for color in complexion.values()}


@given(st.sampled_from(sorted(FIGURES)), st.integers(0, 2**64 - 1))
def test_any_figure_is_a_pen_for_each_line(name, seed):
    lines, pens = build_figure(name, seed)
    assert 0 < len(lines) == len(pens) < 80
    assert all(len(line) > 1 and np.isfinite(line).all() for line in lines)


def test_no_two_parts_have_one_name():
    files = [path for path in (WEIGHTS.parent / "parts").glob("*.toml") if path.stem != "figures"]
    assert sum(len(tomllib.loads(path.read_text())) for path in files) == len(PARTS)


@pytest.mark.parametrize(
    ("kind", "category", "figure"),
    [
        ("golden egg", "potato", "egg"),
        ("potato", "potato", None),
        ("balloon", "hot air balloon", "balloon"),
        ("hot air balloon", "hot air balloon", None),
        ("heart", PLACEHOLDER, "heart"),
        ("hinge", PLACEHOLDER, PLACEHOLDER),
        ("wyvern", "dragon", "dragon"),
        ("", "dragon", None),
    ],
)
def test_a_kind_is_built_as_its_own_figure_or_its_categorys(kind, category, figure):
    assert built_as(kind, category) == figure


def test_a_thing_is_not_a_being():
    assert (figure_of("egg"), figure_of("sea otter")) == (None, "otter")
