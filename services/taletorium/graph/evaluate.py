"""Scores the rules on public data: relations on FACTUAL, and coreference on annotated tales."""

import csv
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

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
Nodes = dict[str, list[Span]]  # the mentions of each node in a whole tale

_SCORED = ("he", "she", "him", "her", "his")
_NOT_NOUNS = {*PRONOUNS, "who", "whom", "whose"}
_SENTENCES_ON_A_PAGE, _PAGES = 3, 15


@dataclass(frozen=True)
class AnnotatedTale:
    text: str
    pages: list[Span]
    clusters: list[list[Span]]

    def nouns(self, spans: list[Span]) -> list[Span]:
        return [span for span in spans if self.word(span) not in _NOT_NOUNS]

    def word(self, span: Span) -> str:
        return self.text[span[0] : span[1]].lower()


Read = list[tuple[AnnotatedTale, Nodes]]


def evaluate(data: Path) -> dict[str, float]:
    grimm = [(tale, read_nodes(tale)) for tale in _tales(data / "coref" / "grimm_dev.jsonl.gz")]
    lost, duplicated = lost_and_duplicated(grimm)
    lost_without, duplicated_without = lost_and_duplicated([(tale, by_word(tale, nodes)) for tale, nodes in grimm])
    return {
        "factual_pair_f1": pair_f1(data / "factual" / "test.csv.gz"),
        "grimm_pronoun_accuracy": pronoun_accuracy(grimm),
        "lost": lost,
        "lost_without_coreference": lost_without,
        "duplicated": duplicated,
        "duplicated_without_coreference": duplicated_without,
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


def _tales(path: Path) -> Iterator[AnnotatedTale]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            sentences = row["sentences"][: _SENTENCES_ON_A_PAGE * _PAGES]
            firsts = range(0, len(sentences), _SENTENCES_ON_A_PAGE)
            pages = [sentences[first : first + _SENTENCES_ON_A_PAGE] for first in firsts]
            clusters = [[(start, end) for start, end in cluster] for cluster in row["clusters"]]
            yield AnnotatedTale(row["text"], [(page[0][0], page[-1][1]) for page in pages], clusters)


def read_nodes(tale: AnnotatedTale) -> Nodes:
    nodes: Nodes = {}
    memory = Memory()
    for start, end in tale.pages:
        for staged in read_page(tale.text[start:end], memory).stage:
            nodes.setdefault(staged.entity.id, []).extend((start + a, start + b) for a, b in staged.mentions)
    return nodes


def pronoun_accuracy(read: Read) -> float:
    """A pronoun is right when one node claims it, and that node's latest noun is in its gold cluster."""
    return mean(verdict for tale, nodes in read for verdict in _verdicts(tale, nodes))


def _verdicts(tale: AnnotatedTale, nodes: Nodes) -> Iterator[float]:
    for cluster in tale.clusters:
        gold = tale.nouns(cluster)
        for pronoun in cluster:
            if (
                tale.word(pronoun) in _SCORED
                and pronoun[1] <= tale.pages[-1][1]
                and min(gold, default=pronoun) < pronoun
            ):
                claims = [spans for spans in nodes.values() if pronoun in spans]
                earlier = [span for spans in claims for span in tale.nouns(spans) if span < pronoun]
                latest_end = max(earlier, default=(0, 0))[1]
                yield float(len(claims) == 1 and any(start < latest_end <= end for start, end in gold))


def lost_and_duplicated(read: Read) -> tuple[float, float]:
    """The share of characters' appearances on a page that have no node, and the extra nodes for each character."""
    losses, extras = [], []
    for tale, nodes in read:
        owners = {id: _character(tale, spans) for id, spans in nodes.items()}
        for number, cluster in enumerate(tale.clusters):
            pages = _pages(tale, cluster)
            if pages and any(tale.word(span) in _SCORED for span in cluster):
                own = [spans for id, spans in nodes.items() if owners[id] == number]
                shown = _pages(tale, [span for spans in own for span in spans])
                losses += [float(page not in shown) for page in pages]
                extras.append(max(len(own) - 1, 0))
    return mean(losses), mean(extras)


def _character(tale: AnnotatedTale, spans: list[Span]) -> int | None:
    """The cluster of most of a node's nouns. Each noun is in the shortest gold mention round it."""
    gold = [(end - start, number, start, end) for number, cluster in enumerate(tale.clusters) for start, end in cluster]
    around = ([mention for mention in gold if mention[2] < end <= mention[3]] for _, end in tale.nouns(spans))
    votes = Counter(min(mentions)[1] for mentions in around if mentions)
    return next((number for number, _ in votes.most_common(1)), None)


def _pages(tale: AnnotatedTale, spans: list[Span]) -> set[Span]:
    return {page for page in tale.pages if any(page[0] <= start < page[1] for start, _ in spans)}


def by_word(tale: AnnotatedTale, nodes: Nodes) -> Nodes:
    """The graph without coreference: a node for each distinct noun or name, and none for a pronoun."""
    found: Nodes = {}
    for span in sorted({span for spans in nodes.values() for span in tale.nouns(spans)}):
        found.setdefault(tale.word(span).split()[-1], []).append(span)
    return found
