"""Which plot a tale is in. It begins one, hands on the part of someone who leaves, or gives the plot up."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from taletorium.shared.errors import Refusal
from taletorium.story.casting import NO_PART, Role, can_play, guest_for, roles_for, settle_cast
from taletorium.story.drafts import Draft, draft_count, drafts, in_words
from taletorium.story.library import Choice, Library, contenders, ranked
from taletorium.story.memory import REMEMBERED, Memory, PageRequest
from taletorium.story.plots import Character, Plot
from taletorium.story.screen import Screen
from taletorium.story.word_list import is_fit
from taletorium.story.words import mentions, sentences

USUAL_LENGTH, LONGEST = 6, 8
PAGES_AFTER_AN_ENDING = 5
EPISODES_ON_THE_TITLE = 2
NEEDED_SENTENCES = 2
"""A plot cannot go on without a thing that so many of its remaining sentences speak of."""
MOST_SCREENED = 12
SURELY_UNFIT = 0.9
"""A title's words have been screened once, so doubt about them in a sentence loses no plot."""


class Episodes:
    def __init__(self, library: Library, screen: Screen) -> None:
        self._library, self._screen = library, screen

    def plot(self, memory: Memory) -> Plot:
        return self._library.plots[memory.plot_id]

    def drafts(self, memory: Memory) -> list[Draft]:
        plot = self.plot(memory)
        is_first = len(memory.told_plot_ids) == 1
        return drafts(plot, memory.draft_count or len(plot.pages), memory.roles, memory.swaps, is_first)

    def in_words(self, text: str, memory: Memory) -> str:
        return in_words(text, self.plot(memory), memory.roles, memory.swaps, is_first=False)

    def go_on(self, memory: Memory, random: Random) -> list[Role] | None:
        """Returns those who take over a part, or None if the plot has ended or cannot do without what is gone."""
        if not memory.drafts_left:
            return None
        plot, heirs = self.plot(memory), []
        for place, role in [(p, role) for p, role in enumerate(memory.roles) if role.gone and role.part != NO_PART]:
            idle = [r for r in memory.present if r.part == NO_PART and can_play(r.member, plot, role.part)]
            idle = [] if "key" in plot.needs[role.part] else idle  # they have already met whoever had that part
            heir = next(iter(idle), None) or guest_for(plot, role.part, memory.roles, memory.absent, random)
            if heir is None:
                return None
            has_own = any(not other.is_guest for other in memory.present)  # with none, the heir stays on as theirs
            heirs.append(replace(heir, part=role.part, is_guest=heir.is_guest and has_own))
            memory.roles[place] = replace(role, part=NO_PART)
            memory.roles = [heirs[-1] if r is heir else r for r in memory.roles] + heirs[-1:] * (not idle)
        if memory.gone:
            to_come = [s for draft in self.drafts(memory)[-memory.drafts_left :] for s in sentences(draft.text)]
            if any(sum(mentions(sentence, word) for sentence in to_come) >= NEEDED_SENTENCES for word in memory.gone):
                return None
        return heirs

    def begin(self, request: PageRequest, memory: Memory, random: Random) -> None:
        pages = _episode_length(request.page_count - request.number + 1)
        for choice in ranked(self._choices(request, memory), request.seed)[:MOST_SCREENED]:
            begun = _begun(choice, memory, pages, random)
            if self._is_fit(begun):
                vars(memory).update(vars(begun), last_page=request.number + pages - 1)
                return
        raise Refusal("no tale with this title and cast suits children; please try others")

    def freshest(self, request: PageRequest, seeds: Sequence[int], heard: Sequence[int]) -> int:
        """The place of the seed whose first plot was never heard, or else longest ago. `heard` has the latest first."""
        choices = contenders(self._choices(request, Memory(roles=first_roles(request))))
        plot_ids = [ranked(choices, seed)[0].plot.id for seed in seeds]
        ages = [heard.index(plot_id) if plot_id in heard else len(heard) for plot_id in plot_ids]
        return ages.index(max(ages))

    def _is_fit(self, memory: Memory) -> bool:
        """The classifier reads the sentences that hold a title's words. On the library's own, it lost good plots."""
        text = " ".join(draft.text for draft in self.drafts(memory))
        put_in = [*memory.swaps.values(), *filter(None, (role.member.trait for role in memory.roles))]
        new = [sentence for sentence in sentences(text) if any(words.lower() in sentence.lower() for words in put_in)]
        return is_fit(text) and all(self._screen.fit(new, least_chance=SURELY_UNFIT))

    def _choices(self, request: PageRequest, memory: Memory) -> list[Choice]:
        cast = [role.member for role in memory.present if not role.is_guest]
        avoided = {*memory.absent, *(role.member.kind for role in memory.roles if role.gone)} - {m.kind for m in cast}
        pages = _episode_length(request.page_count - request.number + 1)
        topic = request.title if len(memory.told_plot_ids) < EPISODES_ON_THE_TITLE else ""
        if memory.told_plot_ids and request.wish:
            topic = request.wish
        if any(mentions(topic.lower(), word.lower()) for word in avoided):
            topic = ""

        def is_fresh(plot: Plot) -> bool:
            return len(plot.pages) >= min(pages, USUAL_LENGTH) and plot.id not in memory.told_plot_ids

        def is_allowed(plot: Plot) -> bool:
            return is_fresh(plot) and not any(plot.uses(word) for word in avoided)

        found = self._library.choices(topic, cast, pages, is_allowed, request.seed)
        return found or self._library.choices("", cast, pages, is_fresh, request.seed)


def first_roles(request: PageRequest) -> list[Role]:
    return [Role(member) for member in settle_cast(request.cast, Random(request.seed))]


def _episode_length(pages_left: int) -> int:
    if pages_left < 1:
        return PAGES_AFTER_AN_ENDING
    return pages_left if pages_left <= LONGEST else min(USUAL_LENGTH, (pages_left + 1) // 2)


def _begun(choice: Choice, memory: Memory, pages: int, random: Random) -> Memory:
    plot, reading = choice.plot, choice.reading
    playing = iter(roles_for(plot, reading.cast, choice.part_of))
    own = [role for role in memory.roles if not role.is_guest]
    roles = [replace(role, part=NO_PART) if role.gone else next(playing) for role in own]
    roles += [replace(role, is_guest=True) for role in playing]
    for part, character in enumerate(plot.parts):
        if all(role.part != part for role in roles):
            guest = guest_for(plot, part, roles, memory.absent, random) if plot.is_open else None
            roles.append(
                guest
                or Role(Character(character.kind or "child", character.name, character.pronoun), part, is_guest=True)
            )
    if all(role.gone for role in own):  # with nobody of the children's own, this plot's hero stays on as theirs
        roles = [replace(role, is_guest=role.is_guest and role.part != 0) for role in roles]
    swaps = {"x": reading.filler.one, "xs": reading.filler.many} if reading.filler else {}
    count = draft_count(plot, pages)
    return replace(
        memory,
        plot_id=plot.id,
        draft_count=count,
        drafts_left=count,
        roles=roles,
        swaps=swaps | ({"where": reading.where} if reading.where else {}),
        told_plot_ids=[*memory.told_plot_ids, plot.id][-REMEMBERED:],
    )
