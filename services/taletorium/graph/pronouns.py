"""Decides whom a pronoun means. The ranker chooses for "he" and "she", and salience for "it" and "they"."""

from spacy.tokens import Token

from taletorium.graph import kinds
from taletorium.graph.memory import Entity, Presence, by_salience
from taletorium.graph.phrases import Phrase, is_adverb_of_place, is_one_of
from taletorium.graph.ranker import Chooser
from taletorium.graph.reading import Reading
from taletorium.graph.syntax import SUBJECTS, children, governing_verb, role, verb_phrase, written
from taletorium.graph.tokens import word_of
from taletorium.graph.words import GRAMMAR, LIKELY_OBJECTS, NOUNS, TIMES, WEATHERS

_PAIRS = NOUNS["collective"] | NOUNS["plural_only"]
NARRATOR = "narrator"
_IT_REACH = 2  # sentences
_PARTY_REACH = 3
_ERRAND = 6  # the sentences for which "he came back" means whoever left
_CANDIDATES = 12
_UNDRAWN_SHARE = 0.7
_OPENING = 6  # a narrator who says "I" does so within these first sentences


def resolve_pronoun(phrase: Phrase, reading: Reading, choose: Chooser) -> list[Entity]:
    found = _referents(phrase, reading, choose)
    if phrase.pronoun in ("he", "she") and len(found) == 1:
        _learn_gender(found[0], phrase)
    return found[:1] if is_one_of(phrase.token) else found


def _referents(phrase: Phrase, reading: Reading, choose: Chooser) -> list[Entity]:
    token, is_spoken = phrase.token, bool(word_of(phrase.token).speech)
    if token.lower_.endswith(("self", "selves")) and (verb := governing_verb(token)) and reading.subjects_of(verb):
        return reading.subjects_of(verb)
    match phrase.pronoun:
        case "he" | "she":
            return _he_or_she(phrase, reading, choose)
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
    is_late = phrase.pronoun == "i" and not is_opening
    if any(one.cast_number or (one.is_character and is_late) for one in reading.memory.entities):
        return []
    entity = reading.memory.introduce(kind)
    entity.add_traits([NARRATOR] * (phrase.pronoun == "i"))
    return [entity]


def _he_or_she(phrase: Phrase, reading: Reading, choose: Chooser) -> list[Entity]:
    """A gender that is only a guess rules nobody out."""
    barred = _barred(phrase.token, reading)
    characters = (one for one in reading.memory.current() if one.is_character and NARRATOR not in one.traits)
    agreeing = (one for one in characters if one.gender in ("", phrase.pronoun) or one.gender_is_guess)
    candidates = by_salience(one for one in agreeing if one not in barred)[:_CANDIDATES]
    if phrase.token.dep_ == "nsubj" and _comes_back(phrase.token.head):
        away = (one for one in candidates if one.presence == Presence.AWAY and reading.memory.age(one) <= _ERRAND)
        candidates = list(away) or candidates
    return choose(phrase, candidates, reading) if candidates else []


def _comes_back(verb: Token) -> bool:
    is_back = verb.lemma_ in GRAMMAR["moving"] and any(word.lower_ == "back" for word in verb.children)
    return is_back or (verb.lemma_ == "return" and not children(verb, "dobj"))


def _barred(pronoun: Token, reading: Reading) -> list[Entity]:
    """Nobody calls themselves "he", and in "the fox saw him", he is not the fox."""
    doers = reading.subjects_of(pronoun.head) if pronoun.dep_ in ("dobj", "dative") else []
    return (doers if len(doers) == 1 else []) + (reading.speaker if word_of(pronoun).speech else [])


def _learn_gender(entity: Entity, phrase: Phrase) -> None:
    """A pronoun outvotes a guess that at most one other pronoun has borne out. "Herself" leaves no doubt."""
    if not entity.gender and phrase.token.lower_.endswith("self"):
        entity.gender, entity.gender_is_guess = phrase.pronoun, False
    if entity.gender == phrase.pronoun:
        entity.pronoun_count += 1
    elif entity.gender_is_guess and entity.pronoun_count > 1:
        entity.pronoun_count -= 1
    elif entity.gender_is_guess or not entity.gender:
        entity.gender, entity.gender_is_guess, entity.pronoun_count = phrase.pronoun, True, 1


