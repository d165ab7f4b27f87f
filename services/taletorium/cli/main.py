"""The commands and their options. Each imports its work only when it runs, so that `--help` is quick."""

import os
import sys
from collections.abc import Callable, Coroutine
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn

import click

from taletorium.cli.ports import GRPC_PORTS, HTTP_PORTS, MODEL_SERVICES, SERVICES
from taletorium.shared import limits
from taletorium.shared.errors import Refusal
from taletorium.story.settings import TIMEOUT_SECONDS, WriterSettings

Command = Callable[..., None]

PATH = click.Path(path_type=Path, allow_dash=True)
FOLDER = click.Path(path_type=Path, file_okay=False)
EXISTING_FOLDER = click.Path(path_type=Path, file_okay=False, exists=True)
PORT = click.IntRange(0, 65535)
SEED = click.IntRange(0, 2**64 - 1)
SECONDS = click.FloatRange(0, min_open=True)
TRAINED = ("writer", "screen", "coreference", "mapping", "layout", "modifier", "recognizer", "decoder", "judge")


def setting(name: str, *parameter: str, **details: Any) -> Callable[[Command], Command]:
    """An option that the environment can also set: --http-port is TALETORIUM_HTTP_PORT."""
    variable = f"TALETORIUM_{name.upper().replace('-', '_')}"
    return click.option(f"--{name}", *parameter, envvar=variable, show_envvar=True, **details)


def gateway_options(command: Command) -> Command:
    command = setting("api-key", default="", help="The gateway's key, if it has keys.")(command)
    return setting("gateway", metavar="HOST:PORT", help="Use a running gateway, at its gRPC port.")(command)


def output_options(command: Command) -> Command:
    choices = "What to write: json, svg, pdf, coloring, html."
    command = click.option("--format", "formats", default="json,svg", show_default=True, help=choices)(command)
    return click.option("--out", type=FOLDER, required=True, help="The folder to write into.")(command)


def writer_options(command: Command) -> Command:
    """Gives the command one `writer`, made of four options."""

    @setting("writer", default="", metavar="MODEL", help="A Hugging Face name or folder, or a model at --writer-url.")
    @setting("writer-url", default="", metavar="URL", help="An OpenAI-compatible server: http://localhost:8000/v1.")
    @setting("writer-key", default="", help="That server's key.")
    @setting("writer-timeout", type=SECONDS, default=TIMEOUT_SECONDS, show_default=True, help="Seconds for a request.")
    @wraps(command)
    def with_writer(writer: str, writer_url: str, writer_key: str, writer_timeout: float, **options: Any) -> None:
        command(writer=WriterSettings(writer, writer_url, writer_key, writer_timeout), **options)

    return with_writer


def address_options(command: Command) -> Command:
    for name in reversed(MODEL_SERVICES):
        details = {"default": f"127.0.0.1:{GRPC_PORTS[name]}", "metavar": "HOST:PORT"}
        command = setting(f"{name}-address", help=f"Where a lone gateway finds {name}.", **details)(command)
    return command


@click.group()
@click.version_option(package_name="taletorium")
def taletorium() -> None:
    """Tells a fairy tale together with children, and doodles every page."""


@taletorium.command()
@click.argument("service", type=click.Choice(SERVICES), required=False, metavar="[SERVICE]")
@setting("classroom", is_flag=True, help="Open the web page to this network, and print its link and QR code.")
@setting("host", help="By default 127.0.0.1. Beyond loopback, the gateway needs a key.")
@setting("http-port", type=PORT, help="Connect, /readyz and /metrics. The gateway's default is 8080.")
@setting("grpc-port", type=PORT, help="The gateway's default is 50051.")
@setting("database", metavar="URL", help="By default, an SQLite file in the user's data folder.")
@setting("secret-key", default="", help="Allows everything on the tales made under it.")
@setting("public-key", default="", help="Allows creating a tale. Safe in a browser.")
@setting("cors-origin", "cors_origins", multiple=True, metavar="URL", help="A site whose pages may call. Repeatable.")
@setting("threads", type=click.IntRange(1), help="How many cores the models use. By default, all.")
@setting("log-format", type=click.Choice(["text", "json"]), default="text", help="json has a line for every call.")
@setting("traces-url", default="", metavar="URL", help="For OpenTelemetry traces: http://localhost:4318/v1/traces.")
@address_options
@writer_options
def serve(service: str | None, http_port: int | None, grpc_port: int | None, threads: int | None, **given: Any) -> None:
    """Serve the whole suite, or one SERVICE: gateway, story, graph, mapping, layout, sketch or render."""
    if threads:
        os.environ["OMP_NUM_THREADS"] = str(threads)  # torch reads it when it is first imported
    from taletorium.cli import classroom
    from taletorium.cli.serve import serve_until_stopped
    from taletorium.cli.suite import LOOPBACK, Settings, data_folder
    from taletorium.shared.serving import telemetry

    telemetry.configure(service or "suite", given.pop("log_format"), given.pop("traces_url"))
    host, is_classroom = given.pop("host"), given.pop("classroom")
    if is_classroom and service in MODEL_SERVICES:
        raise Refusal(f"--classroom is for the whole suite or the gateway, not for {service}")
    if is_classroom and not given["public_key"]:
        given["public_key"] = classroom.kept_key(data_folder())
    settings = Settings(
        host=host or (classroom.EVERY_ADDRESS if is_classroom else LOOPBACK),
        http_port=HTTP_PORTS[service or "gateway"] if http_port is None else http_port,
        grpc_port=GRPC_PORTS[service or "gateway"] if grpc_port is None else grpc_port,
        addresses={name: given.pop(f"{name}_address") for name in MODEL_SERVICES},
        **given,
    )
    run(serve_until_stopped(service, settings, is_classroom))


