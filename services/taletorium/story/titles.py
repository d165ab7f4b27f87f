"""The ways to read a title: whom it names, what could fill a plot's slot, where it happens, and what is left.

"The Dragon's Lost Sock" reads, among others, as the dragon + "lost" + the filler "sock". A plot's title reads in one
way, and the two are compared by what is left.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, pairwise

from taletorium.shared.catalogue import figure_of
from taletorium.shared.colors import COLORS
from taletorium.shared.given_names import usual_pronoun
from taletorium.shared.lexicon import NounClass, is_noun, noun_class, singular
from taletorium.story.plots import Character, Plot
from taletorium.story.slots import Filler, can_fill, is_one_noun, noun_filler, plain_filler
from taletorium.story.words import STOP_WORDS, plural

MOST_WORDS = 14
MOST_READINGS = 96
MOST_MODIFIERS = 2

# What a reading costs, beside its likeness to a plot's title. A plot written for the very words is best.
SLOT = 0.1
PLAIN_MODIFIER = 0.06
"""For a colour or a size that is only carried along: a purple sock is purple enough in any plot."""
MODIFIER = 0.2
TRAIT = 1.6
"""A word for a character that the plot makes nothing of costs so many times more than one for a thing."""
PLACE = 0.1
PLACE_ALONE = 0.2
"""A title that says only where it happens is better served by a plot about that place."""
DEED = 0.32
WHOLE_TITLE = 0.62
EPITHET = 0.12
GUEST = 0.04

PLAIN_MODIFIERS = frozenset(
    [*COLORS, *"little big small old new spotty stripy wooden special great biggest best".split()]
)
PASSING_STATES = frozenset("lost missing stolen hidden broken sunken runaway stuck fallen".split())
"""A plot must be about these: it cannot go on calling a book that is found "the missing book"."""
DESCRIBING_CREATURES = frozenset("giant baby super monster".split())
"""Before another word, these describe it: "The Giant Pumpkin" has no giant."""
NUMBERS = frozenset("two three four five six seven eight nine ten".split())
SILENT = frozenset("the a an and s who that my our his her their very ever story tale".split())
PLACE_WORDS = frozenset("on in at under inside".split())
POSSESSIVES = {"his": "he", "her": "she"}
BEFORE_AN_ACTION = frozenset(["to", "not"])
CONTRACTIONS = {
    r"\bcan'?t\b|\bcannot\b": "could not",
    r"\bwon't\b": "would not",
    r"(?<=could|would)n'?t\b|n't\b": " not",
}

Word = str | int
"""A lower-case word, or the place in the cast of someone who is named."""


@dataclass(frozen=True)
class Reading:
    words: tuple[Word, ...]
    cast: tuple[Character, ...]
    """The children's, and then any creature that only the title names."""
    filler: Filler | None = None
    where: str = ""
    cost: float = 0.0

    @property
    def titled(self) -> list[int]:
        return list(dict.fromkeys(word for word in self.words if isinstance(word, int)))

    @property
    def described(self) -> list[int]:
        return [who for word, who in pairwise(self.words) if isinstance(who, int) and _is_content(word)] * (
            "and" in self.words
        )

    @property
    def rest(self) -> str:
        return " ".join(word for word in self.words if isinstance(word, str) and word not in SILENT)

    def cut(self, start: int, end: int, cost: float, *instead: Word) -> "Reading":
        return replace(self, words=(*self.words[:start], *instead, *self.words[end:]), cost=self.cost + cost)


def plot_readings(plot: Plot) -> list[Reading]:
    return [Reading(_with_cast(_words(re.sub(r"\{xs?\}", "", title)), plot.parts), plot.parts) for title in plot.titles]


