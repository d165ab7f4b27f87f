"""Chooses who is on the page: those it mentions, what they hold or sit on, and the scenery until the place changes."""

from collections import Counter
from functools import reduce

from taletorium.graph import kinds
from taletorium.graph.edges import is_holding, is_resting, with_edge
from taletorium.graph.memory import Edge, Entity, Presence
from taletorium.graph.phrases import Phrase
from taletorium.graph.reading import Reading
from taletorium.graph.reality import Reality
from taletorium.graph.setting import is_backdrop, suits_sky
from taletorium.graph.syntax import SUBJECTS, first_of_list, role
from taletorium.graph.words import GRAMMAR

MOST_NODES = 12
TIDY_NODES = 7  # past this, only characters and lists are added
_FEWEST_PROPS = 3
_HELD_KEPT = 2
_PROP_LIFE = 16  # the sentences for which something is still held or sat on, though the text has forgotten it
_SEAT_LIFE = 6  # the same for a seat that nobody rides
_SCENERY_KEPT = 3
_MAIN_MENTIONS = 3
_PATIENCE, _CAST_PATIENCE = 8, 12  # the sentences for which a main character stays without a mention
_HEARSAY_NODES = 4  # past this, nothing is added that is only talked about
_HERO, _CHARACTER, _DRAWING, _BORNE, _PROP, _SCENERY, _HEARSAY = 200, 100, 90, 30, 20, 22, 10


def choose_stage(reading: Reading) -> tuple[list[Entity], list[Edge]]:
    """The most important first."""
    worth, last = _mentioned(reading), _last_stage(reading)
    if worth:
        has_someone = any(entity.is_character and entity.presence != Presence.AWAY for entity in worth)
        if not reading.has_changed_place and not has_someone:  # a page about things, or about those who leave
            worth = {entity: _CHARACTER - rank for rank, entity in enumerate(last) if entity.is_character} | worth
        worth |= {entity: _CHARACTER for entity in last if entity not in worth and _is_still_there(entity, reading)}
        edges = reduce(with_edge, reading.edges, _lasting(reading, worth, last))
    else:  # a page about nobody
        kept = [entity for entity in last if not (reading.has_changed_place and _is_scenery(entity))]
        worth, edges = {entity: _HERO - rank for rank, entity in enumerate(kept)}, reading.memory.edges
    borne = {id for edge in edges if is_holding(edge) or is_resting(edge) for id in (edge.subject, edge.object)}
    worth |= {entity: max(worth.get(entity, 0), _BORNE) for entity in last if entity.id in borne}
    if not reading.has_changed_place:
        for entity in list(filter(_is_scenery, last))[:_SCENERY_KEPT]:
            worth.setdefault(entity, _SCENERY)
    reached = {edge.object for edge in reading.edges if edge.relation.endswith(" to")}  # "flew to the moon"
    worth = {one: worth[one] for one in worth if one.id in reached or not is_backdrop(one, reading.memory.setting)}
    stage = _trim(worth, reading) or _anybody(reading)
    ids = {entity.id for entity in stage}
    return stage, [edge for edge in edges if edge.subject in ids and edge.object in ids]


def _is_still_there(entity: Entity, reading: Reading) -> bool:
    """A main character need not be named on every page, so long as nobody has gone anywhere."""
    is_main = entity.cast_number or (entity.has_acted and entity.mention_count >= _MAIN_MENTIONS - bool(entity.name))
    patience = _CAST_PATIENCE if entity.cast_number else _PATIENCE
    is_about = entity.presence == Presence.HERE and reading.memory.age(entity) <= patience
    return bool(entity.is_character and is_main and is_about and not reading.has_changed_place)


def _last_stage(reading: Reading) -> list[Entity]:
    """Whoever walked off is gone, unless that would leave nobody."""
    memory = reading.memory
    last = [one for one in memory.find(memory.stage) if one not in reading.displaced and suits_sky(one, memory.setting)]
    here = [entity for entity in last if entity.presence == Presence.HERE]
    if any(entity.is_character for entity in here):
        return here
    return [entity for entity in last if entity in here or (entity.is_character and entity.presence == Presence.AWAY)]


def _is_scenery(entity: Entity) -> bool:
    return not entity.is_character and kinds.is_scenery(entity.kind)


def _mentioned(reading: Reading) -> dict[Entity, float]:
    characters = {entity.id for entity in reading.memory.entities if entity.is_character}
    handled = Counter(
        id for edge in reading.edges for id in (edge.subject, edge.object) if characters & {edge.subject, edge.object}
    )
    base: dict[Entity, float] = {}
    extra: Counter[Entity] = Counter()
    for mention in reading.mentions.values():
        for entity in (entity for entity in mention.shown if entity.presence != Presence.LOST):
            base[entity] = max(base.get(entity, 0), _base_worth(entity, mention.phrase))
            extra[entity] += 3 if role(mention.phrase.token) in SUBJECTS else 2
    hearsay = [entity for entity in base if base[entity] == _HEARSAY]
    seen = [entity for entity in base if base[entity] > _HEARSAY]
    kept = seen + sorted(hearsay, key=lambda entity: -extra[entity])[: max(0, _HEARSAY_NODES - len(seen))]
    return {entity: base[entity] + min(extra[entity], 30) + 4 * min(handled[entity.id], 2) for entity in kept}


