"""The relations that a sentence's grammar states between its words, before anyone knows whom the words name."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from spacy.tokens import Span, Token

from taletorium.graph import kinds
from taletorium.graph.phrases import is_adverb_of_place, is_portion, of_object
from taletorium.graph.reality import happens
from taletorium.graph.syntax import (
    SUBJECTS,
    antecedent,
    children,
    is_verb,
    joined,
    objects,
    subjects,
    verb_phrase,
    written,
)
from taletorium.graph.words import ADVERBS_OF_PLACE, GRAMMAR, NOUNS, SIDES

_TWO_WORDS = {
    "next to": "next to",
    "close to": "near",
    "near to": "near",
    "out of": "out of",
    "away from": "away from",
    "inside of": "inside",
}


class Link(NamedTuple):
    subject: Token
    relation: str
    object: Token


def read_links(sentence: Span) -> Iterator[Link]:
    for token in sentence:
        if is_verb(token) and happens(token):
            for rule in (_acts_on, _is_done_by, _is_given, _sees_doing, _is_somewhere, _is_there, _is_mutual):
                yield from rule(token)
        elif token.pos_ in ("NOUN", "PROPN", "PRON", "NUM"):
            yield from _noun_is_somewhere(token)
            yield from _is_filled(token)


def read_belongings(sentence: Span) -> Iterator[Link]:
    """The king's crown. The door of the cottage."""
    for token in sentence:
        if token.dep_ == "poss":
            yield Link(token, "with", token.head)
        elif (whole := of_object(token)) and children(whole, "det", "poss") and not is_portion(token):
            yield Link(whole, "with", token)


def grounds(head: Token) -> Iterator[tuple[str, Token]]:
    """Each preposition under a word, with its noun: ("in front of", mill), ("next to", elephant)."""
    for child in children(head, "prep", "advmod", "acomp", "prt", "amod", "dative", "pcomp", "conj"):
        nouns = children(child, "pobj")
        if (child.dep_ == "conj" and not (nouns and head.pos_ == "ADP")) or is_verb(child):
            continue
        if is_adverb_of_place(child):
            yield ADVERBS_OF_PLACE[child.lower_], child
        for noun in joined([antecedent(noun) for noun in nouns]):
            whole = of_object(noun)
            if noun.pos_ == "ADP" or (noun.lower_ == "top" and not whole and not noun.n_lefts):
                continue
            if noun.lemma_ in SIDES and whole:
                yield from ((SIDES[noun.lemma_], part) for part in joined([whole]))
            else:
                yield _TWO_WORDS.get(f"{head.lower_} {child.lower_}", child.lower_), noun
        yield from grounds(child)


def _concrete_grounds(head: Token) -> list[tuple[str, Token]]:
    concrete = ((prep, noun) for prep, noun in grounds(head) if prep not in GRAMMAR["abstract_prepositions"])
    return [(prep, noun) for prep, noun in concrete if not _is_each_other(noun)]


def _relation(verb: Token, prep: str) -> str:
    return prep if verb.lemma_ == "be" else f"{verb.lemma_.lower()} {prep}"


def _acts_on(verb: Token) -> Iterator[Link]:
    """The queen held a lamp and a key. The girl was given a ring."""
    relation = "hold" if children(verb, "nsubjpass") and verb.lemma_ in GRAMMAR["giving"] else verb_phrase(verb)
    yield from (Link(doer, relation, thing) for doer in subjects(verb) for thing in objects(verb))


def _is_done_by(verb: Token) -> Iterator[Link]:
    """The mouse was chased by a cat."""
    agents = joined([noun for by in children(verb, "agent") for noun in children(by, "pobj")])
    for agent, patient in product(agents, subjects(verb)):
        is_nearby = verb.lemma_ in GRAMMAR["stationing"]  # "a boat was moored by the bridge"
        relation = f"{verb.lemma_} to" if objects(verb) else verb_phrase(verb)
        yield Link(patient, "by", agent) if is_nearby else Link(agent, relation, patient)


def _is_given(verb: Token) -> Iterator[Link]:
    """The farmer gave the goat a carrot."""
    receivers = [noun for noun in children(verb, "dative") if noun.pos_ != "ADP"]
    yield from (
        Link(giver, f"{verb.lemma_} to", receiver) for giver in subjects(verb) for receiver in joined(receivers)
    )
    if verb.lemma_ in GRAMMAR["giving"] and subjects(verb):
        receivers += [noun for prep, noun in grounds(verb) if prep == "to"]
        gifts = objects(verb)
        yield from (Link(receiver, "hold", gift) for receiver in receivers[:1] for gift in gifts)


def _sees_doing(verb: Token) -> Iterator[Link]:
    """The lion saw a dolphin leap."""
    if verb.lemma_ in GRAMMAR["perceiving"]:
        seen = joined([noun for clause in children(verb, "ccomp") for noun in children(clause, *SUBJECTS)])
        yield from (Link(doer, verb.lemma_, noun) for doer in subjects(verb) for noun in seen)


