"""Prints the figures of docs/speed.md. Run it on an idle machine, with the models already downloaded."""

import asyncio
import os
import time
from importlib import import_module

import click
import psutil

PARTS = ("pages", "classroom", "footprint", "interfaces", "commands", "scaling")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--quick", is_flag=True, help="On tiny inputs, to see that it runs.")
def main(parts: tuple[str, ...], quick: bool) -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    threads = os.environ.get("OMP_NUM_THREADS", "the default")
    click.echo(f"Cores: {psutil.cpu_count()}. Threads: {threads}. Load average: {psutil.getloadavg()[0]:.1f}.\n")
    for part in parts or PARTS:
        click.echo(f"## {part}\n")
        started = time.perf_counter()
        asyncio.run(import_module(part).run(quick))
        click.echo(f"({part} took {time.perf_counter() - started:.0f} s)", err=True)


if __name__ == "__main__":
    main()
