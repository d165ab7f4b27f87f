"""Plans a page: which plot, which of its drafts, and what the children's moves ask of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from random import Random
from typing import Any

from taletorium.story.casting import NO_PART, Role, settle_cast
from taletorium.story.edits import Edit
from taletorium.story.library import Library
from taletorium.story.plots import Character, Plot
from taletorium.story.recast import recast
from taletorium.story.titles import missing_things, title_swaps
from taletorium.story.words import mentions, sentences, swap_noun

PLOT_LENGTHS = (3, 4, 5, 6, 8)
PAGES_AFTER_AN_ENDING = 4
MOST_DRAFTS_ON_A_PAGE = 3
MOST_WOVEN_DRAWINGS = 3
"""Each takes a pass of the writer. More than this on one page are listed in a single pass."""
NEEDED_SENTENCES = 3
"""A plot cannot go on without a thing that so many of its remaining sentences speak of."""
REMEMBERED = 40
NEW_ADVENTURE = "Soon it was time for a new adventure."


@dataclass
class Memory:
    plot_id: int = 0
    drafts_left: int = 0
    last_page: int = 0
    roles: list[Role] = field(default_factory=list)
    swaps: list[tuple[str, str]] = field(default_factory=list)
    doodles: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    told_plot_ids: list[int] = field(default_factory=list)

    @property
    def cast(self) -> list[Character]:
        return [role.member for role in self.roles if not role.gone]

    @property
    def absent(self) -> list[Character]:
        return [role.member for role in self.roles if role.gone] + [Character(word) for word in self.gone]


@dataclass(frozen=True)
class PageRequest:
    title: str
    cast: Sequence[Character]
    page_count: int
    number: int
    seed: int
    drawn: Sequence[str] = ()
    removed: Sequence[Character] = ()
    erased: Sequence[str] = ()
    """The kinds of the children's own drawings that they rubbed out."""
    wish: str = ""


@dataclass(frozen=True)
class Plan:
    lead_in: str
    paragraphs: list[list[Edit]]
    """For each draft on the page, the writer's passes over it."""
    is_ending: bool