def _base_worth(entity: Entity, phrase: Phrase) -> float:
    if entity.cast_number:
        return _HERO + 50 * (entity.cast_number == 1)
    if entity.is_drawing:
        return _DRAWING
    is_in_general = phrase.is_plural and not (phrase.is_definite or phrase.count) and role(phrase.token) == "pobj"
    is_unmet_person = kinds.is_person(entity.kind) and not entity.color
    if is_in_general and entity.is_character:  # "a nuisance to men"
        return 0 if is_unmet_person else _PROP
    if phrase.reality is Reality.SPOKEN:
        return (
            _PROP if entity.color else 0 if is_unmet_person and not (entity.name or entity.pronoun_count) else _HEARSAY
        )
    return _CHARACTER if entity.is_character else _PROP


def _lasting(reading: Reading, worth: dict[Entity, float], last: list[Entity]) -> list[Edge]:
    """The last page's edges that still hold: someone keeps what they held, and stays seated until they move."""
    mentioned, staying = {entity.id for entity in worth}, {entity.id for entity in last}
    placed_anew = {
        edge.subject
        for edge in reading.edges
        if " " in edge.relation and edge.relation.split()[0] in ("sit", "stand", "lie")
    }
    fresh = {entity.id for entity in last if reading.memory.age(entity) <= _PROP_LIFE}
    edges = [edge for edge in reading.memory.edges if edge.subject in mentioned and edge.object in staying]
    edges = [edge for edge in edges if edge.object in fresh or edge.relation == "wear"]
    has_got_up = reading.moved | reading.handled | placed_anew
    seated = {one.id for one in last if reading.memory.age(one) <= _SEAT_LIFE and not one.is_character}
    seats = [
        edge
        for edge in edges
        if is_resting(edge) and edge.subject not in has_got_up and not reading.has_changed_place
        if edge.object in seated or edge.relation.split()[0] in (*GRAMMAR["riding"], "sail")
    ]
    holders = Counter(edge.object for edge in reading.memory.edges if is_holding(edge))
    held = [
        edge for edge in edges if is_holding(edge) and edge.object not in reading.moved and holders[edge.object] == 1
    ]
    latest = [edge for edge in held if edge in [other for other in held if other.subject == edge.subject][-_HELD_KEPT:]]
    return seats + latest


def _trim(worth: dict[Entity, float], reading: Reading) -> list[Entity]:
    """One of each first, and then the rest of "three pigs" while there is room."""
    ranked = sorted(worth, key=lambda entity: -worth[entity])
    drawings = [entity for entity in ranked if entity.is_drawing]
    real = [mention for mention in reading.mentions.values() if mention.phrase.reality is Reality.REAL]
    counted = {entity for mention in real if mention.phrase.count > 1 for entity in mention.shown}
    listed = {
        entity
        for mention in real
        if first_of_list(mention.phrase.token) != mention.phrase.token
        for entity in mention.shown
    }
    borne = {edge.object for edge in reading.edges if is_holding(edge) or is_resting(edge)}
    chosen: list[Entity] = []
    copies: list[Entity] = []
    for entity in (entity for entity in ranked if not entity.is_drawing):
        props = sum(not other.is_character for other in chosen)
        has_room = len(chosen) < TIDY_NODES or (props < _FEWEST_PROPS and worth[entity] >= _PROP + 4)
        if entity.group and any(other.group == entity.group for other in chosen):
            copies.append(entity)
        elif len(chosen) < MOST_NODES and (
            has_room or worth[entity] > _DRAWING or entity in listed or entity.id in borne
        ):
            chosen.append(entity)
    for group in dict.fromkeys(entity.group for entity in copies):
        rest = [entity for entity in copies if entity.group == group]
        is_exact = rest[0] in counted or (len(rest) > 1 and worth[rest[0]] > _DRAWING)
        fits = len(chosen) + len(rest) <= (MOST_NODES if is_exact else TIDY_NODES)
        chosen += rest if fits else rest[: min(2, max(0, TIDY_NODES - len(chosen)))]
    return [entity for entity in ranked if entity in chosen or entity in drawings]


def _anybody(reading: Reading) -> list[Entity]:
    """Rather than an empty page: what it only thinks of, or those who just left, or the cast."""
    memory = reading.memory
    thought_of = [entity for mention in reading.mentions.values() for entity in mention.entities]
    cast = [entity for entity in memory.entities if entity.cast_number]
    for entities in (memory.find(memory.stage), cast, thought_of):
        if found := [
            one for one in dict.fromkeys(entities) if one.presence in (Presence.UNSEEN, Presence.HERE, Presence.AWAY)
        ]:
            return found[:TIDY_NODES]
    return []
