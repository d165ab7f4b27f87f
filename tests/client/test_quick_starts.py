"""Runs the examples of docs/clients.md from its own text. Only the addresses are changed."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.async_api import async_playwright

from processes import ENVIRONMENT, PATIENCE, ROOT
from programs import installed


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def examples(start_gateway, site):
    gateway = start_gateway(keys=[], options=["--cors-origin", site[1]])
    text = (ROOT / "docs/clients.md").read_text(encoding="utf-8")
    text = text.replace("localhost:50051", gateway.address).replace("http://localhost:8080", gateway.url)
    yield lambda language: re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    gateway.kill()


def output(command, folder, **environment):
    done = subprocess.run(
        command, cwd=folder, env=ENVIRONMENT | environment, capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


def test_python(examples, tmp_path):
    blocking, with_asyncio = (output([sys.executable, "-c", program], tmp_path) for program in examples("python"))
    assert "Pip" in blocking
    assert "boat" in blocking.splitlines()[-1]
    assert (tmp_path / "book.pdf").read_bytes().startswith(b"%PDF")
    assert "'Pip'" in with_asyncio


def test_grpcurl(examples, tmp_path):
    (script,) = examples("sh")
    path = f"{installed('grpcurl', 'jq')}{os.pathsep}{os.environ['PATH']}"
    assert "Pip" in output(["bash", "-e", "-o", "pipefail", "-c", script], tmp_path, PATH=path)


async def test_a_browser(examples, site):
    (page_text,), (folder, origin) = examples("html"), site
    (folder / "index.html").write_text(page_text, encoding="utf-8")
    async with async_playwright() as playwright:
        page = await (await playwright.chromium.launch(executable_path=shutil.which("chromium"))).new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        await page.goto(origin)
        try:
            await page.wait_for_function("document.querySelector('#picture').naturalWidth", timeout=120_000)
        finally:
            assert not errors
        assert "Pip" in await page.inner_text("#words")


def test_the_reference_is_current(tmp_path):
    output([sys.executable, ROOT / "scripts/build_reference.py", "reference.md"], tmp_path)
    fresh = (tmp_path / "reference.md").read_text(encoding="utf-8")
    assert fresh == (ROOT / "docs/reference.md").read_text(encoding="utf-8"), "run `make protos`"
    anchors = {heading.lower() for heading in re.findall(r"^### (\w+)", fresh, re.MULTILINE)}
    assert set(re.findall(r"\]\(#(\w+)\)", fresh)) <= anchors
    assert "| `ExportTale` | [ExportTaleRequest](#exporttalerequest) | stream of " in fresh
