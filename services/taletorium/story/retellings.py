"""The writer's training data: each retold page, as the edit that the planner would ask for and its answer."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from taletorium.story.edits import Edit
from taletorium.story.plots import Character
from taletorium.story.words import mentions, swap_noun, tokens

RETELLINGS_FILE = Path(__file__).parent / "data/retellings.jsonl.gz"
HELD_OUT_EVERY = 25

Example = tuple[Edit, str]


def load_examples(held_out: bool) -> list[Example]:
    with gzip.open(RETELLINGS_FILE, "rt", encoding="utf-8") as lines:
        tales = [json.loads(line) for line in lines]
    return [example for tale in tales if (tale["id"] % HELD_OUT_EVERY == 0) == held_out for example in _examples(tale)]


def _examples(tale: dict[str, Any]) -> Iterator[Example]:
    """Whatever a page brings in is named in its edit, so that the model learns to add nothing unasked."""
    parts = {Character(m["kind"], m["name"], m["pronoun"]): m["was"] and m["was"]["kind"] for m in tale["cast"]}
    swaps = [] if tale["swaps"] == "none" else [swap.strip().split(" -> ") for swap in tale["swaps"].split(";")]
    title_words = {word for word in tokens(tale["title"]) if len(word) > 3} - set(tokens(tale["old_title"]))
    doodles: list[str] = []
    gone: list[Character] = []
    for number, page in enumerate(tale["pages"], 1):
        draft, text = page["draft"], page["text"]
        for old, new in swaps:
            draft = swap_noun(draft, old, new)
        cast = [member for member in parts if member not in gone]
        gained = {word for word in (*title_words, *doodles, *(m.word for m in cast)) if _gains(draft, text, word)}
        leaving = [member for member in cast if member.kind == page.get("leaves")]
        edit = Edit(
            draft=draft,
            cast=tuple(cast),
            recast=tuple((m, parts[m]) for m in cast if parts[m] not in (None, m.kind)),
            title=tale["title"] if gained & title_words else "",
            joining=tuple(m for m in cast if not parts[m] and m.word in gained and m not in leaving),
            drawn=(page["doodle"],) if "doodle" in page else (),
            recalled=tuple(kind for kind in doodles if kind in gained),
            wish=page.get("wish", ""),
            leaving=tuple(leaving),
            gone=tuple(member for member in gone if mentions(draft, member.word)),
            is_opening=number == 1,
            is_ending=number == len(tale["pages"]),
        )
        yield edit, text
        doodles += edit.drawn
        gone += leaving


def _gains(draft: str, text: str, word: str) -> bool:
    return mentions(text, word) and not mentions(draft, word)
