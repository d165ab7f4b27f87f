"""What happens to those on stage: they turn into something else, they leave, or they are lost."""

from spacy.tokens import Span, Token

from taletorium.graph import kinds
from taletorium.graph.links import grounds
from taletorium.graph.memory import Entity, Presence
from taletorium.graph.phrases import of_object
from taletorium.graph.reading import Reading
from taletorium.graph.reality import happens
from taletorium.graph.syntax import children, is_negated, is_verb, objects, subjects
from taletorium.graph.tokens import word_of
from taletorium.graph.words import GRAMMAR, NOUNS, PLACES


def read_changes(sentence: Span, reading: Reading) -> None:
    for verb in sentence:
        if is_verb(verb) and not word_of(verb).speech and happens(verb):
            _turns_into(verb, reading)
            _leaves(verb, reading)
        if is_verb(verb) or verb.lower_ == "missing":
            _is_lost(verb, reading)


def _turns_into(verb: Token, reading: Reading) -> None:
    """The frog turned into a prince. The witch changed him into a toad. The duckling became a swan."""
    if verb.lemma_ in GRAMMAR["changing"]:
        heads = [verb, *objects(verb)]
        shapes = [noun for head in heads for prep, noun in grounds(head) if prep == "into"]
    else:
        shapes = children(verb, "attr") if verb.lemma_ == "become" else []
    before = reading.entities_at(*objects(verb)) or reading.subjects_of(verb)
    for old, new in zip(before, reading.entities_at(*shapes[:1]), strict=False):
        is_a_place = kinds.is_scenery(new.kind) and any(word.lower_ == "the" for word in shapes[0].lefts)
        is_everyday = new.kind in NOUNS["ways"] or is_a_place or kinds.is_clothing(new.kind)  # "changed into a coat"
        is_a_turning = old.is_character and is_everyday and not objects(verb)
        is_new_role = (
            verb.lemma_ == "become" and kinds.class_of(new.kind) == "person" and not children(shapes[0], "det")
        )
        if old == new or is_a_turning or old.presence == Presence.RUBBED_OUT or new.cast_number:
            continue
        if is_new_role or (verb.lemma_ == "become" and new.kind in NOUNS["anybody"]):
            _merge(new, old, reading)
            old.add_traits([new.kind])
        else:
            _change(old, _earlier_shape(old, new, reading), reading)


def _earlier_shape(old: Entity, new: Entity, reading: Reading) -> Entity:
    """A prince who turns back from a frog looks as he did before."""
    for earlier in reading.memory.find([old.turned_from]):
        if earlier.kind == new.kind and earlier != new and not earlier.is_drawing:
            _merge(new, earlier, reading)
            earlier.presence, earlier.last_sentence = Presence.HERE, new.last_sentence
            return earlier
    return new


def _change(old: Entity, new: Entity, reading: Reading) -> None:
    new.name, new.turned_from = old.name or new.name, old.id
    new.cast_number, old.cast_number = old.cast_number, 0
    new.salience = max(old.salience, new.salience)
    new.is_character |= old.is_character
    if old.gender and not new.gender:
        new.gender, new.gender_is_guess = old.gender, old.gender_is_guess
    new.add_traits([old.kind])
    _merge(old, new, reading)


def _merge(gone: Entity, staying: Entity, reading: Reading) -> None:
    gone.presence = Presence.CHANGED
    for mention in reading.mentions.values():
        mention.entities = [staying if entity == gone else entity for entity in mention.entities]
        mention.shown = [staying if entity == gone else entity for entity in mention.shown]


def _leaves(verb: Token, reading: Reading) -> None:
    """The fox ran away. The giraffe ambled off to bed. The fairy vanished."""
    directions = {word.lower_ for word in children(verb, "prt", "advmod", "npadvmod")}
    goes_away = verb.lemma_ in GRAMMAR["moving"] - {"set", "fall", "get"} and not directions.isdisjoint(
        ("away", "off", "home")
    )
    left = [noun for prep, noun in grounds(verb) if prep == "out of" and verb.lemma_ in GRAMMAR["moving"]]
    left += objects(verb) if verb.lemma_ == "leave" else []
    leaves_the_place = any(PLACES.get(noun.lemma_) in (reading.memory.setting.place, "room") for noun in left)
    is_gone = verb.lemma_ in GRAMMAR["vanishing"] or (verb.lemma_ == "leave" and not objects(verb))
    leavers = reading.subjects_of(verb)
    is_the_cast = len(leavers) > 1 and any(entity.cast_number for entity in leavers)  # the page goes with them
    if (goes_away or is_gone or leaves_the_place) and not (is_the_cast or children(verb, "nsubjpass")):
        for entity in leavers:
            entity.presence = Presence.AWAY if entity.presence == Presence.HERE else entity.presence


def _is_lost(verb: Token, reading: Reading) -> None:
    """The cast and the children's drawings are never hidden, and whoever "was lost" is still the picture's subject."""
    for noun in _missed(verb):
        for entity in reading.entities_at(noun):
            is_astray = entity.is_character and noun.dep_ != "dobj" and not _is_missing(verb)
            is_one_of_several = entity.group and noun.tag_ != "NNS"
            is_the_place = PLACES.get(entity.kind) == reading.memory.setting.place
            is_kept = entity.cast_number or entity.is_drawing or is_one_of_several or is_the_place
            if entity.presence in (Presence.HERE, Presence.AWAY) and not (is_kept or is_astray):
                entity.presence = Presence.LOST


def _missed(verb: Token) -> list[Token]:
    """She lost her hat. The boat was gone. The key vanished. He could not find the bucket. The moon was not there."""
    if verb.lemma_ == "find":
        return (
            objects(verb)
            if is_negated(verb) and any(aux.lower_ in ("could", "can", "ca") for aux in verb.lefts)
            else []
        )
    if verb.lemma_ == "be" and not word_of(verb).speech:
        signs = [noun for noun in children(verb, "attr") if noun.lemma_ in ("sign", "trace")]
        if any(word.lower_ == "no" for noun in signs for word in noun.lefts):
            return list(filter(None, map(of_object, signs)))
        if is_negated(verb) and not _said(verb).isdisjoint(("there", "anywhere")):
            return [noun for noun in children(verb, "nsubj") if noun.pos_ != "PRON"]
    if not happens(verb):
        return []
    if verb.lemma_ == "lose":
        return [noun for noun in objects(verb) or children(verb, "nsubjpass") if not noun.lower_.endswith("self")]
    is_gone = "gone" in _said(verb) and not children(verb, "prep", "prt", "advmod", "xcomp", "advcl")
    return subjects(verb) if is_gone or _is_missing(verb) or verb.lemma_ in GRAMMAR["vanishing"] else []


def _is_missing(verb: Token) -> bool:
    words = ("there", "anywhere") if is_negated(verb) else ("missing", "nowhere", "stolen")
    return not _said(verb).isdisjoint(words) and not children(verb, "dobj", "agent")


def _said(verb: Token) -> set[str]:
    return {word.lower_ for word in (verb, *children(verb, "acomp", "advmod", "xcomp", "attr"))}
