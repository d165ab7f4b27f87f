"""The characters that a child can choose from, and the cues by which a photo picks one."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

_TABLES = tomllib.loads((Path(__file__).parent / "data/roster.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Listing:
    trait: str
    color: str


@dataclass(frozen=True)
class Cue:
    group: str
    seen: str
    reason: str
    kinds: list[str]


ROSTER = {kind: Listing(**entry) for kind, entry in _TABLES["characters"].items()}
CUES = {name: Cue(**entry | {"kinds": entry["kinds"].split()}) for name, entry in _TABLES["cues"].items()}
OTHERWISE: dict[str, list[str]] = _TABLES["otherwise"]
