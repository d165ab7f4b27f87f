"""Large inputs, each beside a tenth of it. They use a running server, so that loading flatters no ratio."""

from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Server, Stopwatch, median, print_table, run_command, serving, shown
from taletorium.client import AsyncClient, AsyncTale
from work import story_pages, write_scribbles

DRAW, RECOGNIZE, SKETCH = "`draw`, pages", "`recognize`, drawings", "`sketch`, doodles"
READ, BIND = "`GetTale`, pages", "A PDF, pages to paint and bind"
TENTHS = {DRAW: 20, RECOGNIZE: 3_000, SKETCH: 50, READ: 30, BIND: 6}
QUICK_TENTHS = {DRAW: 1, RECOGNIZE: 30, SKETCH: 2, READ: 2, BIND: 1}


def time_commands(server: Server, sizes: dict[str, int], watch: Stopwatch) -> None:
    with TemporaryDirectory() as folder:
        story = Path(folder) / "story.txt"
        story.write_text("\n\n".join(story_pages(sizes[DRAW], skip=10 * sizes[DRAW])), encoding="utf-8")
        for name, arguments in (
            (DRAW, ("draw", story, "--out", folder)),
            (RECOGNIZE, ("recognize", write_scribbles(Path(folder) / "drawings.ndjson", sizes[RECOGNIZE]))),
            (SKETCH, ("sketch", "lighthouse", "--count", sizes[SKETCH])),
        ):
            with watch.timing(name):
                run_command(*arguments, *server.options)


async def illustrated(client: AsyncClient, pages: int) -> AsyncTale:
    tale = await client.create_tale("A Long Tale", page_count=pages, seed=0, unscreened=True)
    for text in story_pages(pages, skip=10 * pages):
        await tale.next_page(text=text, unscreened=True)
    return tale


async def time_calls(client: AsyncClient, sizes: dict[str, int], watch: Stopwatch) -> None:
    tale = await illustrated(client, sizes[READ])
    for _ in range(9):
        with watch.timing(READ):
            await tale.read()
    tale = await illustrated(client, sizes[BIND])
    with watch.timing(BIND):
        await tale.export("pdf")


async def run(is_quick: bool) -> None:
    tenths, small, large = QUICK_TENTHS if is_quick else TENTHS, Stopwatch(), Stopwatch()
    with serving() as server:
        async with server.client() as client:
            for scale, watch in (1, small), (10, large):
                sizes = {name: scale * size for name, size in tenths.items()}
                time_commands(server, sizes, watch)
                await time_calls(client, sizes, watch)
    rows = []
    for name, size in tenths.items():
        tenth, whole = median(small[name]), median(large[name])
        rows.append((name, f"{size:,}: {shown(tenth)}", f"{10 * size:,}: {shown(whole)}", f"{whole / tenth:.1f}"))
    print_table(("", "A tenth", "The whole", "Times as long"), rows)
