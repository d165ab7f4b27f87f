import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taletorium.mapping.service import MappingService
from taletorium.shared.catalogue import CATEGORIES, PERSON, PLACEHOLDER, UNFIT_CATEGORIES, built_as
from taletorium.shared.clip import text_encoder
from taletorium.shared.errors import Refusal
from taletorium.shared.layout_words import LAYOUT_RELATIONS, LAYOUT_WORDS
from taletorium.shared.serving import Scheduler
from taletorium.v1.mapping_pb2 import MapWordsRequest, Noun

FIT = {*CATEGORIES, PERSON, PLACEHOLDER} - UNFIT_CATEGORIES


def fresh_mapper():
    service = MappingService(Scheduler())
    service.load()

    def map_words(nouns=(), relations=()):
        nouns = [noun if isinstance(noun, Noun) else Noun(kind=noun) for noun in nouns]
        return asyncio.run(service.map_words(MapWordsRequest(nouns=nouns, relations=relations)))

    return map_words


@pytest.fixture(scope="module")
def map_words():
    return fresh_mapper()


def categories(map_words, nouns):
    return {noun: mapped.category for noun, mapped in zip(nouns, map_words(nouns).nouns, strict=True)}


def test_a_category_is_drawn_as_itself_unless_it_is_unfit(map_words):
    found = categories(map_words, CATEGORIES)
    assert found == {name: PLACEHOLDER if name in UNFIT_CATEGORIES else name for name in CATEGORIES}


@pytest.mark.parametrize(
    "expected",
    [
        {"hare": "rabbit", "goose": "duck", "crow": "bird", "boat": "sailboat", "forest": "tree", "hill": "mountain"},
        {"fox": "dog", "unicorn": "horse", "sea witch": PERSON, "postman": PERSON, "teddy bear": "teddy-bear"},
        {"picnic basket": "basket", "banana tree": "tree", "Apples": "apple", "tabel": "table"},
        {"gorilla": "monkey", "kingfisher": "bird", "armchair": "chair", "lorry": "truck", "schooner": "sailboat"},
        dict.fromkeys(["revolver", "whisky", "cigar", "hinge", "zzxq"], PLACEHOLDER),
    ],
    ids=["listed", "figures and people", "compounds and spellings", "by meaning", "unfit or far"],
)
def test_nouns_get_their_doodles(map_words, expected):
    assert categories(map_words, list(expected)) == expected


def test_a_name_does_not_make_an_animal(map_words):
    found = categories(map_words, ["sea lion", "guinea pig", "dandelion", "catapult"])
    assert not {"lion", "pig", "cat"} & set(found.values())


def test_the_sentence_picks_the_sense_but_a_character_stays_itself(map_words):
    game = "He swung his bat at the baseball."
    nouns = [
        Noun(kind="bat", sentence="A little bat hung in the cave."),
        Noun(kind="bat", sentence=game),
        Noun(kind="bat", sentence=game, is_character=True),
    ]
    assert [noun.category for noun in map_words(nouns).nouns] == ["bat", "baseball bat", "bat"]


@pytest.mark.parametrize(
    ("kind", "sentence", "doodle"),
    [
        ("bat", "Tom picked up his bat and whacked the ball over the fence.", "baseball bat"),
        ("bat", "A bat found a ball.", "bat"),
        ("bat", "The bat played with the owl until dawn.", "bat"),
        ("crane", "A tall crane lifted the steel beams onto the new tower.", "bulldozer"),
        ("crane", "The wolf asked a crane to pull the bone from his throat.", "stork"),
        ("bow", "The archer raised her bow and aimed at the apple.", "longbow"),
        ("bow", "The kitten wore a pink bow.", "bowtie"),
        ("bow", "But the bow had floated away.", "bowtie"),
        ("torch", "He had packed the tent, the torch and plenty of marshmallows.", "flashlight"),
        ("torch", "A flaming torch burned on the castle wall.", "campfire"),
        ("lamp", "Aladdin rubbed the lamp.", "magic lamp"),
        ("lamp", "Mum turned off the lamp and said good night.", "floor lamp"),
        ("trunk", "In the attic stood a trunk full of old dresses.", "chest"),
        ("trunk", "The squirrel ran up the trunk.", "tree"),
        ("kid", "A kid who had strayed from the flock was chased by a wolf.", "goat"),
        ("kite", "The kite tugged at its string.", "kite"),
    ],
)
def test_a_noun_is_drawn_in_its_sentences_sense(map_words, kind, sentence, doodle):
    padding = "It was a fine day, and everyone was very pleased about that. " * 40
    for said in (sentence, padding + sentence):
        mapped = map_words([Noun(kind=kind, sentence=said)]).nouns[0]
        assert (built_as(mapped.drawn_as or kind, mapped.category) or mapped.category) == doodle


