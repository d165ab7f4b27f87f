"""Brings in whoever a noun names for the first time, if a picture book would draw them."""

from spacy.tokens import Token

from taletorium.graph import kinds
from taletorium.graph.memory import Entity, most_salient
from taletorium.graph.phrases import Phrase, of_object
from taletorium.graph.reading import Reading, comes_forward
from taletorium.graph.reality import Reality, happens
from taletorium.graph.syntax import children, first_of_list, governing_verb, role, verb_phrase
from taletorium.graph.words import GRAMMAR, NOUNS, WHOLES

_UNCOUNTED = 2  # how many are drawn for "some ducks"
_REACH = 8  # sentences
_YOUNG, _YOUNG_SIZE = ("baby", "child", "son", "daughter", *NOUNS["young_animals"]), 0.7


def resolve_newcomer(phrase: Phrase, reading: Reading) -> list[Entity]:
    if phrase.kind in WHOLES and (owner := of_object(phrase.token)) and children(owner, "det", "poss"):
        return []  # "the roof of the mill"
    if whole := _whole(phrase, reading) or _owning_thing(phrase, reading):
        is_a_seat = phrase.token.head.lower_ in GRAMMAR["supporting"] and not whole[0].is_character
        return whole if is_a_seat else []  # "on the roof" is on the house
    if _is_nobody_in_particular(phrase, reading):
        return []
    return _meant_in_general(phrase, reading) or _introduce(phrase, reading)


def _whole(phrase: Phrase, reading: Reading) -> list[Entity]:
    """Whose part it is: the stag has "the antlers" already. "Found a shell" and "blew a horn" are other things."""
    token, memory = first_of_list(phrase.token), reading.memory
    is_separate = not (phrase.is_definite or phrase.is_plural) and token.head.lemma_ not in ("have", "grow", "with")
    if phrase.kind not in WHOLES or is_separate:
        return []
    near = [entity for entity in memory.current() if entity.id in memory.stage or memory.age(entity) <= _REACH]
    return most_salient(one for one in near if not WHOLES[phrase.kind].isdisjoint(kinds.lineage(one.kind)))


def _owning_thing(phrase: Phrase, reading: Reading) -> list[Entity]:
    """ "Its string" and "the castle's window" are drawn with their owner, unless they come off: "lost its lid"."""
    token = first_of_list(phrase.token)
    comes_off = token.dep_ == "dobj" and verb_phrase(token.head) in GRAMMAR["releasing"] | GRAMMAR["finding"]
    if comes_off or phrase.acts or kinds.is_being(phrase.kind):
        return []
    owners = reading.entities_at(*children(phrase.token, "poss"))
    return [one for one in owners if not (kinds.is_being(one.kind) or one.cast_number or one.name)]


def _is_nobody_in_particular(phrase: Phrase, reading: Reading) -> bool:
    """ "His neighbours"; "a bees' nest"; "leaned on it as farmers do"."""
    token, verb = phrase.token, governing_verb(phrase.token)
    if not any(entity.is_character for entity in reading.memory.entities):
        return False
    if kinds.is_vague(phrase.kind) and (phrase.is_plural or children(token, "poss") or phrase.kind in NOUNS["vague"]):
        is_uncounted = phrase.is_plural and phrase.kind in NOUNS["vague"] and not phrase.count
        return is_uncounted or not comes_forward(phrase)
    is_general = not phrase.is_definite and role(token) == "nsubj" and verb is not None and _is_aside(verb)
    return phrase.is_plural and not phrase.count and (token.dep_ == "poss" or is_general)


def _meant_in_general(phrase: Phrase, reading: Reading) -> list[Entity]:
    """With one already there, "What a pumpkin!" and "as well as a wolf can" bring no second."""
    memory, verb = reading.memory, governing_verb(phrase.token)
    is_general = phrase.reality is Reality.SPOKEN or (verb is not None and _is_timeless(verb))
    if not is_general or phrase.is_definite or phrase.is_plural or phrase.is_distinct:
        return []
    return most_salient(one for one in memory.current() if one.kind == phrase.kind and one.id in memory.stage)


def _is_aside(verb: Token) -> bool:
    """The present tense, in a tale that is told in the past."""
    return verb.tag_ in ("VBZ", "VBP") and any(word.tag_ == "VBD" for word in verb.doc)


def _is_timeless(verb: Token) -> bool:
    return (
        _is_aside(verb)
        or verb.tag_ == "MD"
        or not happens(verb)
        or any(word.lower_ in ("always", "ever", "often") for word in verb.children)
    )


def _introduce(phrase: Phrase, reading: Reading) -> list[Entity]:
    count = (phrase.count or _UNCOUNTED) if phrase.is_plural else 1
    owners = reading.entities_at(*children(phrase.token, "poss"))
    verb = first_of_list(phrase.token).head
    if not owners and role(phrase.token) == "dobj" and verb.lemma_ == "have":
        owners = reading.subjects_of(verb)
    species = _species(phrase, owners)
    entities = [reading.memory.introduce(species or phrase.kind) for _ in range(count)]
    for entity in entities:
        entity.group = entities[0].id if count > 1 else ""
        entity.owner = owners[0].id if owners else ""
        if owners and owners[0].kind in ("king", "queen") and phrase.kind in ("son", "daughter"):
            entity.add_traits(["prince" if phrase.kind == "son" else "princess"])
        if species:
            entity.add_traits([phrase.kind])
            entity.gender = kinds.gender_of(phrase.kind)
            entity.size = _YOUNG_SIZE if phrase.kind in _YOUNG else entity.size
        elif entity.is_character and not entity.gender:
            entity.gender = kinds.gender_of(" ".join(phrase.traits))
    return entities


def _species(phrase: Phrase, owners: list[Entity]) -> str:
    """A frog's mother is a frog."""
    if phrase.kind in NOUNS["young_animals"] and owners and kinds.class_of(owners[0].kind) == "animal":
        return f"{owners[0].kind} {phrase.kind}"
    is_relative = phrase.kind in NOUNS["relatives"] and bool(owners) and owners[0].is_character
    return owners[0].kind if is_relative and kinds.class_of(owners[0].kind) != "person" else ""
