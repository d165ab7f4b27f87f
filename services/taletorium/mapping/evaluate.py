"""Scores the mapping on model-labelled nouns, beside the paper's method."""

import re
from pathlib import Path

import torch

from taletorium.mapping.listed import listed_doodle
from taletorium.mapping.nouns import NounMapper
from taletorium.mapping.tables import DOODLES, plain, read_table
from taletorium.mapping.vectors import BATCH
from taletorium.shared.catalogue import PLACEHOLDER
from taletorium.shared.clip import ClipEncoder, text_encoder

CANDIDATES = sorted({*DOODLES.values()} - {PLACEHOLDER})


def evaluate(weights: Path) -> dict[str, float]:
    """The labels ship with the package. A borrowing noun has no doodle of its own name."""
    cases = read_table("test_nouns")
    accepted: dict[str, list[str]] = {noun: case["accepted"] for noun, case in cases.items()}
    borrowing = [noun for noun in accepted if noun not in CANDIDATES]
    clip = text_encoder()
    mapper = NounMapper(clip, weights)
    ours = {noun: mapper.doodle(plain(noun), case["sentence"]) for noun, case in cases.items()}
    theirs = {noun: by_substitution(noun, case["sentence"], clip) for noun, case in cases.items()}

    def share(answers: dict[str, str], nouns: list[str]) -> float:
        return sum(answers[noun] in accepted[noun] for noun in nouns) / len(nouns)

    return {
        "nouns": len(accepted),
        "accepted": share(ours, list(accepted)),
        "accepted_by_substitution": share(theirs, list(accepted)),
        "placeholders": list(ours.values()).count(PLACEHOLDER) / len(ours),
        "listed_nouns": sum(listed_doodle(plain(noun)) is not None for noun in accepted),
        "borrowing_nouns": len(borrowing),
        "borrowing_accepted": share(ours, borrowing),
        "borrowing_accepted_by_substitution": share(theirs, borrowing),
    }


def by_substitution(noun: str, sentence: str, clip: ClipEncoder) -> str:
    """The paper's method: the doodle that, put in the noun's place, changes the sentence's CLIP vector least.

    It chooses among the same doodles as the mapping, figures included.
    """
    if noun in CANDIDATES:  # it changes nothing
        return noun
    sentences = [sentence, *(re.sub(rf"\b{noun}\b", doodle, sentence) for doodle in CANDIDATES)]
    vectors = torch.cat([clip.encode(sentences[start : start + BATCH]) for start in range(0, len(sentences), BATCH)])
    return CANDIDATES[int((vectors[1:] @ vectors[0]).argmax())]
