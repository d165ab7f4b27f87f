"""Times each call through a real gateway, and a page beside stock `transformers`. Run it on an idle machine."""

import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from math import cos, sin
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import grpc

from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import CastMember, PenStroke
from taletorium.v1.tale_pb2_grpc import TaleServiceStub

TALES = {
    "The Sleepy Volcano": "dinosaur parrot",
    "A Hat for the Snowman": "rabbit",
    "Who Took the Biscuits?": "queen mouse giant",
    "The Windy Picnic": "badger fairy",
    "Up the Beanstalk": "girl hen",
}
PAGES = {1: "a first page", 4: "a page with a drawing", 5: "a page with a wish"}
LONG_PAGE = "A farmer led his goat over the bridge, while two geese slept under a tree beside the old mill. " * 21

seconds: dict[str, list[float]] = defaultdict(list)
told: list[str] = []


@contextmanager
def timed(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[name].append(time.perf_counter() - started)


def spiral(points: int) -> list[PenStroke]:
    angles = [20 * step / points for step in range(points)]
    return [PenStroke(x=[a * cos(a) for a in angles], y=[a * sin(a) for a in angles])]


def time_tale(tales: TaleServiceStub, title: str, kinds: str) -> None:
    cast = [CastMember(kind=kind) for kind in kinds.split()]
    created = tales.CreateTale(api.CreateTaleRequest(title=title, cast=cast, seed=1))
    tale_id, token = created.tale.id, (("authorization", f"Bearer {created.token}"),)
    for number in range(1, 7):
        asked = api.AdvanceTaleRequest(tale_id=tale_id, wish="they all go sledging" * (number == 5))
        with timed(PAGES.get(number, "a page, written and doodled")):
            *_, last = tales.AdvanceTale(asked, metadata=token)
        told.append(last.event.page_told.text)
        with timed("its SVG"):
            tales.GetPicture(api.GetPictureRequest(tale_id=tale_id, page_number=number), metadata=token)
        if number == 3:
            with timed("adding a drawing"):
                tales.AddDoodle(
                    api.AddDoodleRequest(tale_id=tale_id, strokes=spiral(100), word="snail"), metadata=token
                )
        for points in (100, 20_000):
            request = api.RecognizeDoodleRequest(strokes=spiral(points))
            with timed(f"a guess at {points:,} points"):
                tales.RecognizeDoodle(request)
    with timed("its PDF"):
        list(tales.ExportTale(api.ExportTaleRequest(tale_id=tale_id), metadata=token))
    with timed("illustrating 2,000 characters"):
        list(tales.AdvanceTale(api.AdvanceTaleRequest(tale_id=tale_id, text=LONG_PAGE), metadata=token))


def time_suite() -> None:
    command = [sys.executable, "-m", "taletorium.cli"]
    with timed("--help"):
        subprocess.run([*command, "--help"], check=True, capture_output=True)
    with TemporaryDirectory() as folder:
        command += ["serve", "--grpc-port", "0", "--http-port", "0", "--database", f"sqlite:///{folder}/tales.db"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            assert server.stderr
            try:
                with timed("start-up"):
                    address = next(found[1] for line in server.stderr if (found := re.search(r"gRPC on (\S+),", line)))
                    next(line for line in server.stderr if re.search(r": ready\b", line))
                for title, kinds in TALES.items():
                    time_tale(TaleServiceStub(grpc.insecure_channel(address)), title, kinds)
            finally:
                server.terminate()


def time_stock() -> None:
    """The base model in float32 `generate`, given the page before, for as many tokens as each page has."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from taletorium.shared.pretrained import hub_folder
    from taletorium.story.language_model import BASE_FILES, BASE_MODEL

    folder = hub_folder(BASE_MODEL, *BASE_FILES)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    stock = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    for before, page in pairwise(told[:13]):
        length = len(tokenizer.encode(page))
        with timed("stock `transformers`, a page's text alone"):
            stock.generate(**tokenizer(before, return_tensors="pt"), min_new_tokens=length, max_new_tokens=length)


if __name__ == "__main__":
    time_suite()
    time_stock()
    print("| | Runs | Median | 95th percentile |\n|---|---|---|---|")
    for name, times in seconds.items():
        slow = f"{1000 * quantiles(times, n=20, method='inclusive')[-1]:,.0f} ms" if len(times) > 1 else ""
        print(f"| {name} | {len(times)} | {1000 * median(times):,.0f} ms | {slow} |")
