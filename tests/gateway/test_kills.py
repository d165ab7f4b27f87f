"""SIGKILL under load, on PostgreSQL with two gateways: nothing that was acknowledged is lost or doubled.

Each tale has one child who turns pages, one who makes moves, and one who watches. Every call goes to either gateway,
and is sent again until it is answered. In the end each tale's log must be exactly what they were told.
"""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from uuid import uuid4

import grpc
from trials import print_table

from processes import BOAT, PATIENCE, SECRET, Tale, eventually
from taletorium.shared import limits
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import Box

PASSING = {"UNAVAILABLE", "RESOURCE_EXHAUSTED", "ABORTED"}
NO_SUCH_MOVE = {"NOT_FOUND", "FAILED_PRECONDITION", "OUT_OF_RANGE"}
ANIMALS = ["cat", "dog", "frog", "duck", "bear", "mouse"]


class Load:
    def __init__(self, gateways, rest):
        self.gateways, self.rest, self.is_over, self.retries = gateways, rest, threading.Event(), count()

    def rounds(self, chance):
        while not self.is_over.wait(chance.uniform(0, 2 * self.rest)):
            yield

    def until_answered(self, call, chance):
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return call(chance.choice(self.gateways))
            except grpc.RpcError as error:
                if error.code().name not in PASSING or time.monotonic() > deadline:
                    raise
                next(self.retries)
                time.sleep(0.3)

    def write(self, tale, chance, call, **fields):
        """Returns the event that was acknowledged. One in four is then sent again, as if its answer had been lost."""

        def send(gateway):
            reply = getattr(tale.at(gateway), call)(request_id=request_id, **fields)
            return (list(reply)[-1] if call in ("AdvanceTale", "RedoPage") else reply).event

        request_id = str(uuid4())
        event = self.until_answered(send, chance)
        assert chance.random() > 0.25 or self.until_answered(send, chance) == event
        return event

    def turn_pages(self, tale, chance, told):
        for _ in self.rounds(chance):
            text = {"text": f"A {chance.choice(ANIMALS)} met a {chance.choice(ANIMALS)} on day {len(told)}."}
            choices = [("AdvanceTale", text), ("AdvanceTale", {"wish": "make it snow"}), ("RedoPage", {})]
            has_room = not told or told[-1].page_number < limits.PAGES
            ((call, fields),) = chance.choices(choices, [24 * has_room, has_room, 4 * bool(told)])
            told.append(self.write(tale, chance, call, **fields))
            assert fields.get("text") in (None, told[-1].page_told.text)

    def make_moves(self, tale, chance, told):
        node = {"node_id": "none yet"}
        for _ in self.rounds(chance):
            drawing, place = {"strokes": BOAT, "word": "boat"}, {"box": Box(x1=0.2, y1=chance.uniform(0.1, 1))}
            call, fields = chance.choice(
                [("AddDoodle", drawing), ("MoveCharacter", node | place), ("RemoveCharacter", node), ("UndoMove", {})]
            )
            try:
                told.append(self.write(tale, chance, call, **fields))
            except grpc.RpcError as error:
                assert error.code().name in NO_SUCH_MOVE, error
            else:
                node = {"node_id": told[-1].doodle_added.node.id or node["node_id"]}

    def watch(self, tale, chance, seen):
        """Until the tale is deleted."""

        def resume(gateway):
            attempt_id = ""
            for response in tale.at(gateway).WatchTale(after_sequence=len(seen)):
                event, kind = response.event, response.event.WhichOneof("kind")
                if event.sequence:
                    seen.append(event)
                if kind == "page_started":
                    assert not attempt_id, "an attempt was neither told nor withdrawn"
                    attempt_id = event.attempt_id
                elif not event.sequence or (kind == "page_told" and attempt_id):
                    assert event.attempt_id == attempt_id, "a draft came outside its attempt"
                    attempt_id = "" if kind in ("page_told", "attempt_withdrawn") else attempt_id

        while True:
            try:
                self.until_answered(resume, chance)
            except grpc.RpcError as error:
                if error.code().name == "NOT_FOUND":
                    return
                assert error.code().name in PASSING | {"DEADLINE_EXCEEDED"}, error

    def create_tales(self, chance, made):
        for _ in self.rounds(chance):
            request_id = str(uuid4())
            made.append(self.until_answered(lambda at: Tale(at, request_id=request_id), chance).id)  # noqa: B023


def listed_ids(gateway):
    ids, request = [], api.ListTalesRequest()
    while True:
        response = gateway.stub.ListTales(request, metadata=SECRET)
        ids += [tale.id for tale in response.tales]
        if not response.next_page_token:
            return ids
        request.page_token = response.next_page_token


def test_sigkill_loses_and_doubles_nothing(replicas, postgres, models, is_long):
    chance, load = random.Random(8), Load(replicas, rest=0.5 if is_long else 0.2)
    processes = {"gateway 1": replicas[0], "gateway 2": replicas[1], "database": postgres} | models
    victims = ["gateway 1", "database", "gateway 2"]
    if is_long:
        victims = chance.sample([*(victims * 15)[:44], *models], k=50)
    tales, made, earlier = [Tale(replicas[0]) for _ in range(4 if is_long else 2)], [], listed_ids(replicas[0])
    pages, moves, seen = ([[] for _ in tales] for _ in range(3))

    def acknowledged():
        assert not [worker.result() for worker in writers + watchers if worker.done()]
        return sum(map(len, pages))

    def kill_in_turn():
        for victim in victims:
            before = acknowledged()
            eventually(lambda: acknowledged() > before)  # noqa: B023
            time.sleep(chance.random() / 2)
            processes[victim].restart()

    with ThreadPoolExecutor(3 * len(tales) + 1) as threads:
        writers, watchers = [threads.submit(load.create_tales, random.Random(0), made)], []
        for n, tale in enumerate(tales):
            writers.append(threads.submit(load.turn_pages, tale, random.Random(f"pages {n}"), pages[n]))
            writers.append(threads.submit(load.make_moves, tale, random.Random(f"moves {n}"), moves[n]))
            watchers.append(threads.submit(load.watch, tale, random.Random(f"watcher {n}"), seen[n]))
        try:
            kill_in_turn()
            load.is_over.set()
            for writer in writers:
                writer.result()
            for n, tale in enumerate(tales):
                told = sorted(pages[n] + moves[n], key=lambda event: event.sequence)
                last = load.until_answered(lambda at, tale=tale: tale.at(at).read(), chance).last_sequence
                assert [event.sequence for event in told] == list(range(1, last + 1))
                assert [response.event for response in islice(tale.WatchTale(), last)] == told
                eventually(lambda n=n, last=last: watchers[n].done() or len(seen[n]) >= last)
                assert seen[n] == told
            assert sorted(listed_ids(replicas[0])) == sorted(earlier + made)
        finally:
            load.is_over.set()
            for tale in tales:
                load.until_answered(lambda at, tale=tale: tale.at(at).DeleteTale(), chance)
    for watcher in watchers:
        watcher.result()
    kills = Counter("model" if victim in models else victim.split()[0] for victim in victims)
    print_table(
        ["Kills", ""],
        ["Of a gateway, of PostgreSQL, of a model service", "{gateway}, {database} and {model}".format_map(kills)],
        ["Pages, moves and new tales acknowledged", f"{sum(map(len, pages))}, {sum(map(len, moves))} and {len(made)}"],
        ["Calls sent again after a failure", f"{next(load.retries):,}"],
    )
