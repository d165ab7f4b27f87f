"""Which pronoun most often goes with a given name."""

import tomllib
from pathlib import Path

_LISTS = tomllib.loads((Path(__file__).parent / "data/given_names.toml").read_text(encoding="utf-8"))
_PRONOUNS = {name: pronoun for pronoun, names in _LISTS.items() for name in names.split()}


def usual_pronoun(name: str) -> str:
    """By the name's first word: "he" for "Tom Thumb" and "Mr. Fox", and empty for a name that is not listed."""
    return _PRONOUNS.get(name.partition(" ")[0].rstrip(".").lower(), "")
