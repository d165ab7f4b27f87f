"""Decides whom a pronoun means: the most salient candidate that agrees with it and that the grammar allows."""

from spacy.tokens import Token

from taletorium.graph import kinds
from taletorium.graph.memory import Entity, Memory, Presence
from taletorium.graph.parsing import word_of
from taletorium.graph.phrases import Phrase
from taletorium.graph.reading import Reading
from taletorium.graph.syntax import SUBJECTS, children, first_of_list, governing_verb, objects, role, written
from taletorium.graph.words import GRAMMAR, NOUNS, TIMES, WEATHERS

NARRATOR = "narrator"
_IT_REACH = 2  # sentences
_PARTY_REACH = 3
_OPENING = 6  # a narrator who says "I" does so within these first sentences
_PRESENT = 0.02  # the salience that anyone keeps, however long ago they were mentioned
_PRESENT_IN_CAST = 0.08
# After these, a plain pronoun may mean the subject: "She looked behind her."
_AROUND = (
    "with",
    "behind",
    "before",
    "around",
    "round",
    "about",
    "beside",
    "above",
    "beneath",
    "below",
    "near",
    "under",
)


def resolve_pronoun(phrase: Phrase, reading: Reading) -> list[Entity]:
    token, is_spoken = phrase.token, bool(word_of(phrase.token).speech)
    if token.lower_.endswith(("self", "selves")) and (verb := governing_verb(token)) and reading.subjects_of(verb):
        return reading.subjects_of(verb)
    match phrase.pronoun:
        case "he" | "she":
            return _he_or_she(phrase, reading)
        case "it":
            return _it(token, reading)
        case "they":
            return _they(token, reading)
        case "i":
            return reading.speaker if is_spoken else [one for one in reading.memory.current() if NARRATOR in one.traits]
        case "you":
            return reading.listener if is_spoken else []
        case "we":
            return (reading.speaker + reading.listener * (len(reading.speaker) < 2)) if is_spoken else []
    return [] if is_spoken else reading.company()


def invent_referent(phrase: Phrase, reading: Reading) -> list[Entity]:
    """A story that begins "She climbed the ladder" or "I found a shell" has somebody in it."""
    kind = {"he": "boy", "she": "girl", "i": "child"}.get(phrase.pronoun)
    if not kind or word_of(phrase.token).speech or (role(phrase.token) not in SUBJECTS and reading.memory.entities):
        return []
    is_opening = reading.memory.sentence_count <= _OPENING
    if phrase.pronoun == "i" and any(
        one.cast_number or (one.is_character and not is_opening) for one in reading.memory.entities
    ):
        return []
    entity = reading.memory.introduce(kind)
    entity.add_traits([NARRATOR] * (phrase.pronoun == "i"))
    return [entity]


def _he_or_she(phrase: Phrase, reading: Reading) -> list[Entity]:
    def score(entity: Entity) -> float:
        salience = entity.salience + (_PRESENT_IN_CAST if entity.cast_number else _PRESENT) * entity.is_character
        fit = _agreement(entity, phrase.pronoun) * _apart(entity, reading.memory)
        return fit and salience * fit * _standing(entity) * _grammar(entity, phrase.token, reading)

    found = _best({entity: score(entity) for entity in reading.memory.current() if NARRATOR not in entity.traits})
    for entity in found:
        if not entity.gender:
            entity.gender, entity.gender_is_guess = phrase.pronoun, True
    return found


def _agreement(entity: Entity, gender: str) -> float:
    if not entity.is_character and not entity.is_drawing:
        return 0.0

    if entity.gender:
        return 1.0 if entity.gender == gender else 0.1 if entity.gender_is_guess else 0.0
    if not entity.is_character:
        return 0.02
    if entity.kind in NOUNS["often_she"]:
        return 0.7
    return 0.8 if gender == "he" else 0.25 if kinds.is_person(entity.kind) else 0.5


def _apart(entity: Entity, memory: Memory) -> float:
    """One who was last mentioned only among others, as in "the sailors" or "they", is seldom "he"."""
    return 1.0 if entity.last_alone == entity.last_sentence else 0.1 if entity.group else 0.4


def _standing(entity: Entity) -> float:
    """Pronouns go to those who do things. The horse that someone rides is seldom "he"."""
    if entity.presence == Presence.BANISHED and not entity.salience:
        return 0.1
    if entity.has_acted or entity.cast_number or entity.is_drawing:
        return 1.0
    return 0.85 if kinds.is_person(entity.kind) else 0.3 if entity.owner else 0.6


def _is_named_later(entity: Entity, pronoun: Token, verb: Token) -> bool:
    """In "he fed the dog", he is not the dog."""
    later = (token for token in verb.subtree if token.i > pronoun.i and token.dep_ not in ("attr", "appos"))
    return any(
        word_of(token).name == entity.name
        if word_of(token).name
        else written(token) == entity.kind and (entity.is_drawing or _is_the(token))
        for token in later
    )


def _talks_to_itself(entity: Entity, verb: Token, reading: Reading) -> bool:
    """Nobody replies to their own speech, and in "the king asked where he lived", he is not the king."""
    if verb.lemma_ in GRAMMAR["replying"]:
        return entity.id in reading.memory.speakers[:1]
    is_asked = verb.dep_ == "ccomp" and verb.head.lemma_ in ("ask", "inquire")
    is_request = any(aux.lower_ in ("could", "might", "should") for aux in verb.lefts)
    return is_asked and not is_request and entity in reading.subjects_of(verb.head)


def _is_the(noun: Token) -> bool:
    return noun.i > 0 and noun.nbor(-1).lower_ == "the"


