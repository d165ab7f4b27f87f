"""From any noun to a doodle category and a layout word. The tables answer first, and the encoders for the rest."""

from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from taletorium.mapping.clip import ClipEncoder
from taletorium.mapping.nearest import NearestNoun, is_creature
from taletorium.mapping.tables import ANCHORS, DOODLES, SECOND_SENSES, plain
from taletorium.mapping.vectors import NOUN, WEIGHTS, WordVectors
from taletorium.shared.catalogue import PERSON, PLACEHOLDER, figure_category
from taletorium.shared.encoders import sentence_encoder
from taletorium.shared.layout_words import ANY_WORD, LAYOUT_WORDS
from taletorium.shared.lexicon import NounClass, is_noun, noun_class, senses, singular

NEAR_ENOUGH = 0.37
NEARER_THAN_ITS_KIND = 0.6
NEAR_ENOUGH_TO_PLACE = 0.36
SECOND_SENSE_LEAD = 0.1
MISSPELT = 0.8
CACHED = 8192


class MappedNoun(NamedTuple):
    category: str
    layout_word: str


def listed_category(kind: str) -> str | None:
    """What the tables say, reading a compound by its head unless it is a creature of its own, like "sea lion"."""
    words = kind.split()
    for ending in (" ".join(words[start:]) for start in range(len(words))):
        if found := DOODLES.get(ending) or figure_category(ending):
            return found
        if is_noun(ending) and is_creature(ending):
            return None
        if not is_noun(ending) and (found := DOODLES.get(singular(ending)) or figure_category(singular(ending))):
            return found
    return None


class NounMapper:
    def __init__(self, clip: ClipEncoder, weights: Path = WEIGHTS) -> None:
        self._vectors = WordVectors(NOUN, clip, weights)
        drawn_as = {noun: noun if DOODLES[noun] == PLACEHOLDER else plain(DOODLES[noun]) for noun in ANCHORS}
        self._anchors = NearestNoun({noun: is_creature(drawn) for noun, drawn in drawn_as.items()}, self._vectors)
        self._layout_words = NearestNoun({word: is_creature(word) for word in LAYOUT_WORDS}, self._vectors)
        self._map_kind = lru_cache(CACHED)(self._map_afresh)

    def map(self, kind: str, sentence: str = "") -> MappedNoun:
        kind = plain(kind)
        if sentence and (sense := SECOND_SENSES.get(kind)):
            said, rare, usual = sentence_encoder().encode([sentence, sense.rare, sense.usual])
            if said @ (rare - usual) > SECOND_SENSE_LEAD:
                return self._map_kind(sense.category)
        return self._map_kind(kind)

    def _map_afresh(self, kind: str) -> MappedNoun:
        category = listed_category(kind) or self._nearest_category(kind)
        return MappedNoun(category, self._layout_word(kind, category))

    def _nearest_category(self, kind: str) -> str:
        if noun_class(kind) == NounClass.PERSON:
            return PERSON
        if not senses(kind) and (spelt := get_close_matches(kind, DOODLES, 1, MISSPELT)):
            return DOODLES[spelt[0]]
        match = self._anchors.find(kind, self._vectors.of(kind))
        # A plain bird is never the wrong animal, so a flamingo must be much nearer to be chosen over it.
        enough = NEARER_THAN_ITS_KIND if match.kind_of and is_creature(kind) else NEAR_ENOUGH
        if noun := match.noun if match.score >= enough else match.kind_of:
            return DOODLES[noun]
        return PERSON if noun_class(kind) == NounClass.CREATURE else PLACEHOLDER

    def _layout_word(self, kind: str, category: str) -> str:
        if category == PERSON:
            return PERSON
        noun = plain(category) if is_creature(category) else kind
        match = self._layout_words.find(noun, self._vectors.of(noun))
        return match.noun if match.score >= NEAR_ENOUGH_TO_PLACE or is_creature(noun) else ANY_WORD
