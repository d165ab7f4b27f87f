"""The library's plots, and the characters who play in them."""

import gzip
import json
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from taletorium.shared.lexicon import singular
from taletorium.story.words import plural, tokens

PLOTS_FILE = Path(__file__).parent / "data/plots.jsonl.gz"


@dataclass(frozen=True)
class Character:
    kind: str
    name: str = ""
    pronoun: str = ""

    @property
    def word(self) -> str:
        """The word by which a page names them."""
        return self.name or self.kind

    @property
    def called(self) -> str:
        return self.name or f"the {self.kind}"

    @property
    def in_full(self) -> str:
        return f"{self.name} the {self.kind}".strip()


@dataclass(frozen=True)
class Plot:
    id: int
    title: str
    gist: str
    parts: tuple[Character, ...]
    """The hero first."""
    beats: tuple[str, ...]
    pages: tuple[str, ...]
    detours: int
    """How many of its pages bring in a surprise or send someone away."""

    @cached_property
    def text(self) -> str:
        return " ".join(self.pages)

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(tokens(self.text))

    def uses(self, word: str) -> int:
        """How often it has this word, singular or plural; for several words, the last."""
        last = word.lower().split()[-1]
        return sum(self.words[form] for form in {last, plural(last), singular(last)})


@cache
def load_plots() -> dict[int, Plot]:
    with gzip.open(PLOTS_FILE, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return {
        row["id"]: Plot(
            id=row["id"],
            title=row["title"],
            gist=f"{row['want']}; {row['trouble']}",
            parts=tuple(Character(part["kind"], part["name"], part["pronoun"]) for part in row["cast"]),
            beats=tuple(page["beat"] for page in row["pages"]),
            pages=tuple(page["text"] for page in row["pages"]),
            detours=sum(("doodle" in page) + 2 * ("leaves" in page) for page in row["pages"]),
        )
        for row in rows
    }


@cache
def known_names() -> dict[str, str]:
    """Each name in the library, with its pronoun."""
    return {part.name: part.pronoun for plot in load_plots().values() for part in plot.parts if part.name}
