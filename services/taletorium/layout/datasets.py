"""Reads VRD and COCO as scenes whose items have their true boxes. Each photograph is stretched over the canvas."""

import gzip
import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from taletorium.layout.scene import WIDTH, Box, Item, Link, Scene
from taletorium.shared.layout_words import ANY_WORD, LAYOUT_WORDS

_TABLES = tomllib.loads((Path(__file__).parent / "data" / "datasets.toml").read_text(encoding="utf-8"))
_WORDS = {word: word for word in LAYOUT_WORDS} | _TABLES["objects"]
_RELATIONS = {name: relation for relation, names in _TABLES["predicates"].items() for name in names}

THINNEST = 0.005


def read_vrd(data: Path, split: str) -> Iterator[Scene]:
    for number, row in enumerate(_rows(data / "layout" / "vrd.jsonl.gz", split)):
        links = [Link(a, _RELATIONS[name], b) for a, name, b in row["relations"] if name in _RELATIONS and a != b]
        yield Scene(_items(row), list(dict.fromkeys(links)), number)


def read_coco(data: Path, split: str) -> Iterator[Scene]:
    """COCO states no relations, so most items get one, read from the boxes, with an earlier item."""
    for number, row in enumerate(_rows(data / "layout" / "coco.jsonl.gz", split)):
        random, items = Random(number), _items(row)
        boxes = [item.box for item in items if item.box]
        pairs = [random.sample([a, random.randrange(a)], 2) for a in range(1, len(items)) if random.random() < 0.8]
        yield Scene(items, [Link(a, _derived(boxes[a], boxes[b], random), b) for a, b in pairs], number)


def _derived(a: Box, b: Box, random: Random) -> str:
    if b.x0 <= a.x0 and a.x1 <= b.x1 and b.y0 <= a.y0 and a.y1 <= b.y1:
        return "in"
    if a.x0 <= b.x0 and b.x1 <= a.x1 and a.y0 <= b.y0 and b.y1 <= a.y1:
        return "contain"
    gap = max(a.x0 - b.x1, b.x0 - a.x1)
    if gap < 0 and abs(a.y - b.y) > abs(a.x - b.x):
        return "under" if a.y > b.y else "on" if b.y0 < a.y1 < b.y1 and a.area < b.area else "above"
    true = ["left of" if a.x < b.x else "right of"]
    if gap < 0.15:
        true += ["beside"] if abs(a.y1 - b.y1) < 0.1 else ["behind" if a.y1 < b.y1 else "in front of"]
    return random.choice(true)


def _rows(path: Path, split: str) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from (row for row in map(json.loads, lines) if row["split"] == split and row["objects"])


def _items(row: dict[str, Any]) -> list[Item]:
    items = []
    for thing in row["objects"]:
        x0, y0, x1, y1 = thing["box"]
        x0, x1, y0, y1 = x0 * WIDTH / row["width"], x1 * WIDTH / row["width"], y0 / row["height"], y1 / row["height"]
        box = Box(x0, y0, max(x1, x0 + THINNEST), max(y1, y0 + THINNEST))
        word = _WORDS.get(thing["name"], ANY_WORD)
        items.append(
            Item(
                word,
                _TABLES["doodles"].get(word, word),
                word,
                box.width / box.height,
                is_character=word == "person",
                box=box,
            )
        )
    return items
