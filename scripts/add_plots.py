"""Checks open plots that were written in the form of docs/story.md, and adds those that pass to the library."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from taletorium.story.kinds import NEEDS
from taletorium.story.library import INDEX_FILE, build_index
from taletorium.story.plots import GOALS, PLOTS_FILE
from taletorium.story.slots import SLOT_CLASSES
from taletorium.story.word_list import is_fit

BEATS = ("opening", "trouble", "try", "setback", "solve", "ending")
FIELDS = ("titles", "want", "trouble", "goal", "Max", "Zoe", *"123456")
Row = dict[str, Any]


def row_of(fields: dict[str, str]) -> Row:
    title, *others = (title.strip() for title in fields["titles"].split("|"))
    return {
        "title": title,
        "other_titles": others,
        "slot": fields.get("slot", "").split(),
        "want": fields["want"],
        "trouble": fields["trouble"],
        "goal": fields["goal"],
        "cast": [
            {"name": name, "kind": "", "pronoun": pronoun, "needs": [n for n in fields[name].split() if n != "any"]}
            for name, pronoun in (("Max", "he"), ("Zoe", "she"))
        ],
        "pages": [{"beat": beat, "text": fields[str(number)]} for number, beat in enumerate(BEATS, 1)],
    }


def faults(row: Row) -> Iterator[str]:
    pages = [re.sub(r"\[.*?\]", "", page["text"]) for page in row["pages"]]
    text = " ".join(pages)
    if row["goal"] not in GOALS or not set(row["slot"]) <= SLOT_CLASSES:
        yield "an unknown goal or slot"
    if any(need.lstrip("-") not in NEEDS for part in row["cast"] for need in part["needs"]):
        yield "an unknown need"
    if any(bool(row["slot"]) != ("{x" in words) for words in (text, row["title"], *row["other_titles"])):
        yield "a slot that the text or a title lacks"
    if re.search(r"[\[\]{}*]|\bKit\b", re.sub(r"\{xs?\}|\{where: [^{}]+\}|\b[Hh]er\*", "", text)):
        yield "stray markup"
    if not all(name in pages[0] + pages[1] and name in pages[5] for name in ("Max", "Zoe")):
        yield "Max or Zoe comes late or is missing at the end"
    if "[" not in row["pages"][0]["text"] + row["pages"][1]["text"]:
        yield "Kit comes late"
    if any(page.count('"') % 2 for page in pages):
        yield "an open quote"
    if not is_fit(text):
        yield "an unfit word"


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(files: list[Path]) -> None:
    with gzip.open(PLOTS_FILE, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    for file in files:
        for block in re.split(r"\n\s*\n", file.read_text(encoding="utf-8").strip()):
            fields = dict(re.findall(r"^(\w+): *(.*\S)", block, re.MULTILINE))
            found = [f"no {field}" for field in FIELDS if field not in fields] or list(faults(row_of(fields)))
            if found:
                click.echo(f"{file.name}: {block.splitlines()[0][:60]}: {'; '.join(found)}", err=True)
            elif all(row["pages"] != row_of(fields)["pages"] for row in rows):
                rows.append({"id": rows[-1]["id"] + 1} | row_of(fields))
    text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    PLOTS_FILE.write_bytes(gzip.compress(text.encode(), mtime=0))
    build_index(INDEX_FILE)
    click.echo(f"The library has {len(rows):,} plots.", err=True)


if __name__ == "__main__":
    main()
