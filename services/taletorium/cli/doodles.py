"""`taletorium sketch` and `taletorium recognize`."""

import asyncio
import json
from collections.abc import Sequence
from pathlib import Path

import click

from taletorium.cli.client import PATIENCE_SECONDS, connect
from taletorium.cli.drawing_files import as_ndjson, read_drawings
from taletorium.gateway.validation import checked_noun
from taletorium.shared import limits
from taletorium.shared.catalogue import category_named
from taletorium.shared.seeds import derive_seed
from taletorium.v1.tale_pb2 import RecognizeDoodleRequest, SketchDoodlesRequest

CALLS_AT_ONCE = 64


async def print_sketches(
    *, words: Sequence[str], count: int, seed: int | None, gateway: str | None, api_key: str
) -> None:
    categories = [category_named(checked_noun("the word", word)) for word in words]
    async with connect(gateway, api_key, ["sketch"] if all(categories) else ["mapping", "sketch"]) as client:
        for word in words:
            for done in range(0, count, limits.SKETCHES):
                request = SketchDoodlesRequest(word=word, count=min(limits.SKETCHES, count - done))
                if seed is not None:
                    request.seed = derive_seed(seed, done)
                response = await client.stub.SketchDoodles(request, metadata=client.headers, timeout=PATIENCE_SECONDS)
                for doodle in response.doodles:
                    click.echo(as_ndjson(word, doodle))


async def print_guesses(*, file: Path, gateway: str | None, api_key: str) -> None:
    requests = [RecognizeDoodleRequest(strokes=drawing.strokes, all_categories=True) for drawing in read_drawings(file)]
    async with connect(gateway, api_key, ["sketch"]) as client:
        for start in range(0, len(requests), CALLS_AT_ONCE):
            calls = [
                client.stub.RecognizeDoodle(request, metadata=client.headers, timeout=PATIENCE_SECONDS)
                for request in requests[start : start + CALLS_AT_ONCE]
            ]
            for response in await asyncio.gather(*calls):
                guesses = [{"category": g.category, "probability": round(g.probability, 4)} for g in response.guesses]
                click.echo(json.dumps({"guesses": guesses, "sure": response.sure}))
