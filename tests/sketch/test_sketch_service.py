import asyncio
import math

import pytest
from prometheus_client import REGISTRY

from taletorium.shared import limits
from taletorium.shared.errors import Refusal
from taletorium.shared.serving import Scheduler
from taletorium.sketch.service import SketchService
from taletorium.v1.page_pb2 import PenStroke
from taletorium.v1.sketch_pb2 import DoodleOrder, DrawDoodlesRequest, RecognizeDrawingRequest


@pytest.fixture(scope="module")
def service():
    service = SketchService(Scheduler())
    service.load()
    return service


async def draw(service, *orders):
    return (await service.draw_doodles(DrawDoodlesRequest(orders=orders))).doodles


async def test_doodles_fill_the_grid_and_repeat_with_their_seed(service):
    orders = [
        DoodleOrder(category="crocodile", seed=2**64 - 1),
        DoodleOrder(category="person", kind="boy"),
        DoodleOrder(category="placeholder", kind="idea"),
    ]
    crocodile, boy, _ = doodles = await draw(service, *orders)
    for doodle in doodles:
        for axis in ([x for s in doodle.strokes for x in s.x], [y for s in doodle.strokes for y in s.y]):
            assert (min(axis), max(axis)) == (0, 255)
    assert crocodile.aspect > 1.5
    assert boy.aspect < 0.8
    assert list(await draw(service, *orders)) == list(doodles)


async def test_a_lone_doodle_is_drawn_once_for_each_seed(service):
    def times_drawn():
        return REGISTRY.get_sample_value("taletorium_batch_size_count", {"queue": "draw"}) or 0

    before = times_drawn()
    first, other, again = [await draw(service, DoodleOrder(category="lighthouse", seed=seed)) for seed in (1, 2, 1)]
    assert first == again != other
    assert times_drawn() - before == 2


async def test_no_orders_give_no_doodles(service):
    assert not await draw(service)


async def test_calls_that_share_a_batch_get_their_own_answers(service):
    categories = ["house", "star", "umbrella"]
    requests = [
        RecognizeDrawingRequest(strokes=[PenStroke(x=[x * d.aspect for x in s.x], y=s.y) for s in d.strokes])
        for d in await draw(service, *(DoodleOrder(category=category) for category in categories))
    ]
    answers = await asyncio.gather(*map(service.recognize_drawing, requests))
    assert [answer.guesses[0].category for answer in answers] == categories


@pytest.mark.parametrize(
    ("orders", "cause"),
    [
        ([DoodleOrder(category="gryphon")], "category"),
        ([DoodleOrder(category="owl")] * (limits.SKETCHES + 1), "limit"),
        ([DoodleOrder(category="person", kind="very " * limits.PAGE_CHARACTERS)], "kind"),
    ],
)
async def test_bad_orders_are_refused(service, orders, cause):
    with pytest.raises(Refusal, match=cause):
        await draw(service, *orders)


@pytest.mark.parametrize(("strokes", "cause"), [([], "no strokes"), ([PenStroke(x=[math.nan], y=[0])], "NaN")])
async def test_bad_drawings_are_refused(service, strokes, cause):
    with pytest.raises(Refusal, match=cause):
        await service.recognize_drawing(RecognizeDrawingRequest(strokes=strokes))
