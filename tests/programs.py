"""Real programs for the tests, from conda-forge. Each set is installed once, into the user's cache."""

import asyncio
from pathlib import Path

import rattler
from filelock import FileLock
from platformdirs import site_cache_path, user_cache_path


def installed(*specs: str, for_all_users: bool = False) -> Path:
    """The `bin` folder of an environment with these packages: `installed("postgresql=17") / "initdb"`."""
    cache = (site_cache_path if for_all_users else user_cache_path)("taletorium-tests")
    cache.mkdir(parents=True, exist_ok=True)
    prefix = cache / "".join(filter(str.isalnum, "".join(specs)))
    with FileLock(prefix.with_suffix(".lock")):
        if not (prefix / "complete").exists():
            asyncio.run(_install(specs, prefix))
            (prefix / "complete").touch()
    return prefix / "bin"


async def _install(specs, prefix):
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)
