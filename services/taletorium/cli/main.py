"""The commands and their options. Each imports its work only when it runs, so that `--help` is quick."""

import os
import sys
from collections.abc import Callable, Coroutine
from dataclasses import fields
from functools import partial, wraps
from pathlib import Path
from typing import Any, NoReturn

import click

from taletorium.cli.ports import GRPC_PORTS, MODEL_SERVICES, SERVICES
from taletorium.gateway.settings import CLIENT_RATE, KEY_RATE, PAGES_AHEAD, PAGES_AT_ONCE, TALE_RATE, Allowances
from taletorium.shared import limits
from taletorium.shared.errors import Refusal
from taletorium.story.settings import TIMEOUT_SECONDS, WriterSettings

Command = Callable[..., None]

PATH = click.Path(path_type=Path, allow_dash=True)
FOLDER = click.Path(path_type=Path, file_okay=False)
EXISTING_FOLDER = click.Path(path_type=Path, file_okay=False, exists=True)
EXISTING_FILE = click.Path(path_type=Path, dir_okay=False, exists=True)
PORT = click.IntRange(0, 65535)
SEED = click.IntRange(0, 2**64 - 1)
POSITIVE = click.FloatRange(0, min_open=True)
TRAINED = (
    "writer",
    "screen",
    "coreference",
    "mapping",
    "layout",
    "modifier",
    "recognizer",
    "decoder",
    "judge",
    "story-gan",
    "colorist",
    "setting",
)


def setting(name: str, *parameter: str, **details: Any) -> Callable[[Command], Command]:
    """An option that the environment can also set: --http-port is TALETORIUM_HTTP_PORT."""
    variable = f"TALETORIUM_{name.upper().replace('-', '_')}"
    return click.option(f"--{name}", *parameter, envvar=variable, show_envvar=True, **details)


def gateway_options(command: Command) -> Command:
    command = setting("api-key", default="", help="The gateway's key, if it has keys.")(command)
    return setting("gateway", metavar="HOST:PORT", help="Use a running gateway, at its gRPC port.")(command)


def output_options(command: Command) -> Command:
    choices = "What to write: json, svg, png, pdf, coloring, html."
    command = click.option("--format", "formats", default="json,svg", show_default=True, help=choices)(command)
    return click.option("--out", type=FOLDER, required=True, help="The folder to write into.")(command)


def writer_options(command: Command) -> Command:
    """Gives the command one `writer`, made of four options."""

    @setting("writer", default="", metavar="MODEL", help="A Hugging Face name or folder, or a model at --writer-url.")
    @setting("writer-url", default="", metavar="URL", help="An OpenAI-compatible server: http://localhost:8000/v1.")
    @setting("writer-key", default="", help="That server's key.")
    @setting("writer-timeout", type=POSITIVE, default=TIMEOUT_SECONDS, show_default=True, help="Seconds for a request.")
    @wraps(command)
    def with_writer(writer: str, writer_url: str, writer_key: str, writer_timeout: float, **options: Any) -> None:
        command(writer=WriterSettings(writer, writer_url, writer_key, writer_timeout), **options)

    return with_writer


def database_option(command: Command) -> Command:
    meaning = "sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME. By default, a file in the user's data folder."
    return setting("database", metavar="URL", help=meaning)(command)


def allowance_options(command: Command) -> Command:
    """Gives the command one `allowances`."""
    rate = partial(setting, type=click.FloatRange(0), metavar="N")

    @rate("client-rate", help=f"Calls a second from one address; 0 is no limit. With keys, {CLIENT_RATE} by default.")
    @rate("tale-rate", help=f"The same on one tale: {TALE_RATE}.")
    @rate("key-rate", help=f"The same with the public key: {KEY_RATE}.")
    @rate("secret-key-rate", default=0, help="The same with the secret key, which no other rate binds: no limit.")
    @setting(
        "pages-at-once", type=click.IntRange(1), default=PAGES_AT_ONCE, show_default=True, help="More are refused."
    )
    @setting(
        "pages-ahead", type=click.IntRange(0), default=PAGES_AHEAD, show_default=True, help="Next pages kept ready."
    )
    @setting("trusted-proxy", "trusted_proxies", multiple=True, metavar="CIDR", help="Believe its X-Forwarded-For.")
    @wraps(command)
    def with_allowances(**options: Any) -> None:
        command(
            allowances=Allowances(**{field.name: options.pop(field.name) for field in fields(Allowances)}), **options
        )

    return with_allowances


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
@database_option
@setting("secret-key", default="", help="Allows everything on the tales made under it.")
@setting("public-key", default="", help="Allows creating a tale. Safe in a browser.")
@setting("cors-origin", "cors_origins", multiple=True, metavar="URL", help="A site whose pages may call. Repeatable.")
@setting("threads", type=click.IntRange(1), help="Cores for the models. A whole suite takes half by default.")
@setting("log-format", type=click.Choice(["text", "json"]), default="text", help="json has a line for every call.")
@setting("traces-url", default="", metavar="URL", help="For OpenTelemetry traces: http://localhost:4318/v1/traces.")
@setting("tls-cert", type=EXISTING_FILE, help="A PEM certificate chain, for both of the gateway's ports.")
@setting("tls-key", type=EXISTING_FILE, help="Its private key.")
@setting("retention-days", type=POSITIVE, metavar="DAYS", help="Delete tales unchanged for so long. By default, none.")
@allowance_options
@address_options
@writer_options
def serve(service: str | None, threads: int | None, **given: Any) -> None:
    """Serve the whole suite, or one SERVICE: gateway, story, graph, mapping, layout, sketch or render."""
    if threads:
        os.environ["OMP_NUM_THREADS"] = str(threads)  # torch reads it when it is first imported
    from taletorium.cli.serve import serve_until_stopped, settings_of
    from taletorium.shared.serving import telemetry

    telemetry.configure(service or "suite", given.pop("log_format"), given.pop("traces_url"))
    run(serve_until_stopped(service, settings_of(service, **given), given["classroom"]))


@taletorium.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@database_option
def backup(file: Path, database: str | None) -> None:
    """Copy every tale into the new FILE, while the gateways go on serving."""
    from taletorium.cli.suite import default_database
    from taletorium.gateway.backup import back_up

    click.echo(f"Tales backed up: {back_up(database or default_database(), file)}", err=True)


@taletorium.command()
@click.argument("file", type=EXISTING_FILE)
@database_option
def restore(file: Path, database: str | None) -> None:
    """Add the tales in FILE, a backup or an SQLite database, that the database lacks."""
    from taletorium.cli.suite import default_database
    from taletorium.gateway import backup

    click.echo(f"Tales restored: {backup.restore(file, database or default_database())}", err=True)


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
@click.option("--out", type=FOLDER, help="Where story writes its tales, and story-gan its sample grids.")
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
