"""Makes up pairs of doodles as children place them, for the modifier to learn from beside the photographs."""

import math
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from taletorium.layout.scene import Box, Item
from taletorium.layout.traits import WEARABLE, Zone, traits_of
from taletorium.shared.catalogue import CATEGORIES, FIGURE_CATEGORIES, PLACEHOLDER, UNFIT_CATEGORIES

Example = tuple[Item, str, Item]

_TABLES = tomllib.loads((Path(__file__).parent / "data" / "doodle_pairs.toml").read_text(encoding="utf-8"))
SMALL = 0.25
ANCHOR_SIDES = (0.12, 0.5)


def doodle_pairs(each: int, random: Random) -> Iterator[Example]:
    """`each` of every sort in the table, read both ways."""
    groups = _groups()

    def pick(names: str, side: float) -> tuple[Item, float, float]:
        item = random.choice(groups[random.choice(names.split())])
        stretch = math.exp(random.gauss(0.4 if traits_of(item).zone == Zone.FLAT else 0.03, 0.2))
        return item, side * stretch, side / stretch

    for sort in _TABLES["pairs"].values():
        for _ in range(each):
            side = random.uniform(*ANCHOR_SIDES)
            anchor, width, height = pick(sort["anchors"], side)
            doodle, *size = pick(sort["doodles"], side * math.exp(random.uniform(*map(math.log, sort["size"]))))
            x, foot = random.choice((-1, 1)) * random.uniform(*sort["aside"]), random.uniform(*sort["foot"])
            anchor = replace(anchor, box=Box.standing(0, height, width, height))
            doodle = replace(doodle, box=Box.standing(x * width, foot * height, *size))
            yield doodle, sort["is"], anchor
            yield anchor, sort["back"], doodle


def _groups() -> dict[str, list[Item]]:
    kinds = {name: name for name in (*CATEGORIES, PLACEHOLDER) if name not in UNFIT_CATEGORIES} | FIGURE_CATEGORIES
    groups: dict[str, list[Item]] = defaultdict(list)
    for kind, category in kinds.items():
        item = Item(kind, category)
        traits = traits_of(item)
        is_small = traits.true_extent < SMALL and traits.shape not in WEARABLE
        sort = "being" if traits.is_being else "fixture" if traits.is_fixture else "thing" if is_small else ""
        listed = [name for name, members in _TABLES["groups"].items() if kind in members]
        for name in (sort, traits.shape, traits.zone, *listed):
            groups[name].append(item)
    return groups
