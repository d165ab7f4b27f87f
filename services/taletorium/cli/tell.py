"""`taletorium tell`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from taletorium.cli.connection import connect, report
from taletorium.cli.drawing_files import Drawing, read_drawings
from taletorium.cli.output import parse_formats, write_tale
from taletorium.cli.ports import MODEL_SERVICES
from taletorium.client import AsyncTale
from taletorium.gateway.validation import checked_noun, new_tale
from taletorium.shared import limits
from taletorium.shared.catalogue import figure_of
from taletorium.shared.colors import COLORS
from taletorium.shared.errors import Refusal
from taletorium.shared.lexicon import noun_class
from taletorium.story.settings import WriterSettings
from taletorium.v1.page_pb2 import CastMember
from taletorium.v1.tale_pb2 import CreateTaleRequest

CAST_FORMS = (
    r"(?P<kind>.+?) (?:called|named) (?P<name>.+)",
    r"(?P<name>.+) the (?P<kind>.+)",
    r"(?P<kind>king|queen|prince|princess|grandma|grandpa|farmer) (?P<name>(?-i:[^a-z]).*)",
    r"(?P<kind>.*)",
)


async def tell_tale(
    *,
    title: str,
    cast: str,
    pages: int,
    seed: int | None,
    doodles: Sequence[str],
    out: Path,
    formats: str,
    gateway: str | None,
    api_key: str,
    writer: WriterSettings,
) -> None:
    request = CreateTaleRequest(title=title, cast=parse_cast(cast), page_count=pages, seed=seed)
    # Everything that can be refused without a model is, before any is loaded.
    title = new_tale(request).title
    wanted, drawings = parse_formats(formats), _read_doodles(doodles, pages)
    out.mkdir(parents=True, exist_ok=True)
    async with connect(gateway, api_key, MODEL_SERVICES, writer) as client:
        tale = await client.create_tale(title, request.cast, page_count=pages, seed=seed)
        report(title)
        for number in range(pages + 1):
            if number:
                await _tell_page(tale, number)
            for drawing in drawings[number]:
                added = await tale.add_doodle(drawing.strokes, drawing.word)
                report(f"\n   (a child draws: {added.doodle_added.node.kind})")
        await write_tale(tale, out, wanted, is_stored=bool(gateway))
    report(f"\nThe tale is in {out.resolve()}")


async def _tell_page(tale: AsyncTale, number: int) -> None:
    report(f"\n{number}.", end="")
    shown: list[str] = []
    async for event in tale.advance(after_page=number - 1):
        if event.sentence:
            shown.append(event.sentence)
            report(f" {event.sentence}", end="")
        elif event.HasField("attempt_withdrawn") and shown:
            shown.clear()
            report(" (broken off)")
        elif event.HasField("page_told") and not shown:  # it was finished while the connection was down
            report(f" {event.page_told.text}", end="")
    report("")


def parse_cast(text: str) -> list[CastMember]:
    """'Pip the owl, a dragon called Ada, Queen Bea and a black and white cat (she)'."""
    not_after_a_color = "".join(rf"(?<!\b{color})" for color in COLORS)
    entries = re.split(rf" ?[,;] ?(?:and )?|{not_after_a_color} and ", " ".join(text.split()))
    return [_parse_member(entry) for entry in entries if entry]


def _parse_member(entry: str) -> CastMember:
    pronoun = re.search(r" ?\((he|she)\)$", entry, re.IGNORECASE)
    words = entry[: pronoun.start()] if pronoun else entry
    fields = next(found for form in CAST_FORMS if (found := re.fullmatch(form, words, re.IGNORECASE))).groupdict()
    if words.istitle() and " " not in words and not _is_kind(words.lower()):
        raise Refusal(
            f'--cast has "{words}", which looks like a name: write "{words} the girl", or a kind in lower case'
        )
    return CastMember(kind=fields["kind"], name=fields.get("name", ""), pronoun=pronoun[1].lower() if pronoun else "")


def _is_kind(word: str) -> bool:
    found = noun_class(word)
    return bool(figure_of(word) or (found and found.is_drawable))


def _read_doodles(options: Sequence[str], pages: int) -> dict[int, list[Drawing]]:
    drawings: dict[int, list[Drawing]] = defaultdict(list)
    for option in options:
        found = re.fullmatch(r"([0-9]{1,9}):(.+)", option)
        if not found:
            raise Refusal(f"--doodle takes PAGE:FILE, such as 2:boat.ndjson, and not {option!r}")
        number, file = int(found[1]), Path(found[2])
        if number > pages:
            raise Refusal(f"--doodle names page {number}, but the tale has {pages} pages")
        drawings[number] += read_drawings(file)
        limits.check_limit(f"page {number}", len(drawings[number]), limits.DOODLES_ON_A_PAGE, "drawings")
        for drawing in (drawing for drawing in drawings[number] if drawing.word):
            checked_noun(f"the word in {file}", drawing.word)
    return drawings
