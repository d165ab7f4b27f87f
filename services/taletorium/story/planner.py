"""Plans a page: its drafts, what the children's moves add to them, and each character's keywords."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from random import Random

from taletorium.story.asides import Asides, Passage
from taletorium.story.casting import NO_PART, Role
from taletorium.story.drafts import Draft
from taletorium.story.episodes import Episodes, first_roles
from taletorium.story.keywords import keywords_for, wish_keywords
from taletorium.story.memory import REMEMBERED, Memory, PageRequest
from taletorium.story.plots import Character
from taletorium.story.words import mentions, sentences

MOST_RECALLED = 2
OFF_THE_ROAD = re.compile(r"\b(?:rocket|space|sailed|swam|submarine|under the sea|flew)\b")
"""A goal's cameos take it that the hero is on the ground."""


@dataclass(frozen=True)
class Plan:
    title: str
    beat: str
    want: str
    trouble: str
    last_text: str
    keywords: dict[Character, list[str]]
    """For those who are in the tale, the hero first."""
    passages: list[Passage]
    """The page as the embedded writer tells it."""
    required: list[str]
    """The words that the page must have, whoever writes it."""
    leaving: list[Character]
    absent: list[str]
    is_ending: bool


class Planner:
    def __init__(self, episodes: Episodes) -> None:
        self._episodes = episodes

    def plan(self, request: PageRequest, memory: Memory) -> Plan:
        """Brings `memory` up to the end of this page."""
        random, is_first = Random(request.seed), not memory.told_plot_ids
        if is_first:
            memory.roles = first_roles(request)
        leaving, returning = _note_moves(request, memory)
        known, heirs = memory.cast, self._episodes.go_on(memory, random)
        if heirs is None:
            self._episodes.begin(request, memory, random)
        plot, drafts = self._episodes.plot(memory), self._episodes.drafts(memory)
        first = len(drafts) - memory.drafts_left
        memory.drafts_left -= ceil(memory.drafts_left / max(1, memory.last_page - request.number + 1))
        last = len(drafts) - memory.drafts_left
        earlier, drafts, later = drafts[:first], drafts[first:last], drafts[last:]
        want, trouble = (self._episodes.in_words(text, memory) for text in (plot.want, plot.trouble))

        asides = Asides(memory.cast, memory.absent, random)
        texts = [_without(draft.text, memory.absent) for draft in drafts]
        if not plot.is_open:
            texts = _with_chorus(
                texts, drafts, [role.member for role in memory.present if role.part == NO_PART], asides
            )
        draft, drawn = " ".join(texts), list(dict.fromkeys(request.drawn))
        comings = [] if is_first else _comings_and_goings(leaving, returning, heirs, known, asides)
        placings = list(asides.placings(request.placed, drawn))
        shown = " ".join([*placings, *(member.word for member in returning)])
        kinds = {member.kind for member in memory.cast}
        untold = [k for k in drawn if not mentions(shown, k) and (k in kinds or not mentions(draft, k))]
        at, occasion = _place_for_moves(drafts, "any" if OFF_THE_ROAD.search(plot.text) else plot.goal)
        moves = asides.wish(request.wish, is_last=occasion == "party") if request.wish else []
        moves += asides.drawings(
            untold, occasion, " ".join(d.text for d in earlier), " ".join([want, trouble, *(d.text for d in later)])
        )
        recalled = [] if memory.drafts_left else [k for k in memory.doodles if k not in (*drawn, *kinds)]
        closing = [asides.again(kind) for kind in recalled[-MOST_RECALLED:] if not mentions(draft, kind)]
        passages = [*comings, *placings, *texts[:at], *moves, *texts[at:], *closing]

        asked = [*drawn, *wish_keywords(request.wish, memory.cast), *recalled[-MOST_RECALLED:]]
        keywords = _planned_keywords(memory, draft, request.title, asked)
        is_ending = not memory.drafts_left and request.number >= request.page_count
        own = [role.member for role in memory.present if not role.is_guest]
        required = [*drawn, *(member.word for member in own if is_first and mentions(draft, member.word))]
        required += [own[0].word] if is_ending else []
        last_text, memory.last_text = memory.last_text, draft
        memory.doodles = list(dict.fromkeys([*(memory.doodles if memory.drafts_left else []), *drawn]))[-REMEMBERED:]
        return Plan(
            title=request.title,
            beat=drafts[-1].beat,
            want=want,
            trouble=trouble,
            last_text=last_text,
            keywords=keywords,
            passages=[passage for passage in passages if passage] or ["And on they went."],
            required=required,
            leaving=[] if is_first else leaving,
            absent=memory.absent,
            is_ending=is_ending,
        )


