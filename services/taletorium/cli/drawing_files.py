"""Reads and writes Quick, Draw! ndjson, raw or simplified."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from taletorium.cli.text_files import read_lines
from taletorium.shared.catalogue import CATEGORIES
from taletorium.shared.errors import Refusal
from taletorium.shared.strokes import check_drawing
from taletorium.v1.page_pb2 import Node, PenStroke

MOST_MEGABYTES = 256


@dataclass(frozen=True)
class Drawing:
    word: str
    strokes: list[PenStroke]


def read_drawings(file: Path) -> list[Drawing]:
    """A drawing starts on a line that starts with '{', and may be wrapped over the lines after it."""
    records: dict[int, list[str]] = {}
    record: list[str] | None = None
    for number, line in enumerate(read_lines(file, MOST_MEGABYTES), 1):
        if line.startswith("{"):
            record = records[number] = [line]
        elif record is not None and line:
            record.append(line)
        elif re.search(r"\[\s*\[|[{}]", line):  # anything else above the first drawing is a title
            raise Refusal(f'{file}, line {number}: each drawing must be one object, as {{"drawing": [...]}}')
    if not records:
        raise Refusal(f'{file} has no drawings; each must be a line such as {{"drawing": [[[0, 9], [0, 9]]]}}')
    drawings = []
    for number, lines in records.items():
        try:
            drawings.append(_parse(lines))
        except Refusal as refusal:
            raise Refusal(f"{file}, line {number}: {refusal}") from refusal
    return drawings


def _parse(lines: list[str]) -> Drawing:
    try:
        row = json.loads("".join(lines), parse_int=float)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"this is not valid JSON ({error})") from error
    drawing, word = row.get("drawing"), row.get("word") or ""
    if not isinstance(drawing, list):
        raise Refusal('there is no "drawing" list')
    if not isinstance(word, str) or word != word.encode(errors="replace").decode():
        raise Refusal('"word" is not text')
    strokes = [_stroke(number, stroke) for number, stroke in enumerate(drawing, 1)]
    check_drawing(strokes)
    return Drawing(_unwrapped(word, lines), strokes)


def _stroke(number: int, stroke: object) -> PenStroke:
    match stroke:
        case [list(x), list(y)] | [list(x), list(y), list()] if all(isinstance(v, float) for v in (*x, *y)):
            return PenStroke(x=x, y=y)
    raise Refusal(f"stroke {number} must be a list of x values and a list of y values, all numbers")


def _unwrapped(word: str, lines: list[str]) -> str:
    """A line that breaks inside the word may or may not have swallowed a space."""
    if len(lines) == 1 or any(word in line or json.dumps(word) in line for line in lines):
        return word
    for category in CATEGORIES:
        if category.replace(" ", "") == word.replace(" ", ""):
            return category
    raise Refusal('a line breaks inside "word"; put it on one line')


def as_ndjson(word: str, doodle: Node) -> str:
    """In the simplified format, where the longer side runs from 0 to 255."""
    width, height = min(1.0, doodle.aspect), min(1.0, 1 / doodle.aspect)
    drawing = [[[round(x * width) for x in s.x], [round(y * height) for y in s.y]] for s in doodle.strokes]
    return json.dumps({"word": word, "drawing": drawing}, ensure_ascii=False, separators=(",", ":"))
