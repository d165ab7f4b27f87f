"""Finds who speaks each quotation, and to whom."""

from spacy.tokens import Span, Token

from taletorium.graph.memory import Entity
from taletorium.graph.reading import Reading
from taletorium.graph.syntax import children, is_verb
from taletorium.graph.tokens import word_of
from taletorium.graph.words import GRAMMAR

_EARSHOT = 6  # sentences


def begin_quotation(first: Token, narration: Span | None, reading: Reading) -> None:
    """`narration` is the latest sentence that is not speech, out of which the quotation may have been lifted."""
    memory = reading.memory
    verb = _verb_of_saying(first, narration, reading) if narration and word_of(first).is_lifted else None
    if verb:
        speaker = reading.subjects_of(verb)
    elif narration and word_of(narration[-1]).start >= word_of(first.nbor(-1)).start:  # The fox smiled. "Good day."
        speaker = memory.find(memory.subject)
    elif word_of(first).start == 0:  # no opening mark: the last page's speech goes on
        speaker = memory.find(memory.speakers[:1])
    else:  # two quotations in a row take turns
        speaker = memory.find(memory.speakers[1:]) or reading.listener
    earlier = [entity for entity in memory.find(memory.speakers) if entity not in speaker]
    near = [one for one in reading.company() if one not in speaker and memory.age(one) <= _EARSHOT]
    nearest = sorted(near, key=lambda entity: (entity not in earlier[:1], -entity.salience))[:1]
    reading.speaker, reading.listener = speaker, (_addressed(verb, reading) if verb else []) or nearest
    if speaker:
        memory.speakers = [entity.id for entity in (speaker[0], *(reading.listener or earlier)[:1])]


def _verb_of_saying(first: Token, narration: Span, reading: Reading) -> Token | None:
    quoted = [word_of(token) for token in first.doc[first.i :] if word_of(token).speech == word_of(first).speech]
    start, end = quoted[0].start, quoted[-1].end

    verbs = [token for token in narration if is_verb(token) and reading.subjects_of(token)]

    def distance(verb: Token) -> tuple[bool, int]:
        position = word_of(verb).start
        return verb.lemma_ not in GRAMMAR["speaking"], min(abs(position - start), abs(position - end))

    return min(verbs, key=distance, default=None)


def _addressed(verb: Token, reading: Reading) -> list[Entity]:
    """ "Said to the crow"; "asked the crow"."""
    to = [noun for prep in children(verb, "prep", "dative") if prep.lower_ == "to" for noun in children(prep, "pobj")]
    return [entity for entity in reading.entities_at(*to, *children(verb, "dobj")) if entity.is_character]
