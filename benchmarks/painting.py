"""Times a painting through a real gateway, before and after its sprites exist. Run it on an idle machine."""

import asyncio
import time
from collections import defaultdict
from statistics import median, quantiles

from taletorium.cli.connection import connect
from taletorium.cli.ports import MODEL_SERVICES
from taletorium.client import AsyncTale
from taletorium.client.calls import Painting
from taletorium.v1.page_pb2 import CastMember

TALES = {
    "The Snowy Night": "girl bear",
    "A Trip to the Sea": "pirate mermaid",
    "The Rainy Birthday": "queen cat mouse",
    "Lost in the Forest": "fox rabbit witch",
    "The Lost Moon": "owl dragon",
}
PAGES = 6

milliseconds: dict[str, list[float]] = defaultdict(list)
kilobytes: dict[str, list[float]] = defaultdict(list)


async def time_painting(name: str, tale: AsyncTale, number: int, file: Painting) -> None:
    started = time.perf_counter()
    data = await tale.painting(number, file)
    milliseconds[name].append(1000 * (time.perf_counter() - started))
    kilobytes[name].append(len(data) / 1000)


async def main() -> None:
    async with connect(None, "", MODEL_SERVICES) as client:
        unmeasured = await client.create_tale("Good Morning", page_count=1, seed=0)
        await unmeasured.painting((await unmeasured.next_page()).number)  # this loads the painter
        for title, kinds in TALES.items():
            tale = await client.create_tale(title, [CastMember(kind=kind) for kind in kinds.split()], seed=1)
            pages = [await tale.next_page() for _ in range(PAGES)]
            for page in pages:
                await time_painting("JPEG, with the page's newcomers to colour", tale, page.number, "jpeg")
            for page in pages:
                await time_painting("PNG, once its sprites exist", tale, page.number, "png")
                await time_painting("PNG, from the store", tale, page.number, "png")
    print("| A painting | Runs | Median | 95th percentile | Median size |\n|---|---|---|---|---|")
    for name, times in milliseconds.items():
        slow, size = quantiles(times, n=20)[-1], median(kilobytes[name])
        print(f"| {name} | {len(times)} | {median(times):.0f} ms | {slow:.0f} ms | {size:,.0f} KB |")


if __name__ == "__main__":
    asyncio.run(main())