def _it(token: Token, reading: Reading) -> list[Entity]:
    if _is_empty_it(token):
        return []
    memory, verb = reading.memory, governing_verb(token)
    near = [entity for entity in memory.current() if memory.age(entity) <= _IT_REACH and _is_alone(entity)]
    if token.dep_ == "nsubj" and (said_to_be := children(token.head, "attr")):
        near = [entity for entity in near if kinds.is_wider(entity.kind, written(said_to_be[0]))]
    scores = {one: one.salience * _neuter(one) * _suits(one, token, reading) for one in near}
    is_own_subject = verb is not None and role(token) not in SUBJECTS and not reading.subjects_of(verb)
    best = max(reversed(scores), key=lambda entity: (scores[entity], entity.last_sentence), default=None)
    return [best] if best and scores[best] > (0 if is_own_subject else memory.undrawn_singular * _UNDRAWN_SHARE) else []


def _is_alone(entity: Entity) -> bool:
    return not entity.group or entity.last_alone == entity.last_sentence


def _neuter(entity: Entity) -> float:
    if entity.kind in NOUNS["plural_only"]:
        return 0.0
    if not entity.is_character:
        return 0.4 if kinds.is_scenery(entity.kind) or entity.presence == Presence.UNSEEN else 1.0
    if entity.name or entity.cast_number or (entity.gender and kinds.class_of(entity.kind) == "person"):
        return 0.0
    return 0.1 if kinds.class_of(entity.kind) == "person" else 0.3 if entity.gender else 0.55


def _suits(entity: Entity, it: Token, reading: Reading) -> float:
    """ "The fox saw it" is not the fox, and "the fox licked its lips" is. "Ate it" is food, and "under it" a thing."""
    verb = governing_verb(it)
    if is_adverb_of_place(it):
        return float(not entity.is_character and not (verb and entity in reading.subjects_of(verb)))
    if verb is None or role(it) in SUBJECTS:
        return 1.0
    if entity in reading.subjects_of(verb):
        return 2.0 if it.dep_ == "poss" else 0.0
    if it.dep_ == "pobj" and it.head.lower_ in GRAMMAR["locating"] - {"at"}:
        return 0.5 if entity.is_character else 1.0
    likely = LIKELY_OBJECTS.get(verb_phrase(verb), frozenset())
    return 1.0 if role(it) != "dobj" or likely.isdisjoint(kinds.lineage(entity.kind)) else 3.0


def _is_empty_it(token: Token) -> bool:
    """ "It rained"; "it was dark"; "it was hard to see"; "it seemed that"."""
    verb = token.head
    if token.dep_ not in SUBJECTS:
        return token.dep_ == "dobj" and verb.lemma_ in ("do", "mean", "know", "believe", "say")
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

    plurals = [entity for entity in memory.current() if entity.group == entity.id or entity.kind in _PAIRS]
    groups = [memory.group_of(entity) for entity in plurals if memory.age(entity) <= _PARTY_REACH]
    groups += [party] if len(party) > 1 and max(map(memory.age, party)) <= _PARTY_REACH else []
    best = max((group for group in groups if group[0] not in barred), key=score, default=[])
    if is_object and memory.undrawn_plural > max(score(best) if best else 0, 0.15):
        return []
    if best and (score(best) >= 0.15 or len(company) < 2):
        is_some_of_the_cast = best == party and all(entity.cast_number for entity in party) and memory.age(party[0]) > 1
        return _together(company, reading) if is_some_of_the_cast and len(company) > 1 else best
    is_handled = token.dep_ == "dobj" and token.head.lemma_ in GRAMMAR["tidying"]
    return _together(company, reading) if len(company) > 1 and not (word_of(token).speech or is_handled) else []


def _together(company: list[Entity], reading: Reading) -> list[Entity]:
    """The cast travel together. Others are part of "they" only while the text is on them."""
    lately = [entity for entity in company if reading.memory.age(entity) <= (_IT_REACH if entity.salience > 0.3 else 0)]
    cast = [entity for entity in company if entity.cast_number]
    found = cast if len(cast) > 1 else list(dict.fromkeys(cast + lately))
    return found if len(found) > 1 else sorted(company, key=lambda entity: -entity.salience)[:2]
