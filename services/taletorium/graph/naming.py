"""Decides whom a name means, and learns who someone is from how the text describes them."""

from taletorium.graph import kinds
from taletorium.graph.memory import UNKNOWN_KIND, Entity, Memory, most_salient
from taletorium.graph.names import guess_gender, sounds_like_a_place
from taletorium.graph.phrases import Phrase
from taletorium.graph.reading import Reading
from taletorium.graph.reality import happens
from taletorium.graph.syntax import children, first_of_list, is_listed, objects, role, subjects
from taletorium.graph.words import GRAMMAR, NOUNS
from taletorium.shared.given_names import usual_pronoun
from taletorium.shared.lexicon import NounClass


def is_description(phrase: Phrase) -> bool:
    """Whether it says what someone is, as in "she was a fine singer", and so is no mention of them."""
    verb = first_of_list(phrase.token).head
    is_predicate = role(phrase.token) == "attr" and verb.lemma_ == "be" and not children(verb, "expl")
    return is_predicate and not phrase.name and any(subject.i < phrase.token.i for subject in subjects(verb))


def resolve_description(phrase: Phrase, reading: Reading) -> list[Entity]:
    """ "Pip was an owl" and "Pip, a little owl," describe someone who is already there."""
    token = first_of_list(phrase.token)
    if token.dep_ == "appos" and not is_listed(token) and token == phrase.token:
        described = reading.entities_at(token.head)
        is_namesake = phrase.name and any(
            entity.name for entity in [*described, *_by_name(phrase.name, reading.memory)]
        )
        is_pair = all(entity.is_character for entity in described) and (phrase.name or kinds.is_being(phrase.kind))
        is_told_more = any(
            one.name or one.kind in (phrase.kind, *NOUNS["relatives"], *NOUNS["vague"]) for one in described
        )
        has_name = phrase.name or is_told_more  # also "his mother, the queen"
        gender = kinds.gender_of(phrase.kind)
        is_pair = is_pair and not any(gender and entity.gender not in ("", gender) for entity in described)
        described = described if is_pair and has_name and not is_namesake else []
    elif token.dep_ == "attr" and phrase.name:  # "Her name was Tilda"
        name_words = [word for word in children(token.head, "nsubj") if word.lemma_ == "name"]
        described = reading.entities_at(*(owner for word in name_words for owner in children(word, "poss")))
    elif token.dep_ == "oprd" and phrase.name:  # "She was called Tilda"
        described = reading.entities_at(*(objects(token.head) or subjects(token.head)))
    elif is_description(phrase) and not children(token.head, "acomp"):
        described = reading.subjects_of(token.head)
        if not happens(token.head):  # "Tom pretended to be a tiger"
            return described
    else:
        return []
    for entity in described:
        _learn(entity, phrase, reading)
    return described


def _learn(entity: Entity, phrase: Phrase, reading: Reading) -> None:
    """Until it has been drawn, "a bird" may still prove to be an owl. After that, it only gains a trait."""
    is_vague = entity.kind in NOUNS["vague"] or kinds.is_wider(entity.kind, phrase.kind)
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
    return most_salient(exact or [entity for entity, own in named if own < parts or parts < own])


def resolve_name(phrase: Phrase, reading: Reading) -> list[Entity]:
    memory = reading.memory
    if known := _by_name(phrase.name, memory):
        _learn(known[0], phrase, reading)
        return known
    nameless = [entity for entity in memory.current() if not entity.name and entity.kind == phrase.kind]
    is_kind_as_name = phrase.name.lower() == phrase.kind
    is_titled_kind = phrase.name.lower().endswith(f" {phrase.kind}")  # "Mr. Fox" is the fox
    if is_kind_as_name and (
        known := most_salient(one for one in memory.current() if phrase.kind in (one.kind, *one.traits))
    ):
        return known
    if known := most_salient(
        [entity for entity in nameless if entity.cast_number or entity.is_drawing or is_titled_kind]
    ):
        return known
    addressed = [one for one in memory.current() if one.is_character and one.kind == phrase.name.lower()]
    if addressed and phrase.name.lower() not in NOUNS["given_names"]:  # "Lord Abbot" is the abbot
        return most_salient(addressed)
    if not phrase.kind and not _names_a_being(phrase):
        return []
    entity = memory.introduce(phrase.kind or UNKNOWN_KIND, phrase.name)
    entity.gender = entity.gender or kinds.gender_of(phrase.name.lower().replace(".", ""))
    if not entity.gender and not is_kind_as_name:
        entity.gender, entity.gender_is_guess = guess_gender(phrase.name), True
    return [entity]


def _names_a_being(phrase: Phrase) -> bool:
    """A new name after "in" or "went to" is a place, and one that stands alone in speech is a noise."""
    token = first_of_list(phrase.token)
    if token.dep_ != "nsubj" and sounds_like_a_place(phrase.name, token.vocab):
        return False
    is_idea = kinds.class_of(phrase.name.lower()) is NounClass.ABSTRACT and not usual_pronoun(phrase.name)
    if token.dep_ != "nsubj" and is_idea:  # "a disgrace to Nature"
        return False
    if token.dep_ == "pobj":
        is_destination = token.head.lower_ in ("to", "for") and token.head.head.lemma_ in GRAMMAR["moving"]
        return not is_destination and token.head.lower_ not in ("in", "into", "at", "from", "of", "through", "across")
    is_said = token.dep_ == "dobj" and token.head.lemma_ in ("say", "go", "shout", "spell", "write", "read", "play")
    is_argument = token.dep_ in ("nsubj", "nsubjpass", "dobj", "dative", "poss", "attr")
    return is_argument and not is_said
