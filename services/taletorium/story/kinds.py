"""What each kind of character has and can do, from data/kinds.toml."""

import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from torch import Tensor

from taletorium.shared.encoders import sentence_encoder

_TABLE = tomllib.loads((Path(__file__).parent / "data/kinds.toml").read_text(encoding="utf-8"))


def _kinds(words: str) -> list[str]:
    return [word.replace("_", " ") for word in words.split()]


FIXED_PRONOUNS = {kind: pronoun for pronoun, kinds in _TABLE["pronouns"].items() for kind in _kinds(kinds)}
TITLE_KINDS = frozenset(_kinds(_TABLE["titles"]["kinds"]))
NEEDS = frozenset([*_TABLE["gifts"], "person", "animal", "same", "key"])

OWN_VERBS: dict[str, dict[str, frozenset[str]]] = {
    plain: {verb: frozenset(_kinds(kinds)) for verb, kinds in verbs.items()} for plain, verbs in _TABLE["verbs"].items()
}


@dataclass(frozen=True)
class Nature:
    body_words: dict[str, list[str]]
    """For "hand", "mouth" and "coat": this body's word, singular and plural."""
    gifts: frozenset[str]


_NATURES = {
    kind: Nature(
        {part: forms.split("/") for part, forms in entry["words"].items()},
        frozenset(gift for gift, holders in _TABLE["gifts"].items() if kind in _kinds(holders))
        | {"person" if body == "person" else "animal"},
    )
    for body, entry in _TABLE["bodies"].items()
    for kind in _kinds(entry["kinds"])
}


@lru_cache(maxsize=1)
def _listed_vectors() -> Tensor:
    return sentence_encoder().encode(list(_NATURES))


@lru_cache(maxsize=1024)
def nature_of(kind: str) -> Nature:
    if known := _NATURES.get(kind) or _NATURES.get(kind.split()[-1]):
        return known
    nearest = int((_listed_vectors() @ sentence_encoder().encode([kind])[0]).argmax())
    return list(_NATURES.values())[nearest]


def unmet_needs(kind: str, needs: frozenset[str], part_kind: str) -> int:
    if kind.split()[-1] == part_kind.rpartition(" ")[2]:
        return 0
    gifts = nature_of(kind).gifts
    return sum(need[1:] in gifts if need.startswith("-") else need not in gifts for need in needs - {"key"})


def suited_verb(verb: str, old_kind: str, new_kind: str) -> str:
    """A bear's "growled" is an owl's "hooted", and a queen's "called"."""
    for plain, verbs in OWN_VERBS.items():
        if old_kind in verbs.get(verb, ()) and new_kind not in verbs[verb]:
            return next((own for own, kinds in verbs.items() if new_kind in kinds), plain)
    return verb