def test_a_noun_borrows_a_figure_and_not_only_its_category(map_words):
    expected = {"grotto": "cave", "duchess": "queen", "washerwoman": "woman", "fox cub": "fox", "cave": "", "cobra": ""}
    assert dict(zip(expected, (noun.drawn_as for noun in map_words(list(expected)).nouns), strict=True)) == expected


def test_an_animal_with_no_close_kin_is_not_drawn_as_another(map_words):
    assert set(categories(map_words, ["platypus", "armadillo", "aardvark"]).values()) == {PLACEHOLDER}


def test_long_texts_that_differ_only_at_the_end_do_not_tie():
    owl, boat = text_encoder().encode(["very " * 100 + noun for noun in ("old owl", "fast boat")])
    assert owl @ boat < 0.995


def test_nouns_get_layout_words(map_words):
    found = map_words(["owl", "princess", "yacht", "forest", "fox"]).nouns
    assert [noun.layout_word for noun in found] == ["bird", "person", "boat", "tree", "dog"]


def test_relations_get_the_layouts(map_words):
    expected = {
        **{"sit on": "on", "fly over": "above", "hide behind": "behind", "be to the left of": "left of"},
        **{"put on": "wear", "look in": "face", "run away from": "leave", "climb up": "on", "gobble up": "hold"},
        **{"grasp": "hold", "cuddle": "face", "chase": "follow", "": "beside"},
        **{name: name for name in LAYOUT_RELATIONS},
    }
    assert dict(zip(expected, map_words(relations=list(expected)).relations, strict=True)) == expected


def test_an_answer_does_not_depend_on_what_else_is_asked(map_words):
    nouns = ["gazelle", "thimble", "marmot", "carafe", "a very long name for a little thing"]
    together = map_words(nouns).nouns
    other = fresh_mapper()
    assert [other([noun]).nouns[0] for noun in reversed(nouns)] == list(reversed(together))


def test_text_past_clips_context_is_mapped(map_words):
    long = "wibble wobble " * 100
    response = map_words([Noun(kind=long, sentence=long), Noun(kind="bat", sentence=long * 9), long + "owl"], [long])
    assert [noun.category for noun in response.nouns] == [PLACEHOLDER, "bat", "owl"]


@given(st.text(min_size=1, max_size=30).filter(str.strip))
def test_any_text_gets_a_fit_answer(map_words, text):
    response = map_words([text], [text])
    assert response.nouns[0].category in FIT
    assert response.nouns[0].layout_word in LAYOUT_WORDS
    assert response.relations[0] in LAYOUT_RELATIONS


@pytest.mark.parametrize(("nouns", "cause"), [([" "], "no kind"), (["a" * 2001], "limit"), (["owl"] * 501, "limit")])
def test_bad_nouns_are_refused(map_words, nouns, cause):
    with pytest.raises(Refusal, match=cause):
        map_words(nouns)


@pytest.mark.parametrize(
    ("kind", "sentence", "drawn_as"),
    [
        ("carpet", "She bought a flying carpet.", "magic carpet"),
        ("carpet", "She swept the red carpet.", ""),
        ("lamp", "He rubbed the magic lamp.", "magic lamp"),
        ("ship", "Two pirate ships came by.", "pirate ship"),
        ("lion", "By the sea lions roared.", ""),
    ],
)
def test_the_word_before_a_thing_may_name_its_figure(map_words, kind, sentence, drawn_as):
    assert map_words([Noun(kind=kind, sentence=sentence)]).nouns[0].drawn_as == drawn_as


def test_a_giver_does_not_hold_the_gift_or_its_taker(map_words):
    assert set(map_words(relations=["give", "hand", "pass", "lend"]).relations) == {"face"}
