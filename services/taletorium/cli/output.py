"""Writes a tale into a folder."""

from pathlib import Path

from google.protobuf.json_format import MessageToJson

from taletorium.client import AsyncTale
from taletorium.client.calls import Book
from taletorium.shared import limits
from taletorium.shared.errors import Refusal

BOOK_FILES: dict[Book, str] = {"pdf": "book.pdf", "coloring": "coloring-book.pdf", "html": "book.html"}
FORMATS = ("json", "svg", "png", *BOOK_FILES)


def parse_formats(text: str) -> set[str]:
    formats = text.lower().replace("colouring", "coloring").replace(",", " ").split()
    for name in formats or [""]:
        if name not in FORMATS:
            raise Refusal(f"--format has {name!r}; it takes {', '.join(FORMATS)}")
    return set(formats)


async def write_tale(tale: AsyncTale, folder: Path, formats: set[str], is_stored: bool = False) -> None:
    told = await tale.read()
    if not is_stored:  # these die with the command's database, and without them a seed repeats the file exactly
        told.ClearField("id")
        told.ClearField("create_time")
    folder.mkdir(parents=True, exist_ok=True)
    if "json" in formats:
        text = MessageToJson(
            told,
            preserving_proto_field_name=True,
            always_print_fields_with_no_presence=True,
            ensure_ascii=False,
            indent=None,
        )
        (folder / "tale.json").write_text(text + "\n", encoding="utf-8")
    for suffix in (suffix for suffix in ("svg", "png") if suffix in formats):
        for page in told.pages:
            picture = tale.picture(page.number) if suffix == "svg" else tale.painting(page.number)
            (folder / f"page-{page.number}.{suffix}").write_bytes(await picture)
        for number in range(told.told_pages + 1, limits.PAGES + 1):  # the end of a longer tale that this one replaces
            (folder / f"page-{number}.{suffix}").unlink(missing_ok=True)
    for book, name in BOOK_FILES.items():
        if book in formats:
            (folder / name).write_bytes(await tale.export(book))
