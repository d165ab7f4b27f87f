"""The settings that the GAN learns to tell apart. The painter is never told one: it gets words."""

from typing import NamedTuple

PLACES = """meadow garden farm forest jungle mountain lake river town village market castle sea beach desert snow clouds
underwater cave moon room kitchen attic school""".split()
TIMES = ["day", "morning", "evening", "night"]
WEATHERS = ["clear", "rain", "snow", "wind", "storm", "fog"]
VALUES = {"place": PLACES, "time": TIMES, "weather": WEATHERS}
CLASS_COUNTS = [len(values) for values in VALUES.values()]

# The values of `Setting` that are painted as another.
PAINTED_AS = {
    **{"hill": "meadow", "park": "garden", "valley": "mountain", "pond": "lake", "swamp": "lake", "street": "town"},
    **{"cottage": "village", "island": "beach", "space": "moon", "bedroom": "room", "hall": "room"},
    **{"shop": "kitchen", "cellar": "attic", "sun": "clear"},
}


class Label(NamedTuple):
    place: str = "meadow"
    time: str = "day"
    weather: str = "clear"

    @property
    def indices(self) -> list[int]:
        return [values.index(value) for values, value in zip(VALUES.values(), self, strict=True)]
