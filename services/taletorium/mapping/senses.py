"""Tells from its sentence whether a noun has its second sense: a bat to hit with, a crane that lifts."""

import re

from taletorium.mapping.tables import SECOND_SENSES
from taletorium.shared.catalogue import PERSON, figure_of
from taletorium.shared.encoders import sentence_encoder
from taletorium.shared.lexicon import NounClass, noun_class

CONTEXT = 120  # characters on either side: an encoder reads only the start of a long text
LEAD = 0.06
# An encoder hears the topic, and not who does what. An animal is seldom somebody's, and a thing seldom acts.
GRAMMAR = {r".*\b(?:his|her|my|your|their) (?:\w+ )?": 0.05, r"(?:the|a) (?:\w+ )?": -0.08}


class SenseFinder:
    def __init__(self) -> None:
        encode = sentence_encoder().encode
        self._glosses = {noun: encode([sense.rare, sense.usual]) for noun, sense in SECOND_SENSES.items()}

    def second_doodle(self, kind: str, sentence: str, is_character: bool) -> str | None:
        """No sentence makes a character a thing: Bertie the bat may love baseball."""
        sense = SECOND_SENSES.get(kind)
        if not (sentence and sense) or (is_character and sense.doodle != PERSON and not figure_of(sense.doodle)):
            return None
        found = re.search(rf"\b{kind}s?\b", sentence, re.IGNORECASE)
        start = found.start() if found else 0
        before = sentence[max(start - CONTEXT, 0) : start].rpartition(". ")[2]
        after = sentence[start : start + CONTEXT].partition(". ")[0]
        if sense.needs and not re.search(rf"\b(?:{'|'.join(sense.needs.split())})", before + after, re.IGNORECASE):
            return None
        rare, usual = (self._glosses[kind] @ sentence_encoder().encode([before + after])[0]).tolist()
        if noun_class(kind) == NounClass.ANIMAL:
            rare += sum(weight for form, weight in GRAMMAR.items() if re.fullmatch(form, before.lower()))
        return sense.doodle if rare - usual > LEAD else None
