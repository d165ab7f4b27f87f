"""Page 300 costs what page 3 does."""

import time
from contextlib import closing
from itertools import cycle
from statistics import median

import psutil
import pytest
from sqlalchemy import func, select
from trials import print_table

from processes import Tale, refused
from taletorium.gateway import leases, schema, shelf
from taletorium.gateway.database import Database
from taletorium.gateway.log import Position, TaleLog
from taletorium.gateway.round_trip import LINGERING_DOODLES, MadePage
from taletorium.gateway.watching import Cursor
from taletorium.shared.roster import ROSTER
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.checkpoint_pb2 import Checkpoint, PageOrder
from taletorium.v1.page_pb2 import Node, Page


def test_the_store_takes_as_many_steps_for_page_300_as_for_page_3(tmp_path):
    """SQLite counts its own steps, which no other load on the machine can change."""

    def tell(number):
        log, goal = TaleLog(connection, tale.id), Position(number, 0)
        log.recall_request(f"request {number}", "hash")
        log.remember_request(f"request {number}", "hash", goal)
        lease = leases.claim_page(log, goal, PageOrder(), f"attempt {number}").lease
        log = TaleLog(connection, tale.id)
        log.looks(["n1", f"n{number}"], born_before=number)
        leases.commit_page(log, lease, MadePage(Page(number=number), Checkpoint(), [Node(id=f"n{number}")]), [])
        Cursor(number - 1).glance(log)

    def count_step():
        steps[-1] += 1

    with closing(Database(f"sqlite:///{tmp_path}/tales.db")) as database:
        database.migrate()
        with database.backend.writing.begin() as connection:
            tale, steps = shelf.add_tale(connection, api.Tale(), "", None, "hash"), []
            connection.connection.set_progress_handler(count_step, 1)
            for number in range(1, 301):
                steps.append(0)
                tell(number)
    assert steps[299] <= 1.05 * steps[2]


def test_a_tale_of_300_pages(request, is_long):
    """Its last twenty pages are timed, each beside the same as page 3 or 4 of a new tale, and so under the same load.

    Each twentieth page is written for a wish, as are four of the timed ones, and a child draws after each tenth. The
    new tales get as many drawings as stay on the long one's stage, because arranging costs more with each doodle.
    """
    if not is_long:
        pytest.skip("benchmarks/resilience.py runs this")
    (gateway, _), models = map(request.getfixturevalue, ("replicas", "models"))
    processes = [psutil.Process(server.process.pid) for server in (gateway, *models.values())]
    kinds, costs = cycle(ROSTER), {}

    def cpu_seconds():
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    def text():
        return {"text": f"Pip met a {next(kinds)} and a {next(kinds)} by the river."}

    def wish():
        return {"wish": f"a {next(kinds)} comes"}

    def measure(name, tale, **fields):
        started, used = time.monotonic(), cpu_seconds()
        nodes = len(tale.advance(**fields).nodes)
        cost = 1000 * (time.monotonic() - started), 1000 * (cpu_seconds() - used), nodes
        costs.setdefault((f"A {next(iter(fields))}", name), []).append(cost)

    long = Tale(gateway)
    for number in range(1, 281):
        long.advance(**text() if number % 20 else wish())
        if number % 10 == 0:
            long.draw_boat()
    for seed in range(10):
        new, pair = Tale(gateway, seed=seed), (text(), wish() if seed < 4 else text())
        new.advance(**{} if seed < 4 else text())
        for _ in range(LINGERING_DOODLES):
            new.draw_boat()
        new.advance(**text())
        for name, tale in (("3 and 4", new), ("281 to 300", long)):
            for fields in pair:
                measure(name, tale, **fields)
    with refused("OUT_OF_RANGE", "the limit"):
        long.advance(**text())
    print_table(
        ["Page", "Pages", "Time, ms", "CPU, ms", "Doodles"],
        *(
            [*name, *(f"{median(cost):,.0f}" for cost in zip(*found, strict=True))]
            for name, found in sorted(costs.items())
        ),
    )
    with closing(Database(gateway.database)) as database, database.backend.reading.begin() as connection:
        size = func.length(schema.events.c.checkpoint)
        query = select(size).where(schema.events.c.tale_id == long.id, size > 0).order_by(schema.events.c.sequence)
        sizes = connection.scalars(query).all()
    print("The largest checkpoint in each 50 pages, in bytes:", [max(sizes[n : n + 50]) for n in range(0, 300, 50)])
    assert max(sizes[200:]) < 1.25 * max(sizes[100:200])
