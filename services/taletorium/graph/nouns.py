"""Decides whom a noun means: someone known, or someone new."""

from collections.abc import Callable
from dataclasses import replace

from taletorium.graph import kinds
from taletorium.graph.memory import UNKNOWN_KIND, Entity, Memory, Presence, by_salience, most_salient
from taletorium.graph.naming import resolve_description, resolve_name
from taletorium.graph.newcomers import resolve_newcomer
from taletorium.graph.phrases import Phrase, of_object, tells_apart
from taletorium.graph.reading import Reading
from taletorium.graph.reality import Reality
from taletorium.graph.syntax import SUBJECTS, children, first_of_list, is_verb, role
from taletorium.graph.words import GRAMMAR, KIN, NOUNS, ORDINALS, PLACES, SIZES
from taletorium.shared.colors import COLORS

_GROUP_REACH = 30  # sentences
_WIDER_WORD_REACH = 12  # sentences
_JUST_SPOKEN_OF = 0.1  # in salience


def resolve_noun(phrase: Phrase, reading: Reading) -> list[Entity]:
    memory = reading.memory
    if not phrase.kind and not phrase.name:
        kind = _omitted_kind(phrase, reading)
        return resolve_noun(replace(phrase, kind=kind), reading) if kind else []
    drawing = [] if phrase.name else _drawing(phrase, memory)
    if drawing or phrase.reality is Reality.NOTHING:
        return drawing
    if described := resolve_description(phrase, reading):
        return described
    if phrase.name:
        return resolve_name(phrase, reading)
    if _is_vocative(phrase):
        return []
    known = _rubbed_out(phrase, memory) or _cast_member(phrase, reading)
    if not known and phrase.is_definite:
        known = _same_kind(phrase, reading) or _kin(phrase, reading) or _by_wider_word(phrase, reading)
        known = known or _partner(phrase, reading)
    entities = known or _more_of_the_same(phrase, memory) or resolve_newcomer(phrase, reading)
    for entity in entities:
        entity.is_character |= phrase.acts
    return entities


def _omitted_kind(phrase: Phrase, reading: Reading) -> str:
    """ "The youngest" is one of the latest group, and "a green one" is another of the latest subject's kind."""
    memory = reading.memory
    if phrase.token.left_edge.lower_ in ("just", "only") and role(phrase.token) not in (*SUBJECTS, "pobj"):
        return ""  # "chose a biscuit, just a small one"
    if any(trait in COLORS or trait in SIZES for trait in phrase.traits):
        near = [entity for entity in memory.current() if memory.age(entity) <= 1 and not entity.name]
    else:
        near = [
            one
            for one in memory.current()
            if one.group and memory.age(one) <= (_GROUP_REACH if one.is_character else 1)
        ]
    return next((entity.kind for entity in most_salient(near)), "")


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
    found = exact or ([] if is_taken else loose or _described_drawings(phrase, drawings, memory))
    is_the_casts = phrase.is_definite and not (phrase.is_other or phrase.is_plural or "new" in phrase.traits)
    if is_the_casts and any(one.cast_number and not one.name and one.kind == phrase.kind for one in memory.current()):
        return []  # a cast member with no name has nothing else to be called
    if phrase.is_other:
        found = [entity for entity in found if memory.age(entity) > 0] or found
    return found if phrase.is_plural else found[-1:]


def _described_drawings(phrase: Phrase, drawings: list[Entity], memory: Memory) -> list[Entity]:
    """The text may say what sort of boat a child drew, when it first speaks of it: "a toy sailboat"."""
    if kinds.is_being(phrase.kind) or any(one.kind == phrase.kind for one in memory.current()):
        return []
    sorts = [one for one in drawings if kinds.is_sort_of(phrase.kind, one.kind)]
    found = [one for one in sorts if not one.mention_count or phrase.kind in one.traits]
    for drawing in found[-1:]:
        drawing.add_traits([phrase.kind])
    return found


def _rubbed_out(phrase: Phrase, memory: Memory) -> list[Entity]:
    """The page that says goodbye to a boat must not bring a fresh one."""
    called = [entity for entity in memory.current() if _is_called(entity, phrase.kind)]
    gone = [entity for entity in called if entity.presence == Presence.RUBBED_OUT]
    staying = [entity for entity in called if entity.id in memory.stage and entity.kind == phrase.kind]
    return (staying if phrase.is_plural else []) + gone[-1:] if gone else []


