"""Scores the mapping on model-labelled nouns, beside the paper's method."""

from pathlib import Path

import torch

from taletorium.mapping.clip import ClipEncoder
from taletorium.mapping.nouns import NounMapper, listed_category
from taletorium.mapping.tables import read_table
from taletorium.mapping.vectors import BATCH
from taletorium.shared.catalogue import CATEGORIES, PERSON, PLACEHOLDER, UNFIT_CATEGORIES

SENTENCE = "Once upon a time there was a {} in the forest."


def evaluate(weights: Path) -> dict[str, float]:
    """The labels ship with the package. Unlisted nouns are those that no table names."""
    accepted: dict[str, list[str]] = read_table("test_nouns")
    unlisted = [noun for noun in accepted if listed_category(noun) is None]
    clip = ClipEncoder()
    mapper = NounMapper(clip, weights)
    ours = {noun: mapper.map(noun).category for noun in accepted}
    theirs = _by_substitution(list(accepted), clip)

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


def _by_substitution(nouns: list[str], clip: ClipEncoder) -> dict[str, str]:
    """The paper's method: the category that, put in the noun's place, changes the sentence's CLIP vector least."""
    categories = [name for name in (*CATEGORIES, PERSON) if name not in UNFIT_CATEGORIES]
    sentences = [SENTENCE.format(word) for word in (*nouns, *categories)]
    vectors = torch.cat([clip.encode(sentences[start : start + BATCH]) for start in range(0, len(sentences), BATCH)])
    nearest = (vectors[: len(nouns)] @ vectors[len(nouns) :].T).argmax(1).tolist()
    return {noun: categories[number] for noun, number in zip(nouns, nearest, strict=True)}