class Planner:
    def __init__(self, library: Library) -> None:
        self._library = library

    def plan(self, request: PageRequest, memory: Memory) -> Plan:
        """Brings `memory` up to the end of this page."""
        random, is_first = Random(request.seed), not memory.told_plot_ids
        if is_first:
            memory.roles = [Role(member) for member in settle_cast(request.cast, random)]
        leaving = _note_moves(request, memory)
        if is_new_plot := not memory.drafts_left or self._is_broken(memory):
            self._begin_plot(request, memory, random)
        drafts = self._drafts(memory)
        first = len(drafts) - memory.drafts_left
        pages_left = max(1, memory.last_page - request.number + 1)
        taken = min(MOST_DRAFTS_ON_A_PAGE, ceil(memory.drafts_left / pages_left))
        memory.drafts_left -= taken
        is_ending = not memory.drafts_left and request.number >= request.page_count
        paragraphs = [[self._edit(request, memory, drafts, index)] for index in range(first, first + taken)]
        if is_first:
            leaving = []  # nobody has met them, so there is no goodbye
        paragraphs[-1] = _with_moves(paragraphs[-1][0], request, leaving)
        memory.doodles = list(dict.fromkeys([*memory.doodles, *request.drawn]))[-REMEMBERED:]
        return Plan(NEW_ADVENTURE if is_new_plot and not is_first else "", paragraphs, is_ending)

    def _drafts(self, memory: Memory) -> list[str]:
        _, drafts = recast(self._library.plots[memory.plot_id], memory.roles)
        for old, new in memory.swaps:
            drafts = [swap_noun(draft, old, new) for draft in drafts]
        return drafts

    def _is_broken(self, memory: Memory) -> bool:
        if any(role.gone and role.part == 0 for role in memory.roles):
            return True
        if not memory.gone:
            return False
        to_come = sentences(" ".join(self._drafts(memory)[-memory.drafts_left :]))
        return any(sum(mentions(sentence, word) for sentence in to_come) >= NEEDED_SENTENCES for word in memory.gone)

    def _begin_plot(self, request: PageRequest, memory: Memory, random: Random) -> None:
        pages = _episode_length(request.page_count - request.number + 1)
        length = next(length for length in PLOT_LENGTHS if length >= pages)
        avoided = {word for member in memory.absent for word in (member.word, member.kind)}
        avoided -= {member.kind for member in memory.cast}

        def is_fresh(plot: Plot) -> bool:
            return len(plot.pages) == length and plot.id not in memory.told_plot_ids

        def is_allowed(plot: Plot) -> bool:
            return is_fresh(plot) and not any(plot.uses(word) for word in avoided)

        topic = request.wish if memory.told_plot_ids and request.wish else request.title
        allowed = is_allowed if any(map(is_allowed, self._library.plots.values())) else is_fresh
        plot, roles = self._library.find(topic, memory.cast, allowed, random)
        cast_anew = iter(roles)
        memory.roles = [replace(role, part=NO_PART) if role.gone else next(cast_anew) for role in memory.roles]
        swaps = title_swaps(self._library.key_words(topic, memory.cast), plot)
        memory.swaps = [(old, new) for old, new in swaps if new not in avoided]
        memory.plot_id, memory.drafts_left, memory.last_page = plot.id, length, request.number + pages - 1
        memory.told_plot_ids = [*memory.told_plot_ids, plot.id][-REMEMBERED:]

    def _edit(self, request: PageRequest, memory: Memory, drafts: list[str], index: int) -> Edit:
        plot, draft = self._library.plots[memory.plot_id], drafts[index]
        is_opening, is_ending = index == 0, index == len(drafts) - 1
        present = [role for role in memory.roles if not role.gone]
        extras = [role.member for role in present if role.part == NO_PART]
        if not (is_opening or is_ending):  # one at a time, in turn, on every other page
            extras = [extras[index // 2 % len(extras)]] if extras and (index % 2 == 0 or len(extras) > 1) else []
        needs_title = is_opening and len(memory.told_plot_ids) == 1 and not memory.absent
        needs_title = needs_title and bool(
            missing_things(self._library.key_words(request.title, memory.cast), " ".join(drafts))
        )
        was = [(role.member, plot.parts[role.part].kind) for role in present if role.part != NO_PART]
        return Edit(
            draft=draft,
            cast=tuple(memory.cast),
            recast=tuple((member, kind) for member, kind in was if kind != member.kind),
            title=request.title if needs_title else "",
            joining=tuple(extras),
            recalled=tuple(kind for kind in memory.doodles[-1:] if is_ending and not mentions(draft, kind)),
            gone=tuple(memory.absent),
            is_opening=is_opening,
            is_ending=is_ending,
        )


def _episode_length(pages_left: int) -> int:
    if pages_left < 1:
        return PAGES_AFTER_AN_ENDING
    return pages_left if pages_left <= max(PLOT_LENGTHS) else 6


def _note_moves(request: PageRequest, memory: Memory) -> list[Character]:
    """Returns those of the cast who leave on this page. Someone who is drawn again comes back."""
    removed = [member.word for member in request.removed]
    leaving = [member for member in memory.cast if member.word in removed]
    memory.doodles = [kind for kind in memory.doodles if kind not in request.erased]
    still_told = {*request.drawn, *memory.doodles, *(word for m in memory.cast for word in (m.word, m.kind))}
    gone = dict.fromkeys([*memory.gone, *removed, *request.erased])
    memory.gone = [word for word in gone if word not in still_told][-REMEMBERED:]
    memory.roles = [
        replace(role, gone=(role.gone or role.member in leaving) and role.member.word not in request.drawn)
        for role in memory.roles
    ]
    return [member for member in leaving if member not in memory.cast]


def _with_moves(edit: Edit, request: PageRequest, leaving: list[Character]) -> list[Edit]:
    """The writer has learnt one move at a time, so each has a pass of its own."""
    drawn = list(dict.fromkeys(request.drawn))
    groups = [(kind,) for kind in drawn] if len(drawn) <= MOST_WOVEN_DRAWINGS else [tuple(drawn)]
    # Whoever leaves is still here for this page.
    base = replace(edit, cast=(*edit.cast, *leaving), gone=tuple(m for m in edit.gone if m not in leaving))
    later = replace(base, title="", joining=(), recalled=())
    moves: list[dict[str, Any]] = [{"drawn": group} for group in groups]
    moves += [{"wish": request.wish}] * bool(request.wish)
    moves += [{"leaving": tuple(leaving)}] * bool(leaving)
    return [replace(later if number else base, **move) for number, move in enumerate(moves or [{}])]
