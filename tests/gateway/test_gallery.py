"""Choosing a cast and a title."""

from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

from processes import PUBLIC, Tale, refused
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import CastMember


def suggest(gateway, **fields):
    return gateway.stub.SuggestCharacter(api.SuggestCharacterRequest(**fields), metadata=PUBLIC)


def test_each_of_24_characters_has_a_trait_and_a_portrait(gateway):
    characters = gateway.stub.ListCharacters(api.ListCharactersRequest(), metadata=PUBLIC).characters
    assert len({character.kind for character in characters}) == 24
    for character in characters:
        assert character.trait
        assert character.portrait.strokes
        assert ElementTree.fromstring(character.portrait_svg).tag.endswith("svg")


def test_chance_picks_a_character_when_a_photo_shows_nobody(gateway):
    photo = BytesIO()
    Image.new("RGB", (300, 200), "white").save(photo, "JPEG")
    by_chance = suggest(gateway, seed=3)
    assert by_chance.character.kind
    assert not by_chance.reason
    assert suggest(gateway, seed=3, photo=photo.getvalue()) == by_chance


@pytest.mark.parametrize("photo", [b"not a picture", b"\x89PNG\r\n\x1a\n\0\0"])
def test_a_broken_photo_is_refused(gateway, photo):
    with refused("INVALID_ARGUMENT", "photo is not a whole"):
        suggest(gateway, photo=photo)


def test_suggested_titles_differ_and_can_be_told(gateway):
    request = api.SuggestTitlesRequest(cast=[CastMember(kind="owl", name="Pip")], count=8, seed=1)
    titles = gateway.stub.SuggestTitles(request, metadata=PUBLIC).titles
    assert len(set(titles)) == 8
    assert not any(mark in title for title in titles for mark in ("Max", "Zoe", "{"))
    assert "Pip" in Tale(gateway, titles[0], [("Pip", "owl")]).advance().text


def test_with_no_seed_the_plot_that_was_just_heard_is_avoided(gateway):
    openings = {Tale(gateway, "The Lost Moon", seed=None).advance().text[:60] for _ in range(3)}
    assert len(openings) == 3
