"""A page while it is being read: who has been mentioned so far, and how they relate."""

from dataclasses import dataclass, field

from spacy.tokens import Token

from taletorium.graph import kinds
from taletorium.graph.memory import TRAIL_KEPT, Edge, Entity, Memory, Presence, Reference
from taletorium.graph.phrases import Phrase, core, is_portion
from taletorium.graph.reality import Reality, happens, is_only_talk
from taletorium.graph.syntax import SUBJECTS, first_of_list, governing_verb, joined, plain_role, role, subjects, written
from taletorium.graph.tokens import word_of
from taletorium.graph.words import GRAMMAR, NOUNS, WEATHERS
from taletorium.shared.lexicon import NounClass

_ROLE_SALIENCE = {"nsubj": 1.0, "nsubjpass": 1.0, "ROOT": 1.0, "attr": 0.9, "dobj": 0.65, "dative": 0.65, "poss": 0.5}
_OTHER_SALIENCE = 0.45
_NEWCOMER, _LEAST_FOR_A_NEWCOMER = 0.2, 0.75
_SPOKEN_SHARE = 0.5
_SUBORDINATE_SHARE = 0.85
_REPEAT_SHARE = 0.25
_UNDRAWN = 0.8
_NEVER_IT = (NounClass.TIME, NounClass.PERSON, NounClass.ABSTRACT)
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
    handled: set[str] = field(default_factory=set)  # the ids of those to whom something was done
    has_changed_place: bool = False

    def begin_sentence(self, is_spoken: bool) -> None:
        self.memory.sentence_count += 1
        fade = _FADE_IN_SPEECH if is_spoken else _FADE
        for entity in self.memory.entities:
            entity.salience *= fade
        self.memory.undrawn_singular *= fade
        self.memory.undrawn_plural *= fade

    def note_undrawn(self, noun: Token) -> None:
        """After "something flopped out of the sea", "it" is no doodle; nor is "them" after "two claws"."""
        noun_class = kinds.class_of(written(noun))
        if noun.tag_ == "NNS" and noun_class is not NounClass.TIME:
            self.memory.undrawn_plural = _ROLE_SALIENCE.get(role(noun), _OTHER_SALIENCE)
        elif (noun.tag_ == "NN" and noun_class not in _NEVER_IT and not is_portion(noun)) or noun.lower_ == "something":
            is_about_it = role(noun) in SUBJECTS and noun.lower_ not in ("nobody", "nothing", "everything", *WEATHERS)
            self.memory.undrawn_singular = max(self.memory.undrawn_singular, _UNDRAWN * is_about_it)

    def note(self, phrase: Phrase, entities: list[Entity]) -> None:
        shown = [entity for entity in entities if _is_shown(entity, phrase)]
        if _is_in_the_wings(entities[0], phrase, self.memory):
            shown = [entity for entity in shown if entity.presence != Presence.UNSEEN]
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
            entity.has_acted |= role(phrase.token) == "nsubj" and entity in shown
            entity.mention_count += 1
            if len(entities) == 1 and len(joined([first_of_list(phrase.token)])) == 1:
                entity.last_alone = entity.last_sentence
        for entity in shown:
            entity.presence = Presence.HERE
        trail = [self._reference(entity, phrase, len(entities)) for entity in entities[:3] if entity.is_character]
        self.memory.trail = (self.memory.trail + trail)[-TRAIL_KEPT:]

    def note_relative(self, who: Token) -> None:
        """ "Who" is no mention, but it makes its antecedent a subject."""
        is_spoken, sentence = bool(word_of(who).speech), self.memory.sentence_count
        for entity in self.entities_at(who)[:1]:
            self.memory.trail = [
                *self.memory.trail,
                Reference(entity.id, sentence, "lesser subject", "who", is_spoken),
            ][-TRAIL_KEPT:]

    def _reference(self, entity: Entity, phrase: Phrase, count: int) -> Reference:
        form = "among others" if count > 1 else _form(phrase)
        is_spoken = bool(word_of(phrase.token).speech)
        return Reference(entity.id, self.memory.sentence_count, plain_role(phrase.token), form, is_spoken)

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


def comes_forward(phrase: Phrase) -> bool:
    """ "A stranger came by" and "gave it to a beggar" do; "made a new friend" and "feared the intruder" do not."""
    token = phrase.token
    is_met = token.head.lemma_ in ("with", "meet", "see", "find") or word_of(token).is_capitalised
    is_met |= not (phrase.is_definite or phrase.is_plural or phrase.kind in NOUNS["vague"])
    return phrase.reality is Reality.REAL and (is_met or role(token) in (*SUBJECTS, "attr"))


def _is_in_the_wings(entity: Entity, phrase: Phrase, memory: Memory) -> bool:
    """Whether the words leave a character unseen: one who is vague or talked of, or the owner of "the king's son"."""
    token = phrase.token
    if not entity.is_character or entity.cast_number:
        return False
    is_first = next(one for one in memory.entities if one.is_character) == entity
    is_vague = not (phrase.pronoun or phrase.name or is_first) and kinds.is_vague(phrase.kind)
    owned = written(token.head) if token.dep_ == "poss" and not phrase.pronoun else ""
    is_premises = bool(owned) and not NOUNS["premises"].isdisjoint(kinds.lineage(owned))
    is_a_label = owned in NOUNS["relatives"] or is_premises
    return is_a_label or (is_vague and not comes_forward(phrase)) or (not is_first and is_only_talk(token))


def _form(phrase: Phrase) -> str:
    if phrase.pronoun:
        return "he or she" if phrase.pronoun in ("he", "she") else phrase.pronoun
    return "name" if phrase.name else "definite" if phrase.is_definite else "indefinite"


def _is_shown(entity: Entity, phrase: Phrase) -> bool:
    reality = phrase.reality
    if entity.presence == Presence.BANISHED:
        is_acting = role(phrase.token) in (*SUBJECTS, "attr") or not entity.is_character
        return is_acting and reality is Reality.REAL and not phrase.pronoun
    if entity.presence == Presence.RUBBED_OUT:
        return False
    if entity.presence == Presence.LOST:
        return _is_found(phrase)
    if entity.presence == Presence.UNSEEN and phrase.pronoun == "it":  # "He thought it was an owl, but it never slept"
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
    gain = 1.0 if plain_role(token) == "subject" else _ROLE_SALIENCE.get(role(token), _OTHER_SALIENCE)
    if role(token) in SUBJECTS and first_of_list(token).head.dep_ in ("relcl", "ccomp"):
        gain *= _SUBORDINATE_SHARE
    return gain if phrase.reality in (Reality.REAL, Reality.THOUGHT) else gain * _SPOKEN_SHARE
