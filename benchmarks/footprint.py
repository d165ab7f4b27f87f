"""How soon the suite starts, and the most memory that it takes while every feature is used."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from io import BytesIO
from typing import Any

import psutil
from PIL import Image

from harness import Server, Stopwatch, both, print_table, run_command, serving
from taletorium.client import AsyncClient, AsyncTale
from work import CASES, LONG_PAGE, PAGES, Case, spiral


def resident_bytes(server: Server) -> int:
    """Of the server and its children, with the mapped files of models and libraries."""
    process, total = psutil.Process(server.pid), 0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            # Between its fork and its exec, a child shows the server's own memory again.
            total += member.memory_info().rss * (member is process or member.cmdline() != process.cmdline())
    return total


async def peak_during(server: Server, work: Coroutine[Any, Any, None]) -> str:
    task, peak = asyncio.create_task(work), resident_bytes(server)
    while not task.done():
        await asyncio.wait([task], timeout=0.02)
        peak = max(peak, resident_bytes(server))
    task.result()
    return f"{peak / 1e9:.2f} GB"


async def tell(tale: AsyncTale, case: Case) -> None:
    for number in range(1, PAGES + 1):
        await tale.next_page(wish=case.wish * (number == 3), text=LONG_PAGE * (number == PAGES))
        await tale.recognize(spiral())
        if number == 1:
            await tale.add_doodle(spiral(), case.drawn)
        await tale.painting(number, "jpeg")


async def show_photo(client: AsyncClient) -> None:
    Image.effect_noise((640, 480), 64).convert("RGB").save(photo := BytesIO(), "JPEG")
    await client.suggest_character(photo.getvalue())


async def bind(tale: AsyncTale) -> None:
    await tale.export("pdf")


async def run(is_quick: bool) -> None:
    watch, cases = Stopwatch(), CASES[: 1 if is_quick else None]
    for _ in range(10):
        with watch.timing("`--help`"):
            run_command("--help")
    for _ in range(0 if is_quick else 2):
        with serving() as server:
            watch["From `serve` to ready"].append(server.start_seconds)
    with serving() as server:
        watch["From `serve` to ready"].append(server.start_seconds)
        async with server.client() as client:
            tales = [await case.create(client, seed) for seed, case in enumerate(cases)]

            async def tell_all() -> None:
                await asyncio.gather(*map(tell, tales, cases))

            peaks = {
                "When it is ready": await peak_during(server, asyncio.sleep(0)),
                f"Telling and painting {len(tales)} tales at once": await peak_during(server, tell_all()),
                "Then looking at a photo": await peak_during(server, show_photo(client)),
                "Then binding a PDF, with the child process that does it": await peak_during(server, bind(tales[0])),
            }
    print_table(("", "Runs", "Median / 95th percentile"), [(name, len(s), both(s)) for name, s in watch.items()])
    print_table(("The whole suite", "Most resident memory"), list(peaks.items()))
