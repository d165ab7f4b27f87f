"""The word lists in `data/`."""

import tomllib
from pathlib import Path
from typing import Any


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def _entries(words: str) -> list[str]:
    return [word.replace("_", " ") for word in words.split()]


def _lists(table: dict[str, Any]) -> dict[str, frozenset[str]]:
    return {name: frozenset(_entries(words)) for name, words in table.items() if isinstance(words, str)}


def _headings(table: dict[str, str]) -> dict[str, str]:
    """From each word to the heading that it stands under."""
    return {word: heading for heading, words in table.items() for word in _entries(words)}


_nouns, _grammar = _load("nouns"), _load("grammar")

NOUNS = _lists(_nouns)
PLACES = {place: place for place in _nouns["places"]} | _headings(_nouns["places"])
KIN = _lists(_nouns["kin"])
WHOLES = _lists(_nouns["parts"])
TIMES = _headings(_nouns["times"])
SKY_TIMES = _headings(_nouns["sky_times"])
WEATHERS = _headings(_nouns["weathers"])

GRAMMAR = _lists(_grammar)
ORDINALS = _entries(_grammar["ordinals"])
NUMBERS: dict[str, int] = _grammar["numbers"]
SIZES = {word: float(size) for word, size in _headings(_grammar["sizes"]).items()}
WEIGHTS = {word: float(weight) for word, weight in _headings(_grammar["weights"]).items()}
SIDES = _headings(_grammar["sides"])
ADVERBS_OF_PLACE = _headings(_grammar["adverbs_of_place"])
LIKELY_OBJECTS = {verb: frozenset(kinds.split()) for verb, kinds in _headings(_grammar["likely_objects"]).items()}
MOODS = _headings(_grammar["moods"])
PRONOUNS = _headings(_grammar["pronouns"])

USUAL_COLORS = _headings(_load("colors"))
