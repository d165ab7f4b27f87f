"""Decides whom a name or a noun means: someone known, or someone new."""

from collections.abc import Callable

from taletorium.graph import kinds
from taletorium.graph.memory import Entity, Memory, Presence
from taletorium.graph.names import guess_gender
from taletorium.graph.phrases import Phrase
from taletorium.graph.reading import Reading
from taletorium.graph.reality import Reality
from taletorium.graph.syntax import children, first_of_list, is_listed, is_verb, role, subjects
from taletorium.graph.words import GRAMMAR, NOUNS, SIZES
from taletorium.shared.colors import COLORS

UNKNOWN_KIND = "person"
_UNCOUNTED = 2  # how many are drawn for "some ducks"
_WIDER_WORD_REACH = 12  # sentences
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()


def resolve_noun(phrase: Phrase, reading: Reading) -> list[Entity]:
    memory = reading.memory
    if phrase.reality is Reality.NOTHING:
        return _drawing(phrase, memory)
    if described := _described(phrase, reading):
        return described
    if phrase.name:
        return _named(phrase, reading)
    if _is_vocative(phrase):
        return []
    known = _drawing(phrase, memory) or _rubbed_out(phrase, memory) or _cast_member(phrase, reading)
    if not known and phrase.is_definite:
        known = _same_kind(phrase, reading) or _by_wider_word(phrase, reading)
    return known or _introduce(phrase, reading)


def _described(phrase: Phrase, reading: Reading) -> list[Entity]:
    """ "Pip was an owl" and "Pip, a little owl," describe someone who is already there."""
    token = first_of_list(phrase.token)
    if token.dep_ == "appos" and not is_listed(token) and token == phrase.token:
        described = reading.entities_at(token.head)
        is_namesake = phrase.name and any(
            entity.name for entity in [*described, *_by_name(phrase.name, reading.memory)]
        )
        is_pair = all(entity.is_character for entity in described) and (phrase.name or kinds.is_being(phrase.kind))
        has_name = phrase.name or any(entity.name or entity.kind == phrase.kind for entity in described)
        described = described if is_pair and has_name and not is_namesake else []
    elif token.dep_ == "attr" and token.head.lemma_ == "be" and not children(token.head, "expl") and not phrase.name:
        before = [subject for subject in subjects(token.head) if subject.i < token.i]
        described = reading.entities_at(*before)
    else:
        return []
    for entity in described:
        _learn(entity, phrase, reading)
    return described


def _learn(entity: Entity, phrase: Phrase, reading: Reading) -> None:
    """Until it has been drawn, "a bird" may still prove to be an owl. After that, the word is one more way to call it."""
    is_vague = entity.kind == UNKNOWN_KIND or kinds.is_wider(entity.kind, phrase.kind)
    if phrase.kind and is_vague and not (entity.id in reading.settled or entity.cast_number or entity.is_drawing):
        entity.kind = phrase.kind
    elif phrase.kind:
        entity.add_traits([phrase.kind])
    entity.name = entity.name or phrase.name
    if (
        entity.is_character
        and (gender := kinds.gender_of(phrase.kind))
        and (entity.gender_is_guess or not entity.gender)
    ):
        entity.gender, entity.gender_is_guess = gender, False


def _by_name(name: str, memory: Memory) -> list[Entity]:
    """ "Mary" is "Mary Jane", unless somebody is called just that."""
    parts = set(name.casefold().split())
    named = [(entity, set(entity.name.casefold().split())) for entity in memory.current() if entity.name]
    exact = [entity for entity, own in named if own == parts]
    return _most_salient(exact or [entity for entity, own in named if own < parts or parts < own])


def _named(phrase: Phrase, reading: Reading) -> list[Entity]:
    memory = reading.memory
    if known := _by_name(phrase.name, memory):
        _learn(known[0], phrase, reading)
        return known
    nameless = [entity for entity in memory.current() if not entity.name and entity.kind == phrase.kind]
    is_kind_as_name = phrase.name.lower() == phrase.kind
    if is_kind_as_name and (known := _most_salient([one for one in memory.current() if one.kind == phrase.kind])):
        return known
    if known := _most_salient([entity for entity in nameless if entity.cast_number or entity.is_drawing]):
        return known
    if not phrase.kind and not _names_a_being(phrase):
        return []
    entity = memory.introduce(phrase.kind or UNKNOWN_KIND, phrase.name)
    entity.gender = entity.gender or kinds.gender_of(phrase.name.lower().replace(".", ""))
    if not entity.gender and not is_kind_as_name:
        entity.gender, entity.gender_is_guess = guess_gender(phrase.name, phrase.token.vocab), True
    return [entity]


