"""Scores the rules on public data: relations on FACTUAL, and pronouns on annotated tales."""

import csv
import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from taletorium.graph import kinds
from taletorium.graph.links import read_belongings, read_links
from taletorium.graph.memory import Memory
from taletorium.graph.parsing import parse
from taletorium.graph.phrases import core
from taletorium.graph.reader import read_page
from taletorium.graph.syntax import written
from taletorium.graph.words import PRONOUNS
from taletorium.shared.language import english

Span = tuple[int, int]

_SCORED = ("he", "she", "him", "her", "his")
_SENTENCES_ON_A_PAGE, _PAGES = 3, 15


def evaluate(data: Path) -> dict[str, float]:
    return {
        "factual_pair_f1": pair_f1(data / "factual" / "test.csv.gz"),
        "grimm_pronoun_accuracy": pronoun_accuracy(data / "coref" / "grimm_dev.jsonl.gz"),
    }


def pair_f1(path: Path) -> float:
    """Micro F1 on directed pairs of head nouns. It scores the grammar's links, whether or not a noun can be drawn."""
    right = total = 0
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            gold, found = _gold_pairs(row["scene_graph"]), _found_pairs(row["caption"])
            right += len(gold & found)
            total += len(gold) + len(found)
    return 2 * right / total


def _gold_pairs(scene_graph: str) -> set[tuple[str, str]]:
    facts = [[part.strip() for part in fact.split(",")] for fact in re.findall(r"\(([^()]*)\)", scene_graph)]
    return {(_head(fact[0]), _head(fact[-1])) for fact in facts if len(fact) > 2 and fact[1] != "is"}


def _found_pairs(caption: str) -> set[tuple[str, str]]:
    sentences = parse(english(), caption, {}, frozenset()).sents
    links = (link for sentence in sentences for link in (*read_links(sentence), *read_belongings(sentence)))
    pairs = ((core(link.subject), core(link.object)) for link in links)
    return {(_head(written(a)), _head(written(b))) for a, b in pairs if "PRON" not in (a.pos_, b.pos_)}


def _head(phrase: str) -> str:
    return kinds.singular(phrase.split(":")[0].rpartition(" ")[2].lower())


def pronoun_accuracy(path: Path) -> float:
    """A pronoun is right when one node claims it, and that node's latest noun is in its gold cluster."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        verdicts = [verdict for line in lines for verdict in _verdicts(json.loads(line))]
    return sum(verdicts) / len(verdicts)


def _verdicts(tale: dict[str, Any]) -> Iterator[bool]:
    text, sentences = tale["text"], tale["sentences"][: _SENTENCES_ON_A_PAGE * _PAGES]
    memory = Memory()
    chains: dict[str, list[Span]] = {}
    for first in range(0, len(sentences), _SENTENCES_ON_A_PAGE):
        page = sentences[first : first + _SENTENCES_ON_A_PAGE]
        offset = page[0][0]
        for staged in read_page(text[offset : page[-1][1]], memory).stage:
            chains.setdefault(staged.entity.id, []).extend((offset + a, offset + b) for a, b in staged.mentions)

    def nouns(spans: list[Span]) -> list[Span]:
        return [
            (start, end) for start, end in spans if text[start:end].lower() not in {*PRONOUNS, "who", "whom", "whose"}
        ]

    for cluster in tale["clusters"]:
        gold = [(start, end) for start, end in cluster]
        for start, end in gold:
            if (
                text[start:end].lower() in _SCORED
                and end <= sentences[-1][1]
                and min(nouns(gold), default=(end, 0)) < (start, end)
            ):
                claims = [chain for chain in chains.values() if (start, end) in chain]
                earlier = [span for chain in claims for span in nouns(chain) if span < (start, end)]
                latest_end = max(earlier, default=(0, 0))[1]
                yield len(claims) == 1 and any(a < latest_end <= b for a, b in nouns(gold))
