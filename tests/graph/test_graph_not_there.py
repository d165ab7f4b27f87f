"""Words that look like something to draw, or like the page's place, and are not."""

import pytest
from graph_helpers import Tale, last_page

from taletorium.story.asides import cameos

MAX = ("Max", "hedgehog", "he")


def test_no_cameo_stages_a_second_of_what_the_child_drew():
    for kind, lines in cameos().items():
        page = Tale(MAX).read(lines["any"], drawn={"d1": kind})
        assert [node.id for node in page.nodes if node.kind == kind and node.name != "Max"] in (["d1"], []), kind


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("sailboat", "A little sailboat came bobbing by. It dipped its white sail to say hello to Max."),
        ("sailboat", "Max saw a toy sailboat. He wrote on the sail and pushed the boat."),
        ("boat", "Max saw a toy sailboat. He pushed the boat, and the sailboat spun."),
        ("boat", "Max paddled a canoe."),
        ("castle", "A castle winked its window at Max."),
        ("kite", "Max tugged the kite's string."),
    ],
)
def test_a_drawing_has_its_parts_and_its_sort_already(kind, text):
    assert Tale(MAX).read(text, drawn={"d1": kind}).ids == ["n1", "d1"]


@pytest.mark.parametrize(
    ("kind", "text", "other"),
    [
        ("house", "Max saw a lighthouse.", "lighthouse"),
        ("boat", "Max rowed a boat past a canoe.", "canoe"),
        ("teapot", "A teapot dropped its lid.", "lid"),
        ("snowman", "A snowman raised its hat.", "hat"),
    ],
)
def test_another_thing_is_not_taken_for_the_drawing(kind, text, other):
    assert other in Tale(MAX).read(text, drawn={"d1": kind}).kinds


@pytest.mark.parametrize(
    "title", ["The Dragon in the Forest", "the sleepy dragon", "Where Is Tom's Cat?", "Max at Sea"]
)
@pytest.mark.parametrize(
    "text",
    [
        'Max had made up a song called "{}".',
        'Max smiled. "{}" needed a better ending.',
        "Max sang “{}” once more.",
        'Max laughed, and said that "{}" was the best play ever.',
        'After an hour of "{}", Max had not moved.',
    ],
)
def test_a_title_brings_nobody_and_goes_nowhere(title, text):
    page = Tale(MAX).read(text.format(title))
    assert (page.kinds, page.setting.place) == (["hedgehog"], "")


@pytest.mark.parametrize("title", ['"The Lost Cat."', "'The Lost Cat'.", "All About Cats."])
def test_the_page_goes_on_after_a_title(title):
    page = last_page(f"A hen wrote a book called {title} A frog sat on a log.")
    assert (page.kinds, "frog sit on log" in page.edges) == (["book", "frog", "hen", "log"], True)


@pytest.mark.parametrize("text", ['A hen said "I have a hat".', '"I Have A Hat!" the hen cried.'])
def test_speech_is_not_a_title(text):
    assert "I" in last_page(text).mentions("hen")


@pytest.mark.parametrize("before", ["", "Max sat in the kitchen."])
@pytest.mark.parametrize(
    "text",
    [
        "There was nowhere to park!",
        "Max could park anywhere.",
        "Max went to shop for buns.",
        "Max had a map of the island.",
        "Max asked about the castle.",
        "Max knew the way to the market.",
        "Max knew that bears lived in the forest.",
        "Max was going to sail to the island.",
        "The sea was far away.",
        "Max put a sausage on a mountain of mash.",
    ],
)
def test_a_verb_or_a_place_that_is_only_spoken_of_is_not_the_setting(before, text):
    assert Tale(MAX).read(f"{before} {text}").setting.place == ("kitchen" if before else "")


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("Max went to school.", "school"),
        ("Max ran all the way to the park.", "park"),
        ("Max asked at the shop.", "shop"),
    ],
)
def test_a_place_that_is_reached_is_the_setting(text, place):
    assert Tale(MAX).read(f"Max sat in the kitchen. {text}").setting.place == place


@pytest.mark.parametrize(
    "text",
    ["The back only said hello.", "The front said hello.", "The last page said goodbye.", "Max grabbed the edge."],
)
def test_a_side_is_not_a_thing(text):
    assert Tale(MAX).read(f"Max had a map. {text}").kinds == ["hedgehog", "map"]


def test_an_earlier_deed_sets_the_place_unless_it_was_left_behind():
    tale = Tale(MAX)
    assert tale.read("Max had built a swing under the sea.").setting.place == "underwater"
    assert tale.read("He had left his hat in the park.").setting.place == "underwater"


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("Max made a sign that said NO DOGS OR CATS.", ["sign"]),
        ("Max left a note: GONE TO FIND A SHELF.", ["note"]),
        ("Max saw a VERY BIG DOG.", ["dog"]),
        ("Max sat down. Rumble, rumble, whistle, went the wall.", ["wall"]),
        ("Max chose a biscuit, just a small one.", ["biscuit"]),
        ("Max looked in the baker's window.", ["window"]),
        ("Max sat down. The secret fizzed about inside him like lemonade.", []),
        ("Max sat on the giant's foot.", ["giant"]),
    ],
)
def test_lettering_noises_and_absent_owners_are_not_drawn(text, things):
    assert Tale(MAX).read(text).kinds == sorted(["hedgehog", *things])
