"""Tales whose mentions are in clusters, one for each character: LitBank, FantasyCoref and the project's own labels."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taletorium.graph.words import PRONOUNS

Span = tuple[int, int]

LABELS = Path(__file__).parent / "data" / "labelled_tales.jsonl.gz"
_NOT_NOUNS = {*PRONOUNS, "who", "whom", "whose"}
_SENTENCES_ON_A_PAGE = 3
_HELD_OUT_EVERY = 5


@dataclass(frozen=True)
class AnnotatedTale:
    text: str
    pages: list[Span]
    clusters: list[list[Span]]

    def nouns(self, spans: list[Span]) -> list[Span]:
        return [span for span in spans if self.word(span) not in _NOT_NOUNS]

    def word(self, span: Span) -> str:
        return self.text[span[0] : span[1]].lower()

    def cluster_at(self, end: int) -> int | None:
        """The cluster of the shortest mention round the word that ends here."""
        around = (
            (last - first, number)
            for number, cluster in enumerate(self.clusters)
            for first, last in cluster
            if first < end <= last
        )
        return min(around, default=(0, None))[1]


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def grimm(data: Path) -> list[AnnotatedTale]:
    return [_tale(row, most_pages=15) for row in read_rows(data / "coref" / "grimm_dev.jsonl.gz")]


def litbank(data: Path, held_out: bool) -> list[AnnotatedTale]:
    return _split([_tale(row) for row in read_rows(data / "coref" / "litbank.jsonl.gz")], held_out)


def classics(data: Path, held_out: bool) -> list[AnnotatedTale]:
    """The labels' spans count in a tale's text with each run of white space made one space."""
    texts = {row["id"]: " ".join(row["text"].split()) for row in read_rows(data / "tales" / "classic.jsonl.gz")}
    return _split([_tale(row | {"text": texts[row["id"]]}) for row in read_rows(LABELS)], held_out)


def _split(tales: list[AnnotatedTale], held_out: bool) -> list[AnnotatedTale]:
    return [tale for number, tale in enumerate(tales) if (number % _HELD_OUT_EVERY == 1) == held_out]


def _tale(row: dict[str, Any], most_pages: int | None = None) -> AnnotatedTale:
    sentences = row["sentences"]
    firsts = range(0, len(sentences), _SENTENCES_ON_A_PAGE)[:most_pages]
    pages = [sentences[first : first + _SENTENCES_ON_A_PAGE] for first in firsts]
    clusters = [[(start, end) for start, end in cluster] for cluster in row["clusters"]]
    return AnnotatedTale(row["text"], [(page[0][0], page[-1][1]) for page in pages], clusters)
