"""Colour, size and line weight. They are settled at first appearance, and change only when the text says so."""

from collections.abc import Iterator
from random import Random

from spacy.tokens import Span, Token

from taletorium.graph import kinds
from taletorium.graph.memory import UNKNOWN_KIND, Entity
from taletorium.graph.phrases import Phrase
from taletorium.graph.reading import Reading
from taletorium.graph.reality import Reality, happens
from taletorium.graph.syntax import children, is_verb, objects, subjects
from taletorium.graph.words import GRAMMAR, SIZES, WEIGHTS
from taletorium.shared.colors import COLORS, PALETTE
from taletorium.shared.seeds import derive_seed


def read_looks(sentence: Span, reading: Reading) -> None:
    for token in sentence:
        if is_verb(token) and happens(token):
            for entities, words in _predicates(token, reading):
                for entity in entities:
                    _describe(entity, words)


def settle_looks(stage: list[Entity], seed: int) -> None:
    """A newcomer takes its kind's usual colour, or its set's, or else one that nobody on the page has."""
    for entity in stage:
        if entity.color:
            continue
        if entity.kind == UNKNOWN_KIND and entity.name:
            entity.kind = {"he": "boy", "she": "girl"}.get(entity.gender, entity.kind)
        unused = [color for color in PALETTE if all(color != other.color for other in stage)]
        alike = [other.color for other in stage if other.group == entity.group != "" and not other.is_character]
        chosen = Random(derive_seed(seed, entity.id)).choice(unused or PALETTE)
        entity.color = kinds.usual_color(entity.kind) or next(filter(None, alike), chosen)


def describe_in_passing(phrase: Phrase, reading: Reading) -> None:
    """ "A tiny red boat". Calling a known giraffe "the little giraffe" does not shrink it."""
    for entity in reading.entities_at(phrase.token) if phrase.reality is not Reality.NOTHING else []:
        is_settled = entity.id in reading.settled
        is_meant = kinds.is_same_kind(phrase.kind, entity.kind)  # "the black creature" may be someone else
        _describe(entity, [trait for trait in phrase.traits if not is_settled or (trait in COLORS and is_meant)])


def _predicates(verb: Token, reading: Reading) -> Iterator[tuple[list[Entity], list[str]]]:
    """The flower was red. She painted the door blue."""
    if verb.lemma_ in GRAMMAR["being"] or children(verb, "auxpass"):
        said = [word for word in children(verb, "acomp", "attr", "oprd") if not children(word, "det", "poss")]
        is_feeling = verb.lemma_ == "feel" or any(
            prep.lower_ == "with" for word in (verb, *said) for prep in word.children
        )
        if not is_feeling and not (verb.lemma_ == "turn" and objects(verb)):  # not "red with anger"
            yield [one for noun in subjects(verb) for one in _surely(noun, verb, reading)], _adjectives(said)
    if verb.lemma_ in GRAMMAR["coloring"]:
        for token in verb.subtree:
            after = [word for word in verb.doc[token.i + 1 : token.i + 3] if word.lower_ in COLORS]
            is_last = after and not any(word.pos_ == "NOUN" for word in verb.doc[after[0].i + 1 : after[0].i + 2])
            if token.i > verb.i and is_last and (after[0].i == token.i + 1 or after[0].nbor(-1).pos_ in ("ADJ", "ADV")):
                yield reading.entities_at(token), [after[0].lower_]


def _surely(noun: Token, verb: Token, reading: Reading) -> list[Entity]:
    """ "It was black" may be about anything, so a pronoun changes a settled look only where the text tells a change."""
    is_firm = noun.pos_ != "PRON" or verb.lemma_ in GRAMMAR["coloring"] | {"become", "grow"}
    return [entity for entity in reading.entities_at(noun) if is_firm or entity.id not in reading.settled]


def _adjectives(said: list[Token]) -> list[str]:
    """ "Too small" and "not small" are judgements, not sizes."""
    words = [other for word in said for other in (word, *word.conjuncts)]
    return [
        word.lower_ for word in words if not any(child.lower_ in ("too", "not", "enough") for child in word.children)
    ]


def _describe(entity: Entity, words: list[str]) -> None:
    if colors := [word for word in words if word in COLORS]:
        entity.color, entity.color_is_stated = colors[0], True
        entity.traits = [trait for trait in entity.traits if trait not in COLORS]
    entity.size = next((SIZES[word] for word in words if word in SIZES), entity.size)
    entity.weight = next((WEIGHTS[word] for word in words if word in WEIGHTS), entity.weight)
    entity.add_traits(words)
