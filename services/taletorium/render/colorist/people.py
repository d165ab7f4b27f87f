"""People as children draw them, with their colours. Neither Quick, Draw! nor the clip art has any."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from taletorium.render.colorist.examples import Dab, Example, dabbed
from taletorium.render.colorist.palette import AIR, DEEP, HAIR, MAIN, SKIN
from taletorium.render.silhouette import Line
from taletorium.shared.catalogue import PERSON

CLOTHES = ("red", "blue", "purple", "orange", "teal", "pink", "green")


class Sketcher:
    """Draws one person, whose head is the unit circle."""

    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        self.lines: list[Line] = []
        self.dabs: list[Dab] = [(0.0, 0.15, SKIN)]
        self.head()
        self.hair()
        self.body()

    def maybe(self, chance: float) -> bool:
        return self.random.random() < chance

    def line(self, points: ArrayLike, role: str = "", mirrored: bool = False) -> None:
        """With a role, it is a shape, and is dabbed in the middle."""
        for side in (1, -1) if mirrored else (1,):
            line = np.array(points, float) * [side, 1]
            self.lines.append(line + self.random.normal(0, 0.015, line.shape))
            if role:
                x, y = np.unique(line, axis=0).mean(0)
                self.dabs.append((x, y, role))

    def oval(self, x: float, y: float, width: float, height: float, role: str, mirrored: bool = False) -> None:
        angles = np.linspace(0, 2 * np.pi, 15) + self.random.uniform(0, 7)
        self.line(np.column_stack([x + width * np.cos(angles), y + height * np.sin(angles)]), role, mirrored)

    def head(self) -> None:
        self.oval(0, 0, 1, 1, SKIN)
        if self.maybe(0.35):
            width, height = self.random.uniform(0.15, 0.27, 2)
            self.oval(0.42, -0.15, width, height, "white", mirrored=True)
        elif self.maybe(0.8):
            self.line([(0.35, -0.25), (0.35, -0.1)], mirrored=True)
        if self.maybe(0.8):
            smile = [(-0.45, 0.4), (-0.2, 0.68), (0.2, 0.68), (0.45, 0.4)]
            is_open = self.maybe(0.2)
            self.line(smile + smile[:is_open], "red" if is_open else "")
        if self.maybe(0.15):
            self.line([(0.97, -0.2), (1.4, -0.25), (1.4, 0.25), (0.97, 0.25)], SKIN, mirrored=True)

    def hair(self) -> None:
        top, long = -self.random.uniform(1.7, 2.8), self.random.uniform(0.6, 1.8)
        style = self.random.integers(9)
        if style == 0:
            self.line([(-0.6, -0.8), (-0.8, top), (-0.35, -1.4), (0, top), (0.35, -1.4), (0.8, top), (0.6, -0.8)])
            self.dabs.append((0, -1.2, "yellow"))
        elif style == 1:
            self.line([(-1.1, -1), (0, top), (1.1, -1), (-1.1, -1)], DEEP)
        elif style == 2:
            self.line([(-0.7, -1), (-0.7, top), (0.7, top), (0.7, -1)], DEEP)
            self.line([(-1.3, -1), (1.3, -1)])
        elif style == 3:
            self.line([(-1, 0), (-1.3, -0.7), (-0.7, -1.4), (0.7, -1.4), (1.3, -0.7), (1, 0)])
            self.dabs.append((0, -1.2, HAIR))
        elif style == 4:
            self.line([(0, -1), (0.9, -1.1), (1.4, -0.3), (1.7, long), (1.1, long), (0.95, 0.3)], mirrored=True)
            self.dabs += [(1.25, 0.1, HAIR), (-1.25, 0.1, HAIR)]
        elif style == 5:
            self.line([(0.2, -1), (1.1, -0.8), (1.5, long)], mirrored=True)
            self.dabs += [(1.15, 0.3, HAIR), (-1.15, 0.3, HAIR)]
        if self.maybe(0.25):
            self.line([(-0.9, -0.4), (-0.3, -0.55), (0.3, -0.5), (0.9, -0.4)])
            self.dabs.append((0, -0.78, HAIR))

    def body(self) -> None:
        tall, wide = self.random.uniform(1.2, 4.2), self.random.uniform(0.6, 1.7)
        hem, style = 1 + tall, self.random.integers(5)
        shoulder, hip = [(0, 0), (0.05, wide), (0.4, wide), (wide * 0.7, wide * 0.7), (wide * 0.6, wide * 0.6)][style]
        if style == 0:
            self.line([(0, 1), (0, hem)])
        elif style == 4:
            self.oval(0, 1 + tall / 2, wide * 0.7, tall / 2, MAIN)
        else:
            self.line([(-shoulder, 1), (-hip, hem), (hip, hem), (shoulder, 1), (-shoulder, 1)])
            self.dabs.append((0, 1 + tall * 0.35, MAIN))
            if self.maybe(0.25):
                self.line([(-(shoulder + hip) / 2, 1 + tall / 2), ((shoulder + hip) / 2, 1 + tall / 2)])
                self.dabs.append((0, 1 + tall * 0.8, MAIN if style < 3 else "blue"))
        is_solid = style > 0 and self.maybe(0.35)
        armpit = np.array([shoulder * 0.75 + hip * 0.25, 1 + tall / 4])
        hand = armpit + np.array([self.random.uniform(1, 2), self.random.uniform(-1, 1.2)])
        self.limb(armpit, hand, (0, 0.45), MAIN if is_solid else "", SKIN)
        knee = np.array([min(hip * 0.25, 0.4), hem - 0.05 * (style == 4)])
        foot = knee + np.array([self.random.uniform(0, 0.5) + 0.6 * (style == 0), self.random.uniform(0.8, 2.5)])
        if style == 0 or self.maybe(0.88):
            self.limb(knee, foot, (hip * 0.5, 0), "blue" if is_solid else "", "dark")
            self.dabs += [(0, (hem + foot[1]) / 2, AIR)]
        self.dabs += [(side * (armpit[0] + 0.6), armpit[1] + rise, AIR) for side in (-1, 1) for rise in (-0.6, 1.0)]

    def limb(self, root: Line, tip: Line, thickness: tuple[float, float], cloth: str, end: str) -> None:
        self.line([root, tip, tip + thickness, root + thickness] if cloth else [root, tip], cloth, mirrored=True)
        if self.maybe(0.4):
            middle = tip + np.multiply(thickness, 0.5 * bool(cloth)) + (tip - root) / np.linalg.norm(tip - root) * 0.3
            self.oval(middle[0], middle[1], 0.36, 0.3, end, mirrored=True)


def drawn_people(count: int, seed: int = 0) -> Iterator[Example]:
    random = np.random.default_rng(seed)
    for _ in range(count):
        person = Sketcher(random)
        points = np.concatenate(person.lines)
        corner, side = points.min(0), np.ptp(points, axis=0).max()
        dabs = [((x - corner[0]) / side, (y - corner[1]) / side, role) for x, y, role in person.dabs]
        yield dabbed([PERSON], str(random.choice(CLOTHES)), [(line - corner) / side for line in person.lines], dabs)