def _note_moves(request: PageRequest, memory: Memory) -> tuple[list[Character], list[Character]]:
    """Returns who leaves on this page, and who comes back, because a child has drawn them or wished them back."""
    removed = [member.word for member in request.removed]
    asked_back = request.wish.lower() if re.search(r"\b(?:back|returns?)\b", request.wish.lower()) else ""
    wanted = {*request.drawn, *(word for word in memory.absent if mentions(asked_back, word.lower()))}
    before = memory.cast
    memory.roles = [
        replace(role, gone=(role.gone or role.member.word in removed) and role.member.word not in wanted)
        for role in memory.roles
    ]
    memory.doodles = [kind for kind in memory.doodles if kind not in request.erased]
    still_told = {*wanted, *memory.doodles, *(word for m in memory.cast for word in (m.word, m.kind))}
    gone = dict.fromkeys([*memory.gone, *removed, *request.erased])
    memory.gone = [word for word in gone if word not in still_told][-REMEMBERED:]
    return [m for m in before if m not in memory.cast], [m for m in memory.cast if m not in before]


def _comings_and_goings(
    leaving: Sequence[Character],
    returning: Sequence[Character],
    heirs: Sequence[Role] | None,
    known: Sequence[Character],
    asides: Asides,
) -> list[str]:
    lines = [asides.line("goodbye", chorus=leaving)] if leaving else []
    lines += [asides.line("comes_back", second=member) for member in returning]
    if heirs is None:
        return [*lines, asides.line("new_plot")]
    return lines + [
        (asides.line if heir.member in known else asides.introduction)("steps_in", second=heir.member) for heir in heirs
    ]


def _with_chorus(texts: list[str], drafts: Sequence[Draft], chorus: Sequence[Character], asides: Asides) -> list[str]:
    def line(beat: str) -> str:
        if not chorus or beat not in ("opening", "setback", "ending"):
            return ""
        say = asides.introduction if beat == "opening" else asides.line
        return " " + say(f"chorus_{beat}", chorus=chorus)

    return [text + line(draft.beat) for text, draft in zip(texts, drafts, strict=True)]


def _without(text: str, absent: Sequence[str]) -> str:
    return " ".join(s for s in sentences(text) if not any(mentions(s, word) for word in absent))


def _place_for_moves(drafts: Sequence[Draft], goal: str) -> tuple[int, str]:
    """Before which draft the moves are told, and which cameo suits there. They never part a clue from its solving."""
    beats = [draft.beat for draft in drafts]
    if beats[0] in ("try", "setback") and not drafts[0].goes_on:
        return 0, goal
    return len(beats), {"ending": "party", "trouble": goal, "try": goal}.get(beats[-1], "any")


def _planned_keywords(memory: Memory, draft: str, title: str, asked: Sequence[str]) -> dict[Character, list[str]]:
    """What the children asked for comes first, and falls to the hero. Each role keeps its keywords as its state."""
    threads = " ".join([title, memory.last_text, *(word for role in memory.present for word in role.keywords)])
    hero, *others = keywords_for(memory.cast, draft, threads)
    keywords = dict(zip(memory.cast, [list(dict.fromkeys([*asked, *hero])), *others], strict=True))
    memory.roles = [replace(role, keywords=tuple(keywords.get(role.member) or role.keywords)) for role in memory.roles]
    return keywords
