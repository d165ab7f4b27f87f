"""What the reader remembers of a tale. The fields are those of the GraphMemory message, which explains each."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from taletorium.graph import kinds

ENTITIES_KEPT = 96
TRAITS_KEPT = 8
TRAIL_KEPT = 32
UNKNOWN_KIND = "person"  # of someone who is known only by name


class Presence(StrEnum):
    UNSEEN = "unseen"  # in the cast or thought of, but not yet on a page
    HERE = "here"
    AWAY = "away"
    LOST = "lost"  # until the narration finds it, however often the text names it
    RUBBED_OUT = "rubbed out"  # lasts for one page, which may say goodbye
    BANISHED = "banished"  # rubbed out before that: it returns only when the narration has it act
    CHANGED = "changed"  # it turned into another


@dataclass(eq=False)
class Entity:
    id: str
    kind: str
    name: str = ""
    color: str = ""
    color_is_stated: bool = False
    weight: float = 1.0
    size: float = 1.0
    gender: str = ""
    gender_is_guess: bool = False
    is_character: bool = False
    cast_number: int = 0
    is_drawing: bool = False
    traits: list[str] = field(default_factory=list)
    group: str = ""
    owner: str = ""
    turned_from: str = ""
    presence: str = Presence.UNSEEN
    salience: float = 0.0
    last_sentence: int = 0
    last_alone: int = 0
    has_acted: bool = False
    mention_count: int = 0
    pronoun_count: int = 0

    def add_traits(self, traits: Iterable[str]) -> None:
        self.traits = list(dict.fromkeys([*self.traits, *traits]))[-TRAITS_KEPT:]


def by_salience(entities: Iterable[Entity]) -> list[Entity]:
    """The most salient first. Those who were only thought of come last."""

    def rank(entity: Entity) -> tuple[bool, float, int]:
        is_unmet = entity.presence == Presence.UNSEEN and not entity.cast_number
        return is_unmet, -round(entity.salience, 3), -entity.last_sentence

    return sorted(entities, key=rank)


def most_salient(entities: Iterable[Entity]) -> list[Entity]:
    return by_salience(entities)[:1]


@dataclass(frozen=True)
class Edge:
    subject: str
    relation: str
    object: str


@dataclass(frozen=True)
class Reference:
    id: str
    sentence: int
    role: str
    form: str
    is_spoken: bool


@dataclass
class Setting:
    place: str = ""
    time: str = ""
    weather: str = ""
    place_sentence: str = ""
    time_sentence: str = ""
    weather_sentence: str = ""


@dataclass
class Memory:
    entities: list[Entity] = field(default_factory=list)
    id_count: int = 0
    sentence_count: int = 0
    stage: list[str] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    setting: Setting = field(default_factory=Setting)
    party: list[str] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    subject: list[str] = field(default_factory=list)
    trail: list[Reference] = field(default_factory=list)
    undrawn_singular: float = 0.0
    undrawn_plural: float = 0.0

    def introduce(self, kind: str, name: str = "", given_id: str = "") -> Entity:
        self.id_count += not given_id
        entity = Entity(given_id or f"n{self.id_count}", kind, name, last_sentence=self.sentence_count)
        entity.is_character = kinds.is_being(kind) or (bool(name) and not kinds.is_scenery(kind))
        entity.gender = kinds.gender_of(kind) if entity.is_character else ""
        self.entities.append(entity)
        return entity

    def find(self, ids: Iterable[str]) -> list[Entity]:
        by_id = {entity.id: entity for entity in self.entities}
        return [by_id[id] for id in ids if id in by_id]

    def current(self) -> list[Entity]:
        return [entity for entity in self.entities if entity.presence != Presence.CHANGED]

    def group_of(self, entity: Entity) -> list[Entity]:
        return [other for other in self.current() if other.group == entity.group] if entity.group else [entity]

    def age(self, entity: Entity) -> int:
        """How many sentences ago it was last mentioned."""
        return self.sentence_count - entity.last_sentence

    def forget_the_faintest(self) -> None:
        """Those on stage and the cast stay, then the children's drawings and those with names, then the latest."""

        def worth(entity: Entity) -> tuple[bool, bool, bool, int]:
            is_staying = entity.id in self.stage or entity.cast_number > 0
            return (
                is_staying,
                entity.is_drawing or bool(entity.name),
                entity.is_character and self.age(entity) < 100,
                entity.last_sentence,
            )

        kept = set(sorted(self.entities, key=worth, reverse=True)[:ENTITIES_KEPT])
        self.entities = [entity for entity in self.entities if entity in kept]
