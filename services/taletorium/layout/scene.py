"""What the layout is given and what it answers, free of any transport.

Inside the layout both axes have one unit, the canvas's height, so that a square is square.
"""

from dataclasses import dataclass
from typing import NamedTuple

from taletorium.shared.layout_words import ANY_WORD
from taletorium.shared.strokes import CANVAS_ASPECT, HORIZON_SHARE

WIDTH = CANVAS_ASPECT
HORIZON = HORIZON_SHARE
LEAST_HEIGHT = 0.0402  # 0.04 of either axis, however its edges are rounded
LEAST_WIDTH = LEAST_HEIGHT * WIDTH


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def standing(cls, x: float, bottom: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, bottom - height, x + width / 2, bottom)

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y(self) -> float:
        return (self.y0 + self.y1) / 2

    def on_canvas(self) -> "Box":
        """Slid in from whichever edge it crosses."""
        dx, dy = max(0, -self.x0) - max(0, self.x1 - WIDTH), max(0, -self.y0) - max(0, self.y1 - 1)
        return Box(self.x0 + dx, self.y0 + dy, self.x1 + dx, self.y1 + dy)


class Outline(NamedTuple):
    """What an unmirrored doodle's strokes show, in shares of its box."""

    skyline: tuple[float, ...] = (0.0,)  # its top edge, in columns from left to right
    features: Box | None = None  # around its eyes and mouth

    def top_at(self, share: float) -> float:
        return self.skyline[min(max(int(share * len(self.skyline)), 0), len(self.skyline) - 1)]


@dataclass(frozen=True)
class Item:
    """A node to place. The fields are those of the proto's `Item`."""

    kind: str = ""
    category: str = ""
    word: str = ANY_WORD
    aspect: float = 1.0
    size: float = 1.0
    is_character: bool = False
    is_cast: bool = False
    box: Box | None = None
    flipped: bool = False
    pinned: bool = False
    may_settle: bool = False
    drawn_as: str = ""
    outline: Outline = Outline()  # noqa: RUF009 (it is a tuple)


class Link(NamedTuple):
    """An edge between two items, which are given by their places in the scene."""

    subject: int
    relation: str
    object: int


class Scene(NamedTuple):
    items: list[Item]
    links: list[Link]
    seed: int = 0
    place: str = ""


class Placement(NamedTuple):
    item: int
    box: Box
    flipped: bool
