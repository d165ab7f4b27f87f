"""Illustrates the plot library's last tales, and counts the stated relations that hold on their pages."""

import asyncio
from collections import defaultdict
from statistics import mean
from unittest.mock import patch

from taletorium.cli.connection import connect
from taletorium.cli.ports import MODEL_SERVICES
from taletorium.layout.compose import compose
from taletorium.layout.evaluate import mean_overlap
from taletorium.layout.geometry import DEEDS, Array, miss
from taletorium.layout.network import box_of
from taletorium.layout.scene import Box, Placement, Scene
from taletorium.layout.staging import is_shown_by_backdrop
from taletorium.layout.traits import traits_of
from taletorium.story.plots import load_plots
from taletorium.v1.page_pb2 import CastMember

TALES = 100
METHODS = ("The network alone", "Refined")
COLUMNS = ("Spatial, without those to the setting", "All spatial relations", "All relations", "Overlap")

scores: dict[tuple[str, str], list[float]] = defaultdict(list)


def score(method: str, scene: Scene, boxes: list[Box]) -> None:
    traits = [traits_of(item, place=scene.place) for item in scene.items]
    for link in scene.links:
        is_spatial = link.relation not in DEEDS
        counts = (is_spatial and not is_shown_by_backdrop(link, traits), is_spatial, True)
        for column in (column for column, is_counted in zip(COLUMNS, counts, strict=False) if is_counted):
            scores[method, column].append(float(miss(boxes[link.subject], link.relation, boxes[link.object]) == 0))
    scores[method, COLUMNS[-1]].append(mean_overlap(boxes))


def compose_and_score(scene: Scene, proposals: Array) -> list[Placement]:
    for poses in proposals.tolist():
        score(METHODS[0], scene, [box_of(pose, item.aspect) for pose, item in zip(poses, scene.items, strict=True)])
    placements = compose(scene, proposals)
    score(METHODS[1], scene, [placement.box for placement in sorted(placements)])
    return placements


async def illustrate() -> None:
    plots = [plot for plot in load_plots().values() if not plot.is_open][-TALES:]
    async with connect(None, "", MODEL_SERVICES) as client:
        with patch("taletorium.layout.service.compose", compose_and_score):
            for plot in plots:
                cast = [CastMember(kind=part.kind, name=part.name, pronoun=part.pronoun) for part in plot.parts]
                tale = await client.create_tale(plot.titles[0], cast, seed=plot.id, unscreened=True)
                for text in plot.pages:
                    await tale.next_page(text=text, unscreened=True)


if __name__ == "__main__":
    asyncio.run(illustrate())
    print(f"| Method | {' | '.join(COLUMNS)} |\n|---|---|---|---|---|")
    for name in METHODS:
        print(f"| {name} | {' | '.join(f'{mean(scores[name, column]):.1%}' for column in COLUMNS)} |")
    print(f"| Counted | {' | '.join(str(len(scores[METHODS[1], column])) for column in COLUMNS)} pages |")
