"""Rebuilds the shipped vectors. Run it after changing a word list."""

from pathlib import Path

from taletorium.mapping.tables import ANCHORS, VERBS
from taletorium.mapping.vectors import NOUN, VERB, save_vectors
from taletorium.shared.clip import text_encoder
from taletorium.shared.layout_words import LAYOUT_WORDS

LISTED = {NOUN: sorted({*ANCHORS, *LAYOUT_WORDS}), VERB: sorted(VERBS)}


def train(out: Path) -> None:
    clip = text_encoder()
    for part, words in LISTED.items():
        save_vectors(words, part, clip, out)
