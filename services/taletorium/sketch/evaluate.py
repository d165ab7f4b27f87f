"""Scores the recogniser and the stroke decoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from taletorium.shared.catalogue import CATEGORIES
from taletorium.sketch.doodler import Doodler, Order
from taletorium.sketch.guesser import Answer, Guesser, Question
from taletorium.sketch.lines import Lines, centred
from taletorium.sketch.quickdraw import read_drawings, style_sources
from taletorium.sketch.service import WEIGHTS
from taletorium.sketch.styles import STYLES
from taletorium.sketch.train_recognizer import scribble

BATCH = 64
SCRIBBLES = 500
UNFINISHED_EVERY, UNFINISHED_SHARE = 10, 0.7
DOODLES_OF_A_CATEGORY = 3
ASTRAY = 0.1  # of a drawing's longer side


def evaluate_recognizer(data: Path, weights: Path) -> dict[str, float]:
    guesser = Guesser(weights)
    words, drawings = zip(*read_drawings(data / "quickdraw/test.ndjson.xz"), strict=True)
    answers = _answers(guesser, drawings)
    hits, sure = _hits(answers, words), np.array([answer.sure for answer in answers])
    random = np.random.default_rng(1)  # training's scribbles come from seed 0
    scribbles = _answers(guesser, [scribble(random) for _ in range(SCRIBBLES)])
    chances = np.array([answer.guesses[0][1] for answer in answers])
    begun = _answers(guesser, [_unfinished(lines) for lines in drawings[::UNFINISHED_EVERY]])
    begun_hits = _hits(begun, words[::UNFINISHED_EVERY])
    return {
        "top_1": float(hits[:, 0].mean()),
        "top_3": float(hits[:, :3].any(1).mean()),
        "sure": float(sure.mean()),
        "right_when_sure": float(hits[sure, 0].mean()),
        "calibration_error": _calibration_error(chances, hits[:, 0]),
        "unfinished_top_3": float(begun_hits[:, :3].any(1).mean()),
        "unfinished_right_when_sure": float(begun_hits[[answer.sure for answer in begun], 0].mean()),
        "sure_of_scribbles": float(np.mean([answer.sure for answer in scribbles])),
    }


def evaluate_decoder(data: Path, weights: Path) -> dict[str, float]:
    """How close samples stay to their sources, and how often the shipped recogniser names a finished doodle."""
    doodler, sources = Doodler(weights), style_sources(data)
    gaps = []
    styles = [style for style in STYLES if not style.withdrawn]
    for start in range(0, len(styles), BATCH):
        batch = styles[start : start + BATCH]
        samples = doodler.decode(batch, [np.random.default_rng(style.code) for style in batch])
        for style, sample in zip(batch, samples, strict=True):
            gaps.append(widest_gap(sample, [line * [-1 if style.faces_left else 1, 1] for line in sources[style.code]]))
    orders = [Order(category, seed=seed) for seed, category in enumerate(CATEGORIES * DOODLES_OF_A_CATEGORY)]
    doodles = [d.lines for start in range(0, len(orders), BATCH) for d in doodler.draw(orders[start : start + BATCH])]
    hits = _hits(_answers(Guesser(WEIGHTS), doodles), [order.category for order in orders])
    return {
        "styles": len(styles),
        "median_gap_to_source": float(np.median(gaps)),
        "astray": float(np.mean(np.array(gaps) > ASTRAY)),
        "recognized_top_1": float(hits[:, 0].mean()),
        "recognized_top_3": float(hits[:, :3].any(1).mean()),
    }


def widest_gap(first: Lines, second: Lines) -> float:
    """The Hausdorff distance between two drawings, as a share of their longer side."""
    a, b = (shapely.MultiLineString([line.repeat(2, 0) for line in centred(lines)]) for lines in (first, second))
    return float(shapely.hausdorff_distance(a, b))


def _unfinished(lines: Lines) -> Lines:
    """As it stood when most of its points were down."""
    before = np.cumsum([0, *map(len, lines)])
    drawn = int(np.ceil(UNFINISHED_SHARE * before[-1]))
    return [line[: drawn - start] for line, start in zip(lines, before, strict=False) if start < drawn]


def _calibration_error(chances: NDArray[np.float64], hits: NDArray[np.bool_]) -> float:
    """The mean gap between confidence and accuracy, over ten bands of confidence."""
    return float(np.abs(np.bincount((chances * 10).astype(int), chances - hits)).sum() / len(hits))


def _answers(guesser: Guesser, drawings: Sequence[Lines]) -> list[Answer]:
    questions = [Question(lines, all_categories=True) for lines in drawings]
    return [a for start in range(0, len(questions), BATCH) for a in guesser.guess(questions[start : start + BATCH])]


def _hits(answers: Sequence[Answer], words: Sequence[str]) -> NDArray[np.bool_]:
    pairs = zip(answers, words, strict=True)
    return np.array([[category == word for category, _ in answer.guesses] for answer, word in pairs])
