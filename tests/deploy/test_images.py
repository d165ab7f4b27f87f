"""What can be checked of the images and the Compose files with no Docker engine."""

import json
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from processes import ENVIRONMENT, ROOT, SECRET_KEY
from programs import installed

DEPLOY = ROOT / "deploy"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def lines_of(name):
    return [line for line in (DEPLOY / name).read_text().splitlines() if not line.startswith("#")]


def test_the_dockerfile_passes_hadolint():
    linted = subprocess.run([Path(sys.executable).parent / "hadolint", DEPLOY / "Dockerfile"], capture_output=True)
    assert (linted.returncode, linted.stdout) == (0, b"")


def test_the_builder_is_sent_just_what_the_dockerfile_copies():
    copies = [line.split()[1:-1] for line in lines_of("Dockerfile") if re.match(r"COPY (?!--from)", line)]
    sent = {line[1:] for line in lines_of("Dockerfile.dockerignore") if line.startswith("!")}
    assert sent == {source for sources in copies for source in sources}
    assert all((ROOT / source).exists() for source in sent)


def test_the_extra_that_the_images_install_exists():
    extras = re.findall(r"\.\[(\w+)\]|--extra (\w+)", (DEPLOY / "Dockerfile").read_text())
    assert {"".join(names) for names in extras} == {"traces"} <= PROJECT["optional-dependencies"].keys()


def slim_distributions():
    """What the gateway's image holds: the project's dependencies and theirs, less those that it excludes."""
    waiting = [Requirement(line) for line in PROJECT["dependencies"]]
    excluded, found = set(lines_of("model-libraries.txt")), set()
    while waiting:
        wanted = waiting.pop()
        name, extras = canonicalize_name(wanted.name), {"", *wanted.extras}
        if name not in excluded and not {(name, extra) for extra in extras} <= found:
            found |= {(name, extra) for extra in extras}
            for need in map(Requirement, metadata.requires(name) or []):
                if not need.marker or any(need.marker.evaluate({"extra": extra}) for extra in extras):
                    waiting.append(need)
    return {name for name, _ in found}


def test_the_gateway_loads_with_only_what_its_image_holds():
    held = slim_distributions()
    assert not {name for name in held if re.match("torch|spacy|thinc|transformers|nvidia", name)}
    owners = metadata.packages_distributions()
    absent = [module for module, names in owners.items() if not held & set(map(canonicalize_name, names))]
    program = (
        "import sys; sys.modules |= dict.fromkeys(set(sys.argv[1:]) - {'taletorium', *sys.modules});"
        "import taletorium.cli.main, taletorium.cli.serve"
    )
    assert "torch" in absent
    subprocess.run([sys.executable, "-c", program, *absent], check=True)


@pytest.mark.parametrize("additions", [[], ["postgres"], ["postgres", "gpu"]])
def test_compose_accepts_its_files_and_publishes_on_loopback_only(additions):
    files = ["compose.yaml", *(f"compose.{name}.yaml" for name in additions)]
    command = [installed("docker-compose") / "docker-compose", *(f"--file={DEPLOY / name}" for name in files)]
    environment = ENVIRONMENT | {"TALETORIUM_SECRET_KEY": SECRET_KEY, "POSTGRES_PASSWORD": "for-tests"}
    services = json.loads(subprocess.check_output([*command, "config", "--format=json"], env=environment))["services"]
    for service in services.values():
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", []))
        assert all(Path(mount["source"]).is_file() for mount in service["volumes"] if mount["type"] == "bind")
    assert ("TALETORIUM_DATABASE" in services["taletorium"]["environment"]) == ("postgres" in additions)