def readings(title: str, cast: Sequence[Character]) -> list[Reading]:
    plain = _with_given_name(Reading(_with_cast(_words(title)[:MOST_WORDS], cast), tuple(cast)))
    found = (
        reading
        for titled in (plain, *_without_epithets(plain))
        for peopled in map(_with_pronoun, (titled, *_with_creatures(titled)))
        for described in (peopled, *_with_traits(peopled))
        for placed in (described, *_with_place(described))
        for reading in (placed, *_with_noun(placed), *_with_colour(placed), *_with_action(placed))
    )
    whole = Reading((), plain.cast, plain_filler(title.replace('"', "'"), "title"), cost=WHOLE_TITLE)
    deeds = (deed for peopled in (plain, *_with_creatures(plain)) for deed in _with_deed(_with_pronoun(peopled), title))
    return [*islice(found, MOST_READINGS), *deeds, *([whole] if title else [])]


@lru_cache(maxsize=2048)  # the same few names and kinds come up in every plot
def _words(title: str) -> list[str]:
    text = title.lower().replace("’", "'")
    for short, long in CONTRACTIONS.items():
        text = re.sub(short, long, text)
    return re.findall(r"[^\W_]+", text)


def _with_cast(words: list[str], cast: Sequence[Character]) -> tuple[Word, ...]:
    """ "Pip the Owl", "Queen Ada" and "the Owls" each become one number."""
    marked: list[Word] = list(words)
    forms = [(member.name, who) for who, member in enumerate(cast) if member.name]
    kinds = [(member.kind, who) for who, member in enumerate(cast) if member.kind]
    named_first = sorted(kinds, key=lambda form: not set(_words(cast[form[1]].name)) & set(words))
    forms += [(form, who) for kind, who in named_first for form in (kind, plural(kind), kind.split()[-1])]
    for form, who in forms:
        wanted = _words(form)
        for start in reversed(range(len(marked) if wanted else 0)):
            if marked[start : start + len(wanted)] == wanted:
                marked[start : start + len(wanted)] = [who]
    return tuple(marked)


def _with_given_name(reading: Reading) -> Reading:
    """In "Lily's Big Day", a hero with no name is Lily."""
    if not reading.cast or reading.cast[0].name or not reading.words:
        return reading
    hero, (first, *others) = reading.cast[0], reading.words
    if not (isinstance(first, str) and first not in STOP_WORDS and usual_pronoun(first)):
        return reading
    if hero.pronoun not in ("", usual_pronoun(first)) or (noun_class(first) and others[:1] not in (["s"], ["and"])):
        return reading
    named = replace(hero, name=first.title(), pronoun=usual_pronoun(first))
    return replace(reading.cut(0, 1, 0, 0), cast=(named, *reading.cast[1:]))


def _with_pronoun(reading: Reading) -> Reading:
    """In "How the Zebra Got Her Stripes", the zebra is a she."""
    pronouns = [POSSESSIVES[str(word)] for word in reading.words if word in POSSESSIVES]
    if not (pronouns and reading.titled):
        return reading
    cast, who = list(reading.cast), reading.titled[0]
    cast[who] = replace(cast[who], pronoun=cast[who].pronoun or pronouns[0])
    return replace(reading, cast=tuple(cast))


def _with_deed(reading: Reading, title: str) -> Iterator[Reading]:
    """ "The Dragon Who Sneezed Bubbles", for a plot that takes any deed in the past tense."""
    title = re.sub(r"(?i)^(?!.* (?:who|that) )(.*?) with (?=(?:no|an?|one|two|three|too) )", r"\1 who had ", title)
    title = re.sub(r"(?i)^(?!.* (?:who|that) )(.*?) with the (?=[^aeiou].*[^s]$)", r"\1 who had a ", title)
    found = re.search(r"(?i)\b(?:who|that) ((?:was\b|\S*[^s\s](?!\S)).*?)[.!?]*$", title.replace('"', "'"))
    before = reading.words[: next((at for at, word in enumerate(reading.words) if word in ("who", "that", "with")), 0)]
    if found and before and isinstance(before[-1], int) and set(before[:-1]) <= {"the", "a", "little"}:
        names = {word.lower(): word for member in reading.cast for word in member.name.split()}
        deed = " ".join(names.get(word, word) for word in found[1].lower().split())
        yield replace(reading, words=before[-1:], filler=plain_filler(deed, "deed"), cost=reading.cost + DEED)


