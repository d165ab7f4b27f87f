"""What a noun is, from WordNet 3.0. `scripts/build_lexicon.py` builds the table.

Nouns are lower-case. A compound that WordNet lacks is read by its longest known ending: "picnic rug" as "rug".
"""

import json
import lzma
import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path

TABLE = Path(__file__).parent / "data" / "wordnet.json.xz"
_PLURAL_ENDINGS = (("s", ""), ("ies", "y"), ("es", ""), ("men", "man"))


class NounClass(StrEnum):
    PERSON = "person"
    CREATURE = "creature"  # an imaginary being: a fairy, a dragon
    ANIMAL = "animal"
    PLANT = "plant"
    FOOD = "food"
    ARTIFACT = "artifact"  # also buildings
    NATURAL = "natural"  # a stone, a river, the moon
    LOCATION = "location"  # a town, a corner, the north
    PHENOMENON = "phenomenon"  # rain, light
    BODY_PART = "body part"
    SUBSTANCE = "substance"
    GROUP = "group"
    TIME = "time"
    ABSTRACT = "abstract"

    @property
    def is_being(self) -> bool:
        return self in (NounClass.PERSON, NounClass.CREATURE, NounClass.ANIMAL)

    @property
    def is_drawable(self) -> bool:
        return self.is_being or self in (NounClass.PLANT, NounClass.FOOD, NounClass.ARTIFACT, NounClass.NATURAL)


@dataclass(frozen=True)
class Sense:
    noun_class: NounClass
    # The sense's own usual name, then ever wider ones: ("hare", "leporid", "lagomorph", ... "animal", ... "entity").
    hypernyms: tuple[str, ...]


@dataclass(frozen=True)
class _Table:
    names: list[str]
    parents: list[int]
    classes: list[int]
    words: dict[str, list[int]]
    singulars: dict[str, str]


def is_noun(noun: str) -> bool:
    """Whether WordNet has exactly this common noun."""
    return noun in _table().words


def singular(noun: str) -> str:
    """The singular of a plural, and any other word unchanged. "Glasses" gives "glass", so ask only about plurals."""
    table = _table()
    guesses = [noun.removesuffix(ending) + stem for ending, stem in _PLURAL_ENDINGS if noun.endswith(ending)]
    known = (guess for guess in guesses if guess in table.words and not noun.endswith("ss"))
    return table.singulars.get(noun) or next(known, noun)


@lru_cache(maxsize=8192)
def senses(noun: str) -> tuple[Sense, ...]:
    """The noun's senses, the likeliest in a tale first; none for an unknown word."""
    words = noun.split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    known = next((form for ending in endings for form in (ending, singular(ending)) if is_noun(form)), None)
    if known is None:
        return ()
    found = [_sense(number) for number in _table().words[known]]
    meant = _tale_senses().get(known)
    return tuple(sorted(found, key=lambda sense: meant != sense.noun_class and meant not in sense.hypernyms))


def noun_class(noun: str) -> NounClass | None:
    """The class of the likeliest sense: ANIMAL for "mole"."""
    return next((sense.noun_class for sense in senses(noun)), None)


def hypernyms(noun: str) -> tuple[str, ...]:
    """The chain of the likeliest sense, nearest first."""
    return next((sense.hypernyms for sense in senses(noun)), ())


def _sense(number: int) -> Sense:
    table = _table()
    found_class = list(NounClass)[table.classes[number]]
    chain = []
    while number >= 0:
        chain.append(table.names[number])
        number = table.parents[number]
    return Sense(found_class, tuple(chain))


@cache
def _table() -> _Table:
    return _Table(**json.loads(lzma.decompress(TABLE.read_bytes())))


@cache
def _tale_senses() -> dict[str, str]:
    groups = tomllib.loads(TABLE.with_name("tale_senses.toml").read_text(encoding="utf-8"))
    return {noun: meant for meant, nouns in groups.items() for noun in nouns}
