"""SketchService."""

from pathlib import Path

import numpy as np
from cachetools import LRUCache

from taletorium.shared import limits
from taletorium.shared.errors import Refusal
from taletorium.shared.serving import Priority, Scheduler, Service
from taletorium.shared.strokes import check_drawing, fit_to_grid
from taletorium.sketch.doodler import DRAWABLE, Doodle, Doodler, Order
from taletorium.sketch.guesser import Guesser, Question
from taletorium.v1 import sketch_pb2
from taletorium.v1.page_pb2 import Guess, PenStroke

WEIGHTS = Path(__file__).parent / "weights"
REMEMBERED = 1024
"""Lone doodles. Every child's web page asks for the same one of each category that is guessed."""


class SketchService(Service):
    descriptor = sketch_pb2.DESCRIPTOR.services_by_name["SketchService"]

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        # One call's orders are one batch. Sharing it with other calls could change the rounding, and so the doodle.
        self._orders = scheduler.single_queue("draw", self._draw)
        self._questions = scheduler.queue("recognize", self._recognize, priority=Priority.RECOGNIZE)
        self._drawn: LRUCache[Order, sketch_pb2.DrawDoodlesResponse] = LRUCache(REMEMBERED)

    def load(self) -> None:
        self._doodler, self._guesser = Doodler(WEIGHTS, self.scheduler.give_way), Guesser(WEIGHTS)
        self._guesser.guess([Question(self._doodler.draw([Order("house")])[0].lines)])

    async def draw_doodles(self, request: sketch_pb2.DrawDoodlesRequest) -> sketch_pb2.DrawDoodlesResponse:
        limits.check_limit("the request", len(request.orders), limits.SKETCHES, "doodles")
        for number, order in enumerate(request.orders, 1):
            limits.check_limit(f"doodle {number}'s kind", len(order.kind), limits.PAGE_CHARACTERS, "characters")
            if order.category not in DRAWABLE:
                raise Refusal(f"doodle {number}'s category is not one of Quick, Draw!'s, person or placeholder")
        orders = [Order(order.category, order.kind, order.seed) for order in request.orders]
        if len(orders) != 1:
            return await self._orders.submit(orders)
        self._drawn[orders[0]] = response = self._drawn.get(orders[0]) or await self._orders.submit(orders)
        return response

    async def recognize_drawing(
        self, request: sketch_pb2.RecognizeDrawingRequest
    ) -> sketch_pb2.RecognizeDrawingResponse:
        check_drawing(request.strokes)
        lines = [np.column_stack([stroke.x, stroke.y]) for stroke in request.strokes]
        return await self._questions.submit(Question(lines, request.all_categories))

    def _draw(self, orders: list[Order]) -> sketch_pb2.DrawDoodlesResponse:
        return sketch_pb2.DrawDoodlesResponse(doodles=map(on_grid, self._doodler.draw(orders)))

    def _recognize(self, questions: list[Question]) -> list[sketch_pb2.RecognizeDrawingResponse]:
        return [
            sketch_pb2.RecognizeDrawingResponse(
                guesses=[Guess(category=category, probability=chance) for category, chance in answer.guesses],
                sure=answer.sure,
            )
            for answer in self._guesser.guess(questions)
        ]


def on_grid(doodle: Doodle) -> sketch_pb2.Doodle:
    strokes, aspect = fit_to_grid([PenStroke(x=line[:, 0], y=line[:, 1]) for line in doodle.lines])
    for stroke, pen in zip(strokes, doodle.pens, strict=True):
        stroke.color_hex, stroke.feature = pen.color, pen.feature
    return sketch_pb2.Doodle(strokes=strokes, aspect=aspect)
