"""Fetches pretrained models once. After that, nothing touches the network."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from taletorium.shared.errors import Code, Refusal


def hub_folder(repository: str, *filenames: str) -> Path:
    """The local folder that holds these files of a Hugging Face model."""
    paths = [_hub_file(repository, filename) for filename in filenames]
    return paths[0].parent


def _hub_file(repository: str, filename: str) -> Path:
    cached = try_to_load_from_cache(repository, filename)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, filename))
    except OSError as error:
        message = f"could not download {repository} from huggingface.co, which the first run needs"
        raise Refusal(f"{message} ({type(error).__name__})", Code.UNAVAILABLE) from error
