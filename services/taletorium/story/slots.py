"""The words of a title that can fill an open plot's slot, and the classes of slot that they suit."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from taletorium.shared.lexicon import NounClass, hypernyms, is_noun, noun_class, singular
from taletorium.story.words import MEASURES, plural

_TABLE = tomllib.loads((Path(__file__).parent / "data/slots.toml").read_text(encoding="utf-8"))
NOUNS, _HYPERNYMS = (
    {name: [word.replace("_", " ") for word in words.split()] for name, words in _TABLE[table].items()}
    for table in ("nouns", "hypernyms")
)
_NO_ARTICLE = frozenset(_TABLE["no_article"].split())
SLOT_CLASSES = frozenset([*NOUNS, "anything", "title", "deed"])
_NOUN_CLASSES = [name for name in NOUNS if name not in ("colour", "action")]

# What it costs, beside a title's likeness to a plot's, to put a noun in the slot of another class.
ANYTHING = 0.05
STRETCHES = {
    "wear": {"thing": 0.06},
    "food": {"thing": 0.18},
    "plant": {"thing": 0.25},
    "house": {"place": 0.2},
    "place": {"house": 0.25},
    "furniture": {"thing": 0.3},
    "ride": {"furniture": 0.2},
    "unknown": {"thing": 0.25},
}


@dataclass(frozen=True)
class Filler:
    one: str
    many: str
    classes: dict[str, float]
    """The slots that it can fill, each with what the stretch costs."""


def can_fill(word: str) -> bool:
    """Whether it is a noun that can take "a" or "the". One that WordNet lacks must not look like another word."""
    if word in _NO_ARTICLE or word.isdigit():
        return False
    return (
        _is_listed(_singular(word)) or is_noun(_singular(word)) or not word.endswith(("ed", "ing", "y", "est", "ful"))
    )


def noun_filler(before: str, noun: str, after: str = "") -> Filler:
    """For "purple socks", "soup" or "box of dreams": the words before the noun, the noun, and those after it."""
    before = re.sub(r"^(?:great|best)\b ?", "", before).replace("biggest", "big")  # a slot stands after "a"
    one = noun if noun in MEASURES or _is_listed(noun) or (is_noun(noun) and noun.endswith("us")) else _singular(noun)
    found = _class_of(f"{before.rpartition(' ')[2]} {one}".strip(), one)
    classes = {"anything": ANYTHING} | STRETCHES.get(found, {}) | {found: 0.0}
    whole = f"{before} {one} {after}".strip()
    if measure := MEASURES.get(f"{before} {one}") or MEASURES.get(one):
        return Filler(f"{measure} of {whole}", whole, classes)
    return Filler(whole, f"{before} {plural(one)} {after}".strip(), classes)


def plain_filler(words: str, slot_class: str) -> Filler:
    return Filler(words, words, {slot_class: 0.0})


def is_one_noun(words: str) -> bool:
    """As "ice cream" and "hot chocolate" are."""
    return _is_listed(_singular(words)) or words in MEASURES


def is_thing(word: str) -> bool:
    found = noun_class(_singular(word))
    return _is_listed(_singular(word)) or bool(found and found.is_drawable)


def _singular(word: str) -> str:
    """WordNet lacks some listed nouns, such as "welly"."""
    return word[:-3] + "y" if word.endswith("ies") and _is_listed(word[:-3] + "y") else singular(word)


def _is_listed(noun: str) -> bool:
    return any(noun in NOUNS[name] for name in _NOUN_CLASSES)


def _class_of(compound: str, noun: str) -> str:
    if listed := [name for word in (compound, noun) for name in _NOUN_CLASSES if word in NOUNS[name]]:
        return str(listed[0])
    found = noun_class(compound)
    if found and found.is_being:
        return "being"
    wider = [name for hypernym in hypernyms(compound) for name, words in _HYPERNYMS.items() if hypernym in words]
    if wider or found is NounClass.ARTIFACT:
        return next(iter(wider), "thing")
    return "idea" if found and not found.is_drawable else "unknown"