def _names_a_being(phrase: Phrase) -> bool:
    """A new name after "in" or "went to" is a place, and one that stands alone in speech is a noise."""
    token = first_of_list(phrase.token)
    if token.dep_ == "pobj":
        is_destination = token.head.lower_ in ("to", "for") and token.head.head.lemma_ in GRAMMAR["moving"]
        return not is_destination and token.head.lower_ not in ("in", "into", "at", "from", "of", "through", "across")
    is_said = token.dep_ == "dobj" and token.head.lemma_ in ("say", "go", "shout", "spell", "write", "read", "play")
    is_argument = token.dep_ in ("nsubj", "nsubjpass", "dobj", "dative", "poss", "attr")
    return not is_said and (is_argument or phrase.reality is Reality.REAL and len(token.sent) > 2)


def _is_vocative(phrase: Phrase) -> bool:
    """ "Come here, my friend" brings nobody new."""
    is_loose = role(phrase.token) in ("npadvmod", "appos", "intj", "dep") and kinds.is_being(phrase.kind)
    return is_loose and phrase.reality is Reality.SPOKEN


def _is_called(entity: Entity, kind: str) -> bool:
    return kinds.is_same_kind(kind, entity.kind) or kinds.is_short_for(kind, entity.kind)


def _drawing(phrase: Phrase, memory: Memory) -> list[Entity]:
    """Any mention of the kind that a child drew, even "a boat", is their latest drawing of it."""
    drawings = [entity for entity in memory.current() if entity.is_drawing and entity.presence != Presence.RUBBED_OUT]
    exact = [entity for entity in drawings if kinds.is_same_kind(phrase.kind, entity.kind)]
    is_taken = any(
        entity.kind == phrase.kind and (entity.cast_number or entity.presence == Presence.RUBBED_OUT)
        for entity in memory.current()
    )
    loose = [
        one for one in drawings if kinds.is_short_for(phrase.kind, one.kind) or one.kind == phrase.kind.split(" ")[-1]
    ]
    found = exact or ([] if is_taken else loose)
    if phrase.is_other:
        return found[-2:-1]
    return found if phrase.is_plural else found[-1:]


def _rubbed_out(phrase: Phrase, memory: Memory) -> list[Entity]:
    """The page that says goodbye to a boat must not bring a fresh one."""
    called = [entity for entity in memory.current() if _is_called(entity, phrase.kind)]
    gone = [entity for entity in called if entity.presence == Presence.RUBBED_OUT]
    staying = [entity for entity in called if entity.id in memory.stage and entity.kind == phrase.kind]
    return (staying if phrase.is_plural else []) + gone[-1:] if gone else []


def _cast_member(phrase: Phrase, reading: Reading) -> list[Entity]:
    """ "A shy lion" is the cast's lion; "another lion" and "a baby lion" who comes later are not."""
    cast = [one for one in reading.memory.current() if one.cast_number and _is_called(one, phrase.kind)]
    unseen = [entity for entity in cast if entity.presence == Presence.UNSEEN and not reading.memory.age(entity) == 0]
    if phrase.is_plural:
        return cast if len(cast) > 1 and phrase.count in (0, len(cast)) else []
    if phrase.is_definite:
        return []
    if unseen:
        return sorted(unseen, key=lambda entity: bool(entity.name))[:1]
    is_distinct = phrase.is_other or any(_tells_apart(trait) for trait in phrase.traits)
    return [] if is_distinct else [one for one in cast if not one.name and reading.memory.age(one) > 0][:1]


def _tells_apart(trait: str) -> bool:
    return trait in COLORS or trait in SIZES or trait in GRAMMAR["ages"] or trait in _ORDINALS


def _same_kind(phrase: Phrase, reading: Reading) -> list[Entity]:
    memory = reading.memory
    fitting = [entity for entity in memory.current() if _fits(entity, phrase, reading)]
    tests: tuple[Callable[[Entity], bool], ...] = (
        lambda entity: entity.kind == phrase.kind,
        lambda entity: _is_called(entity, phrase.kind) or phrase.kind.endswith(f" {entity.kind}"),
        lambda entity: entity.is_character and phrase.kind in entity.traits and kinds.is_being(phrase.kind),
    )
    same = next((found for test in tests if (found := list(filter(test, fitting)))), [])
    if phrase.is_plural:
        groups = _most_salient([entity for entity in same if entity.group])
        return memory.group_of(groups[0]) if groups else same[-(phrase.count or 3) :] if len(same) > 1 else []
    return _pick(phrase, same, reading)


