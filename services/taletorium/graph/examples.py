"""Reads labelled tales as the service would, and records each choice that the ranker would have had to make.

The reading goes on from the right answer. Going on from wrong ones, so as to learn to recover, scored worse.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any

from taletorium.graph.annotated import AnnotatedTale, read_rows
from taletorium.graph.features import Matrix, describe
from taletorium.graph.memory import Entity, Memory
from taletorium.graph.naming import is_description
from taletorium.graph.phrases import Phrase
from taletorium.graph.players import CastMember
from taletorium.graph.reader import read_page
from taletorium.graph.reading import Mention, Reading

_STAND_IN_KINDS = ("owl", "fox", "dragon", "robot", "mouse", "pirate", "bear", "elf")


@dataclass(frozen=True)
class Example:
    rows: Matrix
    right: list[bool]


@dataclass
class _Teacher:
    examples: list[Example] = field(default_factory=list)

    def record(self, phrase: Phrase, candidates: list[Entity], right: list[Entity], reading: Reading) -> None:
        if 0 < len(right) < len(candidates):
            self.examples.append(Example(describe(phrase, candidates, reading), [one in right for one in candidates]))


@dataclass
class _ClusterTeacher(_Teacher):
    """A candidate is right when its latest noun is in the pronoun's cluster."""

    tale: AnnotatedTale = field(kw_only=True)
    page_start: int = 0
    latest_nouns: dict[Entity, int] = field(default_factory=dict)  # where each ends, on the pages before this one

    def __call__(self, phrase: Phrase, candidates: list[Entity], reading: Reading) -> list[Entity]:
        nouns = self.nouns_with(one for one in reading.mentions.values() if one.phrase.span < phrase.span)
        cluster = self.tale.cluster_at(self.page_start + phrase.span[1])
        right = [
            one for one in candidates if cluster is not None and self.tale.cluster_at(nouns.get(one, 0)) == cluster
        ]
        self.record(phrase, candidates, right, reading)
        return (right or candidates)[:1]

    def nouns_with(self, mentions: Iterable[Mention]) -> dict[Entity, int]:
        nouns = (one for one in mentions if not one.phrase.pronoun and not is_description(one.phrase))
        ends = sorted(((one.phrase.span[1], one.entities) for one in nouns), key=lambda noun: noun[0])
        return self.latest_nouns | {entity: self.page_start + end for end, entities in ends for entity in entities}


@dataclass
class _GenderTeacher(_Teacher):
    """The pronoun's gender says who is right, and the ranker is shown the whole cast as if they all agreed with it."""

    only_the_cast_has_genders: bool = False

    def __call__(self, phrase: Phrase, candidates: list[Entity], reading: Reading) -> list[Entity]:
        cast = [one for one in reading.memory.current() if one.cast_number]
        right = [one for one in cast if one.gender == phrase.pronoun]
        others = [one for one in candidates if not one.cast_number]
        self.record(phrase, cast + others * self.only_the_cast_has_genders, right, reading)
        return [one for one in candidates if one in right or not right][:1]


def from_clusters(tales: Iterable[AnnotatedTale]) -> list[Example]:
    examples: list[Example] = []
    for tale in tales:
        teacher, memory = _ClusterTeacher(examples, tale=tale), Memory()
        for start, end in tale.pages:
            teacher.page_start = start
            teacher.latest_nouns = teacher.nouns_with(read_page(tale.text[start:end], memory, choose=teacher).mentions)
    return examples


def library_plots() -> list[dict[str, Any]]:
    return list(read_rows(Path(str(files("taletorium.story"))) / "data" / "plots.jsonl.gz"))


def from_plots(plots: Iterable[dict[str, Any]]) -> list[Example]:
    """In an open plot, only the stand-ins Max and Zoe are ever he or she."""
    examples: list[Example] = []
    random = Random(0)
    for plot in plots:
        kinds = random.sample(_STAND_IN_KINDS, len(plot["cast"]))
        cast = [
            CastMember(one["kind"] or kind, one["name"], one["pronoun"])
            for one, kind in zip(plot["cast"], kinds, strict=True)
        ]
        teacher, memory = _GenderTeacher(examples, "slot" in plot), Memory()
        for page in plot["pages"]:
            read_page(_filled(page["text"]), memory, cast, choose=teacher)
    return examples


def _filled(text: str) -> str:
    """An open plot's page without its optional parts, and with a drum in each slot."""
    return re.sub(r"\{\w+\}", "drum", re.sub(r" ?\[.*?\]| ?\{\w+:.*?\}|\*", "", text))
