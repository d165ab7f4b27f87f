"""Chooses who plays which part of a plot, and says how badly they fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from random import Random

from taletorium.shared.given_names import usual_pronoun
from taletorium.story.kinds import FIXED_PRONOUNS, GIFT_WORDS, nature_of
from taletorium.story.plots import Character, Plot, known_names
from taletorium.story.words import mentions

NO_PART = -1

# Misfits, in units of "one kind for a like one".
LACKS_GIFT = 4.5
OTHER_GIFT = 0.3
OTHER_BODY = 0.5
PERSON_FOR_BEAST = 0.7
OTHER_PRONOUN = 3.0
"""For each part with the old pronoun: the more share it, the likelier the recaster is to change the wrong one's."""
OUT_OF_WATER = 2.5
WITHOUT_PART = 6.0
STRANGER = 1.5
DOUBLE = 8.0


@dataclass(frozen=True)
class Role:
    member: Character
    part: int = NO_PART
    gone: bool = False


def settle_cast(cast: Sequence[Character], random: Random) -> list[Character]:
    """Fills in the pronouns that kinds and names imply, and names those whom their kind would not tell apart."""
    settled: list[Character] = []
    for member in cast:
        pronoun = member.pronoun or FIXED_PRONOUNS.get(member.kind.split()[-1]) or _pronoun_of(member.name)
        name = member.name
        if not name and sum(other.kind == member.kind for other in cast) > 1:
            taken = {other.name for other in (*cast, *settled)}
            name = random.choice([n for n, its in known_names().items() if n not in taken and pronoun in ("", its)])
            pronoun = known_names()[name]
        settled.append(Character(member.kind, name, pronoun))
    return settled


def _pronoun_of(name: str) -> str:
    return known_names().get(name) or usual_pronoun(name)


def cast_plot(plot: Plot, cast: Sequence[Character]) -> tuple[list[Role], float]:
    """The first of the cast plays the hero. Someone with no pronoun yet takes their part's."""
    if not cast:
        return [], 0.0
    misfits = [[_misfit(member, part, plot) for part in plot.parts] for member in cast]
    others, parts = range(1, len(cast)), range(1, len(plot.parts))
    filled = min(len(others), len(parts))
    if len(others) > filled:
        choices = [dict(zip(chosen, parts, strict=True)) for chosen in permutations(others, filled)]
    else:
        choices = [dict(zip(others, chosen, strict=True)) for chosen in permutations(parts, filled)]
    part_of = {0: 0} | min(choices, key=lambda choice: sum(misfits[who][part] for who, part in choice.items()))
    roles = [
        Role(replace(member, pronoun=member.pronoun or plot.parts[part_of[who]].pronoun), part_of[who])
        if who in part_of
        else Role(replace(member, pronoun=member.pronoun or ("he", "she")[(plot.id + who) % 2]))
        for who, member in enumerate(cast)
    ]
    misfit = sum(misfits[who][part] for who, part in part_of.items())
    misfit += WITHOUT_PART * (len(others) - filled) + STRANGER * (len(parts) - filled)
    return roles, misfit + DOUBLE * _doubles(plot, roles)


def _misfit(member: Character, part: Character, plot: Plot) -> float:
    sharers = sum(other.pronoun == part.pronoun for other in plot.parts)
    misfit = 0.0 if member.pronoun in ("", part.pronoun) else OTHER_PRONOUN * sharers
    if member.kind == part.kind:
        return misfit
    new, old = nature_of(member.kind), nature_of(part.kind)
    needed = [g for g in old.gifts - new.gifts if not GIFT_WORDS[g] or not GIFT_WORDS[g].isdisjoint(plot.words)]
    misfit += 1 + LACKS_GIFT * len(needed) + OTHER_GIFT * len(old.gifts ^ new.gifts)
    misfit += OTHER_BODY * (new.body != old.body) + PERSON_FOR_BEAST * (
        (new.body == "person") != (old.body == "person")
    )
    return misfit + OUT_OF_WATER * ("sea" in new.gifts and "swimming" not in old.gifts)


def _doubles(plot: Plot, roles: Sequence[Role]) -> int:
    """How many of the cast would meet a stranger of their own name or kind."""
    replaced = {word for role in roles if role.part != NO_PART for word in _words_for(plot.parts[role.part])}
    return sum(word not in replaced and mentions(plot.text, word) for role in roles for word in _words_for(role.member))


def _words_for(character: Character) -> set[str]:
    return {character.word, character.kind}