def _cast_member(phrase: Phrase, reading: Reading) -> list[Entity]:
    """ "A shy lion" is the cast's lion; "another lion" and "a baby lion" who comes later are not."""
    cast = [one for one in reading.memory.current() if one.cast_number and _is_called(one, phrase.kind)]
    unseen = [entity for entity in cast if entity.presence == Presence.UNSEEN and not entity.salience]
    if phrase.is_plural:
        return cast if len(cast) > 1 and phrase.count in (0, len(cast)) else []
    if phrase.is_definite:  # a member with no name has nothing else to be called
        is_plain = not (phrase.traits or phrase.is_other or children(phrase.token, "poss"))
        return [one for one in cast if is_plain and not one.name and one.kind == phrase.kind and len(cast) == 1]
    if unseen:
        return sorted(unseen, key=lambda entity: bool(entity.name))[:1]
    return [] if phrase.is_distinct else [one for one in cast if not one.name and reading.memory.age(one) > 0][:1]


def _same_kind(phrase: Phrase, reading: Reading) -> list[Entity]:
    memory = reading.memory
    fitting = [entity for entity in memory.current() if _fits(entity, phrase, reading)]
    tests: tuple[Callable[[Entity], bool], ...] = (
        lambda entity: entity.kind == phrase.kind,
        lambda entity: _is_called(entity, phrase.kind) or phrase.kind.endswith(f" {entity.kind}"),
        lambda entity: entity.is_character and phrase.kind in entity.traits and kinds.is_being(phrase.kind),
        lambda entity: phrase.kind in entity.traits and phrase.kind in NOUNS["portions"],  # the loaf of bread
        lambda entity: phrase.kind in PLACES and PLACES[phrase.kind] == PLACES.get(entity.kind),  # river or stream
    )
    same = next((found for test in tests if (found := list(filter(test, fitting)))), [])
    if phrase.is_plural:
        groups = most_salient([entity for entity in same if entity.group])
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
    is_shared = entity.kind in NOUNS["shared_kin"] and any(one.pos_ == "PRON" for one in children(phrase.token, "poss"))
    is_anothers = owners and entity.owner not in ("", *owners) and not is_shared
    return not is_anothers and entity.id not in owners


def _pick(phrase: Phrase, same: list[Entity], reading: Reading) -> list[Entity]:
    """One of several: "the second pig", "the youngest son", "the other duck", "the old owl"."""
    matching = [entity for entity in same if any(tells_apart(t) and t in entity.traits for t in phrase.traits)]
    if matching:
        return most_salient(matching)
    for trait in phrase.traits:
        if trait in ORDINALS:
            return same[ORDINALS.index(trait) :][:1]
        if trait in GRAMMAR["eldest"] or trait in GRAMMAR["youngest"]:
            return same[:1] if trait in GRAMMAR["eldest"] else same[-1:]
    ids = {entity.id for entity in same}
    ranked = sorted(
        by_salience(same),
        key=lambda one: (
            -len(set(one.traits) & set(phrase.traits)),
            bool(one.group) and not one.last_alone,
            one.owner in ids,  # "the frog" is not the frog's mother
        ),
    )
    if phrase.is_other:
        return ranked[1:2]
    subject = [] if role(phrase.token) != "dobj" else reading.subjects_of(first_of_list(phrase.token).head)
    return ([entity for entity in ranked if entity not in subject] or ranked)[:1]


def _kin(phrase: Phrase, reading: Reading) -> list[Entity]:
    """After "a miller had a daughter", "her father" and "the father" are the miller."""
    if phrase.kind not in KIN or phrase.is_plural:
        return []
    memory = reading.memory
    relatives = reading.entities_at(*children(phrase.token, "poss")) or memory.current()
    found = memory.find(
        relative.owner for relative in relatives if KIN[phrase.kind] & {relative.kind, *relative.traits}
    )
    return most_salient(
        [entity for entity in found if entity.is_character and entity.gender in ("", kinds.gender_of(phrase.kind))]
    )


