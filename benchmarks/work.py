"""What the simulated children ask for. It was written for the benchmarks, and nothing is tuned to it."""

import json
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from taletorium.client import AsyncClient, AsyncTale
from taletorium.story.plots import load_plots
from taletorium.v1.page_pb2 import CastMember, PenStroke

PAGES, MOVES = 6, 3
LONG_PAGE = "A farmer led his goat over the bridge, while two geese slept under a tree beside the old mill. " * 21


@dataclass(frozen=True)
class Case:
    title: str
    cast: str
    drawn: str
    wish: str

    @property
    def members(self) -> list[CastMember]:
        return [CastMember(kind=kind) for kind in self.cast.split()]

    async def create(self, client: AsyncClient, seed: int, pages: int = PAGES) -> AsyncTale:
        return await client.create_tale(self.title, self.members, page_count=pages, seed=seed)


# Half of the drawings are of things that have no cameo, so that the language model writes them in.
CASES = (
    Case("The Sleepy Volcano", "dinosaur parrot", "snail", "they all go sledging"),
    Case("A Hat for the Snowman", "rabbit", "accordion", "it rains lemonade"),
    Case("Who Took the Biscuits?", "queen mouse giant", "ladder", "the mouse learns to fly"),
    Case("The Windy Picnic", "badger fairy", "pineapple tart", "a rainbow comes down to the grass"),
    Case("Up the Beanstalk", "girl hen", "umbrella", "everybody gets roller skates"),
    Case("The Otter's Birthday Boat", "otter frog", "weather vane", "the river turns into jelly"),
    Case("The Robot Who Wanted a Garden", "robot bee", "bicycle", "the flowers start to sing"),
    Case("A Star Fell in the Pond", "duck wizard", "harpsichord", "they find a golden key"),
)


def spiral(points: int = 100) -> list[PenStroke]:
    angles = np.linspace(0, 20, points)
    return [PenStroke(x=angles * np.cos(angles), y=angles * np.sin(angles))]


def story_pages(count: int, skip: int = 0) -> list[str]:
    """Of the library's plots that have a cast of their own, one plot after another."""
    pages = (page for plot in load_plots().values() if not plot.is_open for page in plot.pages)
    return list(islice(pages, skip, skip + count))


def write_scribbles(file: Path, count: int) -> Path:
    """Five random strokes of ten points each, which is about the size of a Quick, Draw! drawing."""
    drawings = np.random.default_rng(count).integers(-30, 31, (count, 5, 2, 10)).cumsum(3)
    file.write_text("".join(json.dumps({"drawing": drawing}) + "\n" for drawing in drawings.tolist()))
    return file