def _fits(entity: Entity, phrase: Phrase, reading: Reading) -> bool:
    """ "The red bird" is not the blue one, "the big bear" not the little one, and "her hat" not his."""
    colors = [[trait for trait in traits if trait in COLORS] for traits in (entity.traits, phrase.traits)]
    if all(colors) and set(colors[0]).isdisjoint(colors[1]):
        return False
    if any((SIZES[trait] - 1) * (entity.size - 1) < 0 for trait in phrase.traits if trait in SIZES):
        return False
    if {"old", "young"} <= {*entity.traits, *phrase.traits} or ("baby" in phrase.traits and entity.cast_number):
        return False
    owners = [owner.id for owner in reading.entities_at(*children(phrase.token, "poss"))]
    return not (owners and entity.owner and entity.owner not in owners) and entity.id not in owners


def _pick(phrase: Phrase, same: list[Entity], reading: Reading) -> list[Entity]:
    """One of several: "the second pig", "the youngest son", "the other duck", "the old owl"."""
    matching = [entity for entity in same if any(_tells_apart(t) and t in entity.traits for t in phrase.traits)]
    if matching:
        return _most_salient(matching)
    for trait in phrase.traits:
        if trait in _ORDINALS:
            return same[_ORDINALS.index(trait) :][:1]
        if trait in GRAMMAR["eldest"] or trait in GRAMMAR["youngest"]:
            return same[:1] if trait in GRAMMAR["eldest"] else same[-1:]
    ranked = sorted(same, key=lambda entity: (-len(set(entity.traits) & set(phrase.traits)), *_rank(entity)))
    if phrase.is_other:
        return ranked[1:2]
    subject = [] if role(phrase.token) != "dobj" else reading.subjects_of(first_of_list(phrase.token).head)
    return ([entity for entity in ranked if entity not in subject] or ranked)[:1]


def _by_wider_word(phrase: Phrase, reading: Reading) -> list[Entity]:
    """ "The bird" for a crow, "the old man" for a farmer, "the friends" for those who are about."""
    memory, token = reading.memory, first_of_list(phrase.token)
    if phrase.is_plural and phrase.kind in NOUNS["anybody"]:
        owners = reading.entities_at(*children(token, "poss"))
        return [entity for entity in reading.company() if entity not in owners]
    verb = next((ancestor for ancestor in token.ancestors if is_verb(ancestor)), None)
    others = reading.entities_at(*children(token, "poss"), token if token != phrase.token else phrase.token)
    others += reading.subjects_of(verb) if verb else []
    near = [one for one in memory.current() if memory.age(one) <= _WIDER_WORD_REACH or one.cast_number]
    found = [
        entity
        for entity in near
        if entity not in others and _may_be_called(entity, phrase) and _fits(entity, phrase, reading)
    ]
    if phrase.is_plural:
        return found if len(found) > 1 else []
    return _most_salient([entity for entity in found if not entity.group])


def _may_be_called(entity: Entity, phrase: Phrase) -> bool:
    word, gender = phrase.kind, kinds.gender_of(phrase.kind)
    if entity.presence == Presence.UNSEEN or (gender and entity.gender and gender != entity.gender):
        return False
    if word in ("animal", "beast"):
        return entity.is_character and kinds.class_of(entity.kind) != "person"
    if word in NOUNS["anybody"]:
        return entity.is_character
    if word not in NOUNS["grown_ups"] | NOUNS["youngsters"]:
        return kinds.is_wider(word, entity.kind) and entity.is_character == kinds.is_being(word)
    is_only_a_name = bool(entity.name) and entity.kind in (UNKNOWN_KIND, "boy", "girl")
    is_young = entity.kind in NOUNS["young_kinds"] | NOUNS["youngsters"]
    seems_young = word in NOUNS["youngsters"] or "young" in phrase.traits
    is_a_man_unless_said = gender != "she" or entity.gender == "she"
    return kinds.is_person(entity.kind) and is_a_man_unless_said and (is_only_a_name or is_young == seems_young)


def _introduce(phrase: Phrase, reading: Reading) -> list[Entity]:
    count = (phrase.count or _UNCOUNTED) if phrase.is_plural else 1
    owners = reading.entities_at(*children(phrase.token, "poss"))
    entities = [reading.memory.introduce(phrase.kind) for _ in range(count)]
    for entity in entities:
        entity.group = entities[0].id if count > 1 else ""
        entity.owner = owners[0].id if owners else ""
        entity.is_character |= phrase.acts
        if entity.is_character and not entity.gender:
            entity.gender = kinds.gender_of(" ".join(phrase.traits))
    return entities


def _rank(entity: Entity) -> tuple[bool, float, int]:
    return (
        entity.presence == Presence.UNSEEN and not entity.cast_number,
        -round(entity.salience, 3),
        -entity.last_sentence,
    )


def _most_salient(entities: list[Entity]) -> list[Entity]:
    return sorted(entities, key=_rank)[:1]
