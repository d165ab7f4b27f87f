"""What the layout knows of an item: where it belongs, how large it is drawn, and how others rest on it."""

import math
import tomllib
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from taletorium.layout.scene import LEAST_HEIGHT, LEAST_WIDTH, WIDTH, Item
from taletorium.shared.catalogue import PERSON, PLACEHOLDER, built_as, figure_of
from taletorium.shared.lexicon import NounClass, noun_class

_TABLES = {
    table: {name: group for group, names in groups.items() for name in names}
    for table, groups in tomllib.loads((Path(__file__).parent / "data" / "staging.toml").read_text("utf-8")).items()
}

PERSON_EXTENT = 0.29
SMALL_EXTENTS = (0.11, 0.145)
CAST_EXTENT = 0.33
LONGEST = 1.5  # times its extent
FLAT_HEIGHT = 0.34
FAR_OFF = 0.75  # the size of a place that the backdrop shows already
SHORES = ("beach", "island")
WEARABLE = ("hat", "glasses", "collar", "clothes", "shoes")


class Zone(StrEnum):
    SKY = "sky"
    AIR = "air"
    DISTANCE = "distance"
    SCENERY = "scenery"
    FLAT = "flat"
    GROUND = "ground"


@dataclass(frozen=True)
class Traits:
    zone: Zone
    shape: str
    water: str
    is_being: bool
    # Its size among things, and as it is drawn: a being is brought nearer to a person's size, and the cast nearer yet.
    true_extent: float
    extent: float
    # One of the cast, or any character of a page that has none of them.
    is_lead: bool
    # A word on a card, for want of a doodle.
    is_label: bool
    # The place where the page happens, which the backdrop shows too.
    is_setting: bool
    # The sea, seen from a beach.
    is_offshore: bool

    @property
    def is_fixture(self) -> bool:
        return self.zone in (Zone.DISTANCE, Zone.SCENERY, Zone.FLAT) or self.shape == "place"


def traits_of(item: Item, proposed_extent: float = 0.0, place: str = "") -> Traits:
    figure = built_as(item.drawn_as or item.kind, item.category)
    names = (item.kind, figure, item.category)

    def listed(table: str) -> str:
        return next((_TABLES[table][name] for name in names if name in _TABLES[table]), "")

    is_creature = item.category == PERSON or noun_class(item.category) in (NounClass.ANIMAL, NounClass.CREATURE)
    zone = Zone(listed("zones") or Zone.GROUND)
    if place == "underwater" and listed("waters") == "swimming":
        zone = Zone.AIR
    # A bat to hit with, or a pitcher to pour from, was a character only by its name.
    is_thing = not (is_creature or figure_of(figure or "") or figure == PLACEHOLDER)
    is_other_sense = is_thing and noun_class(item.kind) in (NounClass.ANIMAL, NounClass.PERSON)
    is_being = (is_creature or item.is_cast or (item.is_character and not is_other_sense)) and zone in (
        Zone.GROUND,
        Zone.AIR,
    )
    true_extent = float(listed("extents") or min(max(proposed_extent, SMALL_EXTENTS[0]), SMALL_EXTENTS[1]))
    extent = true_extent * item.size
    if item.is_cast:
        extent = CAST_EXTENT * (true_extent / PERSON_EXTENT) ** 0.25 * item.size**0.5
    elif is_being:
        extent = PERSON_EXTENT * (true_extent / PERSON_EXTENT) ** 0.55 * item.size
    shape, water, is_label = listed("shapes"), listed("waters"), figure == PLACEHOLDER
    is_setting = not is_being and place in listed("settings").split()
    zone = Zone.DISTANCE if is_setting and zone in (Zone.GROUND, Zone.SCENERY) else zone
    extent *= FAR_OFF if is_setting else 1
    water = "afloat" if water == "swimming" else water
    is_offshore = is_setting and water == "water" and place in SHORES
    return Traits(
        zone, shape, water, is_being, true_extent * item.size, extent, item.is_cast, is_label, is_setting, is_offshore
    )


def height_for(extent: float, aspect: float, zone: Zone = Zone.GROUND) -> float:
    """The height at which a doodle of this shape looks as large as a square of side `extent`."""
    if zone == Zone.FLAT:
        return min(extent / math.sqrt(aspect), FLAT_HEIGHT, 2 * extent / aspect)
    return min(extent / math.pow(aspect, 0.35), LONGEST * extent / max(aspect, 1))


def visible(height: float, aspect: float) -> float:
    """The nearest height at which the doodle can be seen and still fits the canvas."""
    return min(max(height, LEAST_HEIGHT, LEAST_WIDTH / aspect), 1, WIDTH / aspect)
