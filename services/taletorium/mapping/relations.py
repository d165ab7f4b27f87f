"""From a story's relation ("sit on", "hold", "fly over") to one of the layout's."""

from functools import lru_cache
from pathlib import Path

from taletorium.mapping.tables import PHRASES, PREPOSITIONS, VERBS, plain
from taletorium.mapping.vectors import VERB, WEIGHTS, WordVectors
from taletorium.shared.clip import ClipEncoder
from taletorium.shared.layout_words import ANY_RELATION

NEAR_ENOUGH = 0.4
CACHED = 4096
PARTICLES = ("up", "down", "out", "off", "back", "away")


class RelationMapper:
    def __init__(self, clip: ClipEncoder, weights: Path = WEIGHTS) -> None:
        self._vectors = WordVectors(VERB, clip, weights)
        self._verbs = self._vectors.stack(list(VERBS))
        self.map = lru_cache(CACHED)(self._map_afresh)

    def _map_afresh(self, relation: str) -> str:
        phrase = plain(relation)
        if phrase in PHRASES:
            return PHRASES[phrase]
        words = phrase.split()
        for ending in (" ".join(words[start:]) for start in range(len(words))):
            if ending in PREPOSITIONS:
                return PREPOSITIONS[ending]
        if len(words) > 1 and words[-1] in PARTICLES:
            return self.map(" ".join(word for word in words if word not in PARTICLES))
        score, best = (self._verbs @ self._vectors.of(phrase)).max(0)
        return list(VERBS.values())[int(best)] if phrase and score >= NEAR_ENOUGH else ANY_RELATION