def _without_epithets(reading: Reading) -> Iterator[Reading]:
    """ "Captain Bob", "the Frog Prince" and "Three Kittens" each mean only someone of the cast."""
    epithets = [at for at, word in enumerate(reading.words) if _is_epithet(reading.words, at)]
    if epithets:
        cast = list(reading.cast)
        for word, who in (reading.words[at : at + 2] for at in epithets if at + 1 < len(reading.words)):
            if isinstance(who, int) and word not in NUMBERS and not cast[who].name:
                cast[who] = replace(cast[who], trait=str(word))  # "the queen bee"
        words = tuple(word for at, word in enumerate(reading.words) if at not in epithets)
        yield replace(reading, words=words, cast=tuple(cast), cost=reading.cost + EPITHET)


def _is_epithet(words: tuple[Word, ...], at: int) -> bool:
    word, beside = words[at], (*words[max(0, at - 1) : at], *words[at + 1 : at + 2])
    if word in NUMBERS:
        return any(isinstance(other, int) for other in words[at + 1 : at + 3])
    return _is_content(word) and _is_creature(str(word)) and any(isinstance(other, int) for other in beside)


def _with_creatures(reading: Reading) -> Iterator[Reading]:
    """In "The Grumpy Troll", a troll whom the cast lacks comes as a guest."""
    for at, word in enumerate(reading.words):
        if not (_is_content(word) and _is_creature(singular(str(word)))) or _is_epithet(reading.words, at):
            continue
        following = next(iter(reading.words[at + 1 :]), "the")
        if word in DESCRIBING_CREATURES and _is_content(following) and is_noun(singular(str(following))):
            continue
        if reading.words[at - 1 : at] == ("the",) and at > 1 and isinstance(reading.words[at - 2], int):
            continue  # "Pip the Chef" is one person
        is_compound = at > 0 and _is_content(reading.words[at - 1]) and is_noun(f"{reading.words[at - 1]} {word}")
        start = at - is_compound
        guest = Character(" ".join([*map(str, reading.words[start:at]), singular(str(word))]))
        peopled = replace(reading.cut(start, at + 1, GUEST, len(reading.cast)), cast=(*reading.cast, guest))
        yield peopled
        if len(peopled.titled) < 2:
            yield from _with_creatures(peopled)


def _is_creature(noun: str) -> bool:
    found = noun_class(noun)
    is_worker = found is NounClass.PERSON and bool(re.search(r"(?:er|or|ist|ian|man)$", noun))
    return bool(figure_of(noun)) or found in (NounClass.ANIMAL, NounClass.CREATURE) or is_worker


def _with_traits(reading: Reading) -> Iterator[Reading]:
    """In "The Purple Dragon", any plot will do if the dragon is said to be purple."""
    for at, who in enumerate(reading.words):
        if isinstance(who, int) and reading.words[:1] != (who,):
            for start, modifiers in islice(_modifiers(reading.words, at), 1, None):
                is_verb = start > 0 and modifiers[0].endswith("s")  # as in "Pip Meets Bo"
                if not is_verb and not any(_is_epithet(reading.words, each) for each in range(start, at)):
                    cast = list(reading.cast)
                    cast[who] = replace(cast[who], trait=" ".join(modifiers))
                    yield replace(reading.cut(start, at, TRAIT * _cost(modifiers)), cast=tuple(cast))


