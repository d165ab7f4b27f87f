"""What the tables and WordNet say of a noun, with no encoder."""

import re
from collections.abc import Iterator

from taletorium.mapping.nearest import drawn_sense, is_creature
from taletorium.mapping.tables import BY_NAME_ONLY, DOODLES, PERSON_ENDINGS, YOUNG, plain
from taletorium.shared.catalogue import PERSON, built_as, figure_category, figure_of
from taletorium.shared.lexicon import NounClass, hypernyms, is_noun, noun_class, singular


def listed_doodle(kind: str) -> str | None:
    """A compound is read by its head, unless it is a creature of its own, like "sea lion"."""
    words = kind.split()
    if len(words) > 1 and words[-1] in YOUNG and noun_class(parent := " ".join(words[:-1])) == NounClass.ANIMAL:
        return listed_doodle(parent)
    for ending in (" ".join(words[start:]) for start in range(len(words))):
        for form in (ending,) if is_noun(ending) else (ending, singular(ending)):
            if found := DOODLES.get(form) or built_as(form, figure_category(form) or ""):
                return found
        if is_noun(ending) and is_creature(ending):
            return None
    return None


def figure_in_full(kind: str, sentence: str) -> str | None:
    """The figure that it names together with the word before it: the carpet in "a flying carpet"."""
    found = re.search(rf"\b\w+ {re.escape(kind)}", plain(sentence))
    figure = built_as(found[0], figure_category(found[0]) or "") if found else None
    return figure if figure != built_as(kind, figure_category(kind) or "") and not figure_of(figure or "") else None


def wider_doodles(kind: str) -> Iterator[tuple[int, str]]:
    """The doodles of what it is a kind of, the narrowest first, each with its steps up WordNet: 0 for a synonym."""
    as_creature = is_creature(kind)
    sense = drawn_sense(kind, as_creature)
    for steps, name in enumerate(sense.hypernyms if sense else ()):
        wider = drawn_sense(name, as_creature)
        is_same_sense = sense and wider and wider.hypernyms == sense.hypernyms[steps:]
        if is_same_sense and " " not in name and name not in BY_NAME_ONLY and (doodle := listed_doodle(name)):
            yield steps, doodle


def person_doodle(kind: str) -> str:
    """A marchioness is a woman by WordNet, and a washerwoman by her ending."""
    kinds_of = (doodle for name in hypernyms(kind) if (doodle := listed_doodle(name)))
    by_kind = (doodle for doodle in kinds_of if figure_category(doodle) == PERSON)
    by_ending = (doodle for ending, doodle in PERSON_ENDINGS.items() if kind.endswith(ending))
    return next(by_ending, None) or next(by_kind, PERSON)
