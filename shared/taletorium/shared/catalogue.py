"""What can be drawn: Quick, Draw!'s categories, and the figures that are built from parts."""

import tomllib
from pathlib import Path

_DATA = Path(__file__).parent / "data"
_TABLES = tomllib.loads((_DATA / "catalogue.toml").read_text(encoding="utf-8"))

CATEGORIES: tuple[str, ...] = tuple((_DATA / "categories.txt").read_text(encoding="utf-8").splitlines())
UNFIT_CATEGORIES: frozenset[str] = frozenset(_TABLES["unfit"])
PERSON = "person"
PLACEHOLDER = "placeholder"

FIGURE_CATEGORIES: dict[str, str] = {
    figure: category for category, figures in _TABLES["figures"].items() for figure in figures
}
_FIGURE_OF_KIND: dict[str, str | None] = dict.fromkeys(_TABLES["false_friends"]) | {
    kind: figure
    for figures in _TABLES["figures"].values()
    for figure, synonyms in figures.items()
    for kind in (figure, *synonyms)
}


def figure_of(kind: str) -> str | None:
    """The figure that is drawn for a kind, by its longest known ending: "witch" for "sea witch"."""
    words = kind.lower().split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    return next((_FIGURE_OF_KIND[ending] for ending in endings if ending in _FIGURE_OF_KIND), None)


def figure_category(kind: str) -> str | None:
    """The category that a kind built from parts stands on: "person" for a princess, "horse" for a unicorn."""
    figure = figure_of(kind)
    return FIGURE_CATEGORIES[figure] if figure else None


def noun_for(category: str) -> str:
    """A category as a story would say it: "teddy bear", "eiffel tower"."""
    return category.lower().removeprefix("the ").replace("teddy-bear", "teddy bear")


def category_named(word: str) -> str | None:
    return next((category for category in CATEGORIES if noun_for(category) == noun_for(word)), None)
