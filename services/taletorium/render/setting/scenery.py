"""A finished setting, as the rest of the page needs it."""

from dataclasses import dataclass

from PIL.Image import Image


@dataclass(frozen=True)
class Light:
    tint: tuple[float, float, float]  # what a colour is multiplied by: white at noon, blue at night
    strength: float  # how dark the shadows are, from 0 to 1
    direction: float  # where it comes from: -1 is the left, and 1 the right


@dataclass(frozen=True)
class Scenery:
    picture: Image  # RGB
    overlay: Image | None  # RGBA: the rain, snow or fog in front of the characters
    light: Light
    ground: str  # "grass", "sand", "snow", "paving", "floor", "rock", "cloud", or "water" on the open sea
