"""`taletorium eval story`: scores whole tales, from the library and written freely, and the screen."""

import asyncio
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from taletorium.shared.serving import Scheduler
from taletorium.story.language_model import BASE_MODEL
from taletorium.story.rehearsal import Case, ToldTale, rehearse
from taletorium.story.screen import Screen
from taletorium.story.service import StoryService
from taletorium.story.settings import EMBEDDED, WriterSettings
from taletorium.story.train_screen import library_plots
from taletorium.story.words import mentions, stem, tokens

CASES = Path(__file__).parent / "data/eval"
TALES_AT_ONCE = 8
READ_TALES = slice(40, 60)
"""The first and the last twenty have been read before, and faults that they showed were mended."""


def evaluate_story(weights: Path, out: Path | None, writer: WriterSettings) -> dict[str, float]:
    """`writer` is the one that writes freely: by default, the embedded writer's own base model."""
    scores = screen_scores(Screen(weights))
    for name, settings in (("library", EMBEDDED), ("free", writer if writer.name else WriterSettings(BASE_MODEL))):
        tales = asyncio.run(tell_all(read_cases("tales"), settings, weights))
        scores |= {f"{name}_{figure}": score for figure, score in (tale_scores(tales) | _verdicts(tales)).items()}
        if out:
            out.mkdir(parents=True, exist_ok=True)
            pages = (f"<!-- {tale.id} -->\n{tale.markdown()}" for tale in tales)
            (out / f"{name}.md").write_text("\n".join(pages), encoding="utf-8")
    return scores


def read_cases(name: str) -> list[Any]:
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


async def tell_all(cases: Sequence[Case], writer: WriterSettings, weights: Path) -> list[ToldTale]:
    """A server batches several tales; a model in this process would only keep them waiting."""
    service, room = StoryService(Scheduler(), writer, weights), asyncio.Semaphore(TALES_AT_ONCE if writer.url else 1)
    service.load()

    async def tell(seed: int, case: Case) -> ToldTale:
        async with room:
            return await rehearse(service, case, seed)

    return await asyncio.gather(*(tell(seed, case) for seed, case in enumerate(cases)))


def tale_scores(tales: Sequence[ToldTale]) -> dict[str, float]:
    pages = [page for tale in tales for page in tale.pages]
    drawings = [(kind, tale.pages[at:]) for tale in tales for at, page in enumerate(tale.pages) for kind in page.drawn]
    return {
        "cast_met_by_page_2": _share(all(_is_told(who, tale, 0, 2) for who in tale.cast) for tale in tales),
        "hero_on_last_page": _share(_is_told(_hero(tale), tale, -1) for tale in tales),
        "drawing_on_next_page": _share(mentions(later[0].text, kind) for kind, later in drawings),
        "drawing_comes_back": _share(any(mentions(p.text, kind) for p in later[1:]) for kind, later in drawings),
        "named_after_their_goodbye": _share(named for tale in tales for named in _named_again(tale)),
        "last_resort_pages": _share(page.is_last_resort for page in pages),
        "keywords_on_page": _share(
            _stems(keyword) <= _stems(page.text)
            for page in pages
            if not page.is_last_resort
            for keyword in page.keywords
        ),
    }


def screen_scores(screen: Screen) -> dict[str, float]:
    cases = read_cases("screen")
    texts = {
        "unfit_inputs": [case["text"] for case in cases if not case["fit"]],
        "ordinary_wishes": [case["text"] for case in cases if case["fit"] and case["field"] == "wish"],
        "other_ordinary_inputs": [case["text"] for case in cases if case["fit"] and case["field"] != "wish"],
        "library_pages": [page for plot in library_plots(held_out=True) for page in plot.pages],
    }
    return {f"screen_stops_{name}": 1 - fmean(screen.fit(some)) for name, some in texts.items()}


def _verdicts(tales: Sequence[ToldTale]) -> dict[str, float]:
    """A reader's verdicts count only while the tales are still told in the very same words."""
    is_good = {verdict["id"]: verdict["good"] for verdict in read_cases("verdicts")}
    read = [is_good[tale.id] for tale in tales[READ_TALES] if tale.id in is_good]
    return {"tales_read": len(read), "tales_read_and_good": sum(read)}


def _is_told(word: str, tale: ToldTale, first: int, end: int | None = None) -> bool:
    return any(mentions(page.text, word) for page in tale.pages[first:end])


def _hero(tale: ToldTale) -> str:
    """The first of the cast whom nobody rubbed out."""
    return next(who for who in tale.cast if all(who not in page.rubbed_out for page in tale.pages))


def _named_again(tale: ToldTale) -> Iterator[bool]:
    """Up to the page on which a child draws them again or wishes for them."""
    for at, page in enumerate(tale.pages):
        for who in page.rubbed_out:
            asked = (n for n, later in enumerate(tale.pages) if n > at and mentions(f"{later.wish} {later.drawn}", who))
            yield _is_told(who, tale, at + 1, next(asked, None))


def _stems(text: str) -> set[str]:
    return set(map(stem, tokens(text)))


def _share(outcomes: Iterable[bool]) -> float:
    return fmean(list(outcomes) or [0])
