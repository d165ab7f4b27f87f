"""What can be drawn: Quick, Draw!'s categories, and the figures that are built from parts."""

import tomllib
from pathlib import Path

_DATA = Path(__file__).parent / "data"
_TABLES = tomllib.loads((_DATA / "catalogue.toml").read_text(encoding="utf-8"))

CATEGORIES: tuple[str, ...] = tuple((_DATA / "categories.txt").read_text(encoding="utf-8").splitlines())
UNFIT_CATEGORIES: frozenset[str] = frozenset(_TABLES["unfit"])
PERSON = "person"
PLACEHOLDER = "placeholder"


def noun_for(category: str) -> str:
    """A category as a story would say it: "teddy bear", "eiffel tower"."""
    return category.lower().removeprefix("the ").replace("teddy-bear", "teddy bear")


_GROUPS: list[tuple[str, dict[str, list[str]]]] = [*_TABLES["figures"].items(), *_TABLES["things"].items()]
_BEINGS = frozenset(figure for figures in _TABLES["figures"].values() for figure in figures)

FIGURE_CATEGORIES: dict[str, str] = {figure: category for category, figures in _GROUPS for figure in figures}
_NOT_FIGURES = [*_TABLES["false_friends"], *map(noun_for, CATEGORIES)]
_FIGURE_OF_KIND: dict[str, str | None] = dict.fromkeys(_NOT_FIGURES) | {
    kind: figure for _, figures in _GROUPS for figure, synonyms in figures.items() for kind in (figure, *synonyms)
}


def _by_ending(kind: str) -> str | None:
    words = kind.lower().replace("-", " ").split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    return next((_FIGURE_OF_KIND[ending] for ending in endings if ending in _FIGURE_OF_KIND), None)


def figure_of(kind: str) -> str | None:
    """The person or creature that is drawn for a kind, by its longest known ending: "witch" for "sea witch"."""
    figure = _by_ending(kind)
    return figure if figure in _BEINGS else None


def figure_category(kind: str) -> str | None:
    """The category that a kind built from parts stands on: "person" for a princess, "potato" for an egg."""
    figure = _by_ending(kind)
    return FIGURE_CATEGORIES[figure] if figure else None


def built_as(kind: str, category: str) -> str | None:
    """The figure that a node is built from: its kind's, or else its category's. With none, the decoder draws it."""
    for figure in (_by_ending(kind), _by_ending(category) if kind else None):
        if figure and FIGURE_CATEGORIES[figure] == category:
            return figure
    return category if category in (PERSON, PLACEHOLDER) else None


def category_named(word: str) -> str | None:
    return next((category for category in CATEGORIES if noun_for(category) == noun_for(word)), None)
