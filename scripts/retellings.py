"""Makes the writer's training data: `commission` draws briefs from the recaster, `gather` checks the answers.

docs/story.md gives the rules for a retelling and the form of an answer.
"""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import Any

import click

from taletorium.shared.catalogue import CATEGORIES, UNFIT_CATEGORIES
from taletorium.story.casting import NO_PART, settle_cast
from taletorium.story.library import Library
from taletorium.story.plots import Character, Plot
from taletorium.story.recast import recast
from taletorium.story.words import mentions, sentences

Tale = dict[str, Any]

BATCH = 26
FAVOURITES = (
    "boat sun flower house tree star cat dog rainbow car ball balloon kite heart rocket robot dinosaur butterfly fish "
    "bird cake hat crown castle cloud apple ladder umbrella key puppy kitten pony snail train drum bell egg present"
).split()
TITLE_NOUNS = (
    "moon star hat sock key kite cake egg crown boat drum bell ball shoe teddy balloon picnic party garden rainbow "
    "treasure castle door book soup seed song race wish button blanket umbrella bicycle pancake snowflake map"
).split()
TITLE_FORMS = (
    "The Lost {}|The Magic {}|The Big {}|The Little {}|The Golden {}|The Secret {}|Where Is My {}?|The Best {}"
)
OTHER_KINDS = "hamster kitten pony ladybird alien superhero chicken cheetah koala llama seal worm lamb doctor".split()


def draw_brief(number: int, library: Library) -> Tale:
    random = Random(number)
    plots = list(library.plots.values())
    asked = random.choice(plots)
    cast = settle_cast([_as_typed(part, random) for part in asked.parts], random)
    simple_title = random.choice(TITLE_FORMS.split("|")).format(random.choice(TITLE_NOUNS).title())
    title = random.choices([asked.title, simple_title, ""], [20, 30, 50])[0]
    if any(mentions(title.lower(), part.word.lower()) or mentions(title, part.kind) for part in asked.parts):
        title = ""
    # A part of the library at a time, so that the drafts need as much mending as an unlucky cast's would.
    pool = {plot.id for plot in random.sample(plots, 1200 if title else 120)} - {asked.id}

    def allowed(plot: Plot) -> bool:
        return plot.id in pool and len(plot.pages) <= 6

    plot, roles = library.find(title, cast, allowed, random)
    old_title, drafts = recast(plot, roles)
    pages: list[Tale] = [{"beat": beat, "draft": draft} for beat, draft in zip(plot.beats, drafts, strict=True)]
    _add_moves(pages, cast, random)
    members = [
        asdict(role.member) | {"was": None if role.part == NO_PART else asdict(plot.parts[role.part])} for role in roles
    ]
    return {
        "id": number,
        "source": plot.id,
        "title": title or old_title,
        "old_title": old_title,
        "cast": members,
        "pages": pages,
    }


def _as_typed(part: Character, random: Random) -> Character:
    """Children seldom give a pronoun, and sometimes choose a kind that the library lacks."""
    kind = random.choice(OTHER_KINDS) if random.random() < 0.06 else part.kind
    return replace(part, kind=kind, pronoun="")


def _add_moves(pages: list[Tale], cast: list[Character], random: Random) -> None:
    text = " ".join(page["draft"] for page in pages)
    things = [c.replace("teddy-", "teddy ") for c in CATEGORIES if c not in UNFIT_CATEGORIES and c == c.lower()]
    things += FAVOURITES * 8
    later = random.sample(range(1, len(pages)), len(pages) - 1)
    for _ in range(min(len(later), random.choices([1, 2, 3], [25, 60, 15])[0])):
        thing = random.choice([thing for thing in things if not mentions(text, thing)])
        pages[later.pop()]["doodle"] = thing
        text += f" {thing}"
    if later and random.random() < 0.4:
        pages[later.pop()]["wish"] = ""
    if later and len(cast) > 1 and random.random() < 0.3:
        pages[later.pop()]["leaves"] = random.choice(cast[1:]).kind


