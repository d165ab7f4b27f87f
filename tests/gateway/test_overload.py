"""Offered ten times the pages that it can make, a gateway refuses the rest, stays the same size, and recovers."""

import asyncio
import json
import time
from collections import deque
from statistics import median

import grpc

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
        """At a steady rate, whether or not the earlier calls have been answered."""
        started = time.monotonic()
        async with asyncio.TaskGroup() as calls:
            for number in range(count):
                await asyncio.sleep(max(0, started + number / rate - time.monotonic()))
                while not self._idle:
                    await asyncio.sleep(0.01)
                calls.create_task(self.ask())


def milliseconds(times):
    slow = sorted(times)[len(times) * 99 // 100]
    return f"median {1000 * median(times):,.0f} ms, 99th percentile {1000 * slow:,.0f} ms"


async def test_ten_times_its_capacity(start_gateway, postgres, is_long):
    room, seconds = (PAGES_AT_ONCE, 60) if is_long else (3, 1)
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
        await calm.ask()
        capacity = await calm.pages_a_second(room - 1, each=2)
        sampling, started = asyncio.create_task(keep_sampling()), time.monotonic()
        await flood.offer(10 * capacity, count=max(10 * room, round(10 * capacity * seconds)))
        took = time.monotonic() - started
        assert sampling.cancel(), sampling.exception()
        eventually(lambda: b"taletorium_pages_in_hand 0" in gateway.http("/metrics")[1])
        recovered = await after.pages_a_second(room - 1, each=2)

    assert flood.told and flood.refused
    assert not calm.refused and not after.refused
    assert sum(tale.read().told_pages for tale in tales) == len(calm.told + flood.told + after.told)
    assert max(sizes) < sizes[0] + 50
    print(f"\nCapacity: {capacity:.1f} pages a second before, and {recovered:.1f} after.")
    print(f"In {took:.0f} s: {len(flood.told)} told ({milliseconds(flood.told)}).")
    print(f"{len(flood.refused)} refused ({milliseconds(flood.refused)}). /readyz: {milliseconds(health)}.")
    lines = [line for line in gateway.log.read_text().splitlines() if "RESOURCE_EXHAUSTED" in line]
    print(f"Of a refusal's time, inside the gateway: {milliseconds([json.loads(line)['seconds'] for line in lines])}.")
    print(f"Memory: {sizes[0]:.0f} MB at first, {sizes[len(sizes) // 2]:.0f} halfway, {max(sizes):.0f} at most.")
    gateway.kill()
