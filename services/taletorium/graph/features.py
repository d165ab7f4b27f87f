"""Describes a pronoun and each of its candidates to the ranker, as numbers between 0 and about 1."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import log1p

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Token

from taletorium.graph import kinds
from taletorium.graph.memory import Entity, Memory, Presence, Reference
from taletorium.graph.phrases import Phrase
from taletorium.graph.reading import Reading
from taletorium.graph.syntax import (
    ROLES,
    SUBJECTS,
    children,
    first_of_list,
    governing_verb,
    is_verb,
    objects,
    plain_role,
    written,
)
from taletorium.graph.tokens import word_of
from taletorium.graph.words import GRAMMAR, NOUNS

Matrix = NDArray[np.float32]

_FORMS = ("name", "definite", "indefinite", "he or she", "it", "i", "you", "who", "among others")
_CLAUSES = ("ROOT", "conj", "advcl", "ccomp", "relcl", "xcomp")
_STEPS = (1, 2, 3, 5, 9)


def describe(phrase: Phrase, candidates: Sequence[Entity], reading: Reading) -> Matrix:
    """A row for each candidate."""
    ids = {entity.id for entity in candidates}
    trail = [reference for reference in reversed(reading.memory.trail) if reference.id in ids]
    pronoun = list(_pronoun(phrase.token, reading))
    most_mentions = max(1, *(entity.mention_count for entity in candidates))
    most_pronouns = max(1, *(entity.pronoun_count for entity in candidates))
    rows = [
        [
            *pronoun,
            *_nature(entity, phrase.pronoun),
            *_history(entity, trail, reading.memory),
            entity.mention_count / most_mentions,
            entity.pronoun_count / most_pronouns,
            *_grammar(entity, phrase.token, reading),
            *_conversation(entity, phrase.token, reading),
        ]
        for entity in candidates
    ]
    return np.array(rows, dtype=np.float32)


def _one_of(value: object, choices: Sequence[object]) -> list[bool]:
    return [value == choice for choice in choices]


def _at_least(count: int, steps: Sequence[int]) -> list[bool]:
    reached = bisect_right(steps, count)
    return [index < reached for index in range(len(steps))]


def _pronoun(token: Token, reading: Reading) -> Iterator[float]:
    verb = governing_verb(token) or token
    above = governing_verb(verb) or token
    yield from _one_of(plain_role(token), ROLES)
    yield from _one_of(verb.dep_, _CLAUSES)
    yield bool(word_of(token).speech)
    yield token.sent[0].lower_ in ("but", "however") or any(word.lower_ == "but" for word in children(above, "cc"))
    yield any(word.lower_ == "however" for word in verb.children)
    yield verb.lemma_ in GRAMMAR["speaking"]
    yield verb.lemma_ in GRAMMAR["replying"]
    yield verb.lemma_ in GRAMMAR["perceiving"]
    yield verb.lemma_ == "be" or bool(children(verb, "auxpass"))
    yield any(aux.lower_ in ("should", "must", "to", "could", "might") for aux in children(verb, "aux"))
    yield above.lemma_ in ("ask", "inquire")
    yield above.lemma_ in ("tell", "bid", "order", "beg")
    yield token.dep_ == "poss" and token.head.dep_ == "dobj"
    yield token.dep_ == "poss" and token.head.dep_ == "pobj" and not objects(verb)
    yield token.dep_ == "poss" and token.head.lemma_ in NOUNS["perches"]
    yield token.dep_ == "pobj" and token.head.lower_ in GRAMMAR["locating"] - {"at"} | {"with", "before", "about"}
    yield token.sent.start > 0 and bool(word_of(token.sent[0].nbor(-1)).speech)
    yield token.sent.start > 0 and token.sent[0].nbor(-1).text == "?"
    yield token.dep_ == "pobj" and token.head.lower_ in ("with", "behind", "before", "about", "around", "round")
    yield any(word.lower_ in ("who", "whom", "which") for word in verb.children)
    yield bool(reading.subjects_of(verb))


def _nature(entity: Entity, gender: str) -> Iterator[float]:
    is_guess = bool(entity.gender) and entity.gender_is_guess
    yield not entity.gender
    yield not entity.gender and (gender == "she") != (entity.kind in NOUNS["often_she"])
    yield not entity.gender and gender == "she" and kinds.is_person(entity.kind)
    yield is_guess and entity.gender == gender
    yield is_guess and entity.gender != gender
    yield is_guess and entity.gender != gender and entity.pronoun_count != 1
    yield kinds.is_person(entity.kind)
    yield not kinds.is_being(entity.kind)
    yield bool(entity.name)
    yield bool(entity.owner)
    yield bool(entity.group)
    yield entity.has_acted
    yield entity.presence == Presence.UNSEEN
    yield entity.presence not in (Presence.UNSEEN, Presence.HERE)


def _history(entity: Entity, trail: list[Reference], memory: Memory) -> Iterator[float]:
    """`trail` has the candidates' mentions, the latest first."""
    own = [reference for reference in trail if reference.id == entity.id]
    yield entity.salience
    yield entity.last_alone != entity.last_sentence
    yield log1p(entity.mention_count) / 4
    yield log1p(entity.pronoun_count) / 4
    yield len(own) / (len(trail) + 1)
    yield any(reference.form == "it" for reference in own)
    yield from _at_least(memory.age(entity), _STEPS)
    for index in range(2):
        reference = own[index] if index < len(own) else Reference("", 0, "", "", False)
        yield from _one_of(reference.role, ROLES)
        yield from _one_of(reference.form, _FORMS)
        yield reference.is_spoken
        yield reference.sentence == memory.sentence_count
    narrated = [reference for reference in trail if not reference.is_spoken and reference.form != "among others"]
    for references in (
        trail,
        narrated,
        [reference for reference in narrated if reference.role == "subject"],
        [reference for reference in narrated if reference.role.endswith("subject")],
        [reference for reference in narrated if reference.role in ("object", "after preposition")],
        [reference for reference in trail if reference.form == "he or she"],
        [reference for reference in trail if reference.form == "he or she" and reference.is_spoken],
    ):
        order = list(dict.fromkeys(reference.id for reference in references))
        latest = next((reference.sentence for reference in references if reference.id == entity.id), None)
        yield from _one_of(entity.id, [*order, "", ""][:2])
        yield 0 if latest is None else 0.6 ** (memory.sentence_count - latest)


