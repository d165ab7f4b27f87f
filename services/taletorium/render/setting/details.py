"""The small marks that make each material what it is. Their colours come from the band that they lie on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.setting.brush import Brush, circle, copies
from taletorium.render.setting.motifs import LEAF
from taletorium.render.setting.scene import Band, Floats, Scene, lit, mixed, rgb, toned

WHITE = np.ones(3)
DOT, PEBBLE = circle(10), circle(14) * (1, 0.55)
SLIVER = LEAF * (2, 0.22) - (1, 0)
_TURNS = np.linspace(0, 1, 13)
WAVE = np.column_stack(
    [
        np.r_[_TURNS, _TURNS[::-1]] * 2 - 1,
        np.r_[-0.3 * (1 - np.abs(2 * _TURNS - 1)) ** 2.2, 0.06 * np.sin(np.pi * _TURNS)],
    ]
)
PETALS = ("#fffaf0", "#ffd95e", "#f9a3b8")


def star(points: int, waist: float) -> Floats:
    return np.asarray(circle(2 * points)[:, ::-1] * np.tile([-1, -waist], points)[:, None])


@dataclass(frozen=True)
class Surface:
    """A band that has been washed in, and what it takes to draw on it."""

    brush: Brush
    scene: Scene
    band: Band
    edge: Floats
    random: np.random.Generator

    def tone(self, change: float, depth: float = 0.5) -> Floats:
        return toned(mixed(self.band.colors[0], self.band.colors[1], depth), change)

    def lit(self, code: str) -> Floats:
        return lit(rgb(code), self.scene.light)

    def scatter(self, count: int, nearest: float = 1, is_at_sides: bool = False) -> tuple[Floats, Floats]:
        """Places on the band, and a size for each that grows towards the reader. The middle is for the characters."""
        across, down = self.random.uniform(-1, 1, count), self.random.uniform(0.07, nearest, count)
        across = np.sign(across) * np.abs(across) ** (0.45 if is_at_sides else 1)
        x = (across + 1) * WIDTH / 2
        y = np.interp(x, *self.edge.T) + down * self.band.depth
        return np.column_stack([x, y]), (0.45 + 0.75 * np.abs(down)) * self.random.uniform(0.75, 1.25, count)

    def sprinkle(
        self, shape: Floats, count: int, size: float, color: Floats, opacity: float = 1, is_at_sides: bool = False
    ) -> None:
        places, sizes = self.scatter(count, is_at_sides=is_at_sides)
        self.brush.fill(copies(shape, places, size * sizes), color, opacity)

    def rim(self, color: Floats, width: float, opacity: float = 1) -> None:
        self.brush.stroke(self.edge + np.array([0, width / 2 - 1]), color, width, opacity)


def _summits(heights: Floats, prominence: float) -> NDArray[np.intp]:
    """Where the line falls this far on both sides before it rises any higher. scipy.signal is slow to import."""

    def fall(side: Floats) -> float:
        return float(side[0] - side[np.maximum.accumulate(side) == side[0]].min())

    tops = 1 + np.flatnonzero((heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:]))
    return tops[[min(fall(heights[top:]), fall(heights[top::-1])) >= prominence for top in tops]]


def _peaks(on: Surface) -> None:
    x, y = on.edge.T
    dips = np.r_[0, _summits(y, 12), len(y) - 1]
    for top in _summits(-np.r_[HEIGHT, y, HEIGHT], 25) - 1:
        left, right = dips[dips <= top].max(), dips[dips >= top].min()
        if (cap := np.flatnonzero(y[left : right + 1] < y[top] + 62) + left).size > 4:
            hem = np.linspace(on.edge[cap[-1]], on.edge[cap[0]], 9) + np.outer(
                [0, 16, -2, 26, 2, 20, -4, 14, 0], (0, 1)
            )
            on.brush.fill(np.vstack([on.edge[cap], hem]), mixed(on.lit("#ffffff"), on.scene.sky[-1], 0.15))
        spine = on.edge[top] + np.array([[70, 330], [8, 190], [30, 130], [-8, 84], [12, 44]])
        shadow = np.vstack([on.edge[top : right + 1], [[x[right] + 60, y[top] + 330]], spine])
        on.brush.fill(shadow, on.tone(-0.4), 0.26)


def _hills(on: Surface) -> None:
    on.sprinkle(SLIVER, 14, 60, on.tone(0.08, 0), 0.5)


def _knolls(on: Surface) -> None:
    on.rim(on.tone(0.1, 0), 4, 0.7)
    on.sprinkle(SLIVER, 16, 60, on.tone(0.1, 0), 0.5)
    if on.scene.ground.material in ("grass", "snow"):
        places, sizes = on.scatter(16, nearest=0.45)
        leaves = mixed(on.tone(-0.2), on.lit("#3f9468"), 0.55)
        on.brush.fill(copies(LEAF * (1, 0.2), places, 12 * sizes, -np.pi / 2), toned(leaves, -0.3))
        on.brush.fill(copies(LEAF * (1, 1.35), places - (0, 4), 38 * sizes, -np.pi / 2), leaves)


def _woods(on: Surface) -> None:
    places, sizes = on.scatter(22, nearest=0.9)
    on.brush.fill(copies(circle(24), places + np.array([0, 34]), 44 * sizes), on.tone(-0.1), 0.45)
    if on.scene.ground.material != "cloud":
        places, sizes = on.scatter(150)
        on.brush.fill(
            copies(LEAF * (1, 1.3), places, 10, on.random.normal(-1.3, 0.6, len(places))), on.tone(0.2, 0), 0.55
        )


def _panel(on: Surface) -> None:
    top = float(on.band.line.mean())
    boards = np.column_stack([np.arange(16, WIDTH, 40), np.full(26, top)])
    on.brush.stroke(copies(np.array([[0, 0], [0, 200.0]]), boards), on.tone(-0.1), 2)
    on.brush.stroke(np.array([[0, top + 9], [WIDTH, top + 9]]), on.tone(-0.16), 6)
    on.brush.stroke(np.array([[0, top], [WIDTH, top]]), on.lit("#fffaf0"), 13)


def _water(on: Surface) -> None:
    foam, is_open = mixed(on.tone(0.2, 0), on.lit("#ffffff"), 0.7), on.band is on.scene.ground
    on.rim(foam, 3, 0.6)
    for row in range(5 * is_open):
        x, swell = on.edge[:, 0], 4 + 3.5 * row
        crests = on.band.line.mean() + 44 + 36 * row + 9 * row**2 + swell * np.abs(np.sin(x / (22 + 9 * row) + 2 * row))
        on.brush.fill(
            np.vstack([np.column_stack([x, crests]), np.column_stack([x, crests + 18 + 7 * row])[::-1]]),
            on.tone(-0.2, 1),
            0.13,
        )
        on.brush.stroke(np.column_stack([x, crests]), foam, 1.5 + row / 2, 0.5)
    on.sprinkle(SLIVER, 26, 42, on.tone(-0.16), 0.45)
    on.sprinkle(SLIVER, 30, 30, foam, 0.7)
    on.sprinkle(WAVE, 16 * is_open, 26, foam, 0.85, is_at_sides=True)
    for shiner in (thing for thing in on.scene.things if thing.kind in ("sun", "moon")):
        places, sizes = on.scatter(22, nearest=0.5 if is_open else 1)
        places[:, 0] = shiner.x + on.random.normal(0, 26, len(places)) * sizes
        on.brush.fill(copies(SLIVER, places, 34 * sizes), rgb("#fff3c4"), 0.7)


def _grass(on: Surface) -> None:
    on.sprinkle(SLIVER, 16, 130, on.tone(0.1, 0.1), 0.35)
    on.sprinkle(SLIVER, 10, 110, on.tone(-0.08, 0.9), 0.25, is_at_sides=True)
    fringe = on.edge[on.random.integers(len(on.edge), size=150)] + (0, 4)
    on.brush.fill(
        copies(LEAF * (1, 0.5), fringe, on.random.uniform(8, 16, 150), on.random.normal(-1.57, 0.3, 150)), on.tone(0, 0)
    )
    for change, count in ((-0.17, 46), (0.16, 26)):
        places, sizes = on.scatter(count, is_at_sides=True)
        for turn, length in ((-2.1, 15), (-1.6, 21), (-1.05, 16)):
            on.brush.fill(copies(LEAF * (1, 0.42), places, length * sizes, turn), on.tone(change, 0.7), 0.85)
    for petal in PETALS:
        places, sizes = on.scatter(11, is_at_sides=True)
        for offset in circle(5):
            on.brush.fill(copies(DOT + 1.3 * offset, places, 2.7 * sizes), on.lit(petal))
        on.brush.fill(copies(DOT, places, 2 * sizes), on.lit("#f2a63c"))
    across = on.random.uniform(-1, 1, 110)
    roots = np.column_stack([(np.sign(across) * np.abs(across) ** 0.5 + 1) * WIDTH / 2, np.full(110, HEIGHT + 8)])
    blades = copies(
        LEAF * (1, 0.33), roots, 24 + 52 * across**2 * on.random.random(110), on.random.normal(-1.57, 0.25, 110)
    )
    on.brush.fill(blades[::2], on.tone(-0.26, 1))
    on.brush.fill(blades[1::2], on.tone(-0.12, 1))


def _sand(on: Surface) -> None:
    is_shore = any(band.material == "water" for band in on.scene.bands)
    if is_shore:
        on.rim(on.tone(-0.1, 0.4), 20, 0.55)
        on.brush.fill(
            copies(circle(16) * (1, 0.26), np.add(on.edge[::7], (0, 1)), on.random.uniform(18, 32, len(on.edge[::7]))),
            on.lit("#ffffff"),
        )
    on.sprinkle(SLIVER, 14, 120, on.tone(0.06, 0), 0.5)
    on.sprinkle(SLIVER, 22, 56, on.tone(-0.1, 0.8), 0.45, is_at_sides=True)
    on.sprinkle(DOT, 130, 1.6, on.tone(-0.25), 0.55)
    on.sprinkle(PEBBLE, 12, 8, on.tone(-0.2), 0.9, is_at_sides=True)
    if is_shore or "deep" in on.scene.air:
        places, sizes = on.scatter(4, is_at_sides=True)
        on.brush.fill(copies(star(5, 0.45), places, 17 * sizes, sizes * 9), on.lit("#f58f72"))
        places, sizes = on.scatter(5, is_at_sides=True)
        for turn in np.linspace(-2.4, -0.75, 5):
            on.brush.fill(copies(LEAF * (1, 0.95), places, 19 * sizes, turn), on.lit("#fff6f0"))


def _snow(on: Surface) -> None:
    on.rim(on.tone(0.05, 0), 6)
    on.sprinkle(SLIVER, 18, 120, on.tone(-0.07, 1), 0.4, is_at_sides=True)
    on.sprinkle(SLIVER, 14, 130, on.tone(0.05, 0), 0.7)
    on.sprinkle(star(4, 0.25), 26, 6, WHITE, 0.9)


def _paving(on: Surface) -> None:
    on.rim(on.tone(0.06, 0), 24)
    on.brush.stroke(on.edge + np.array([0, 25]), on.tone(-0.16), 5)
    stone = np.sign(circle(16)) * np.abs(circle(16)) ** 0.55 * (1, 0.36)
    for row in range(10):
        size = 15 + 2.6 * row
        x = np.arange(-size * (row % 2), WIDTH + size, 2.25 * size)
        places = np.column_stack([x, np.full(len(x), on.band.line.mean() + 42 + 14.5 * row + 1.65 * row**2)])
        luck = on.random.random(len(x)) * (0.45 + np.abs(2 * x / WIDTH - 1))
        on.brush.fill(copies(stone, places[luck > 0.55], size), on.tone(-0.12, row / 10), 0.5)
        on.brush.fill(copies(stone, places[(luck > 0.25) & (luck < 0.55)], size), on.tone(0.07, row / 10), 0.55)


def _floor(on: Surface) -> None:
    top = float(on.band.line.mean())
    for x in np.arange(-300.0, WIDTH + 300, 62):
        board = np.array([[x, top], [2 * x - WIDTH / 2, HEIGHT], [2 * x + 124 - WIDTH / 2, HEIGHT], [x + 62, top]])
        on.brush.fill(board, on.tone(on.random.choice([-0.14, 0.1])), on.random.uniform(0, 0.3))
        on.brush.stroke(board[:2], on.tone(-0.22), 1.6, 0.6)
        along = on.random.uniform(0.1, 0.9)
        on.brush.stroke(mixed(board[[0, 3]], board[[1, 2]], along), on.tone(-0.22), 1.4, 0.5)
    on.brush.stroke(np.array([[0, top + 6], [WIDTH, top + 6]]), on.tone(-0.4), 12, 0.22)
    on.brush.stroke(np.array([[0, top - 6], [WIDTH, top - 6]]), on.lit("#fffaf0"), 17)


def _rock(on: Surface) -> None:
    on.rim(on.tone(0.08, 0), 5, 0.8)
    on.sprinkle(SLIVER, 18, 100, on.tone(-0.1), 0.3)
    on.sprinkle(PEBBLE, 34, 7, on.tone(-0.18), 0.7, is_at_sides=True)
    if "space" in on.scene.air:
        places, sizes = on.scatter(9, is_at_sides=True)
        for change, size, drop in ((0.12, 54, 0), (-0.2, 44, -1), (-0.09, 37, 3)):
            on.brush.fill(copies(circle(28) * (1, 0.27), places + np.array([0, drop]), size * sizes), on.tone(change))


def _cloud(on: Surface) -> None:
    for row in range(3):
        x = np.cumsum(on.random.uniform(70, 130, 14)) - 140
        places = np.column_stack([x, 640 + 85 * row - 70 * np.abs(2 * x / WIDTH - 1) ** 2])
        sizes = on.random.uniform(62, 92, len(x))
        on.brush.fill(copies(circle(36), places - (0, 7), sizes), on.tone(-0.05, 1), 0.35)
        on.brush.fill(copies(circle(36), places, sizes), on.tone(0, 0.1 + 0.15 * row))


def _canopy(on: Surface) -> None:
    for change, count, lowest in ((-0.2, 130, -0.2), (0.05, 170, 0.12), (0.28, 110, 0)):
        x = on.random.uniform(0, WIDTH, count)
        y = np.interp(x, *on.edge.T) * (1 + lowest - on.random.random(count) ** 1.6) - 6
        leaves = copies(
            LEAF * (1, 1.15),
            np.column_stack([x, y]),
            on.random.uniform(16, 28, count),
            on.random.normal(1.57, 0.7, count),
        )
        on.brush.fill(leaves, on.tone(change, 0.2))


def _roof(on: Surface) -> None:
    if "indoors" in on.scene.air:
        for rise in (0, 46, 92):
            on.brush.stroke(on.edge - np.array([0, rise]), on.tone(-0.2), 18 if rise == 0 else 3)
        return
    roots = on.edge[on.random.integers(len(on.edge), size=30)] - (0, 14)
    spike = np.array([[-0.26, -0.1], [-0.1, 0.45], [-0.02, 1], [0.03, 1], [0.12, 0.4], [0.26, -0.1]])
    spikes = copies(spike, roots, on.random.uniform(36, 70, 30) + 0.35 * roots[:, 1])
    on.brush.fill(spikes, on.tone(0, 0))
    on.brush.stroke(spikes[:, :3], on.tone(0.25, 0), 2, 0.5)


DETAILS: dict[str, Callable[[Surface], None]] = {
    draw.__name__[1:]: draw
    for draw in (
        _peaks,
        _hills,
        _woods,
        _knolls,
        _panel,
        _water,
        _grass,
        _sand,
        _snow,
        _paving,
        _floor,
        _rock,
        _cloud,
        _canopy,
        _roof,
    )
}
