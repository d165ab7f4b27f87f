"""spaCy's English pipeline. It is not on PyPI, so it is fetched once from conda-forge."""

import asyncio
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from filelock import FileLock
from platformdirs import user_cache_path
from rattler import Client, Gateway
from rattler.package_streaming import download_and_extract
from spacy.language import Language

from taletorium.shared.errors import Code, Refusal

PIPELINE, VERSION = "en_core_web_md", "3.8.0"
CHANNEL = "conda-forge"


@cache
def english() -> Language:
    """The tagger, lemmatiser, parser and word vectors, shared by the whole process.

    Named entities are left out, and so are the spellings of the vectors' 685,000 words, which are found by hash.
    """
    return spacy.load(pipeline_folder(), exclude=["ner", "strings"])


def pipeline_folder() -> Path:
    """Where the pipeline is kept. The folder appears whole or not at all, and once it is there nothing is fetched."""
    folder = user_cache_path("taletorium") / f"{PIPELINE}-{VERSION}"
    if not folder.is_dir():
        try:
            _fetch(folder)
        except Exception as error:  # rattler's errors have no common base
            message = f"could not download spaCy's {PIPELINE} from {CHANNEL} into {folder.parent}"
            raise Refusal(f"{message}, which the first run needs ({type(error).__name__})", Code.UNAVAILABLE) from error
    return folder


def _fetch(folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), TemporaryDirectory(dir=folder.parent) as work:
        if not folder.is_dir():  # another process may have fetched it while this one waited
            print(f"Downloading spaCy's {PIPELINE} {VERSION} from {CHANNEL} (once)...", file=sys.stderr)
            asyncio.run(_download(Path(work)))
            (Path(work) / "package" / "site-packages" / PIPELINE / folder.name).rename(folder)


async def _download(work: Path) -> None:
    specs = [f"spacy-model-{PIPELINE} =={VERSION}"]
    found = await Gateway(cache_dir=work / "index").query([CHANNEL], ["noarch"], specs, recursive=False)
    record = max((record for records in found for record in records), key=lambda record: record.build_number)
    await download_and_extract(Client(), record.url, work / "package", record.sha256)
