"""Builds the noun table of `taletorium.shared.lexicon` from WordNet 3.0.

Usage: apt-get install wordnet-base && python scripts/build_lexicon.py /usr/share/wordnet
"""

import json
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from taletorium.shared.lexicon import TABLE, NounClass

# WordNet's lexicographer files, by number (lexnames(5)). The rest are abstract.
FILE_CLASSES = {
    5: NounClass.ANIMAL,
    6: NounClass.ARTIFACT,
    8: NounClass.BODY_PART,
    13: NounClass.FOOD,
    14: NounClass.GROUP,
    15: NounClass.LOCATION,
    17: NounClass.NATURAL,
    18: NounClass.PERSON,
    19: NounClass.PHENOMENON,
    20: NounClass.PLANT,
    27: NounClass.SUBSTANCE,
    28: NounClass.TIME,
}
# An ancestor says more than the file: a beak is filed with the animals, and "animal" itself with the top nouns.
ANCESTOR_CLASSES = {
    "body part": NounClass.BODY_PART,
    "body covering": NounClass.BODY_PART,
    "imaginary being": NounClass.CREATURE,
    "spiritual being": NounClass.CREATURE,
    "person": NounClass.PERSON,
    "animal": NounClass.ANIMAL,
}
SENSES_KEPT = 5


@dataclass
class Synset:
    file: int
    words: list[str]
    parent: str | None
    is_instance: bool


def rows(path: Path) -> Iterator[list[str]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            yield line.split("|")[0].split()


def read_synsets(wordnet: Path) -> dict[str, Synset]:
    synsets = {}
    for offset, file, _, count, *rest in rows(wordnet / "data.noun"):
        end = 2 * int(count, 16)
        pointers = list(zip(rest[end + 1 :: 4], rest[end + 2 :: 4], strict=False))
        parents = [target for symbol, target in pointers if symbol in ("@", "@i")]
        words = [word.replace("_", " ") for word in rest[:end:2]]
        is_instance = any(symbol == "@i" for symbol, _ in pointers)
        synsets[offset] = Synset(int(file), words, parents[0] if parents else None, is_instance)
    return synsets


def class_of(offset: str, synsets: dict[str, Synset]) -> NounClass:
    ancestor: str | None = offset
    while ancestor:
        synset = synsets[ancestor]
        if synset.words[0] in ANCESTOR_CLASSES:
            return ANCESTOR_CLASSES[synset.words[0]]
        ancestor = synset.parent
    return FILE_CLASSES.get(synsets[offset].file, NounClass.ABSTRACT)


def weigh(word: str, synset: Synset, noun_class: NounClass, rank: int, count: int) -> float:
    """WordNet counted senses in news and essays. Tales prefer things, and above all a word's own animal."""
    is_own_animal = noun_class is NounClass.ANIMAL and synset.words[0] == word
    is_thing = noun_class in (NounClass.ARTIFACT, NounClass.NATURAL, NounClass.FOOD, NounClass.PLANT)
    return (count + 1 / rank) * (7 if is_own_animal else 1.5 if is_thing else 1)


@click.command()
@click.argument("wordnet", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(wordnet: Path) -> None:
    synsets = read_synsets(wordnet)
    classes = {offset: class_of(offset, synsets) for offset in synsets}
    counts = {(key.split("%")[0], int(rank)): int(n) for key, rank, n in rows(wordnet / "cntlist.rev") if "%1" in key}

    words: dict[str, list[str]] = {}
    for lemma, _, sense_count, *rest in rows(wordnet / "index.noun"):
        word = lemma.replace("_", " ")
        common = [
            (number, offset)
            for number, offset in enumerate(rest[-int(sense_count) :], 1)
            if word in synsets[offset].words and not synsets[offset].is_instance
        ]
        weights = {
            offset: weigh(word, synsets[offset], classes[offset], rank, counts.get((lemma, number), 0))
            for rank, (number, offset) in enumerate(common, 1)
        }
        best = sorted(weights, key=lambda offset: -weights[offset])
        # Every sense that can be drawn stays, however rare: a tale may mean it.
        kept = [offset for rank, offset in enumerate(best) if rank < SENSES_KEPT or classes[offset].is_drawable]
        if kept:
            words[word] = kept

    used: set[str] = set()
    for offsets in words.values():
        for offset in offsets:
            ancestor: str | None = offset
            while ancestor and ancestor not in used:
                used.add(ancestor)
                ancestor = synsets[ancestor].parent
    numbers = {offset: number for number, offset in enumerate(sorted(used))}
    table = {
        "names": [synsets[offset].words[0].lower() for offset in numbers],
        "parents": [numbers.get(synsets[offset].parent or "", -1) for offset in numbers],
        "classes": [list(NounClass).index(classes[offset]) for offset in numbers],
        "words": {word: [numbers[offset] for offset in offsets] for word, offsets in words.items()},
        "singulars": {plural: singular for plural, singular, *_ in rows(wordnet / "noun.exc") if singular in words},
    }
    TABLE.write_bytes(lzma.compress(json.dumps(table, separators=(",", ":")).encode()))


if __name__ == "__main__":
    main()
