"""Pages beside the baseline, in turn and on the same work: cold, eight tales at once, and written ahead."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from itertools import repeat
from statistics import fmean

from baseline import Baseline
from harness import Server, Stopwatch, both, median, print_table, serving, shown, slow
from taletorium.client import AsyncTale
from work import CASES, PAGES, Case, spiral

STAGES = {"story": "Text", "graph": "Scene graph", "mapping": "Mapping", "sketch": "Doodles", "layout": "Layout"}
DRAWING_BEFORE, WISH_ON = 3, 5


@dataclass(frozen=True)
class Pair:
    """One page, made both ways."""

    number: int
    has_model: bool
    ours: float
    our_stages: dict[str, float]
    stock_stages: dict[str, float]

    @property
    def stock(self) -> float:
        return sum(self.stock_stages.values())


async def childs_part(tale: AsyncTale, case: Case, number: int) -> str:
    """Makes the child's move before this page, and gives their wish for it."""
    if number == DRAWING_BEFORE:
        await tale.add_doodle(spiral(), case.drawn)
    return case.wish * (number == WISH_ON)


async def cold_pages(server: Server, cases: Sequence[Case]) -> list[Pair]:
    def totals() -> tuple[dict[str, float], float]:
        passes = server.totals("taletorium_writer_passes_total")
        return server.totals("taletorium_stage_seconds_sum"), sum(passes.values())

    baseline, pairs = Baseline(), []
    async with server.client() as client:
        for seed, case in enumerate(cases):
            tale = await case.create(client, seed)
            baseline.begin(case.title, case.cast.split())
            for number in range(1, PAGES + 1):
                wish = await childs_part(tale, case, number)
                (before, passes_before), started = totals(), time.perf_counter()
                page = await tale.next_page(wish=wish)
                seconds, (after, passes) = time.perf_counter() - started, totals()
                stages = {stage: after[stage] - before[stage] for stage in STAGES}
                stages["story"] += after["screen"] - before["screen"]
                pairs.append(Pair(number, passes > passes_before, seconds, stages, baseline.make(page, wish)))
    return pairs


async def pages_a_second(server: Server, cases: Sequence[Case]) -> float:
    """Each tale turns its page as soon as it has one, so nothing is written ahead."""

    async def tell(tale: AsyncTale, case: Case) -> None:
        for number in range(1, PAGES + 1):
            await tale.next_page(wish=await childs_part(tale, case, number))

    async with server.client() as client:
        tales = [await case.create(client, seed) for seed, case in enumerate(cases)]
        started = time.perf_counter()
        await asyncio.gather(*map(tell, tales, cases))
        return PAGES * len(cases) / (time.perf_counter() - started)


async def turns_written_ahead(server: Server, cases: Sequence[Case]) -> list[float]:
    """The turns that can be foreseen, which are all but the first page and the wish, from tale to tale."""

    def written() -> float:
        return server.totals("taletorium_pages_ahead_total")["written"]

    @asynccontextmanager
    async def then_listening() -> AsyncIterator[None]:
        enough = written() + len(cases)
        yield
        async with asyncio.timeout(120):
            while written() < enough:
                await asyncio.sleep(0.2)

    watch = Stopwatch()
    async with server.client() as client:
        tales = [await case.create(client, seed) for seed, case in enumerate(cases)]
        for number in range(1, PAGES + 1):
            if number == DRAWING_BEFORE:
                async with then_listening():
                    await asyncio.gather(*map(childs_part, tales, cases, repeat(number)))
            async with then_listening() if number < PAGES else nullcontext():
                for tale, case in zip(tales, cases, strict=True):
                    with watch.timing("cold" if number in (1, WISH_ON) else "ahead"):
                        await tale.next_page(wish=case.wish * (number == WISH_ON))
    return watch["ahead"]


def report(pairs: Sequence[Pair], ahead: Sequence[float], throughput: float) -> None:
    def row(name: str, ours: Sequence[float], stock: Sequence[float]) -> tuple[object, ...]:
        ratios = f"{median(stock) / median(ours):.1f} / {slow(stock) / slow(ours):.1f}"
        return name, len(ours), both(ours), both(stock), ratios

    def cold(name: str, some: Sequence[Pair]) -> tuple[object, ...]:
        return row(name, [pair.ours for pair in some], [pair.stock for pair in some])

    with_model, texts = [pair for pair in pairs if pair.has_model], [pair.stock_stages["story"] for pair in pairs]
    print_table(
        ("Median / 95th percentile", "Pages", "Taletorium", "Baseline", "Times as fast"),
        [
            cold("A cold page, written and doodled", pairs),
            cold("Those with no language model", [pair for pair in pairs if not pair.has_model]),
            cold("Those with a sentence by the model", with_model),
            cold("First pages, which find the plot", [pair for pair in pairs if pair.number == 1]),
            row("A cold page, against the baseline's text alone", [pair.ours for pair in pairs], texts),
            row(
                "The same, with the model", [p.ours for p in with_model], [p.stock_stages["story"] for p in with_model]
            ),
            row("A page written ahead", ahead, [pair.stock for pair in pairs if pair.number not in (1, WISH_ON)]),
        ],
    )
    rows = []
    for stage, name in STAGES.items():
        ours, stock = [pair.our_stages[stage] for pair in pairs], [pair.stock_stages[stage] for pair in pairs]
        means = f"{shown(fmean(ours))}, {shown(fmean(stock))}"
        rows.append((name, both(ours), both(stock), means, f"{sum(stock) / sum(ours):.1f}"))
    rest = [pair.ours - sum(pair.our_stages.values()) for pair in pairs]
    rows.append(("Gateway and database", both(rest), "none", shown(fmean(rest)), ""))
    print_table(("Stage of a cold page", "Taletorium", "Baseline", "Their means", "Times as fast, by the mean"), rows)
    stock_throughput = 1 / fmean(pair.stock for pair in pairs)
    print_table(
        (f"{len(pairs) // PAGES} tales at once", "Taletorium", "Baseline", "Times as many"),
        [("Pages a second", f"{throughput:.1f}", f"{stock_throughput:.2f}", f"{throughput / stock_throughput:.0f}")],
    )


async def run(is_quick: bool) -> None:
    cases = CASES[: 1 if is_quick else None]
    with serving("--pages-ahead=0") as server:
        pairs = await cold_pages(server, cases)
    with serving() as server:
        throughput = await pages_a_second(server, cases)
        report(pairs, await turns_written_ahead(server, cases), throughput)
