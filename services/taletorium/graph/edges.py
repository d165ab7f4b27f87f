"""Turns a sentence's links into edges between entities, and keeps a page's edges from contradicting each other."""

from collections.abc import Iterator
from itertools import cycle, pairwise, product

from spacy.tokens import Span

from taletorium.graph import kinds
from taletorium.graph.footing import pictured_relation
from taletorium.graph.links import Link, read_belongings, read_links
from taletorium.graph.memory import Edge, Entity
from taletorium.graph.phrases import core, of_object
from taletorium.graph.reading import Reading
from taletorium.graph.reality import Reality, happens
from taletorium.graph.syntax import children, first_of_list, governing_verb, is_verb, objects, subjects, verb_phrase
from taletorium.graph.tokens import word_of
from taletorium.graph.words import GRAMMAR, NOUNS, WHOLES


def read_edges(sentence: Span, reading: Reading) -> None:
    found = [edge for link in read_links(sentence) for edge in _edges(link, reading)]
    found += _stranded(sentence, found, reading)
    for verb in sentence:
        is_dropped = verb.lemma_ in ("drop", "bounce", "break", "tumble") and not objects(verb)
        is_moving = verb.lemma_ in GRAMMAR["moving"] or verb_phrase(verb) == "stand up"
        if is_verb(verb) and (is_moving or is_dropped) and happens(verb):
            reading.moved.update(entity.id for entity in reading.subjects_of(verb))
        if is_verb(verb) and verb.lemma_ not in GRAMMAR["perceiving"] | GRAMMAR["speaking"] and happens(verb):
            reading.handled.update(entity.id for entity in reading.entities_at(*objects(verb)))
    for edge in [*found, *_belongings(sentence, [*reading.edges, *found], reading)]:
        reading.edges = with_edge(reading.edges, edge)


def is_holding(edge: Edge) -> bool:
    return edge.relation in GRAMMAR["holding"]


def is_resting(edge: Edge) -> bool:
    """Whether the subject is left on or in the object."""
    verb, _, prep = edge.relation.rpartition(" ")
    is_supported = prep in GRAMMAR["supporting"] and (not verb or verb in GRAMMAR["resting"])
    return is_supported or edge.relation in GRAMMAR["riding"]


def with_edge(edges: list[Edge], new: Edge) -> list[Edge]:
    """A picture shows one moment. Two nodes have one edge, a thing has one holder or seat, and the last wins."""
    same_pair = [edge for edge in edges if {edge.subject, edge.object} == {new.subject, new.object}]
    if not _is_physical(new) and any(map(_is_physical, same_pair)):
        return edges
    borne = _borne(new)
    return [edge for edge in edges if edge not in same_pair and not _is_undone(edge, new, borne)] + [new]


def _borne(edge: Edge) -> str | None:
    return edge.object if is_holding(edge) else edge.subject if is_resting(edge) else None


def _is_undone(old: Edge, new: Edge, borne: str | None) -> bool:
    is_shared = old.relation == new.relation and is_holding(new)  # two may carry one basket
    return borne is not None and _borne(old) == borne and not is_shared


def _is_physical(edge: Edge) -> bool:
    is_spatial = any(
        edge.relation == prep or edge.relation.endswith(f" {prep}") for prep in GRAMMAR["locating"] - {"at"}
    )
    return is_spatial or edge.relation in GRAMMAR["holding"] | GRAMMAR["riding"] | GRAMMAR["releasing"]


