"""The words that the layout knows. The mapping service turns a story's own words into these."""

import tomllib
from pathlib import Path

_TABLES = tomllib.loads((Path(__file__).parent / "data" / "layout_words.toml").read_text(encoding="utf-8"))

LAYOUT_WORDS: tuple[str, ...] = tuple(_TABLES["objects"])
LAYOUT_RELATIONS: tuple[str, ...] = tuple(_TABLES["relations"])
ANY_WORD = "thing"
ANY_RELATION = "beside"