def _grammar(entity: Entity, pronoun: Token, reading: Reading) -> Iterator[float]:
    """Its part in the pronoun's clause, in the clause above, and in the clause before."""
    verb = governing_verb(pronoun) or pronoun
    above = governing_verb(verb) or pronoun
    before = next((word for word in reversed(pronoun.doc[pronoun.sent.start : verb.i]) if _is_clause(word)), pronoun)
    for head in (verb, above, before):
        grounds = [noun for prep in children(head, "prep", "dative", "agent") for noun in children(prep, "pobj")]
        arguments = (*children(head, *SUBJECTS), *objects(head), *grounds)
        yield head != pronoun and entity in reading.subjects_of(head)
        yield entity in reading.entities_at(*objects(head), *children(head, "dative"))
        yield entity in reading.entities_at(*grounds)
        yield entity in reading.entities_at(*(owner for noun in arguments for owner in children(noun, "poss")))
    is_subject = entity in reading.subjects_of(verb)
    yield is_subject and pronoun.dep_ == "poss"
    yield is_subject and pronoun.dep_ != "poss"
    yield is_subject and len(reading.subjects_of(verb)) > 1
    yield entity in reading.entities_at(first_of_list(pronoun), first_of_list(pronoun.head))  # "a man and his wife"
    owned = written(pronoun.head) if pronoun.dep_ == "poss" else ""
    yield owned == entity.kind or owned in entity.traits
    yield any(one.owner == entity.id and one.kind == owned for one in reading.memory.entities)
    later = [word for word in pronoun.doc[pronoun.i + 1 : pronoun.sent.end] if _names(word, entity)]
    yield bool(later)
    yield any(verb.is_ancestor(word) and word.dep_ not in ("attr", "appos") for word in later)
    yield any(governing_verb(word) == verb for word in later)
    yield any(word.dep_ in SUBJECTS and word.head == above for word in later)


def _is_clause(word: Token) -> bool:
    return is_verb(word) and word.dep_ not in ("aux", "auxpass")


def _names(word: Token, entity: Entity) -> bool:
    if name := word_of(word).name:
        return name == entity.name
    return written(word) == entity.kind and (entity.is_drawing or word.left_edge.lower_ == "the")


def _conversation(entity: Entity, pronoun: Token, reading: Reading) -> Iterator[float]:
    is_spoken = bool(word_of(pronoun).speech)
    yield is_spoken and entity in reading.speaker
    yield is_spoken and entity in reading.listener
    yield from (not is_spoken and is_so for is_so in _one_of(entity.id, [*reading.memory.speakers, "", ""][:2]))
    yield entity.id in reading.memory.subject
