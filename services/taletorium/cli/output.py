"""Writes a tale into a folder."""

from pathlib import Path

from google.protobuf.json_format import MessageToJson

from taletorium.cli.client import OpenTale
from taletorium.shared import limits
from taletorium.shared.errors import Code, Refusal

FORMATS = ("json", "svg")
LACKING = {"png": "paint pages", "pdf": "make books", "html": "make books"}


def parse_formats(text: str) -> set[str]:
    formats = [name.strip().lower() for name in text.split(",") if name.strip()]
    for name in formats or [""]:
        if name in LACKING:
            message = f"this version of Taletorium cannot {LACKING[name]} (--format {name}); it writes json and svg"
            raise Refusal(message, Code.UNIMPLEMENTED)
        if name not in FORMATS:
            raise Refusal(f"--format has {name!r}; it takes json and svg")
    return set(formats)


async def write_tale(tale: OpenTale, folder: Path, formats: set[str]) -> None:
    told = await tale.read()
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
    if "svg" in formats:
        for page in told.pages:
            (folder / f"page-{page.number}.svg").write_bytes(await tale.svg(page.number))
        for number in range(told.told_pages + 1, limits.PAGES + 1):  # the end of a longer tale that this one replaces
            (folder / f"page-{number}.svg").unlink(missing_ok=True)
