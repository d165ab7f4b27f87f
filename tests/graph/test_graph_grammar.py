import pytest
from graph_helpers import Tale, last_page


@pytest.mark.parametrize(
    ("story", "kinds"),
    [
        ("One morning a badger had a wonderful idea.", "badger"),
        ("The baby waved her hands and gave a squeak.", "baby"),
        ("The elephant was as big as a house.", "elephant"),
        ("Like a ghost, the cat slipped past the gate.", "cat gate"),
        ("The pig has no hat but he has a scarf.", "pig scarf"),
        ("The owl, not the hawk, caught the mouse.", "mouse owl"),
        ("The knight wished for a horse.", "knight"),
        ("The girl dreamed that a whale flew over a barn.", "girl"),
        ("The fox could not reach the grapes.", "fox grape"),
        ("If a wolf came, the shepherd would run.", "shepherd"),
        ("Four ducks followed a tractor.", "duck duck duck duck tractor"),
        ("A flock of geese flew above the church.", "church goose goose"),
        ("The mouse nibbled a slice of cake.", "cake mouse"),
        ("The little bear had a spoon and the big bear had a bowl.", "bear bear bowl spoon"),
        ("A black spider and a green one sat on a web.", "spider spider web"),
        ("Max is a dog. He has a bone.", "bone dog"),
        ("Bang! The door shut behind the wizard.", "door wizard"),
        ("A very young Fox met a Lion.", "fox lion"),
        ("THE HEN STOOD ON A BOX.", "box hen"),
        ("The farmer turned into the barn.", "barn farmer"),
        ("She climbed a ladder.", "girl ladder"),
    ],
)
def test_only_what_is_there_is_drawn(story, kinds):
    assert last_page(story).kinds == kinds.split()


@pytest.mark.parametrize(
    ("story", "edges"),
    [
        ("A badger and a mole sat on a log.", "badger sit on log, mole sit on log"),
        (
            "The knight, the dragon and the princess had a cake.",
            "knight have cake, dragon have cake, princess have cake",
        ),
        ("The cake was eaten by a greedy goat.", "goat eat cake"),
        ("The wizard, who wore a purple hat, stood behind a tree.", "wizard wear hat, wizard stand behind tree"),
        ("The snail that the girl had found crawled onto a leaf.", "girl find snail, snail crawl onto leaf"),
        ("The cat is on the left of the dog.", "cat left of dog"),
        ("On top of the hill stood a tiny red house.", "house stand on hill"),
        ("The baker put a pie on the table.", "baker put pie, pie on table"),
        ("The queen gave a ring to the frog.", "queen give ring, queen give to frog, frog hold ring"),
        ("The bear and the fox looked at each other.", "bear look at fox"),
        ("The monkey is riding on the elephant's back.", "monkey ride on elephant"),
        ("The giant's boots were enormous.", "giant wear boot"),
        ("The king put on his crown.", "king wear crown"),
        ("The cat sat on the chair. Then she jumped onto the table.", "cat jump onto table"),
        ("The dog fownd a ball. The cat did not sit on the chair.", "dog fownd ball"),
    ],
)
def test_edges_follow_the_grammar(story, edges):
    assert last_page(story).edges == set(edges.split(", "))


@pytest.mark.parametrize(
    ("story", "edge"),
    [
        ("A queen lived in a tower. / A dragon flew by. / A boy sang. / She waved a flag.", "queen wave flag"),
        ("An old man had a donkey. / The animal carried a sack.", "donkey carry sack"),
        ("A miller had a daughter. / Her father rode a horse.", "miller ride horse"),
        ("The fox met a crow. He chased him.", "fox chase crow"),
        ("A mouse ran up the clock. The cat chased it.", "cat chase mouse"),
        ("A goat and a hen met. / They climbed a hill.", "hen climb hill"),
        ('"Where is my hat?" asked the king. "I have it," said the monkey.', "monkey have hat"),
        ("‘I have a drum,’ said the hare to the mole.", "hare have drum"),
        ("Once there was a dragon called Ember. / A cat sang. / Ember held an egg.", "dragon hold egg"),
        ('The hare said to the mole, "Good day. / I have a drum." The mole smiled.', "hare have drum"),
        ("As he walked, the wolf carried a basket.", "wolf carry basket"),
    ],
)
def test_pronouns_and_other_words_find_their_node(story, edge):
    assert edge in last_page(story).edges


def test_colour_size_and_weight_come_from_the_text():
    page = Tale().read("A tiny blue owl saw a huge, fat pig. Sam painted his bicycle green.")
    sizes = {staged.node.kind: staged.size for staged in page.response.stage}
    assert (page["owl"].color, page["bicycle"].color) == ("blue", "green")
    assert sizes["owl"] < sizes["bicycle"] == 1 < sizes["pig"]
    assert page["pig"].weight > page["owl"].weight == 1


def test_the_setting_lasts_until_the_text_changes_it():
    tale = Tale()
    tale.read("One night a mouse sat in the forest. It began to rain.")
    setting = tale.read("The mouse wanted to go to the beach.").setting
    assert (setting.place, setting.time, setting.weather) == ("forest", "night", "rain")
    setting = tale.read("In the morning the rain stopped, and the mouse ran to the seaside.").setting
    assert (setting.place, setting.time, setting.weather) == ("beach", "morning", "sun")


def test_under_the_sea_is_another_place_than_on_it():
    assert Tale().read("A pirate sailed on the sea.").setting.place == "sea"
    tale = Tale()
    assert tale.read("A crab lived under the sea.").setting.place == "underwater"
    assert tale.read("A fish swam in the sea.").setting.place == "underwater"
