"""`taletorium draw`."""

from collections.abc import Sequence
from pathlib import Path

from taletorium.cli.connection import connect, report
from taletorium.cli.output import parse_formats, write_tale
from taletorium.cli.story_files import read_story
from taletorium.shared.errors import Refusal

SERVICES = ("graph", "mapping", "layout", "sketch", "render")


async def draw_stories(
    *, files: Sequence[Path], seed: int, out: Path, formats: str, gateway: str | None, api_key: str
) -> None:
    wanted = parse_formats(formats)
    _check_stems(files)
    stories = [read_story(file) for file in files]
    out.mkdir(parents=True, exist_ok=True)
    async with connect(gateway, api_key, SERVICES) as client:
        for file, story in zip(files, stories, strict=True):
            tale = await client.create_tale(story.title, page_count=len(story.pages), seed=seed, unscreened=True)
            for told, text in enumerate(story.pages):
                await tale.next_page(after_page=told, text=text, unscreened=True)
            await write_tale(tale, out / file.stem, wanted, is_stored=bool(gateway))
            report(f"{out / file.stem}: {len(story.pages)} page{'s' * (len(story.pages) != 1)}")


def _check_stems(files: Sequence[Path]) -> None:
    seen: dict[str, Path] = {}
    for file in files:
        if not file.stem.strip(". "):
            raise Refusal(f"{file} has no name that its folder could take")
        if other := seen.get(file.stem.casefold()):  # some file systems ignore case
            raise Refusal(f"{other} and {file} would both be written to the folder {file.stem!r}; rename one")
        seen[file.stem.casefold()] = file
