"""Scores the mapping on model-labelled nouns, beside the paper's method."""

from pathlib import Path

import torch

from taletorium.mapping.clip import ClipEncoder
from taletorium.mapping.listed import listed_doodle
from taletorium.mapping.nouns import NounMapper
from taletorium.mapping.tables import DOODLES, plain, read_table
from taletorium.mapping.vectors import BATCH
from taletorium.shared.catalogue import PLACEHOLDER

SENTENCE = "Once upon a time there was a {} in the forest."


def evaluate(weights: Path) -> dict[str, float]:
    """The labels ship with the package. Unlisted nouns are those that no table names."""
    accepted: dict[str, list[str]] = read_table("test_nouns")
    unlisted = [noun for noun in accepted if listed_doodle(plain(noun)) is None]
    clip = ClipEncoder()
    mapper = NounMapper(clip, weights)
    ours = {noun: mapper.doodle(plain(noun)) for noun in accepted}
    theirs = by_substitution(list(accepted), clip)

    def share(answers: dict[str, str], nouns: list[str]) -> float:
        return sum(answers[noun] in accepted[noun] for noun in nouns) / len(nouns)

    return {
        "nouns": len(accepted),
        "accepted": share(ours, list(accepted)),
        "accepted_by_substitution": share(theirs, list(accepted)),
        "placeholders": list(ours.values()).count(PLACEHOLDER) / len(ours),
        "unlisted_nouns": len(unlisted),
        "unlisted_accepted": share(ours, unlisted),
        "unlisted_accepted_by_substitution": share(theirs, unlisted),
    }


def by_substitution(nouns: list[str], clip: ClipEncoder) -> dict[str, str]:
    """The paper's method: the doodle that, put in the noun's place, changes the sentence's CLIP vector least.

    It chooses among the same doodles as the mapping, figures included.
    """
    doodles = sorted({*DOODLES.values()} - {PLACEHOLDER})
    sentences = [SENTENCE.format(word) for word in (*nouns, *doodles)]
    vectors = torch.cat([clip.encode(sentences[start : start + BATCH]) for start in range(0, len(sentences), BATCH)])
    nearest = (vectors[: len(nouns)] @ vectors[len(nouns) :].T).argmax(1).tolist()
    return {noun: doodles[number] for noun, number in zip(nouns, nearest, strict=True)}
