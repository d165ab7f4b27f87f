"""The word lists in `data/`, turned round so that a word looks up its answer."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from taletorium.shared.catalogue import CATEGORIES, FIGURE_CATEGORIES, PERSON, PLACEHOLDER, UNFIT_CATEGORIES
from taletorium.shared.layout_words import LAYOUT_RELATIONS


class SecondSense(NamedTuple):
    doodle: str
    rare: str
    usual: str
    needs: str = ""


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def plain(words: str) -> str:
    """Reads "The Eiffel Tower" as "eiffel tower", and "teddy-bear" as "teddy bear"."""
    return " ".join(words.lower().replace("-", " ").split()).removeprefix("the ")


def _by_word(groups: dict[str, list[str]]) -> dict[str, str]:
    return {word: answer for answer, words in groups.items() for word in words}


_DOODLES, _RELATIONS = read_table("doodles"), read_table("relations")
BY_NAME_ONLY = _by_word(_DOODLES["lookalikes"]) | {plain(name): name for name in _DOODLES["by_name_only"]}

# A doodle is a figure of the catalogue, a category, or the placeholder.
DOODLES: dict[str, str] = {
    **{plain(name): PLACEHOLDER if name in UNFIT_CATEGORIES else name for name in (*CATEGORIES, PERSON)},
    **dict.fromkeys(_DOODLES["undrawable"], PLACEHOLDER),
    **_by_word(_DOODLES["near"]),
    **_by_word(_DOODLES["people"]),
    **BY_NAME_ONLY,
    **{figure: figure for figure in FIGURE_CATEGORIES},
}
# The nouns that an unlisted noun is compared with.
ANCHORS: tuple[str, ...] = tuple(noun for noun in DOODLES if noun not in BY_NAME_ONLY)
YOUNG: frozenset[str] = frozenset(_DOODLES["young"])
PERSON_ENDINGS: dict[str, str] = _by_word(_DOODLES["endings"])
SECOND_SENSES: dict[str, SecondSense] = {noun: SecondSense(**sense) for noun, sense in read_table("senses").items()}

PREPOSITIONS: dict[str, str] = _by_word(_RELATIONS["prepositions"])
VERBS: dict[str, str] = _by_word(_RELATIONS["verbs"])
PHRASES: dict[str, str] = {name: name for name in LAYOUT_RELATIONS} | VERBS | _by_word(_RELATIONS["phrases"])
