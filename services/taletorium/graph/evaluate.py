"""Scores the reader on public data: relations on FACTUAL, and coreference on annotated tales."""

import csv
import gzip
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from taletorium.graph import annotated, kinds
from taletorium.graph.annotated import AnnotatedTale, Span
from taletorium.graph.links import read_belongings, read_links
from taletorium.graph.memory import Entity, Memory
from taletorium.graph.parsing import parse
from taletorium.graph.phrases import Phrase, core
from taletorium.graph.ranker import Chooser, Ranker, choose_likeliest
from taletorium.graph.reader import read_page
from taletorium.graph.reading import Reading
from taletorium.graph.syntax import written
from taletorium.shared.language import english

Nodes = dict[str, list[Span]]  # the mentions of each node in a whole tale
Read = list[tuple[AnnotatedTale, Nodes]]

_SCORED = ("he", "she", "him", "her", "his")


def evaluate(data: Path) -> dict[str, float]:
    return {"factual_pair_f1": pair_f1(data / "factual" / "test.csv.gz")}


def evaluate_coreference(data: Path, weights: Path) -> dict[str, float]:
    ranker = Ranker(weights)
    sets = {
        "grimm": annotated.grimm(data),
        "classic": annotated.classics(data, held_out=True),
        "litbank": annotated.litbank(data, held_out=True),
    }
    read = {name: _read_all(tales, ranker) for name, tales in sets.items()}
    scores = {f"{name}_pronouns": pronoun_accuracy(tales) for name, tales in read.items()}
    scores |= {f"{name}_pronouns_by_salience": pronoun_accuracy(_read_all(sets[name], _most_salient)) for name in sets}
    scores["lost"], scores["duplicated"] = lost_and_duplicated(read["grimm"])
    without = lost_and_duplicated([(tale, by_word(tale, nodes)) for tale, nodes in read["grimm"]])
    scores["lost_without_coreference"], scores["duplicated_without_coreference"] = without
    return scores


def _most_salient(phrase: Phrase, candidates: list[Entity], reading: Reading) -> list[Entity]:
    return [one for one in candidates if one.gender in ("", phrase.pronoun)][:1]


def _read_all(tales: list[AnnotatedTale], choose: Chooser) -> Read:
    return [(tale, read_nodes(tale, choose)) for tale in tales]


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


def read_nodes(tale: AnnotatedTale, choose: Chooser = choose_likeliest) -> Nodes:
    nodes: Nodes = {}
    memory = Memory()
    for start, end in tale.pages:
        for staged in read_page(tale.text[start:end], memory, choose=choose).stage:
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
    """The cluster of most of a node's nouns."""
    clusters = (tale.cluster_at(end) for _, end in tale.nouns(spans))
    votes = Counter(cluster for cluster in clusters if cluster is not None)
    return next((number for number, _ in votes.most_common(1)), None)


def _pages(tale: AnnotatedTale, spans: list[Span]) -> set[Span]:
    return {page for page in tale.pages if any(page[0] <= start < page[1] for start, _ in spans)}


def by_word(tale: AnnotatedTale, nodes: Nodes) -> Nodes:
    """The graph without coreference: a node for each distinct noun or name, and none for a pronoun."""
    found: Nodes = {}
    for span in sorted({span for spans in nodes.values() for span in tale.nouns(spans)}):
        found.setdefault(tale.word(span).split()[-1], []).append(span)
    return found
