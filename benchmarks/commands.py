"""Each command from start to exit: alone, so with its models to load, and against a running server."""

from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Stopwatch, both, print_table, run_command, serving
from work import CASES, PAGES, story_pages, write_scribbles


async def run(is_quick: bool) -> None:
    pages, case, alone, served = 1 if is_quick else PAGES, CASES[-1], Stopwatch(), Stopwatch()
    with TemporaryDirectory() as folder, serving("--pages-ahead=0") as server:
        story, drawing = Path(folder) / "story.txt", write_scribbles(Path(folder) / "drawing.ndjson", 1)
        story.write_text("\n\n".join(story_pages(pages)), encoding="utf-8")
        tell = ("tell", "--title", case.title, "--cast", case.cast.replace(" ", ","), "--pages", pages, "--out", folder)
        commands: dict[str, tuple[object, ...]] = {
            f"`tell`, {pages} pages and a drawing": (*tell, "--seed=1", f"--doodle=1:{drawing}"),
            f"`tell --format png,pdf`, {pages} pages": (*tell, "--seed=2", "--format=png,pdf"),
            f"`draw`, {pages} pages": ("draw", story, "--out", folder),
            "`sketch`, one doodle": ("sketch", "lighthouse"),
            "`recognize`, one drawing": ("recognize", drawing),
        }
        for name, arguments in commands.items():
            with alone.timing(name):
                run_command(*arguments)
            with served.timing(name):
                run_command(*arguments, *server.options)
    print_table(("One run", "Alone", "With `--gateway`"), [(n, both(alone[n]), both(served[n])) for n in commands])
