"""`taletorium sketch` and `taletorium recognize`."""

import asyncio
import json
from collections.abc import Sequence
from pathlib import Path

import click

from taletorium.cli.connection import connect
from taletorium.cli.drawing_files import as_ndjson, read_drawings
from taletorium.gateway.validation import checked_noun
from taletorium.shared import limits
from taletorium.shared.catalogue import category_named
from taletorium.shared.seeds import derive_seed

CALLS_AT_ONCE = 64


async def print_sketches(
    *, words: Sequence[str], count: int, seed: int | None, gateway: str | None, api_key: str
) -> None:
    categories = [category_named(checked_noun("the word", word)) for word in words]
    async with connect(gateway, api_key, ["sketch"] if all(categories) else ["mapping", "sketch"]) as client:
        for word in words:
            for done in range(0, count, limits.SKETCHES):
                batch_seed = None if seed is None else derive_seed(seed, done)
                for doodle in await client.sketch(word, count=min(limits.SKETCHES, count - done), seed=batch_seed):
                    click.echo(as_ndjson(word, doodle))


async def print_guesses(*, file: Path, gateway: str | None, api_key: str) -> None:
    drawings = read_drawings(file)
    async with connect(gateway, api_key, ["sketch"]) as client:
        for start in range(0, len(drawings), CALLS_AT_ONCE):
            batch = drawings[start : start + CALLS_AT_ONCE]
            calls = [client.recognize(drawing.strokes, all_categories=True) for drawing in batch]
            for response in await asyncio.gather(*calls):
                guesses = [{"category": g.category, "probability": round(g.probability, 4)} for g in response.guesses]
                click.echo(json.dumps({"guesses": guesses, "sure": response.sure}))
