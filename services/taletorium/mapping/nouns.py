"""From any noun to a doodle and a layout word. The tables answer first, and WordNet and the encoders for the rest."""

from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from taletorium.mapping.listed import figure_in_full, listed_doodle, person_doodle, wider_doodles
from taletorium.mapping.nearest import NearestNoun, is_creature
from taletorium.mapping.senses import SenseFinder
from taletorium.mapping.tables import ANCHORS, DOODLES, plain
from taletorium.mapping.vectors import NOUN, WEIGHTS, WordVectors
from taletorium.shared.catalogue import FIGURE_CATEGORIES, PERSON, PLACEHOLDER, built_as, figure_of
from taletorium.shared.clip import ClipEncoder
from taletorium.shared.layout_words import ANY_WORD, LAYOUT_WORDS
from taletorium.shared.lexicon import NounClass, noun_class, senses

NEAR_ENOUGH, NEAR_ENOUGH_AN_ANIMAL = 0.41, 0.53
NEARER_THAN_ITS_KIND = 0.6
CLOSE_KIND = 1  # steps up WordNet
CLOSE_KIN = 0.5
NEAR_ENOUGH_TO_PLACE = 0.36
MISSPELT = 0.8
CACHED = 8192


class MappedNoun(NamedTuple):
    category: str
    layout_word: str
    drawn_as: str


class NounMapper:
    def __init__(self, clip: ClipEncoder, weights: Path = WEIGHTS) -> None:
        self._vectors = WordVectors(NOUN, clip, weights)
        # A figure that is newer than the shipped vectors is found by its name alone.
        anchors = {noun: _is_alive(noun) for noun in sorted({*ANCHORS} & {*self._vectors.words}) if not _is_human(noun)}
        self._anchors = NearestNoun(anchors, self._vectors)
        self._layout_words = NearestNoun({word: is_creature(word) for word in LAYOUT_WORDS}, self._vectors)
        self._senses = SenseFinder()
        self._doodle_for = lru_cache(CACHED)(lambda kind: listed_doodle(kind) or self.unlisted_doodle(kind))
        self._layout_word = lru_cache(CACHED)(self._nearest_layout_word)

    def map(self, kind: str, sentence: str = "", is_character: bool = False) -> MappedNoun:
        kind = plain(kind)
        doodle = self.doodle(kind, sentence, is_character)
        category = FIGURE_CATEGORIES.get(doodle, doodle)
        is_named_by_its_kind = built_as(kind, category) == built_as(doodle, category)
        return MappedNoun(category, self._layout_word(plain(doodle), category), "" if is_named_by_its_kind else doodle)

    def doodle(self, kind: str, sentence: str = "", is_character: bool = False) -> str:
        """A figure, a category or the placeholder."""
        in_full = None if is_character else figure_in_full(kind, sentence)
        return in_full or self._senses.second_doodle(kind, sentence, is_character) or self._doodle_for(kind)

    def unlisted_doodle(self, kind: str) -> str:
        if noun_class(kind) == NounClass.PERSON:
            return person_doodle(kind)
        if not senses(kind) and (spelt := get_close_matches(kind, DOODLES, 1, MISSPELT)):
            return DOODLES[spelt[0]]
        match = self._anchors.find(kind, self._vectors.of(kind))
        steps, wider = next(wider_doodles(kind), (0, None))
        # A plain bird is never the wrong animal, so a flamingo must be much nearer to be chosen over it.
        if wider and (steps <= CLOSE_KIND or is_creature(kind)) and match.score < NEARER_THAN_ITS_KIND:
            return wider
        is_wrong_animal = noun_class(kind) == NounClass.ANIMAL and (
            match.kinship < CLOSE_KIN or match.score < NEAR_ENOUGH_AN_ANIMAL
        )
        if match.score >= NEAR_ENOUGH and not is_wrong_animal:
            return DOODLES[match.noun]
        is_imaginary = any(sense.noun_class == NounClass.CREATURE for sense in senses(kind)) and is_creature(kind)
        return wider or ("monster" if is_imaginary else PLACEHOLDER)

    def _nearest_layout_word(self, doodle: str, category: str) -> str:
        if category == PERSON or doodle == PLACEHOLDER:
            return PERSON if category == PERSON else ANY_WORD
        noun = plain(category) if is_creature(category) else doodle
        match = self._layout_words.find(noun, self._vectors.of(noun))
        return match.noun if match.score >= NEAR_ENOUGH_TO_PLACE or is_creature(noun) else ANY_WORD


def _is_human(anchor: str) -> bool:
    return noun_class(anchor) == NounClass.PERSON and FIGURE_CATEGORIES.get(DOODLES[anchor], DOODLES[anchor]) == PERSON


def _is_alive(anchor: str) -> bool:
    doodle = DOODLES[anchor]
    return is_creature(anchor) if doodle == PLACEHOLDER else bool(figure_of(doodle)) or is_creature(plain(doodle))
