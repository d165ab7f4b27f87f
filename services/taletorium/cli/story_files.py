"""Reads a written story into a title and pages."""

import re
import textwrap
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from taletorium.cli.text_files import read_lines
from taletorium.gateway.validation import checked_text
from taletorium.shared import limits
from taletorium.shared.errors import Refusal

MOST_MEGABYTES = 4
LONGEST_TITLE = 80
NARROWEST_WRAP = 30
CLOSERS = r"""["')\]*_»]*"""
LINE_TAIL = r"(?:[^\w.!?…,;:]|_)*$"  # quotes, brackets or emoji after a line's last stop
SENTENCE_END = re.compile(rf"(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bSt)[.!?…]{CLOSERS}(?= [^a-z]|$)")


@dataclass(frozen=True)
class Story:
    title: str
    pages: list[str]


def read_story(file: Path) -> Story:
    # A line with no word on it, such as "* * *", is as good as blank.
    lines = _trimmed([line if re.search(r"[^\W_]", line) else "" for line in read_lines(file, MOST_MEGABYTES)])
    if not lines:
        raise Refusal(f"{file} has no text")
    title = file.stem[: limits.TITLE_CHARACTERS]
    if _starts_with_title(lines):
        title, lines = lines[0].strip("#* "), _trimmed(lines[1:])
    pages = [page for paragraph in _paragraphs(lines) for page in _split(paragraph)]
    limits.check_limit(str(file), len(pages), limits.PAGES, "pages")
    checked_text(f"the title of {file}", title, limits.TITLE_CHARACTERS)
    for number, page in enumerate(pages, 1):
        checked_text(f"page {number} of {file}", page, limits.PAGE_CHARACTERS)
    return Story(title, pages)


def _trimmed(lines: list[str]) -> list[str]:
    return "\n".join(lines).strip("\n").splitlines()


def _starts_with_title(lines: list[str]) -> bool:
    first = lines[0]
    is_closed = re.search(rf"[.!?…,;:]{LINE_TAIL}", first) and not first.startswith("#")
    if len(lines) < 2 or len(first) > LONGEST_TITLE or is_closed:
        return False
    if not lines[1]:
        return True
    runs_on = lines[1][0].islower() or lines[1].isupper()
    if _is_headline(first) != runs_on:
        return not runs_on
    # A wrapped sentence's first line also stops short of a full stop, but only because the next word would not fit.
    return len(f"{first} {lines[1].split()[0]}") <= max(NARROWEST_WRAP, *map(len, lines))


def _is_headline(line: str) -> bool:
    """'The Owl and the Moon'."""
    words = line.split()
    small = [word for word in words if word[0].islower()]
    return 2 * len(small) < len(words) and all(len(word) <= 4 for word in small)


def _paragraphs(lines: list[str]) -> list[str]:
    if all(re.search(rf"[.!?…]{LINE_TAIL}", line) for line in lines):
        return lines
    return [" ".join(group) for has_text, group in groupby(lines, bool) if has_text]


def _split(paragraph: str) -> list[str]:
    """Fills each page with whole sentences, or with whole words if one sentence overflows it."""
    pages, start = [], 0
    while len(paragraph) - start > limits.PAGE_CHARACTERS:
        room = paragraph[start : start + limits.PAGE_CHARACTERS + 2]
        ends = [found.end() for found in SENTENCE_END.finditer(room) if found.end() <= limits.PAGE_CHARACTERS]
        pages.append(room[: ends[-1]] if ends else textwrap.wrap(room, limits.PAGE_CHARACTERS)[0])
        start += len(pages[-1])
        start += paragraph[start] == " "
    return [*pages, paragraph[start:]]