def describe(tale: Tale) -> str:
    cast = "; ".join(
        f"{member['name'] or '(no name)'} the {member['kind']} ({member['pronoun']}), "
        + ("was {kind} ({pronoun})".format(**member["was"]) if member["was"] else "NOT IN THE DRAFT")
        for member in tale["cast"]
    )
    was = f"  (the draft's was: {tale['old_title']})" if tale["title"] != tale["old_title"] else ""
    marks = {"doodle": " +DRAWN[{}]", "wish": " +WISH", "leaves": " +LEAVES[{}]"}
    pages = [
        f"{number}{''.join(mark.format(page[key]) for key, mark in marks.items() if key in page)}: {page['draft']}"
        for number, page in enumerate(tale["pages"], 1)
    ]
    return "\n".join([f"#{tale['id']} {tale['title']}{was}", cast, *pages, ""])


def answered(tale: Tale, lines: list[str]) -> Tale:
    fields = dict(line.strip().split(": ", 1) for line in lines if ": " in line)
    for number, page in enumerate(tale["pages"], 1):
        text = fields.get(str(number), "")
        page["text"] = page["draft"] if text == "=" else text
        if "wish" in page:
            page["wish"] = fields.get(f"wish {number}", "")
    return tale | {"swaps": fields.get("swaps", "")}


def faults(tale: Tale) -> Iterator[str]:
    if not re.fullmatch(r"none|[^;>]+ -> [^;>]+(; [^;>]+ -> [^;>]+)*", tale["swaps"]):
        yield "the 'swaps:' line is missing or malformed"
    cast = [Character(member["kind"], member["name"]) for member in tale["cast"]]
    texts = [page["text"] for page in tale["pages"]]
    for number, page in enumerate(tale["pages"], 1):
        text = page["text"]
        if not 12 <= len(text.split()) <= 72 or text.count('"') % 2 or sentences(text)[-1].rstrip('"')[-1] not in ".!?":
            yield f"page {number} must be whole sentences, under 65 words"
        if page.get("wish") == "":
            yield f"there is no 'wish {number}:' line"
        if "doodle" in page and not mentions(text, page["doodle"]):
            yield f"page {number} lacks the word '{page['doodle']}'"
        for leaver in (member for member in cast if member.kind == page.get("leaves")):
            if not mentions(text, leaver.word) or mentions(" ".join(texts[number:]), leaver.word):
                yield f"{leaver.called} must leave on page {number} and never be named again"
    for member in cast:
        if not all(mentions(" ".join(texts[:2]), word) for word in (member.word, member.kind)):
            yield f"{member.in_full} is not introduced, by name and kind, on page 1 or 2"


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--count", default=1300)
def commission(folder: Path, count: int) -> None:
    """Writes briefs.json, and the same briefs as text in batches, into FOLDER."""
    library = Library()
    tales = [draw_brief(number, library) for number in range(count)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "briefs.json").write_text(json.dumps(tales), encoding="utf-8")
    for batch, start in enumerate(range(0, count, BATCH)):
        text = "\n".join(map(describe, tales[start : start + BATCH]))
        (folder / f"brief-{batch:02}.txt").write_text(text, encoding="utf-8")


@main.command()
@click.argument("briefs", type=click.Path(path_type=Path))
@click.argument("answers", nargs=-1, type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), help="Where to write the good ones, as .jsonl.gz.")
def gather(briefs: Path, answers: tuple[Path, ...], out: Path | None) -> None:
    """Checks the ANSWERS files against BRIEFS."""
    tales, good = json.loads(briefs.read_text(encoding="utf-8")), {}
    for file in answers:
        for block in re.split(r"^#", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            heading, *lines = block.splitlines()
            tale = answered(tales[int(heading.split()[0])], lines)
            if found := list(faults(tale)):
                click.echo(f"#{tale['id']}: {'; '.join(found)}")
            else:
                good[tale["id"]] = json.dumps(tale, ensure_ascii=False) + "\n"
    click.echo(f"{len(good)} retellings are good")
    if out:
        out.write_bytes(gzip.compress("".join(good[number] for number in sorted(good)).encode(), mtime=0))


if __name__ == "__main__":
    main()
