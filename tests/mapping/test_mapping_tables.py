from collections import Counter

import pytest

from taletorium.mapping.tables import DOODLES, PHRASES, PREPOSITIONS, SECOND_SENSES, read_table
from taletorium.mapping.train import LISTED
from taletorium.mapping.vectors import WordVectors
from taletorium.shared.catalogue import CATEGORIES, FIGURE_CATEGORIES, PERSON, PLACEHOLDER, UNFIT_CATEGORIES
from taletorium.shared.clip import text_encoder
from taletorium.shared.layout_words import LAYOUT_RELATIONS


def test_the_tables_name_only_what_can_be_drawn():
    named = {*DOODLES.values(), *(sense.doodle for sense in SECOND_SENSES.values())}
    assert named <= {*CATEGORIES, *FIGURE_CATEGORIES, PERSON, PLACEHOLDER} - UNFIT_CATEGORIES
    assert {*PHRASES.values(), *PREPOSITIONS.values()} <= set(LAYOUT_RELATIONS)


def test_no_noun_is_listed_twice():
    table = read_table("doodles")
    counts = Counter(
        noun for part in ("near", "people", "lookalikes") for nouns in table[part].values() for noun in nouns
    )
    assert [noun for noun, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("part", LISTED)
def test_the_shipped_vectors_are_those_of_the_tables_and_the_encoders(part):
    vectors = WordVectors(part, text_encoder())
    assert {*LISTED[part]} - {*FIGURE_CATEGORIES} <= {*vectors.words}, "run: taletorium train mapping"
    word = vectors.words[0]
    assert vectors.of(word) @ vectors.of(word.upper()) > 0.999  # the capitals are unlisted, so are encoded now
