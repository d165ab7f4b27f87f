"""A plot's pages as drafts for one tale: cut to its length, with its cast in the parts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from taletorium.story.casting import NO_PART, Role
from taletorium.story.plots import Plot
from taletorium.story.recast import recast
from taletorium.story.stand_ins import Stage
from taletorium.story.words import sentences, swap_noun

KEPT_WHOLE = ("solve", "ending")
SPARE_PAGE = 2
"""Nothing in an open plot leans on its failed try."""


@dataclass(frozen=True)
class Draft:
    beat: str
    text: str
    goes_on: bool = False
    """It is the second half of one of the plot's pages."""


def draft_count(plot: Plot, pages: int) -> int:
    """With more drafts than pages, a page takes several."""
    return max(pages, len(plot.pages) - plot.is_open)


def drafts(plot: Plot, count: int, roles: Sequence[Role], swaps: Mapping[str, str], is_first: bool) -> list[Draft]:
    beats, pages = zip(*_cut(plot, count), strict=True)
    text = "\n".join(pages)
    if plot.is_open:  # a move may be told between two drafts, so none begins with a pronoun
        text = re.sub(r"(?m)^S?[Hh]e\b", lambda pronoun: "Max" if pronoun[0] == "He" else "Zoe", text)
    texts = in_words(text, plot, roles, swaps, is_first).split("\n")
    goes_on = [count > len(plot.pages) and beat == before for before, beat in pairwise(("", *beats))]
    return list(map(Draft, beats, texts, goes_on))


def in_words(text: str, plot: Plot, roles: Sequence[Role], swaps: Mapping[str, str], is_first: bool) -> str:
    """Any of a plot's text as this tale tells it. `is_first` says that the cast have still to be introduced."""
    if not plot.is_open:
        text = recast(text, plot.parts, roles)
        for old, new in swaps.items():
            text = swap_noun(text, old, new)
        return text
    present = [role for role in roles if not role.gone or role.part != NO_PART]
    players = {
        name: [role.member for role in present if role.part == part]
        for name, part in (("Max", 0), ("Zoe", 1), ("Kit", NO_PART))
    }
    unmet = {role.member for role in present if is_first or role.is_guest}
    is_about_a_stranger = "key" in plot.needs[1] and "friend Zoe" not in plot.text and "Zoe" not in plot.pages[0][:40]
    return Stage(players, swaps, unmet, frozenset(players["Zoe"] if is_about_a_stranger else ())).fill(text)


def _cut(plot: Plot, count: int) -> list[tuple[str, str]]:
    """It cuts the plot's own text, so that the cuts stay put when someone leaves."""
    pages = list(zip(plot.beats, plot.pages, strict=True))
    if count < len(pages):
        del pages[SPARE_PAGE]
    while len(pages) < count:
        cuts = [
            (min(_length(first), _length(second)) / (1 + (beat in KEPT_WHOLE)), at, first, second)
            for at, (beat, text) in enumerate(pages[1:], 1)
            for parts in [sentences(text)]
            for first, second in ((" ".join(parts[:end]), " ".join(parts[end:])) for end in range(1, len(parts)))
        ]
        _, at, first, second = max(cuts)
        pages[at : at + 1] = [(pages[at][0], first), (pages[at][0], second)]
    return pages


def _length(text: str) -> int:
    return len(re.sub(r"\[.*?\]", "", text).split())
