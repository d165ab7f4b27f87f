"""What the children bring to a page: their cast, their drawings, and what they rubbed out."""

from collections.abc import Sequence
from dataclasses import dataclass

from taletorium.graph import kinds
from taletorium.graph.memory import Entity, Memory, Presence

_JUST_DRAWN = 0.5  # a new drawing is as salient as something that the last sentence named


@dataclass(frozen=True)
class CastMember:
    kind: str
    name: str = ""
    pronoun: str = ""


@dataclass(frozen=True)
class Drawing:
    id: str
    kind: str
    name: str = ""


def admit_cast(memory: Memory, cast: Sequence[CastMember]) -> None:
    present = {entity.cast_number for entity in memory.entities}
    for number, member in enumerate(cast, 1):
        if number not in present:
            entity = memory.introduce(kinds.plain_kind(member.kind), member.name.strip())
            entity.cast_number, entity.is_character = number, True
            entity.gender = member.pronoun if member.pronoun in ("he", "she") else entity.gender


def admit_drawings(memory: Memory, drawings: Sequence[Drawing]) -> list[Entity]:
    """Returns the tale's own things whose place the drawings take."""
    displaced = []
    for drawing in drawings:
        kind = kinds.plain_kind(drawing.kind)
        name = "" if kinds.plain_kind(drawing.name) == kind else drawing.name.strip()
        memory.entities = [entity for entity in memory.entities if entity.id != drawing.id]
        own = [entity for entity in memory.entities if not (entity.is_drawing or entity.name)]
        displaced += [one for one in own if kinds.is_same_kind(one.kind, kind) or kinds.is_short_for(one.kind, kind)]
        entity = memory.introduce(kind, name, drawing.id)
        entity.is_drawing, entity.presence, entity.salience = True, Presence.HERE, _JUST_DRAWN
    return displaced


def rub_out(memory: Memory, ids: Sequence[str]) -> None:
    for entity in memory.find(ids):
        if entity.presence != Presence.CHANGED:
            entity.presence = Presence.RUBBED_OUT


def say_goodbye(memory: Memory) -> None:
    """After one page, a rubbed-out drawing is forgotten, and anyone else stays away."""
    gone = [entity for entity in memory.entities if entity.presence == Presence.RUBBED_OUT]
    for entity in gone:
        entity.presence, entity.salience = Presence.BANISHED, 0.0
    memory.entities = [entity for entity in memory.entities if not (entity in gone and entity.is_drawing)]
