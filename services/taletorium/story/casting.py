"""Chooses who plays which part of a plot, and says how badly they fit."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from taletorium.shared.given_names import usual_pronoun
from taletorium.shared.roster import ROSTER
from taletorium.story.kinds import FIXED_PRONOUNS, nature_of, unmet_needs
from taletorium.story.plots import Character, Plot, known_names

NO_PART = -1
OPPOSITE = {"he": "she", "she": "he"}

# What each misfit costs, beside a title's likeness to a plot's.
UNMET_NEED = 0.4
DOUBLE = 0.3
"""For someone else in the plot who goes by the same word."""
KINSMAN = 0.08
"""For someone else of a named member's kind."""
IN_THE_CHORUS = 0.08
"""For one of the cast who has no part though a part is free, or in a plot that has no lines for a chorus."""
OTHER_KIND = 0.02
OTHER_PRONOUN = 0.04
"""For each part with the old pronoun: the more share it, the likelier the recaster is to change the wrong one's."""
STRANGER = 0.02


@dataclass(frozen=True)
class Role:
    member: Character
    part: int = NO_PART
    gone: bool = False
    is_guest: bool = False
    keywords: tuple[str, ...] = ()


def settle_cast(cast: Sequence[Character], random: Random) -> list[Character]:
    """Fills in the pronouns that kinds and names imply, and names those whom their kind would not tell apart."""
    settled: list[Character] = []
    for member in cast:
        pronoun, name = _implied_pronoun(member), member.name
        if not name and sum(other.kind == member.kind for other in cast) > 1:
            taken = {other.name for other in (*cast, *settled)}
            name = random.choice([n for n, its in known_names().items() if n not in taken and pronoun in ("", its)])
            pronoun = known_names()[name]
        settled.append(replace(member, name=name, pronoun=pronoun))
    return settled


def _implied_pronoun(member: Character) -> str:
    by_name = known_names().get(member.name) or usual_pronoun(member.name)
    return member.pronoun or FIXED_PRONOUNS.get(member.kind.split()[-1]) or by_name


def assign_parts(plot: Plot, cast: Sequence[Character], titled: Mapping[int, int]) -> tuple[dict[int, int], float]:
    """The part of each who has one, by their place in the cast. `titled` has those that the title settles."""
    part_of = dict(titled)
    if cast and 0 not in part_of and 0 not in part_of.values():
        part_of[0] = 0
    pairs = [(who, part) for who in range(len(cast)) for part in range(len(plot.parts))]
    misfits = {(who, part): _misfit(cast[who], plot, part) for who, part in pairs}
    for who, part in sorted(pairs, key=lambda pair: (pair[0] > 0, misfits[pair])):
        if who not in part_of and part not in part_of.values() and (who == 0 or misfits[who, part] < UNMET_NEED):
            part_of[who] = part
    idle, free = len(cast) - len(part_of), len(plot.parts) - len(part_of)
    misfit = sum(misfits[pair] for pair in part_of.items()) + UNMET_NEED * (bool(cast) and 0 not in part_of)
    misfit += IN_THE_CHORUS * (min(idle, free) if plot.is_open else idle) + STRANGER * free
    replaced = {word for part in part_of.values() for word in _words_for(plot.parts[part])}
    doubles = [
        DOUBLE if word == member.word else KINSMAN
        for member in cast
        for word in _words_for(member) - replaced
        if plot.uses(word)
    ]
    return part_of, misfit + sum(doubles)


def roles_for(plot: Plot, cast: Sequence[Character], part_of: Mapping[int, int]) -> list[Role]:
    """Settles each pronoun. The two parts of an open plot get different ones if they can, which is easier to follow."""
    members = [replace(member, pronoun=_implied_pronoun(member)) for member in cast]
    roles = []
    for who, member in enumerate(members):
        part = part_of.get(who, NO_PART)
        beside = [OPPOSITE[members[other].pronoun] for other in part_of if members[other].pronoun]
        free_choice = next(iter(beside), ("he", "she")[(plot.id + who) % 2])
        usual = plot.parts[part].pronoun if part != NO_PART and not plot.is_open else free_choice
        members[who] = replace(member, pronoun=member.pronoun or usual)
        roles.append(Role(members[who], part))
    return roles


def guest_for(plot: Plot, part: int, roles: Sequence[Role], avoided: Collection[str], random: Random) -> Role | None:
    """One of the roster who can play the part, and is like nobody else in the tale."""
    taken = {*avoided, *(role.member.kind for role in roles)}
    able = [
        kind
        for kind in ROSTER
        if kind not in taken and not plot.uses(kind) and not unmet_needs(kind, plot.needs[part], plot.parts[part].kind)
    ]
    plain = [kind for kind in able if "animal" in nature_of(kind).gifts and "bulk" not in nature_of(kind).gifts]
    if not able:
        return None
    kind, beside = random.choice(plain or able), [role.member.pronoun for role in roles if role.part != NO_PART]
    usual = OPPOSITE[beside[0]] if beside and plot.is_open else plot.parts[part].pronoun
    return Role(Character(kind, pronoun=FIXED_PRONOUNS.get(kind, usual)), part, is_guest=True)


def can_play(member: Character, plot: Plot, part: int) -> bool:
    return _misfit(member, plot, part) < UNMET_NEED


def _misfit(member: Character, plot: Plot, part: int) -> float:
    own = plot.parts[part]
    misfit = UNMET_NEED * unmet_needs(member.kind, plot.needs[part], own.kind)
    if plot.is_open:
        return misfit
    sharers = sum(other.pronoun == own.pronoun for other in plot.parts)
    misfit += OTHER_PRONOUN * sharers * (_implied_pronoun(member) not in ("", own.pronoun))
    return misfit + OTHER_KIND * (member.kind != own.kind)


def _words_for(character: Character) -> set[str]:
    return {character.word, character.kind} - {""}
