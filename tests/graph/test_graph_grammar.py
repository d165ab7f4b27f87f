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


def test_the_setting_carries_the_sentences_that_set_it():
    tale = Tale()
    tale.read("“Hello,” said Pip. One night he sat in the forest. It began to rain.")
    setting = tale.read("At dawn " + "a very, " * 40 + "very old mouse woke up. She ate a nut.").setting
    assert setting.place_sentence == "One night he sat in the forest."
    assert setting.weather_sentence == "It began to rain."
    assert setting.time_sentence.startswith("At dawn a very") and len(setting.time_sentence) < 100


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        ("That night she could not sleep.", "garden night rain"),
        ("One night she would fly.", "garden morning rain"),
        ("Darkness fell.", "garden night rain"),
        ("Night came. At first light she woke.", "garden morning rain"),
        ("She whizzed down to the village.", "village morning rain"),
        ("She pointed up to the mountain.", "garden morning rain"),
        ("She bounced among the clouds.", "clouds morning rain"),
        ("The storm was over.", "garden morning sun"),
        ("The storm was over the hills.", "garden morning storm"),
        ("The wind died down.", "garden morning sun"),
        ("The wind lifted her hat.", "garden morning wind"),
        ("The sky cleared.", "garden morning sun"),
    ],
)
def test_what_changes_a_setting(text, setting):
    found = last_page(f"One rainy morning a mouse sat in the garden. / {text}").setting
    assert f"{found.place} {found.time} {found.weather}" == setting


def test_a_snowball_brings_snow_unless_the_text_says_otherwise():
    assert last_page("A bear threw a snowball. / He sang.").setting.weather == "snow"
    assert last_page("One sunny day a bear met a snowman.").setting.weather == "sun"
    assert last_page("A snowman sat on the beach.").setting.weather == ""


def test_under_the_sea_is_another_place_than_on_it():
    assert Tale().read("A pirate sailed on the sea.").setting.place == "sea"
    tale = Tale()
    assert tale.read("A crab lived under the sea.").setting.place == "underwater"
    assert tale.read("A fish swam in the sea.").setting.place == "underwater"


@pytest.mark.parametrize(
    ("story", "edge"),
    [
        ("Bramble, a small brown hedgehog, pushed a wheelbarrow.", "hedgehog push wheelbarrow"),
        ("Her friend Otto, the baker, carried a pie.", "baker carry pie"),
        ("The emperor's pet, a fat toad, slept in a teapot.", "toad sleep in teapot"),
        ("Two lambs and three ducklings played near the windmill.", "lamb play near windmill"),
        ("The prince had neither a sword nor a helmet, only a spoon.", "prince have spoon"),
        ("A star shone above the cabin.", "star shine above cabin"),
        ("Hans, however, took the axe.", "boy take axe"),
        ("A poor wood-cutter lived in a hut. He had an axe.", "woodcutter have axe"),
        ("The princess was given a key by a dwarf.", "princess hold key"),
        ("The egg had been stolen by a weasel.", "weasel steal egg"),
        ("The girl ran as fast as a hare to the mill.", "girl run to mill"),
        ("The baby slept like a log in her cradle.", "baby sleep in cradle"),
        ("On the table there was a jug, and under it slept a puppy.", "puppy sleep under jug"),
        ("Out of the hat jumped a rabbit.", "rabbit jump out of hat"),
        ("The cat, the dog and the hen all climbed into the boat.", "hen climb into boat"),
        ("The alien sent a postcard home.", "alien send postcard"),
        ("The mouse ran behind the bread bin.", "mouse run behind bin"),
        ("The dragon tried on some headphones.", "dragon wear headphones"),
        ("The bear wrapped a drum in a towel.", "drum in towel"),
        ("The girl carried a basket of apples.", "apple in basket"),
        ("The girl had a jar with a frog in it.", "frog in jar"),
        ("A bird landed on the roof of the mill.", "bird land on mill"),
        ('"Look at my new boots!" cried the pig.', "pig wear boot"),
    ],
)
def test_the_ways_that_tales_say_things(story, edge):
    assert edge in last_page(story).edges


@pytest.mark.parametrize(
    ("story", "kinds"),
    [
        ('The queen said, "Bring me a cake!"', "queen"),
        ("If only I had a bicycle, thought the frog.", "frog"),
        ("The princess wished on a star for a pony.", "princess star"),
        ("Tom thought that it was an owl, but it never stopped.", "boy"),
        ("The witch wondered if the thief could be invisible.", "witch"),
        ("The dragon leaned on a fence, the way farmers do.", "dragon fence"),
        ("A bear found a bees' nest.", "bear nest"),
        ("A king's son found a ring.", "ring son"),
        ("Without her umbrella, the lady got wet.", "lady"),
        ("The girl pretended that the broom was a horse.", "broom girl"),
        ("The seed grew into a tall sunflower.", "sunflower"),
        ("A boy had a puppy. / The puppy ran away. / The boy looked for the puppy under the bed.", "bed boy"),
    ],
)
def test_what_is_only_talked_of_or_missed_is_not_drawn(story, kinds):
    assert last_page(story).kinds == kinds.split()


def test_neither_denies_both():
    assert not last_page("Neither the cat nor the dog climbed the tree.").edges


def test_a_word_that_only_describes_a_thing_sets_no_time_or_weather():
    setting = last_page("The teacher gave Tom a gold star, a night light and a wind-up key.").setting
    assert (setting.time, setting.weather) == ("", "")
