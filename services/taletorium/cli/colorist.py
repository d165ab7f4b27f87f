"""`taletorium train colorist` and `taletorium eval colorist`, which both need what the sketch service draws."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from taletorium.graph.kinds import usual_color
from taletorium.render.colorist.art import clip_art
from taletorium.render.colorist.colorist import Colorist
from taletorium.render.colorist.evaluate import fill_scores, vote_scores
from taletorium.render.colorist.examples import Example, from_parts, labelled_doodles
from taletorium.render.colorist.palette import HAIR, SKIN
from taletorium.render.colorist.train import train
from taletorium.shared.catalogue import CATEGORIES, FIGURE_CATEGORIES, PERSON, UNFIT_CATEGORIES, built_as, noun_for
from taletorium.shared.colors import COLORS, PALETTE
from taletorium.shared.seeds import derive_seed
from taletorium.shared.strokes import fit_to_grid
from taletorium.sketch.doodler import Doodler, Order
from taletorium.sketch.figures import COMPLEXIONS
from taletorium.sketch.quickdraw import read_drawings
from taletorium.sketch.service import WEIGHTS, on_grid
from taletorium.v1.page_pb2 import Node, PenStroke

FIRST_TEST_DRAWING, ONE_TEST_DRAWING_IN = 12, 25
LOOKS_OF_A_FIGURE, LOOKS_OF_A_PERSON = 2, 4


def train_colorist(data: Path, out: Path, work: Path, minutes: float) -> None:
    train(data, out, work, minutes, _figure_examples())


def _figure_examples() -> Iterator[Example]:
    roles = {complexion[part]: part for complexion in COMPLEXIONS for part in (SKIN, HAIR)}
    doodler = Doodler(WEIGHTS)
    for kind, category in FIGURE_CATEGORIES.items():
        for seed in range(LOOKS_OF_A_PERSON if category == PERSON else LOOKS_OF_A_FIGURE):
            yield from_parts(next(_drawn(doodler, [(kind, category)], seed)), roles)


def evaluate_colorist(data: Path, weights: Path) -> dict[str, float]:
    colorist, doodler = Colorist(weights), Doodler(WEIGHTS)
    fit = [(noun_for(category), category) for category in CATEGORIES if category not in UNFIT_CATEGORIES]
    scores = {
        "test_drawings": fill_scores(colorist, _test_drawings(data)),
        "decoded": fill_scores(colorist, _drawn(doodler, [pair for pair in fit if not built_as(*pair)])),
        "figures": fill_scores(colorist, _drawn(doodler, list(FIGURE_CATEGORIES.items()))),
        "art": vote_scores(colorist, clip_art(data, only_held_out=True)),
        "labelled": vote_scores(colorist, labelled_doodles(only_held_out=True)),
    }
    return {f"{sort}_{name}": float(score) for sort, group in scores.items() for name, score in group.items()}


def _test_drawings(data: Path) -> Iterator[Node]:
    drawings = read_drawings(data / "quickdraw/test.ndjson.xz")
    for category, lines in islice(drawings, FIRST_TEST_DRAWING, None, ONE_TEST_DRAWING_IN):
        if category not in UNFIT_CATEGORIES:
            strokes, aspect = fit_to_grid([PenStroke(x=line[:, 0], y=line[:, 1]) for line in lines])
            yield Node(kind=noun_for(category), category=category, strokes=strokes, aspect=aspect, drawn_by_child=True)


def _drawn(doodler: Doodler, kinds: list[tuple[str, str]], look: int = -1) -> Iterator[Node]:
    orders = [Order(category, kind, derive_seed("colorist", kind) + look) for kind, category in kinds]
    for order, doodle in zip(orders, map(on_grid, doodler.draw(orders)), strict=True):
        node = Node(kind=order.kind, category=order.category, strokes=doodle.strokes, aspect=doodle.aspect)
        node.color_hex = COLORS[usual_color(order.kind) or PALETTE[order.seed % len(PALETTE)]]
        yield node