def _is_somewhere(verb: Token) -> Iterator[Link]:
    """The owl sat on a bench. She put the hat on the table."""
    placed = objects(verb) if verb.lemma_ in GRAMMAR["placing"] | GRAMMAR["holding"] and subjects(verb) else []
    for prep, ground in _concrete_grounds(verb):
        if prep == "into" and verb.lemma_ in GRAMMAR["changing"]:
            continue
        is_scene = verb.lemma_ in GRAMMAR["holding"] | {"have"} and kinds.is_scenery(ground.lemma_)
        if placed and prep in GRAMMAR["locating"] and prep != "at" and not is_scene:
            yield from (Link(thing, prep, ground) for thing in placed)
        elif contents := _contents(verb, prep, ground):
            yield from (Link(thing, prep, ground) for thing in contents)
        else:
            yield from (Link(doer, _relation(verb, prep), ground) for doer in subjects(verb))


def _contents(verb: Token, prep: str, ground: Token) -> list[Token]:
    """In "wrapped the drum in a towel", the drum is in it. In "ate a pie in the car", there is room for the eater."""
    kind = kinds.singular(written(ground))
    is_small = kinds.is_thing(kind) and not (kinds.has_room_for_someone(kind) or kinds.is_clothing(kind))
    if prep not in ("in", "into", "inside") or not is_small or not subjects(verb):
        return []
    return [noun for noun in objects(verb) if noun.pos_ == "PRON" or kinds.is_thing(kinds.singular(written(noun)))]


def _is_there(verb: Token) -> Iterator[Link]:
    """The lake, where a swan was swimming. The bed that she slept in."""
    if verb.dep_ == "relcl":
        preps = [prep.lower_ for prep in children(verb, "prep") if not prep.n_rights and not prep.n_lefts]
        preps += ["at" for word in children(verb, "advmod") if word.lower_ == "where"]
        yield from (Link(doer, _relation(verb, prep), verb.head) for prep in preps[:1] for doer in subjects(verb))


def _is_mutual(verb: Token) -> Iterator[Link]:
    """Two foxes winked at each other. The owl and the hare met."""
    each_other = [(prep, noun) for prep, noun in grounds(verb) if _is_each_other(noun)]
    are_several = len(subjects(verb)) > 1 or any(doer.tag_ != "NN" for doer in subjects(verb))
    is_shared = verb.lemma_ in GRAMMAR["mutual"] and are_several and not objects(verb)
    is_direct = is_shared or any(map(_is_each_other, (*objects(verb), *children(verb, "dative"))))
    if each_other or is_direct:
        words = [verb.lemma_] * (verb.lemma_ != "be") + [prep for prep, _ in each_other[:1]]
        doers = subjects(verb)
        yield from (Link(one, " ".join(words), other) for one, other in zip(doers, doers[1:] or doers, strict=False))


def _is_each_other(noun: Token) -> bool:
    before = noun.doc[max(noun.i - 1, 0)].lower_
    after = noun.doc[min(noun.i + 1, len(noun.doc) - 1)].lower_
    return (before, noun.lower_) in (("each", "other"), ("one", "another")) or (noun.lower_, after) == (
        "one",
        "another",
    )


def _noun_is_somewhere(noun: Token) -> Iterator[Link]:
    """A crow on a branch. In "ate a fish under the tree", the eater is there too."""
    verb = noun.head if noun.dep_ == "dobj" else noun.head.head if noun.dep_ == "pobj" else None
    is_placed = verb is None or not is_verb(verb) or verb.lemma_ in GRAMMAR["placing"] | GRAMMAR["perceiving"]
    for prep, ground in _concrete_grounds(noun):
        is_route = prep in GRAMMAR["routes"]
        if verb and not is_placed and (is_route or prep in ("under", "beneath", "beside", "near", "by")):
            if happens(verb):
                yield from (Link(doer, _relation(verb, prep), ground) for doer in subjects(verb))
            if is_route:
                continue
        where = _where_on_it(ground) if prep == "with" else ""
        yield Link(ground, where, noun) if where else Link(noun, prep, ground)


def _where_on_it(noun: Token) -> str:
    """A jar with a frog in it. A cake with a cherry on top."""
    after = [word.lower_ for word in noun.doc[noun.i + 1 : noun.i + 3]]
    is_on_it = len(after) == 2 and after[0] in GRAMMAR["supporting"] and after[1] in ("it", "them", "top")
    return after[0] if is_on_it else ""


def _is_filled(noun: Token) -> Iterator[Link]:
    """A basket of apples. A plate of cakes."""
    contents, lineage = of_object(noun), kinds.lineage(kinds.singular(written(noun)))
    if contents and not children(contents, "det", "poss") and not NOUNS["vessels"].isdisjoint(lineage):
        yield from (Link(thing, "on" if "flatware" in lineage else "in", noun) for thing in joined([contents]))
