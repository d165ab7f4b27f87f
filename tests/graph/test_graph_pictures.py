"""What a child would notice in the picture."""

import pytest
from graph_helpers import Tale, last_page

PIP, ADA = ("Pip", "owl", "he"), ("Ada", "fox", "she")


@pytest.mark.parametrize(
    ("story", "kinds"),
    [
        ("The bear yawned and went to bed.", "bear"),
        ("The bear yawned and went to his bed.", "bear bed"),
        ("The mouse used a button for a table.", "button mouse"),
        ("A stag came to a pool. The antlers were heavy.", "pool stag"),
        ("A goat had two horns.", "goat"),
        ("A goat blew a horn.", "goat horn"),
        ("A fox lied to his neighbours and pleased his admirers.", "fox"),
        ("A fox sat down. A stranger came by.", "fox stranger"),
        ('"The butcher is cruel," said the sheep.', "sheep"),
        ('Tom grew a pumpkin. / "What a pumpkin!" said Tom.', "boy pumpkin"),
        ("Splash! Water slopped from the bucket.", "bucket"),
        ("A dog came to a stream. He drank from the river.", "dog stream"),
        ("The wizard changed into a clean shirt.", "shirt wizard"),
        ("A boy ran to his mother, the queen.", "boy mother"),
        ('An abbot met a goat. "Welcome, Lord Abbot," said the goat.', "abbot goat"),
        ("A frog called to her mother.", "frog frog"),
        ("A girl had a loaf of bread. She cut the loaf.", "bread girl"),
    ],
)
def test_idioms_parts_vague_people_and_doubles_are_not_drawn(story, kinds):
    assert last_page(story).kinds == kinds.split()


@pytest.mark.parametrize(
    ("story", "edge"),
    [
        ("The pig stubbed his toe on the pump.", "pig by pump"),
        ("The wolf knocked on the door.", "wolf by door"),
        ("The mouse switched on the lamp.", "mouse by lamp"),
        ("The hunter came upon a bear.", "hunter by bear"),
        ("The knight shone a lamp onto the dragon's nose.", "knight by dragon"),
        ("The cat dozed in the sun.", "cat under sun"),
        ("The girl read a book on a bench.", "girl read on bench"),
        ("The mouse hid in a teapot.", "mouse hide in teapot"),
        ("The boy put the cat on the drum.", "cat on drum"),
        ("There was a house. A cat sat on the roof.", "cat sit on house"),
    ],
)
def test_a_character_is_on_or_in_only_what_bears_it(story, edge):
    assert edge in last_page(story).edges


@pytest.mark.parametrize(
    "loss",
    ["Pip lost the bucket.", "Pip could not find the bucket.", "The bucket was gone!", "The bucket was missing."],
)
def test_a_lost_thing_is_not_drawn_until_it_is_found(loss):
    tale = Tale(PIP)
    bucket = tale.read("Pip carried a bucket.")["bucket"]
    assert tale.read(loss).kinds == ["owl"]
    assert tale.read("Pip looked for the bucket. It was not there.").kinds == ["owl"]
    assert tale.read("At last Pip found the bucket.")["bucket"].id == bucket.id


def test_nobody_hides_a_drawing_or_whoever_has_lost_their_way():
    assert "d1" in Tale(PIP).read("Pip lost the kite.", drawn={"d1": "kite"}).ids
    assert last_page("A lamb was lost in the forest.").kinds == ["forest", "lamb"]


def test_a_main_character_stays_until_someone_goes_somewhere():
    tale = Tale(PIP, ADA)
    tale.read("Pip and Ada met a snail in the meadow.")
    assert tale.read("Pip sang.").kinds == ["fox", "owl"]
    tale.read("Ada ran home.")
    assert tale.read("Pip sang.").kinds == ["owl"]


def test_a_pronoun_does_not_recolour_what_is_settled():
    tale = Tale()
    assert tale.read("There was a bed. It was blue.")["bed"].color == "blue"
    assert tale.read("Tom sat on the bed. It was dry and black.")["bed"].color == "blue"
    assert tale.read("The bed was red now.")["bed"].color == "red"


def test_things_have_their_usual_colour_and_a_set_has_one():
    page = Tale().read("There was a pizza on the hay, and three buttons.")
    assert (page["pizza"].color, page["hay"].color) == ("orange", "yellow")
    assert len({node.color for node in page.nodes if node.kind == "button"}) == 1


@pytest.mark.parametrize(
    ("story", "time"),
    [
        ("Every night a mouse danced.", "night"),
        ("A wolf looked at the moon.", "night"),
        ("One morning a mouse woke. She danced every night.", "morning"),
    ],
)
def test_a_habit_or_the_moon_gives_the_time_when_nothing_else_does(story, time):
    assert last_page(story).setting.time == time


def test_the_sun_does_not_stay_for_the_night():
    assert last_page("The sun shone on a hen. / That night the hen slept.").kinds == ["hen"]


@pytest.mark.parametrize(
    ("name", "kind"),
    [("Alice", "girl"), ("Margaret", "girl"), ("Florentina", "girl"), ("Luca", "boy"), ("Edward", "boy")],
)
def test_a_name_alone_is_drawn_as_a_girl_or_a_boy(name, kind):
    assert last_page(f"{name} sang.").kinds == [kind]


def test_those_who_are_left_behind_see_the_other_go():
    tale = Tale()
    tale.read("A fox and a hen sat in the kitchen.")
    assert tale.read("The fox left the room.").kinds == ["fox", "hen"]
    assert tale.read("Time passed.").kinds == ["hen"]


def test_a_seat_does_not_outlast_the_story_of_it():
    tale = Tale(PIP, ADA)
    tale.read("Ada put a drum in a box. Pip sat in a puddle.")
    assert "box" not in tale.read("Ada banged the drum.").kinds
    tale.read("Pip sang. Ada sang. Pip laughed. Ada laughed. Pip yawned. Ada yawned.")
    assert tale.read("Pip smiled.").kinds == ["fox", "owl"]


def test_nobody_on_the_moon_stands_beside_it():
    assert last_page("A mouse flew to the moon.").kinds == ["moon", "mouse"]
    assert last_page("A mouse flew to the moon. / She found a spoon on the moon.").kinds == ["mouse", "spoon"]
    assert last_page("Tom stood on a hill. / A cloud settled in front of the moon.").setting.place == "hill"


def test_a_crowded_page_keeps_what_someone_is_in():
    crowd = "A cat had a drum, a dog had a ball, a hen had a hat, a pig had a cake and a goat had a kite."
    assert "rabbit sail in boat" in last_page(f"{crowd} A rabbit sailed in a boat.").edges


@pytest.mark.parametrize(
    "loss",
    ["The moon was not there.", "The moon had vanished.", "There was no sign of the moon.", "Pip had lost the moon."],
)
def test_even_the_moon_can_be_lost(loss):
    tale = Tale(PIP)
    moon = tale.read("Pip looked at the moon.")["moon"]
    assert tale.read(loss).kinds == ["owl"]
    assert tale.read("Without the moon, it was very dark. Pip looked for the moon.").kinds == ["owl"]
    assert tale.read("Pip found the moon behind a cloud.")["moon"].id == moon.id