def _with_place(reading: Reading) -> Iterator[Reading]:
    """ "A Picnic on the Moon"."""
    for at, word in enumerate(reading.words[1:], 1):
        *place, noun = map(str, reading.words[at:])
        is_plain = word in PLACE_WORDS and all(map(_is_content, [*reading.words[at + 2 :], reading.words[-1]]))
        is_plain = is_plain and all(isinstance(other, str) for other in reading.words[at:])
        if is_plain and {"place", "house", "sky", "ride"} & {*noun_filler("", noun).classes}:
            where = re.sub(r"\b(?:my|our)\b", "the", " ".join([*place, noun]))
            placed = replace(reading.cut(at, len(reading.words), PLACE), where=where)
            yield placed if placed.rest else replace(placed, cost=placed.cost + PLACE_ALONE)


def _with_noun(reading: Reading) -> Iterator[Reading]:
    words = reading.words
    for at, noun in enumerate(words):
        if not _is_content(noun) or not can_fill(str(noun)):
            continue
        following = next(iter(words[at + 1 :]), "the")
        is_vague = noun in PLAIN_MODIFIERS or {"unknown", "idea"} & {*noun_filler("", str(noun)).classes}
        if isinstance(following, int) or (_is_content(following) and is_vague):  # it describes what follows
            continue
        tails = [words[at + 1 : at + 3]] if words[at + 1 : at + 2] == ("of",) and _is_content(words[-1]) else []
        is_compound = at > 0 and is_one_noun(f"{words[at - 1]} {noun}")
        for start, modifiers in islice(_modifiers(words, at), is_compound, None):
            for tail in [(), *(tail for tail in tails if at + 3 == len(words))]:
                filler = noun_filler(" ".join(modifiers), str(noun), " ".join(map(str, tail)))
                cost = SLOT + _cost(modifiers[: len(modifiers) - is_compound]) + MODIFIER * bool(tail)
                filled = replace(reading.cut(start, at + 1 + len(tail), cost), filler=filler)
                yield from (filled, *_without_preposition(filled))


def _without_preposition(reading: Reading) -> Iterator[Reading]:
    """ "The Fox in Socks" can be any plot about socks."""
    if reading.rest in PLACE_WORDS:
        words = tuple(word for word in reading.words if word != reading.rest)
        yield replace(reading, words=words, cost=reading.cost + PLAIN_MODIFIER)


def _with_colour(reading: Reading) -> Iterator[Reading]:
    for at, word in enumerate(reading.words):
        if word in COLORS:
            yield replace(reading.cut(at, at + 1, SLOT / 2), filler=plain_filler(str(word), "colour"))


def _with_action(reading: Reading) -> Iterator[Reading]:
    """ "The Owl Who Could Not Ride a Bike"."""
    for at, word in enumerate(reading.words[:-1]):
        action = reading.words[at + 1 :]
        is_verb = action[0] not in SILENT and not {"my", "his", "her", "their"} & set(action)
        if word in BEFORE_AN_ACTION and is_verb and all(isinstance(other, str) for other in action):
            filler = plain_filler(" ".join(map(str, action)), "action")
            yield replace(reading.cut(at + 1, len(reading.words), SLOT + PLAIN_MODIFIER), filler=filler)


def _modifiers(words: tuple[Word, ...], at: int) -> Iterator[tuple[int, list[str]]]:
    """Each run of describing words that ends before `at`, the empty one first, with where it starts."""
    for start in range(at, max(at - MOST_MODIFIERS, 0) - 1, -1):
        is_verb = start < at and start > 0 and words[start - 1] in ("who", "that")
        if is_verb or PASSING_STATES & set(words[start:at]) or not all(map(_is_content, words[start:at])):
            return
        yield start, list(map(str, words[start:at]))


def _cost(modifiers: list[str]) -> float:
    return sum(PLAIN_MODIFIER if word in PLAIN_MODIFIERS else MODIFIER for word in modifiers)


def _is_content(word: Word) -> bool:
    return isinstance(word, str) and word not in STOP_WORDS and word not in SILENT
