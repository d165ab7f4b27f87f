"""How soon health answers while the models are busy: python benchmarks/health.py [HOST:GRPC_PORT]

Start `taletorium serve` first. One process is the hardest case, since health shares an interpreter with every model.
"""

import asyncio
import sys
import time
from statistics import median

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import CastMember
from taletorium.v1.tale_pb2_grpc import TaleServiceStub
from work import LONG_PAGE

TALES_AT_ONCE = 4


async def tell(channel: grpc.aio.Channel, seed: int) -> None:
    tales = TaleServiceStub(channel)
    created = await tales.CreateTale(
        api.CreateTaleRequest(title="The Picnic", cast=[CastMember(kind="fox")], seed=seed)
    )
    token = (("authorization", f"Bearer {created.token}"),)
    for wish, text in (("", ""), ("a balloon", ""), ("", LONG_PAGE)):
        request = api.AdvanceTaleRequest(tale_id=created.tale.id, wish=wish, text=text)
        async for _ in tales.AdvanceTale(request, metadata=token):
            pass


async def main(address: str = "127.0.0.1:50051") -> None:
    async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        health, seconds = health_pb2_grpc.HealthStub(channel), []
        telling = asyncio.gather(*(tell(channel, seed) for seed in range(TALES_AT_ONCE)))
        while not telling.done():
            started = time.perf_counter()
            await health.Check(health_pb2.HealthCheckRequest())
            seconds.append(time.perf_counter() - started)
            await asyncio.sleep(0.05)
        await telling
    print(f"{len(seconds)} checks: median {median(seconds) * 1000:.0f} ms, slowest {max(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
