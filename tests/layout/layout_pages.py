"""Builds requests for the layout service, and reads its answers."""

import asyncio
from functools import cache

from taletorium.layout.service import LayoutService
from taletorium.shared.serving import Scheduler
from taletorium.v1.layout_pb2 import ArrangePageRequest, Item, RelateItemRequest
from taletorium.v1.page_pb2 import Box, Edge, Setting

ASPECTS = {"owl": 0.7, "person": 0.55, "tree": 0.8, "dog": 1.4, "horse": 1.3, "bench": 1.8, "hat": 1.4, "pond": 2.0}


@cache
def service():
    layout = LayoutService(Scheduler())
    layout.load()
    return layout


def thing(name, box=None, **fields):
    """The name is its id. Without a trailing number it is also its kind and category."""
    kind = name.rstrip("0123456789")
    fields = {"kind": kind, "category": kind, "layout_word": kind, "aspect": ASPECTS.get(kind, 1), "size": 1} | fields
    return Item(id=name, box=Box(**dict(zip(("x0", "y0", "x1", "y1"), box, strict=True))) if box else None, **fields)


def hero(name, box=None, **fields):
    return thing(name, box, is_character=True, is_cast=True, **fields)


def request(items, *edges, seed=0, place=""):
    edges = [Edge(subject=subject, relation=relation, object=target) for subject, relation, target in edges]
    return ArrangePageRequest(items=items, edges=edges, seed=seed, setting=Setting(place=place))


def arrange(items, *edges, **options):
    """The placements by id, from back to front."""
    response = asyncio.run(service().arrange_page(request(items, *edges, **options)))
    return {placement.id: placement for placement in response.placements}


def relate(item, *neighbours):
    response = asyncio.run(service().relate_item(RelateItemRequest(item=item, neighbours=neighbours)))
    return [(edge.subject, edge.relation, edge.object) for edge in response.edges], response.box


def on_stage(items, page, **fields):
    """The items as the next page is given them."""
    carried = [Item() for _ in items]
    for copy, item in zip(carried, items, strict=True):
        copy.CopyFrom(item)
        copy.MergeFrom(Item(box=page[item.id].box, flipped=page[item.id].flipped, **fields))
    return carried


def centre(placement):
    box = placement.box
    return (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2


def height(placement):
    return placement.box.y1 - placement.box.y0


def covered(a, b):
    """The share of the smaller box that the other covers."""
    shared = max(0, min(a.x1, b.x1) - max(a.x0, b.x0)) * max(0, min(a.y1, b.y1) - max(a.y0, b.y0))
    return shared / min((box.x1 - box.x0) * (box.y1 - box.y0) for box in (a, b))
