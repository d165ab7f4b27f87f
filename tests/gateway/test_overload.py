"""Offered ten times the pages that it can make, a gateway refuses the rest, stays the same size, and recovers."""

import asyncio
import json
import time
from collections import deque
from statistics import median

import grpc
from trials import print_table

from processes import PATIENCE, Tale, eventually
from taletorium.gateway.settings import PAGES_AT_ONCE
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.tale_pb2_grpc import TaleServiceStub

TEXT = "A cat and a dog sat on a bench under a tree, and a bird flew over the house."


class Callers:
    def __init__(self, channel, tales):
        self._stub, self._idle = TaleServiceStub(channel), deque(tales)
        self.told, self.refused = [], []

    async def ask(self):
        tale, started = self._idle.popleft(), time.monotonic()
        try:
            request = api.AdvanceTaleRequest(tale_id=tale.id, text=TEXT)
            assert [r async for r in self._stub.AdvanceTale(request, metadata=tale.headers, timeout=PATIENCE)]
            self.told.append(time.monotonic() - started)
        except grpc.aio.AioRpcError as error:
            assert (error.code().name, "try again" in error.details()) == ("RESOURCE_EXHAUSTED", True), error
            self.refused.append(time.monotonic() - started)
        self._idle.append(tale)

    async def pages_a_second(self, at_once, each):
        async def ask_in_turn():
            for _ in range(each):
                await self.ask()

        started = time.monotonic()
        await asyncio.gather(*(ask_in_turn() for _ in range(at_once)))
        return at_once * each / (time.monotonic() - started)

    async def offer(self, rate, count):
        """At a steady rate, whether or not the earlier calls have been answered. Returns how long sending took."""
        started = time.monotonic()
        async with asyncio.TaskGroup() as calls:
            for number in range(count):
                await asyncio.sleep(max(0, started + number / rate - time.monotonic()))
                while not self._idle:
                    await asyncio.sleep(0.01)
                calls.create_task(self.ask())
            return time.monotonic() - started


def milliseconds(times):
    slow = sorted(times)[len(times) * 99 // 100]
    return f"Median {1000 * median(times):,.1f} ms, 99th percentile {1000 * slow:,.0f} ms"


async def test_ten_times_its_capacity(start_gateway, postgres, is_long):
    room, seconds, rounds = (PAGES_AT_ONCE, 40, 3) if is_long else (3, 1, 2)
    options = ["--pages-at-once", room, "--client-rate", 0, "--log-format", "json"]
    gateway = start_gateway(postgres.new_database(), options=options)
    tales, sizes, health = [Tale(gateway, cast=[]) for _ in range(10 * room)], [], []

    async def keep_sampling():
        while True:
            sizes.append(gateway.megabytes())
            started = time.monotonic()
            assert (await asyncio.to_thread(gateway.http, "/readyz"))[0] == 200
            health.append(time.monotonic() - started)
            await asyncio.sleep(0.2)

    async with grpc.aio.insecure_channel(gateway.address, [("grpc.enable_http_proxy", 0)]) as channel:
        calm, flood, after = (Callers(channel, tales) for _ in range(3))
        await calm.pages_a_second(room - 1, each=1)  # opens the connections
        capacity = await calm.pages_a_second(room - 1, each=rounds)
        sampling, count = asyncio.create_task(keep_sampling()), max(10 * room, round(10 * capacity * seconds))
        sending = await flood.offer(10 * capacity, count)
        assert sampling.cancel(), sampling.exception()
        eventually(lambda: b"taletorium_pages_in_hand 0" in gateway.http("/metrics")[1])
        recovered = await after.pages_a_second(room - 1, each=rounds)

    assert flood.told and flood.refused
    assert not calm.refused and not after.refused
    assert sum(tale.read().told_pages for tale in tales) == len(calm.told + flood.told + after.told)
    assert max(sizes) < sizes[0] + 50
    refusals = [json.loads(line) for line in gateway.log.read_text().splitlines() if "RESOURCE_EXHAUSTED" in line]
    print_table(
        ["Overload", ""],
        ["Pages a second, before and after", f"{capacity:.1f} and {recovered:.1f}"],
        ["Calls a second, meant and sent", f"{10 * capacity:.0f} and {count / sending:.0f}, for {sending:.0f} s"],
        ["Told, refused", f"{len(flood.told):,} and {len(flood.refused):,}"],
        ["A refusal, as its gRPC caller saw it", milliseconds(flood.refused)],
        ["A refusal, inside the gateway", milliseconds([refusal["seconds"] for refusal in refusals])],
        ["A told page", milliseconds(flood.told)],
        ["`/readyz`", milliseconds(health)],
        [
            "The gateway's megabytes",
            f"{sizes[0]:.0f} at first, {median(sizes):.0f} typically, {max(sizes):.0f} at most",
        ],
    )
    gateway.kill()
