"""`serve --classroom`: a teacher's laptop, opened to the tablets on its network."""

import secrets
import socket
from io import StringIO
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import quote

import click
import psutil
import segno
from filelock import FileLock

EVERY_ADDRESS = "0.0.0.0"


def kept_key(folder: Path) -> str:
    """Made once, so that the tablets' bookmarks still work tomorrow."""
    file = folder / "classroom-key"
    with FileLock(file.with_suffix(".lock")):
        file.touch(mode=0o600)
        if not file.read_text().strip():
            file.write_text(secrets.token_urlsafe(15))
        return file.read_text().strip()


def reachable_hosts(host: str) -> list[str]:
    """The addresses at which others may find a server that listens on `host`, the likeliest first."""
    if host not in (EVERY_ADDRESS, "::"):
        return [host]
    is_up = {name for name, state in psutil.net_if_stats().items() if "running" in state.flags or not state.flags}
    traffic = psutil.net_io_counters(pernic=True)
    interfaces = {name: found for name, found in psutil.net_if_addrs().items() if name in is_up}
    # The school's network has brought in more than any bridge that a container or a virtual machine left behind.
    busiest = sorted(interfaces, key=lambda name: -traffic[name].bytes_recv if name in traffic else 0)
    addresses = [ip_address(a.address) for name in busiest for a in interfaces[name] if a.family == socket.AF_INET]
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]


def invite(pages: list[str], key: str) -> None:
    """The key goes in the fragment, which a browser keeps out of requests, and so out of any proxy's log."""
    if not pages:
        click.echo("This computer is on no network. Join the classroom's, and start Taletorium again.")
        return
    link, *others = (f"{page}#key={quote(key, safe='')}" for page in pages)
    click.echo(f"Open this link on each tablet, or scan its code:\n\n  {link}\n")
    code = StringIO()
    segno.make(link, micro=False).terminal(code, compact=True)
    for line in code.getvalue().splitlines():
        click.secho(line, fg="bright_white", bg="black")  # in a light terminal's own colours it would be a negative
    for other in others:
        click.echo(f"On this computer's other network: {other}")
