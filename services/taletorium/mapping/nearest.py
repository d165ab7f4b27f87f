"""Finds the nearest of some candidate nouns, by the encoders and by WordNet."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor

from taletorium.mapping.vectors import WordVectors
from taletorium.shared.lexicon import NounClass, Sense, noun_class, senses

KINSHIP_SHARE = 0.15
Ancestor = tuple[str, ...]  # a whole chain of hypernyms, since one name can stand for several senses


class Match(NamedTuple):
    noun: str
    score: float
    kinship: float


def is_creature(noun: str) -> bool:
    return noun_class(noun) in (NounClass.ANIMAL, NounClass.CREATURE)


def drawn_sense(noun: str, as_creature: bool) -> Sense | None:
    """The likeliest sense that can be seen: "table" as furniture."""
    seen = (sense for sense in senses(noun) if sense.noun_class.is_drawable and sense.noun_class != NounClass.PERSON)
    return next((sense for sense in seen if sense.noun_class.is_being == as_creature), None)


def _ancestors(sense: Sense | None) -> list[Ancestor]:
    """From the widest to the sense itself."""
    chain = sense.hypernyms if sense else ()
    return [chain[start:] for start in reversed(range(len(chain)))]


class NearestNoun:
    def __init__(self, candidates: Mapping[str, bool], vectors: WordVectors) -> None:
        """`candidates` says of each noun whether it is drawn as a creature."""
        self._nouns = list(candidates)
        self._vectors, self._are_creatures = vectors.stack(self._nouns), torch.tensor(list(candidates.values()))
        self._descendants: dict[Ancestor, list[int]] = defaultdict(list)
        for number, (noun, as_creature) in enumerate(candidates.items()):
            for ancestor in _ancestors(drawn_sense(noun, as_creature)):
                self._descendants[ancestor].append(number)

    def find(self, noun: str, vector: Tensor) -> Match:
        """Scores go up to 1. A creature never stands for a thing, and only its next of kin stand for a creature."""
        as_creature = is_creature(noun)
        ancestors = _ancestors(drawn_sense(noun, as_creature))
        kinship = self._kinship(ancestors)
        scores = (1 - KINSHIP_SHARE) * (self._vectors @ vector) + KINSHIP_SHARE * kinship
        if senses(noun):
            scores[self._are_creatures != as_creature] = -1
        if noun_class(noun) == NounClass.ANIMAL:
            scores[kinship < kinship.max()] = -1
        best = int(scores.argmax())
        return Match(self._nouns[best], float(scores[best]), float(kinship[best]))

    def _kinship(self, ancestors: list[Ancestor]) -> Tensor:
        """Resnik's similarity: the fewer candidates share the nearest common ancestor, the more it says."""
        kinship = torch.zeros(len(self._nouns))
        for ancestor in ancestors:
            if kin := self._descendants.get(ancestor):
                kinship[kin] = 1 - math.log(len(kin)) / math.log(len(self._nouns))
        return kinship
