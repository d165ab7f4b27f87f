"""What the benchmarks share: a real `taletorium serve`, a stopwatch and Markdown tables."""

import re
import secrets
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil
from prometheus_client.parser import text_string_to_metric_families

from taletorium.client import AsyncClient

COMMAND = (sys.executable, "-m", "taletorium.cli")
KEY = secrets.token_hex()


@dataclass(frozen=True)
class Server:
    pid: int
    address: str
    url: str
    start_seconds: float

    def client(self) -> AsyncClient:
        return AsyncClient(self.address, KEY)

    @property
    def options(self) -> tuple[str, str]:
        """Those that make a command use this server."""
        return f"--gateway={self.address}", f"--api-key={KEY}"

    def processor_seconds(self) -> float:
        times = psutil.Process(self.pid).cpu_times()
        return times.user + times.system

    def totals(self, metric: str) -> dict[str, float]:
        """A metric's value for each value of its one label."""
        with build_opener(ProxyHandler({})).open(f"{self.url}/metrics") as response:
            lines = [line for line in response.read().decode().splitlines() if line.startswith(f"{metric}{{")]
        samples = (sample for family in text_string_to_metric_families("\n".join(lines)) for sample in family.samples)
        return defaultdict(float, {"".join(sample.labels.values()): sample.value for sample in samples})


@contextmanager
def serving(*options: str) -> Iterator[Server]:
    """The whole suite in a new process, so with every cache empty."""
    with TemporaryDirectory() as folder, (log := Path(folder) / "log").open("w") as stream:
        command = [*COMMAND, "serve", "--grpc-port=0", "--http-port=0", f"--database=sqlite:///{folder}/tales.db"]
        started = time.perf_counter()
        with subprocess.Popen([*command, f"--secret-key={KEY}", *options], stdout=stream, stderr=stream) as process:
            try:
                while not (found := re.search(r"(?s)gRPC on (\S+), HTTP on (\S+).*: ready\b", log.read_text())):
                    if process.poll() is not None:
                        raise SystemExit(log.read_text())
                    time.sleep(0.02)
                yield Server(process.pid, found[1], f"http://{found[2]}", time.perf_counter() - started)
            finally:
                process.terminate()


def run_command(*arguments: object) -> None:
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)


class Stopwatch(defaultdict[str, list[float]]):
    """The seconds that each named thing took, each time."""

    def __init__(self) -> None:
        super().__init__(list)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self[name].append(time.perf_counter() - started)


def median(seconds: Sequence[float]) -> float:
    return float(np.median(seconds))


def slow(seconds: Sequence[float]) -> float:
    """The 95th percentile."""
    return float(np.percentile(seconds, 95))


def shown(seconds: float) -> str:
    return f"{seconds:,.1f} s" if seconds >= 10 else f"{1000 * seconds:,.{int(seconds < 0.01)}f} ms"


def both(seconds: Sequence[float]) -> str:
    """The median and the 95th percentile, or a lone run's time."""
    return f"{shown(median(seconds))} / {shown(slow(seconds))}" if len(seconds) > 1 else "".join(map(shown, seconds))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print(flush=True)