@taletorium.command()
@click.option("--title", required=True)
@click.option("--cast", default="", help='Who is in it, the hero first: "Pip the owl,dragon".')
@click.option("--pages", type=click.IntRange(1, limits.PAGES), default=6, show_default=True)
@click.option("--seed", type=SEED, help="Repeats a tale.")
@click.option("--doodle", "doodles", multiple=True, metavar="PAGE:FILE", help="Add FILE's drawings after that page.")
@output_options
@gateway_options
@writer_options
def tell(**options: Any) -> None:
    """Tell a tale, and doodle each page."""
    from taletorium.cli.tell import tell_tale

    run(tell_tale(**options))


@taletorium.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--seed", type=SEED, default=0, show_default=True, help="Another seed gives other pictures.")
@output_options
@gateway_options
def draw(**options: Any) -> None:
    """Illustrate written stories, each into a folder named after its file. A paragraph is a page."""
    from taletorium.cli.draw import draw_stories

    run(draw_stories(**options))


@taletorium.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--count", type=click.IntRange(1, 10_000), default=1, show_default=True, help="How many of each.")
@click.option("--seed", type=SEED, help="Repeats the doodles.")
@gateway_options
def sketch(**options: Any) -> None:
    """Print new doodles of WORDS as Quick, Draw! ndjson."""
    from taletorium.cli.doodles import print_sketches

    run(print_sketches(**options))


@taletorium.command()
@click.argument("file", type=PATH)
@gateway_options
def recognize(**options: Any) -> None:
    """Print guesses for each drawing in a Quick, Draw! ndjson FILE (- for standard input)."""
    from taletorium.cli.doodles import print_guesses

    run(print_guesses(**options))


@taletorium.command()
@click.argument("model", type=click.Choice(TRAINED))
@click.option("--data", type=EXISTING_FOLDER, help="The data sets. The writer's and mapping's ship with Taletorium.")
@click.option(
    "--out", type=FOLDER, required=True, help="Where the weights go. A run carries on from its checkpoint there."
)
@click.option("--minutes", type=click.FloatRange(0, min_open=True), default=30, show_default=True)
def train(**options: Any) -> None:
    """Train one model."""
    from taletorium.cli.learning import train_model

    train_model(**options)


@taletorium.command("eval")
@click.argument("model", type=click.Choice([*TRAINED, "story", "graph"]))
@click.option("--data", type=EXISTING_FOLDER, help="The data sets. The writer's and mapping's ship with Taletorium.")
@click.option("--weights", type=EXISTING_FOLDER, help="By default, the shipped ones.")
@click.option("--out", type=FOLDER, help="For story: where to write the tales, for reading.")
@writer_options
def evaluate(**options: Any) -> None:
    """Score one model, and print its figures as JSON."""
    from taletorium.cli.learning import evaluate_model

    evaluate_model(**options)


def run(work: Coroutine[Any, Any, None]) -> None:
    import asyncio

    asyncio.run(work)


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # its own log lines would bury ours
    try:
        for argument in sys.argv[1:]:
            if argument != os.fsencode(argument).decode(errors="replace"):
                raise Refusal(f"the argument {argument!a} is not valid UTF-8")
        taletorium.main(prog_name="taletorium", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("interrupted", 130)
    except Refusal as refusal:
        _fail(str(refusal), 1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"taletorium: {' '.join(message.split())}", err=True)
    sys.exit(status)
