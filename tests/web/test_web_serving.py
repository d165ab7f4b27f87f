import json
import re

import pytest

from taletorium.gateway.web import STATIC
from taletorium.shared import limits

OWN_FILES = [
    path for path in STATIC.rglob("*") if path.suffix in (".js", ".css", ".html") and "vendor" not in path.parts
]


@pytest.mark.parametrize(
    ("path", "media_type"),
    [
        ("/", "text/html"),
        ("/js/main.js", "text/javascript"),
        ("/service-worker.js", "text/javascript"),
        ("/manifest.webmanifest", "application/manifest+json"),
        ("/fonts/andika-latin-400-normal.woff2", "font/woff2"),
    ],
)
def test_each_file_has_its_type_and_a_strict_policy(gateway, path, media_type):
    with gateway.open(gateway.url + path) as response:
        assert (response.status, response.headers.get_content_type()) == (200, media_type)
        policy = response.headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "require-trusted-types-for 'script'" in policy
    assert not re.search(r"unsafe|http|\*", policy)


@pytest.mark.parametrize("path", ["/nothing", "/js/", "/../__init__.py", "/%2e%2e/__init__.py", "/%00"])
def test_nothing_else_is_served(gateway, path):
    assert gateway.http(path)[0] == 404


def test_the_service_worker_keeps_every_file(gateway):
    shell = json.loads(re.match(r"const SHELL = (.*);", gateway.http("/service-worker.js")[1].decode())[1])
    files = {path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*") if path.is_file()}
    assert set(shell["files"]) == {"./", *files}


def test_the_page_names_no_other_host():
    hosts = {host for path in OWN_FILES for host in re.findall(r"https?://([^/\s]+)", path.read_text())}
    assert hosts == {"www.w3.org"}  # SVG's namespace, which is never fetched


def test_the_page_has_the_gateways_limits():
    known = re.findall(r"export const (\w+) = ([\d_]+);", (STATIC / "js/api/limits.js").read_text())
    assert known
    assert {name: int(value) for name, value in known} == {name: getattr(limits, name) for name, _ in known}
