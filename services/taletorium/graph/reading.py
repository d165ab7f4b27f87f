"""A page while it is being read: who has been mentioned so far, and how they relate."""

from dataclasses import dataclass, field

from spacy.tokens import Token

from taletorium.graph.memory import Edge, Entity, Memory, Presence
from taletorium.graph.phrases import Phrase, core
from taletorium.graph.reality import Reality, happens
from taletorium.graph.syntax import SUBJECTS, first_of_list, governing_verb, joined, role, subjects
from taletorium.graph.words import GRAMMAR

_ROLE_SALIENCE = {"nsubj": 1.0, "nsubjpass": 1.0, "ROOT": 1.0, "attr": 0.9, "dobj": 0.65, "dative": 0.65, "poss": 0.5}
_OTHER_SALIENCE = 0.45
_NEWCOMER, _LEAST_FOR_A_NEWCOMER = 0.2, 0.75
_SPOKEN_SHARE = 0.5
_SUBORDINATE_SHARE = 0.85
_REPEAT_SHARE = 0.25
_FADE, _FADE_IN_SPEECH = 0.4, 0.7


@dataclass
class Mention:
    phrase: Phrase
    entities: list[Entity]
    shown: list[Entity]  # those whom it brings on stage


@dataclass
class Reading:
    memory: Memory
    settled: set[str]  # the ids of those whose look an earlier page settled
    displaced: list[Entity]  # those whose place a child's new drawing takes
    mentions: dict[Token, Mention] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    speaker: list[Entity] = field(default_factory=list)
    listener: list[Entity] = field(default_factory=list)
    moved: set[str] = field(default_factory=set)  # the ids of those who went somewhere
    has_changed_place: bool = False

    def begin_sentence(self, is_spoken: bool) -> None:
        self.memory.sentence_count += 1
        for entity in self.memory.entities:
            entity.salience *= _FADE_IN_SPEECH if is_spoken else _FADE

    def note(self, phrase: Phrase, entities: list[Entity]) -> None:
        shown = [entity for entity in entities if _is_shown(entity, phrase)]
        if self.is_part_of_a_goodbye(phrase.token):
            shown = [entity for entity in shown if entity.presence == Presence.HERE or entity.cast_number]
        self.mentions[phrase.token] = Mention(phrase, entities, shown)
        gain = _salience(phrase)
        is_entrance = entities[0].presence == Presence.UNSEEN and phrase.reality is Reality.REAL
        if is_entrance and entities[0].is_character and (phrase.name or not phrase.is_definite):
            gain = max(gain + _NEWCOMER, _LEAST_FOR_A_NEWCOMER)
        for entity in entities:
            entity.salience = max(entity.salience, gain) + _REPEAT_SHARE * min(entity.salience, gain)
            entity.last_sentence = self.memory.sentence_count
            entity.has_acted |= role(phrase.token) == "nsubj"
            entity.mention_count += 1
            if len(entities) == 1 and len(joined([first_of_list(phrase.token)])) == 1:
                entity.last_alone = entity.last_sentence
        for entity in shown:
            entity.presence = Presence.HERE

    def entities_at(self, *tokens: Token) -> list[Entity]:
        """Whom these words name. "A piece of cheese" names the cheese, and "who" its antecedent."""
        named = (token if token in self.mentions else core(token) for token in tokens)
        found = (entity for token in named if token in self.mentions for entity in self.mentions[token].entities)
        return list(dict.fromkeys(found))

    def subjects_of(self, verb: Token) -> list[Entity]:
        return self.entities_at(*subjects(verb))

    def is_part_of_a_goodbye(self, token: Token) -> bool:
        """What a rubbed-out character takes along, and where they go, leaves the page with them."""
        verb = governing_verb(token)
        doers = self.subjects_of(verb) if verb else []
        return bool(doers) and all(doer.presence == Presence.RUBBED_OUT for doer in doers)

    def company(self) -> list[Entity]:
        """The characters who are about: those of this page and the last, and the cast who have not left."""
        met = {entity.id for mention in self.mentions.values() for entity in mention.shown}.union(self.memory.stage)
        here = (entity for entity in self.memory.entities if entity.is_character and entity.presence == Presence.HERE)
        return [entity for entity in here if entity.cast_number or entity.id in met]


def _is_shown(entity: Entity, phrase: Phrase) -> bool:
    reality = phrase.reality
    if entity.presence == Presence.BANISHED:
        is_acting = role(phrase.token) in SUBJECTS or not entity.is_character
        return is_acting and reality is Reality.REAL and not phrase.pronoun
    if entity.presence == Presence.RUBBED_OUT:
        return False
    if entity.presence == Presence.LOST:
        return _is_found(phrase)
    is_spoken_of = reality is Reality.SPOKEN and entity.presence != Presence.AWAY
    return reality is Reality.REAL or is_spoken_of or entity.is_drawing


def _is_found(phrase: Phrase) -> bool:
    """ "There was the bucket" and "she found it", but not "he looked for the bucket" or "he had put it somewhere"."""
    verb = governing_verb(phrase.token)
    if verb is None or not happens(phrase.token) or phrase.reality is Reality.NOTHING:
        return False
    if phrase.pronoun or phrase.reality is not Reality.REAL:
        is_pointed_at = any(word.lower_ in ("here", "there") for word in verb.children)
        return verb.lemma_ in GRAMMAR["finding"] or (is_pointed_at and phrase.reality is Reality.SPOKEN)
    is_reported = verb.dep_ == "ccomp" and verb.head.lemma_ in GRAMMAR["speaking"]
    is_sought = verb.lemma_ in GRAMMAR["wanting"] | {"love"} or phrase.token.head.lower_ in ("for", "about", "without")
    return not (is_reported or is_sought)


def _salience(phrase: Phrase) -> float:
    token = phrase.token
    gain = _ROLE_SALIENCE.get(role(token), _OTHER_SALIENCE)
    if role(token) in SUBJECTS and first_of_list(token).head.dep_ in ("relcl", "ccomp"):
        gain *= _SUBORDINATE_SHARE
    return gain if phrase.reality in (Reality.REAL, Reality.THOUGHT) else gain * _SPOKEN_SHARE
