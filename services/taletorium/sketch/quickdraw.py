"""Reads Quick, Draw! files for training and evaluation."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from taletorium.shared.catalogue import CATEGORIES
from taletorium.sketch.lines import Lines
from taletorium.sketch.styles import STYLES


def read_drawings(path: Path) -> Iterator[tuple[str, Lines]]:
    """Each drawing of a compressed ndjson file, with its category."""
    with lzma.open(path, "rt", encoding="utf-8") as rows:
        for row in map(json.loads, rows):
            yield row["word"], [np.array(stroke[:2], dtype=np.float64).T for stroke in row["drawing"]]


def training_drawings(data: Path) -> Iterator[tuple[int, Lines]]:
    """Each drawing of the training shards, with its category's number."""
    label_of = {category: label for label, category in enumerate(CATEGORIES)}
    for shard in sorted(data.glob("quickdraw/train-*.ndjson.xz")):
        yield from ((label_of[word], lines) for word, lines in read_drawings(shard))


def style_sources(data: Path) -> list[Lines]:
    """The drawing behind each style code."""
    ranked: dict[str, list[Lines]] = {}
    for category, lines in read_drawings(data / "quickdraw/neatest.ndjson.xz"):
        ranked.setdefault(category, []).append(lines)
    return [ranked[style.category][style.rank] for style in STYLES]