def _grammar(entity: Entity, pronoun: Token, reading: Reading) -> float:
    """ "The fox saw him" is not the fox; "the fox licked his lips" most likely is."""
    if word_of(pronoun).speech and entity in reading.speaker + reading.listener:
        return 0.0 if entity in reading.speaker else 0.2
    verb, first = governing_verb(pronoun), first_of_list(pronoun)
    if verb is None:
        return 1.0
    if first != pronoun and entity in reading.entities_at(first):
        return 0.0
    if role(pronoun) in SUBJECTS:
        return 0.2 if _talks_to_itself(entity, verb, reading) or _is_named_later(entity, pronoun, verb) else 1.0
    if entity not in reading.subjects_of(verb):
        return 1.0
    is_before_noun = pronoun.lower_ == "her" and any(
        word.tag_ == "NN" for word in pronoun.doc[pronoun.i + 1 : pronoun.i + 2]
    )
    if pronoun.dep_ == "poss" or is_before_noun or pronoun.lower_ in ("his", "hers", "its"):
        is_seat = pronoun.head.lemma_ in NOUNS["perches"] and verb.lemma_ in ("sit", "land", "perch", "ride", "climb")
        return 0.3 if is_seat and not objects(verb) else 2.0  # "a parrot sat on her shoulder"
    is_one_of_several = len(reading.subjects_of(verb)) > 1 and pronoun.lower_ != "it"
    return 0.6 if is_one_of_several or (first.dep_ == "pobj" and first.head.lower_ in _AROUND) else 0.0


def _it(token: Token, reading: Reading) -> list[Entity]:
    if _is_empty_it(token):
        return []
    memory = reading.memory
    near = [entity for entity in memory.current() if memory.age(entity) <= _IT_REACH and not entity.group]
    if token.dep_ == "nsubj" and (said_to_be := children(token.head, "attr")):
        near = [entity for entity in near if kinds.is_wider(entity.kind, written(said_to_be[0]))]
    return _best({one: one.salience * _neuter(one) * _grammar(one, token, reading) for one in near})


def _neuter(entity: Entity) -> float:
    if not entity.is_character:
        return 0.4 if kinds.is_scenery(entity.kind) else 1.0
    if entity.name or entity.cast_number or (entity.gender and kinds.class_of(entity.kind) == "person"):
        return 0.0
    return 0.1 if kinds.class_of(entity.kind) == "person" else 0.25 if entity.gender_is_guess else 0.55


def _is_empty_it(token: Token) -> bool:
    """ "It rained"; "it was dark"; "it was hard to see"; "it seemed that"."""
    verb = token.head
    if token.dep_ not in SUBJECTS:
        return verb.lemma_ in ("do", "mean", "know", "believe", "say")
    verbs = [verb, *children(verb, "xcomp")]
    said = [*verbs, *(word for each in verbs for word in children(each, "acomp", "attr"))]
    is_about_the_day = any(
        word.lemma_ in WEATHERS or word.lemma_ in TIMES or word.lemma_ in GRAMMAR["ambient"] for word in said
    )
    looks_ahead = verb.lemma_ in ("be", "seem", "happen", "take") and bool(children(verb, "xcomp", "ccomp"))
    return is_about_the_day or looks_ahead


def _they(token: Token, reading: Reading) -> list[Entity]:
    """The plural that was just mentioned, or else those last named together, or else everyone who is about."""
    memory, verb = reading.memory, governing_verb(token)
    is_subject = role(token) in SUBJECTS
    is_object = not is_subject and token.dep_ != "poss"
    own = reading.subjects_of(verb) if verb and not is_subject else []
    if len(own) > 1 and not is_object:
        return own
    barred = own if is_object else []
    party = [entity for entity in memory.find(memory.party) if entity.presence == Presence.HERE]
    company = [entity for entity in reading.company() if entity not in barred]
    is_described = verb is not None and (verb.lemma_ == "be" or bool(children(verb, "auxpass")))

    def score(group: list[Entity]) -> float:
        salience = min(entity.salience for entity in group)
        is_things = not group[0].is_character
        return salience * (0.3 if is_things and not is_object and not is_described else 1.0)

    plurals = [entity for entity in memory.current() if entity.group == entity.id or entity.kind in NOUNS["collective"]]
    groups = [memory.group_of(entity) for entity in plurals if memory.age(entity) <= _PARTY_REACH]
    groups += [party] if len(party) > 1 and max(map(memory.age, party)) <= _PARTY_REACH else []
    best = max((group for group in groups if group[0] not in barred), key=score, default=[])
    if best and (score(best) >= 0.15 or len(company) < 2):
        is_some_of_the_cast = best == party and all(entity.cast_number for entity in party) and memory.age(party[0]) > 1
        return _together(company, reading) if is_some_of_the_cast and len(company) > 1 else best
    return _together(company, reading) if len(company) > 1 and not word_of(token).speech else []


def _together(company: list[Entity], reading: Reading) -> list[Entity]:
    """The cast travel together. Others are part of "they" only while the text is on them."""
    lately = [entity for entity in company if reading.memory.age(entity) <= (_IT_REACH if entity.salience > 0.3 else 0)]
    cast = [entity for entity in company if entity.cast_number]
    found = cast if len(cast) > 1 else list(dict.fromkeys(cast + lately))
    return found if len(found) > 1 else sorted(company, key=lambda entity: -entity.salience)[:2]


def _best(scores: dict[Entity, float]) -> list[Entity]:
    """A tie goes to the later mention."""
    ranked = sorted(scores, key=lambda entity: (scores[entity], entity.last_sentence))
    return [entity for entity in ranked[-1:] if scores[entity] > 0]
