"""Paints each doodle once: a figure by its parts' own colours, and any other by the network's vote."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np
import shapely
import torch
from cachetools import LRUCache

from taletorium.render.colorist.network import load_generator, measure
from taletorium.render.colorist.palette import (
    AIR,
    DEEP,
    LIGHT,
    MAIN,
    PAINTS,
    ROLES,
    SKIN,
    as_paint,
    crayon_paint,
    is_like_skin,
    is_pencil,
    nearest_paint,
    paints_for,
)
from taletorium.render.colorist.picture import Picture, picture_of
from taletorium.render.colorist.regions import Region, find_regions
from taletorium.render.colorist.roles import Votes, choose_roles
from taletorium.render.colorist.sprite import (
    Patch,
    Sprite,
    cell_size,
    has_parts,
    parts_of,
    sprite_of,
    true_lines,
    valid,
)
from taletorium.render.doodles import INK
from taletorium.render.silhouette import Line
from taletorium.shared.catalogue import FIGURE_CATEGORIES, PERSON, PLACEHOLDER, figure_of, noun_for
from taletorium.v1.page_pb2 import Node

WEIGHTS = Path(__file__).parent.parent / "weights"
CACHED_POINTS, PEN_SAMPLES = 500_000, 15
HUMAN = frozenset({PERSON, "angel", "face", "mermaid"})
NOT_HUMAN = frozenset({"alien", "ghost", "monster", "robot", "scarecrow", "statue", "troll"})


class Colorist:
    """For one thread at a time. The network is so small that it runs on the CPU."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._generator = load_generator(weights)
        self._sprites: LRUCache[bytes, Sprite] = LRUCache(CACHED_POINTS, _points)

    def sprite(self, node: Node) -> Sprite:
        look = Node(strokes=node.strokes, aspect=node.aspect, kind=node.kind, drawn_as=node.drawn_as)
        look.category, look.color_hex, look.drawn_by_child = node.category, node.color_hex, node.drawn_by_child
        look.stated_color_hex = node.stated_color_hex
        key = blake2b(look.SerializeToString(deterministic=True), digest_size=16).digest()
        if key not in self._sprites:
            self._sprites[key] = sprite_of(list(_parts(look) if has_parts(look) else self._colored_in(look)))
        return self._sprites[key]

    def knows(self, word: str) -> bool:
        return word in self._generator.words

    def vote(self, picture: Picture, word: str, main: str) -> Votes:
        """The chance of each role, for the outside and each region."""
        layout = measure(*(torch.from_numpy(part)[None] for part in (picture.cells, picture.ink, picture.openness)))
        logits = self._generator(layout, self._kind(word), torch.tensor([ROLES.index(main)]))
        votes: Votes = logits[0].softmax(1).numpy()
        return votes

    def _kind(self, word: str) -> torch.Tensor:
        return self._generator.kind(torch.tensor([self._generator.words[word if self.knows(word) else PLACEHOLDER]]))

    def _word(self, node: Node) -> str:
        """A child drew what they called it. The decoder drew its category, whatever the story calls it."""
        named = [node.kind, figure_of(node.kind) or node.drawn_as] if node.drawn_by_child else []
        return next(filter(self.knows, [*named, noun_for(node.category)]), PLACEHOLDER)

    def _usual_color(self, word: str, luck: int) -> str:
        chances = self._generator.usual(self._kind(word))[0].softmax(0)
        likely = (chances > chances.max() / 4).nonzero()[:, 0].tolist()
        return PAINTS[ROLES[likely[luck % len(likely)]]]

    def _colored_in(self, node: Node) -> Iterator[Patch]:
        lines = true_lines(node)
        regions = find_regions(lines, node.category)
        if not regions:
            return
        luck = sum(sum(stroke.x) + sum(stroke.y) for stroke in node.strokes)
        word, pens = self._word(node), _pens(node, lines, regions)
        is_human = word in HUMAN or (FIGURE_CATEGORIES.get(word) == PERSON and word not in NOT_HUMAN)
        if is_human:  # clothes in such a crayon's paint would look like none
            pens = ["" if pen and is_like_skin(crayon_paint(pen)) else pen for pen in pens]
        main = crayon_paint(pens[0]) if all(pens) else self._usual_color(word, luck)
        if (given := node.stated_color_hex or node.color_hex) not in ("", INK):
            main, pens = as_paint(given), [""] * len(pens)
        picture, numbers = picture_of(lines, regions)
        # It has seen a king only as a neat figure, and a person as children draw one.
        words = [word, PERSON] if is_human and word not in HUMAN else [word]
        votes = np.mean([self.vote(picture, one, nearest_paint(main)) for one in words], axis=0)[numbers]
        roles = choose_roles(regions, numbers, votes, is_human=is_human, keeps_holes=not node.drawn_by_child)
        paints = paints_for(main, luck)
        colors = [paints.get(role, "") for role in roles]
        for pen in filter(None, dict.fromkeys(pens)):
            _lend(
                pen, [at for at, own in enumerate(pens) if own == pen and roles[at] not in (AIR, SKIN)], roles, colors
            )
        for at, region in enumerate(regions):
            if region.leader is not None and roles[at] == roles[region.leader]:
                colors[at] = colors[region.leader]
        for color in filter(None, dict.fromkeys(colors)):
            area = shapely.union_all([one.area for one, own in zip(regions, colors, strict=True) if own == color])
            yield Patch(valid(shapely.transform(area, lambda points: points / cell_size(node))), color)


def _parts(node: Node) -> Iterator[Patch]:
    for stroke, area in parts_of(stroke for stroke in node.strokes if not stroke.feature):
        yield Patch(area, as_paint(stroke.color_hex or node.color_hex or INK))


def _pens(node: Node, lines: Sequence[Line], regions: Sequence[Region]) -> list[str]:
    """The crayon that drew most of each region's outline, or nothing for a pencil."""
    crayons = ["" if is_pencil(stroke.color_hex or INK) else stroke.color_hex for stroke in node.strokes]
    if len(set(crayons)) == 1:
        return crayons[:1] * len(regions)
    tree = shapely.STRtree([shapely.LineString([*line, line[-1]]) for line in lines])
    outlines = shapely.get_exterior_ring([region.area for region in regions])
    samples = shapely.line_interpolate_point(outlines[:, None], np.arange(PEN_SAMPLES) / PEN_SAMPLES, normalized=True)
    nearest = tree.nearest(samples.ravel()).reshape(samples.shape)
    return [Counter(crayons[stroke] for stroke in row).most_common(1)[0][0] for row in nearest]


def _lend(pen: str, outlined: list[int], roles: list[str], colors: list[str]) -> None:
    """A crayon colours the main body that it outlines, or else its largest region and those voted like that one."""
    paints = paints_for(crayon_paint(pen), 0)
    has_body = any(roles[at] == MAIN for at in outlined)
    for at in outlined:
        if not has_body and roles[at] == roles[outlined[0]]:
            colors[at] = paints[MAIN]
        elif roles[at] in (MAIN, LIGHT, DEEP):
            colors[at] = paints[roles[at]]


def _points(sprite: Sprite) -> int:
    """What a sprite costs the cache. Even an empty one costs something."""
    return 100 + int(shapely.get_num_coordinates([sprite.silhouette, *(p.area for p in sprite.patches)]).sum())
