"""The library's plots, and the characters who play in them."""

import gzip
import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from taletorium.shared.lexicon import singular
from taletorium.story.words import plural, stem, tokens

PLOTS_FILE = Path(__file__).parent / "data/plots.jsonl.gz"
GOALS = ("seek", "journey", "make", "sleep", "none")
FAMILY = frozenset("grandma grandpa granny grandad mum mummy mom mommy dad daddy".split())
"""Kinds that serve as names."""
CHILDREN = frozenset(["girl", "boy", "child"])
"""Kinds that go without saying."""


@dataclass(frozen=True)
class Character:
    kind: str
    name: str = ""
    pronoun: str = ""
    trait: str = ""

    @property
    def word(self) -> str:
        """The word by which a page names them."""
        return self.name or self.kind

    @property
    def called(self) -> str:
        return self.name or (self.kind.title() if self.kind in FAMILY else f"the {self.kind}")

    @property
    def described(self) -> str:
        return f"{self.trait} {self.kind}".strip()

    @property
    def in_full(self) -> str:
        if self.kind in FAMILY and not self.trait:
            return f"{self.kind.title()} {self.name}".strip()
        if self.kind in CHILDREN and self.name and not self.trait:
            return self.name
        return f"{self.name} the {self.described}".strip()


@dataclass(frozen=True)
class Plot:
    id: int
    titles: tuple[str, ...]
    parts: tuple[Character, ...]
    """The hero first."""
    needs: tuple[frozenset[str], ...]
    """What each part asks of its player: "flight", "-bulk", "same" (its own kind), "key" (the plot is about it)."""
    beats: tuple[str, ...]
    pages: tuple[str, ...]
    want: str = ""
    trouble: str = ""
    goal: str = "none"
    """What the hero is busy with between the trouble and its solving."""
    slot: frozenset[str] = frozenset()
    """The classes of word that a title may put in the place of {x}."""
    is_weak: bool = False
    """It is not chosen, but a stored tale may still be in the middle of it."""

    @property
    def is_open(self) -> bool:
        """Whether it was written for stand-ins, whom anyone can play, and not for a cast of its own."""
        return not self.parts[0].kind

    @cached_property
    def text(self) -> str:
        return " ".join(self.pages)

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(tokens(re.sub(r"\b(?:Max|Zoe|Kit)\b", "", self.text) if self.is_open else self.text))

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(map(stem, self.words))

    def uses(self, word: str) -> int:
        """How often it has this word, singular or plural; for several words, the last."""
        last = word.lower().split()[-1]
        return sum(self.words[form] for form in {last, plural(last), singular(last)})


@cache
def load_plots() -> dict[int, Plot]:
    with gzip.open(PLOTS_FILE, "rt", encoding="utf-8") as lines:
        return {plot.id: plot for plot in (_plot(json.loads(line)) for line in lines)}


def _plot(row: dict[str, Any]) -> Plot:
    return Plot(
        id=row["id"],
        titles=(row["title"], *row.get("other_titles", ())),
        parts=tuple(Character(part["kind"], part["name"], part["pronoun"]) for part in row["cast"]),
        needs=tuple(frozenset(part["needs"]) for part in row["cast"]),
        beats=tuple(page["beat"] for page in row["pages"]),
        pages=tuple(page["text"] for page in row["pages"]),
        want=row["want"],
        trouble=row["trouble"],
        goal=row["goal"],
        slot=frozenset(row.get("slot", ())),
        is_weak=row.get("weak", False),
    )


@cache
def known_names() -> dict[str, str]:
    """Each name in the library, with its pronoun."""
    return {part.name: part.pronoun for plot in load_plots().values() for part in plot.parts if part.name}


@cache
def library_words() -> frozenset[str]:
    return frozenset(tokens(" ".join({word for plot in load_plots().values() for word in plot.text.split()})))
