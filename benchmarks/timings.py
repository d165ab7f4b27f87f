"""Times each call through a real gateway, and the writer beside stock `transformers`. Run it on an idle machine."""

import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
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
LONG_PAGE = "A farmer led his goat over the bridge, while two geese slept under a tree beside the old mill. " * 21

seconds: dict[str, list[float]] = defaultdict(list)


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
        with timed("a page, with a drawing woven in" if number == 4 else "a page, written and doodled"):
            list(tales.AdvanceTale(api.AdvanceTaleRequest(tale_id=tale_id), metadata=token))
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
                    next(line for line in server.stderr if line.endswith("ready\n"))
                for title, kinds in TALES.items():
                    time_tale(TaleServiceStub(grpc.insecure_channel(address)), title, kinds)
            finally:
                server.terminate()


if __name__ == "__main__":
    time_suite()
    print("| | Runs | Median | 95th percentile |\n|---|---|---|---|")
    for name, times in seconds.items():
        slow = f"{1000 * quantiles(times, n=20, method='inclusive')[-1]:,.0f} ms" if len(times) > 1 else ""
        print(f"| {name} | {len(times)} | {1000 * median(times):,.0f} ms | {slow} |")
