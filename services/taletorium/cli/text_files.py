"""Reads a file as people really save it."""

import unicodedata
from pathlib import Path

import click

from taletorium.shared.errors import Refusal

STRAIGHT_QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")


def read_lines(file: Path, most_megabytes: int) -> list[str]:
    """The lines of a UTF-8 file, with straight quotes and single spaces. '-' is standard input."""
    with click.open_file(str(file), "rb") as stream:
        data = stream.read(most_megabytes * 2**20 + 1)
    if len(data) > most_megabytes * 2**20:
        raise Refusal(f"{file} is larger than {most_megabytes} MB, which is the limit")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(f"{file} is not UTF-8 text (at byte {error.start}); save it as plain text in UTF-8") from error
    if "\0" in text:
        raise Refusal(f"{file} is not UTF-8 text (it has NUL bytes); save it as plain text in UTF-8")
    text = unicodedata.normalize("NFC", text).translate(STRAIGHT_QUOTES)
    return [" ".join(line.split()) for line in text.splitlines()]