def _partner(phrase: Phrase, reading: Reading) -> list[Entity]:
    """The king's wife is the queen. After "a man and his wife", "the husband" and "the father" are the man."""
    if phrase.kind not in ("husband", "wife", "father", "mother") or phrase.is_plural:
        return []
    memory, owners = reading.memory, reading.entities_at(*children(phrase.token, "poss"))
    grown_ups = [
        one
        for one in memory.current()
        if one.kind in NOUNS["couples"] and one.gender == kinds.gender_of(phrase.kind) and one.presence == Presence.HERE
    ]
    spouses = memory.find(one.owner for one in memory.current() if one.kind in ("husband", "wife"))
    if of_object(phrase.token):
        return []
    if not owners:
        fitting = [one for one in (*grown_ups, *spouses) if one.gender in ("", kinds.gender_of(phrase.kind))]
        return most_salient(one for one in fitting if one not in reading.subjects_of(phrase.token.head))
    is_royal = owners[0].kind in (("king", "queen") if phrase.kind in ("husband", "wife") else ("prince", "princess"))
    return most_salient(one for one in grown_ups if is_royal and one.kind in ("king", "queen") and one not in owners)


def _by_wider_word(phrase: Phrase, reading: Reading) -> list[Entity]:
    """ "The bird" for a crow, "the old man" for a farmer, "the friends" for those who are about."""
    memory, token = reading.memory, first_of_list(phrase.token)
    if phrase.is_plural and phrase.kind in NOUNS["anybody"]:
        owners = reading.entities_at(*children(token, "poss"))
        company = [one for one in reading.company() if one not in owners and _may_be_called(one, phrase)]
        is_plain = phrase.reality is Reality.REAL and not phrase.is_other and phrase.kind not in NOUNS["outsiders"]
        return company if is_plain and len(company) > 1 else []
    # In "he asked if the man saw it", the man is neither of the two subjects.
    verbs = [word for word in token.ancestors if is_verb(word)]
    verbs = verbs[: 2 if verbs and verbs[0].dep_ in ("ccomp", "xcomp") else 1]
    others = reading.entities_at(*children(token, "poss"), token if token != phrase.token else phrase.token)
    others += [subject for verb in verbs for subject in reading.subjects_of(verb)]
    near = [one for one in memory.current() if memory.age(one) <= _WIDER_WORD_REACH or one.cast_number]
    found = [
        entity
        for entity in near
        if entity not in others and _may_be_called(entity, phrase) and _fits(entity, phrase, reading)
    ]
    if phrase.is_plural:
        groups = most_salient(entity for entity in found if entity.group)
        found = memory.group_of(groups[0]) if groups else [] if phrase.is_distinct or phrase.traits else found
        return found if len(found) > 1 and phrase.count in (0, len(found)) else []
    if phrase.kind in NOUNS["outsiders"]:
        hero = next((entity for entity in memory.current() if entity.is_character), None)
        found = [entity for entity in found if entity != hero and not entity.cast_number]
    return most_salient([entity for entity in found if not entity.group])


def _may_be_called(entity: Entity, phrase: Phrase) -> bool:
    word, gender = phrase.kind, kinds.gender_of(phrase.kind)
    if (entity.presence == Presence.UNSEEN and entity.salience < _JUST_SPOKEN_OF) or (
        gender and entity.gender and gender != entity.gender
    ):
        return False
    if word in ("animal", "beast"):
        return entity.is_character and kinds.class_of(entity.kind) != "person"
    if word in NOUNS["anybody"]:
        return entity.is_character
    if word not in NOUNS["grown_ups"] | NOUNS["youngsters"]:
        return kinds.is_wider(word, entity.kind) and entity.is_character == kinds.is_being(word)
    is_only_a_name = bool(entity.name) and entity.kind in (UNKNOWN_KIND, "boy", "girl")
    seems_young = word in NOUNS["youngsters"] or "young" in phrase.traits
    is_old = (entity.kind in NOUNS["elders"] or "old" in entity.traits) and "young" not in entity.traits
    is_young = entity.kind in NOUNS["young_kinds"] | NOUNS["youngsters"]
    if phrase.is_plural and seems_young and not is_young:
        return False
    is_a_man_unless_said = gender != "she" or entity.gender == "she"
    return (
        kinds.is_person(entity.kind)
        and is_a_man_unless_said
        and (is_only_a_name or not (is_old if seems_young else is_young))
    )


def _more_of_the_same(phrase: Phrase, memory: Memory) -> list[Entity]:
    """After "a basket of plums", "plums" and "a plum" are those plums, and keep their look."""
    groups = [entity for entity in memory.current() if entity.group == entity.id and entity.kind == phrase.kind]
    if not groups or phrase.is_distinct or phrase.count > 1:
        return []
    return memory.group_of(groups[-1]) if phrase.is_plural else [] if groups[-1].is_character else groups[-1:]
