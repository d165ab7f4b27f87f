"""Moods as an overlay: a new face is drawn where a figure's resting one is, and its strokes stay as they are."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import cos, pi, sin

from taletorium.shared.strokes import GRID
from taletorium.v1.page_pb2 import Node, Stroke

EYE, GLINT, MOUTH, CHEEK, BROW, TEAR = "eye", "glint", "mouth", "cheek", "brow", "tear"
DARK, OPEN_MOUTH, WATER = "#2e2629", "#8f2433", "#5cb8f0"

Curve = list[complex]  # x + yj, with y downwards


def _arc(ends: float, middle: float, width: float = 1) -> Curve:
    return [complex(width * step / 4, middle + (ends - middle) * (step / 4) ** 2) for step in range(-4, 5)]


def _closed(curve: Curve) -> Curve:
    return [*curve, curve[0]]


@dataclass(frozen=True)
class Look:
    """A mouth runs from -1 to 1 between its resting corners, and a resting smile is 1 deep.

    The rest is measured from an eye's middle in halves of its height, with x towards the nose.
    """

    mouth: Curve
    brow: Curve | None = None
    shut_eye: Curve | None = None
    tear: Curve | None = None


_RAISED_INSIDE = [-1.5 - 1.9j, -0.1 - 2.2j, 1.1 - 2.9j]
LOOKS = {
    "happy": Look(_closed(_arc(0, 1.7)), shut_eye=_arc(0.5, -0.7, 1.3)),
    "sad": Look(_arc(1.2, 0.3, 0.8), _RAISED_INSIDE, tear=_closed([-0.9 + 1.9j, -0.4 + 3j, -0.9 + 3.5j, -1.4 + 3j])),
    "worried": Look(_arc(0.8, 0.5, 0.6), _RAISED_INSIDE),
    "scared": Look(_closed(_arc(1.5, 0, 0.7)), _RAISED_INSIDE),
    "angry": Look(_arc(1.1, 0.4, 0.8), [-1.4 - 2.6j, 1.4 - 1.4j]),
    "surprised": Look(
        _closed([complex(0.4 * cos(n * pi / 6), 0.8 + 0.9 * sin(n * pi / 6)) for n in range(12)]), _arc(-2.3, -2.9, 1.1)
    ),
    "sleepy": Look(_arc(0.4, 0.8, 0.5), shut_eye=_arc(-0.1, 0.8, 1.3)),
}


def shown_strokes(node: Node) -> list[Stroke]:
    """What to draw for a node on this page, in order."""
    return [stroke for stroke in node.strokes if not (stroke.feature and node.expression)] + list(node.expression)


def expression(node: Node) -> list[Stroke]:
    """The face for the node's mood. Those with no marked face, such as a child's drawings, get none."""
    eyes, mouth = _curves(node, EYE), [point for curve in _curves(node, MOUTH) for point in curve]
    look = LOOKS.get(node.mood)
    if not look or not (eyes or mouth):
        return []
    kept = (CHEEK,) if look.shut_eye else (CHEEK, EYE, GLINT)
    drawn = [*_round_the_eyes(look, eyes, mouth), *([_mouth(look, mouth)] if mouth else [])]
    return [stroke for stroke in node.strokes if stroke.feature in kept] + [
        Stroke(x=_cells(p.real / node.aspect for p in curve), y=_cells(p.imag for p in curve), color_hex=c, feature=f)
        for curve, c, f in drawn
    ]


def _round_the_eyes(look: Look, eyes: Sequence[Curve], mouth: Curve) -> Iterator[tuple[Curve, str, str]]:
    middles = [_frame(eye)[0] for eye in eyes]
    # A lone eye with no mouth is a bird's, in profile, and every figure faces right.
    nose = _frame(middles if len(eyes) > 1 else mouth)[0].real if len(eyes) > 1 or mouth else float("inf")
    for number, eye in enumerate(eyes):
        middle, size = _frame(eye)
        inwards = 1 if nose >= middle.real else -1
        marks = [(look.shut_eye, DARK, EYE), (look.brow, DARK, BROW), (None if number else look.tear, WATER, TEAR)]
        for curve, color, feature in marks:
            if curve:
                yield [middle + complex(p.real * inwards, p.imag) * size.imag / 2 for p in curve], color, feature


def _mouth(look: Look, resting: Curve) -> tuple[Curve, str, str]:
    left, right = min(resting, key=lambda p: p.real), max(resting, key=lambda p: p.real)
    middle, across = (left + right) / 2, (right - left) / 2
    sag = max(((point - middle) / (across or 1)).imag for point in resting)
    depth = min(max(sag, 0.3), 0.5)
    curve = [middle + complex(point.real, point.imag * depth) * across for point in look.mouth]
    return curve, OPEN_MOUTH if look.mouth[0] == look.mouth[-1] else DARK, MOUTH


def _curves(node: Node, feature: str) -> list[Curve]:
    """In the doodle's true proportions."""
    marked = (stroke for stroke in node.strokes if stroke.feature == feature)
    return [[complex(x * node.aspect, y) for x, y in zip(stroke.x, stroke.y, strict=True)] for stroke in marked]


def _frame(curve: Curve) -> tuple[complex, complex]:
    """Its middle and its size."""
    xs, ys = [point.real for point in curve], [point.imag for point in curve]
    low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
    return (low + high) / 2, high - low


def _cells(values: Iterable[float]) -> list[int]:
    return [min(GRID, max(0, round(value))) for value in values]
