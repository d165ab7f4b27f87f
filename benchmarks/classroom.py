"""A class of simulated children on one server, beside a lone child for whom nothing is written ahead."""

import asyncio
from dataclasses import dataclass
from random import Random

from harness import Stopwatch, both, median, print_table, serving, slow
from taletorium.client import AsyncClient, AsyncTale
from taletorium.shared.catalogue import CATEGORIES, UNFIT_CATEGORIES
from taletorium.v1.page_pb2 import CastMember, PenStroke
from work import PAGES

CHILDREN, SECONDS_A_PAGE = 30, 20
DRAWN_PAGES = PAGES // 3
GUESSES, CARDS = 5, 3
"""The web page asks for a guess after each stroke, and for a doodle of each of its first guesses."""
TURNS = ("A first page", "A page after a drawing", "Another page")


@dataclass(frozen=True)
class Child:
    seed: int
    title: str
    cast: list[CastMember]
    drawings: dict[int, list[PenStroke]]
    """By the page that each is drawn on."""


async def invent(client: AsyncClient, seed: int) -> Child:
    """With a cast and a title that the web page offers, and drawings of anything that it can recognise."""
    random, drawings = Random(seed), {}
    cast = [CastMember(kind=character.kind) for character in random.sample(await client.list_characters(), 2)]
    for page in random.sample(range(1, PAGES), DRAWN_PAGES):
        (doodle,) = await client.sketch(random.choice(sorted({*CATEGORIES} - UNFIT_CATEGORIES)), seed=seed)
        drawings[page] = [PenStroke(x=[x * doodle.aspect for x in stroke.x], y=stroke.y) for stroke in doodle.strokes]
    return Child(seed, (await client.suggest_titles(cast, count=1, seed=seed))[0], cast, drawings)


async def draw(tale: AsyncTale, strokes: list[PenStroke], watch: Stopwatch, seconds: float) -> None:
    cards: dict[str, asyncio.Task[object]] = {}
    for fifth in range(1, GUESSES + 1):
        await asyncio.sleep(seconds / GUESSES)
        with watch.timing("A guess"):
            answer = await tale.recognize(strokes[: max(1, len(strokes) * fifth // GUESSES)])
        for word in {guess.category for guess in answer.guesses[:CARDS]} - cards.keys():
            cards[word] = asyncio.create_task(tale.sketch(word, seed=1))
    with watch.timing("Adding a drawing"):
        await tale.add_doodle(strokes, answer.guesses[0].category)
    for card in cards.values():  # the page does not wait for these
        card.add_done_callback(lambda done: done.cancelled() or done.exception())


async def see_paintings(tale: AsyncTale, watch: Stopwatch) -> None:
    changed, clock = 0.0, asyncio.get_running_loop().time
    async for event in tale.watch(paintings="jpeg"):
        if event.HasField("page_painted"):
            await tale.painting(event.page_number, "jpeg")
            watch["From a page or a drawing to its painting"].append(clock() - changed)
        elif event.sequence:
            changed = clock()


async def play(client: AsyncClient, child: Child, watch: Stopwatch, pace: float) -> None:
    """Begins within `pace` seconds, and turns a page every `pace` seconds. With no pace, nothing is painted."""
    random, clock = Random(f"pace {child.seed}"), asyncio.get_running_loop().time
    await asyncio.sleep(pace * random.random())
    tale = await client.create_tale(child.title, child.cast, page_count=PAGES, seed=child.seed)
    watching = asyncio.create_task(see_paintings(tale, watch) if pace else asyncio.sleep(0))
    for number in range(1, PAGES + 1):
        next_turn = clock() + pace
        with watch.timing(TURNS[0 if number == 1 else 1 if number - 1 in child.drawings else 2]):
            await tale.next_page()
        await tale.picture(number)
        if number in child.drawings:
            await asyncio.sleep(pace * random.uniform(0.1, 0.65))
            await draw(tale, child.drawings[number], watch, pace / 4)
        await asyncio.sleep(next_turn - clock())
    if watching.done():
        watching.result()
    watching.cancel()


def all_turns(watch: Stopwatch) -> list[float]:
    return [seconds for name in TURNS for seconds in watch[name]]


async def run(is_quick: bool) -> None:
    count, pace = (3, 4) if is_quick else (CHILDREN, SECONDS_A_PAGE)
    alone, together = Stopwatch(), Stopwatch()
    with serving("--pages-ahead=0") as server:
        async with server.client() as client:
            children = [await invent(client, seed) for seed in range(count)]
            for child in children[::3]:
                await play(client, child, alone, pace=0)
    with serving() as server:
        async with server.client() as client:
            before = server.processor_seconds()
            await asyncio.gather(*(play(client, child, together, pace) for child in children))
            cores = (server.processor_seconds() - before) / (PAGES * pace)
        found_ready = server.totals("taletorium_pages_ahead_total")["used"]
    turns, cold = all_turns(together), all_turns(alone)
    rows = [(name, both(alone[name]), both(together[name])) for name in dict.fromkeys([*TURNS, *together])]
    print_table(
        ("Median / 95th percentile", "A lone child, cold", f"{count} children"),
        [("Every page", both(cold), both(turns)), *rows],
    )
    print_table(
        (f"{count} children", ""),
        [
            ("Their pages' 95th percentile, over a lone child's median", f"{slow(turns) / median(cold):.1f}"),
            ("The same, over a lone child's 95th percentile", f"{slow(turns) / slow(cold):.1f}"),
            ("Pages that were ready when they were asked for", f"{found_ready:.0f} of {len(turns)}"),
            ("Cores that the server kept busy", f"{cores:.2f}"),
        ],
    )
