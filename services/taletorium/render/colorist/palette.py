"""The paints, and the roles that the network may give a region in place of one."""

from colorsys import rgb_to_hsv

from taletorium.render.doodles import GREYEST_PEN

PAINTS: dict[str, str] = {
    "white": "#fdfbf5",
    "cream": "#f7e6bf",
    "tan": "#dcb27a",
    "brown": "#a26c3d",
    "yellow": "#f9d043",
    "orange": "#f4973b",
    "red": "#e4564c",
    "pink": "#f49cbb",
    "purple": "#9d70cf",
    "blue": "#5493e0",
    "sky": "#b4e1f7",
    "teal": "#43b0aa",
    "lime": "#a9d663",
    "green": "#5cae5a",
    "silver": "#ccd3dc",
    "grey": "#949ba6",
    "dark": "#5c5668",
}
MAIN, LIGHT, DEEP = "main", "light", "deep"  # the doodle's own colour, a tint of it and a shade of it
SKIN, HAIR, AIR = "skin", "hair", "air"  # air is a gap that the page shows through
ROLES: tuple[str, ...] = (*PAINTS, MAIN, LIGHT, DEEP, SKIN, HAIR, AIR)

COMPLEXIONS = (
    ("#f6cba9", "#dcab3f"),
    ("#96603a", "#3b2a26"),
    ("#dfa977", "#63401f"),
    ("#f5c5a6", "#cf6c34"),
    ("#b67845", "#40281f"),
    ("#ecc08f", "#38303a"),
)


def channels(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(color[1:]))


def mixed(color: str, other: str, share: float) -> str:
    pairs = zip(channels(color), channels(other), strict=True)
    return "#" + bytes(round(one + (two - one) * share) for one, two in pairs).hex()


def as_paint(pen: str) -> str:
    """A pen's colour, lifted enough for its own line and a dark eye to show on it."""
    return mixed(pen, "#fffaf0", 0.17 if max(channels(pen)) < 150 else 0.11)


def nearest_paint(color: str) -> str:
    red, green, blue = channels(color)

    def distance(name: str) -> float:
        r, g, b = (one - two for one, two in zip(channels(PAINTS[name]), (red, green, blue), strict=True))
        # Hue counts for more than lightness: a dark green is green, not grey.
        return (r + g + b) ** 2 / 9 + 1.5 * (r - g) ** 2 + ((r + g) / 2 - b) ** 2

    return min(PAINTS, key=distance)


def paints_for(main: str, complexion: int) -> dict[str, str]:
    """The colour of each role but air."""
    skin, hair = COMPLEXIONS[complexion % len(COMPLEXIONS)]
    is_pale = min(channels(main)) > 215
    light, deep = mixed(main, "#fff8e8", 0.55), mixed(main, "#8794b8" if is_pale else "#4a2c4a", 0.3)
    return PAINTS | {MAIN: main, LIGHT: light, DEEP: deep, SKIN: skin, HAIR: hair}


def is_pencil(pen: str) -> bool:
    return max(channels(pen)) - min(channels(pen)) < GREYEST_PEN


def is_like_skin(color: str) -> bool:
    hue, saturation, _ = rgb_to_hsv(*channels(color))
    return 12 < hue * 360 < 42 and saturation < 0.65


def crayon_paint(pen: str) -> str:
    """Paler than the child's own line, which must show on it."""
    return mixed(pen, "#fffaf0", 0.36)