def _edges(link: Link, reading: Reading) -> Iterator[Edge]:
    doers, relation, others = reading.entities_at(link.subject), link.relation, reading.entities_at(link.object)
    prep = relation.rpartition(" ")[2]
    if not others and prep in GRAMMAR["supporting"]:
        # "On the dragon's back" is on the dragon, and what is "in her beak" is held by her.
        owners = reading.entities_at(*children(link.object, "poss"), *filter(None, [of_object(link.object)]))
        if link.object.lemma_ in NOUNS["grips"]:
            doers, relation, others = owners, "hold", [one for one in doers if not one.is_character]
        elif prep != "in" and link.object.lemma_ in NOUNS["perches"]:
            others = owners
    if not others and (whole := of_object(link.object)) and prep in GRAMMAR["locating"] | {"from"}:
        others = reading.entities_at(whole)  # "along the stem of a tulip"
        if prep in GRAMMAR["supporting"] and link.object.lemma_ not in WHOLES:  # "on the steps of the castle"
            relation, others = "by", [one for one in others if not one.is_character]
    if link.subject == link.object:
        pairs = list(pairwise(doers))
    elif len(doers) >= len(others) > 1 and all(entity.group for entity in others):  # "two pigs had two hats"
        pairs = list(zip(doers, cycle(others)))
    else:
        pairs = list(product(doers, others))
    for subject, other in pairs:
        if subject != other:
            yield _edge(subject, pictured_relation(link._replace(relation=relation), subject, other), other)


def _edge(subject: Entity, relation: str, other: Entity) -> Edge:
    """Whoever has, puts on or is in a hat wears it."""
    if kinds.is_clothing(subject.kind) and other.is_character and relation == "on":
        return Edge(other.id, "wear", subject.id)
    is_worn = relation in GRAMMAR["dressing"] or (relation == "in" and kinds.is_person(subject.kind))
    is_worn |= relation.split()[-1] == "in" and other.owner == subject.id  # "fell asleep in her hat"
    return Edge(
        subject.id, "wear" if is_worn and subject.is_character and kinds.is_clothing(other.kind) else relation, other.id
    )


def _stranded(sentence: Span, found: list[Edge], reading: Reading) -> list[Edge]:
    """A place that no rule has tied to anything holds whoever is nearest: "no dragon in the cave, only a bat"."""
    linked = {id for edge in found for id in (edge.subject, edge.object)}
    real = [
        token
        for token in sentence
        if token in reading.mentions and reading.mentions[token].phrase.reality is Reality.REAL
    ]
    edges = []
    for ground in real:
        prep, verb = first_of_list(ground).head.lower_, governing_verb(ground)
        is_free = all(entity.id not in linked for entity in reading.entities_at(ground))
        is_someone_elses = verb is not None and any(
            core(one) not in real for one in subjects(verb) if one.dep_ != "attr"
        )
        if (
            is_free
            and not is_someone_elses
            and ground.dep_ == "pobj"
            and prep in GRAMMAR["locating"]
            and (verb is None or happens(verb))
        ):
            figures = [token for token in real if token.dep_ not in ("pobj", "poss") and reading.entities_at(token)]
            nearest = sorted(figures, key=lambda token: (token.i > ground.i, abs(token.i - ground.i)))[:1]
            edges += [edge for figure in nearest for edge in _edges(Link(figure, prep, ground), reading)]
    return edges


def _belongings(sentence: Span, found: list[Edge], reading: Reading) -> Iterator[Edge]:
    """ "The king's crown shone" ties the two, where nothing else does."""
    pairs = {frozenset((edge.subject, edge.object)) for edge in found}
    placed = {_borne(edge) for edge in found}
    for link in read_belongings(sentence):
        if word_of(link.subject).speech and link.subject.lower_ != "my":
            continue
        for owner, thing in product(reading.entities_at(link.subject), reading.entities_at(link.object)):
            is_addressed = link.subject.lower_ == "my" and thing.is_character
            if owner != thing and not is_addressed and frozenset((owner.id, thing.id)) not in pairs:
                is_worn = (
                    owner.is_character
                    and kinds.is_clothing(thing.kind)
                    and (link.object.dep_ == "nsubj" or link.subject.lower_ == "my")
                )
                yield Edge(owner.id, "wear" if is_worn and thing.id not in placed else link.relation, thing.id)
