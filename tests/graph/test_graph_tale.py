import pytest
from graph_helpers import Tale, last_page

from taletorium.graph.memory import ENTITIES_KEPT

PIP, DRAGON = ("Pip", "owl", "he"), ("", "dragon", "she")


@pytest.mark.parametrize(
    ("name", "kind"),
    [("Zoë", "squirrel"), ("Łucja", "teddy bear"), ("Mary Jane", "snorfle"), ("小明", "fly"), ("Will", "T-Rex")],
)
def test_the_cast_is_known_by_name_and_by_kind(name, kind):
    tale = Tale((name, kind, "she"))
    first = tale.read(f"🌟 {name} the {kind} will sit on a bench. She is sleepy.")
    assert first.mentions(name) == [f"{name} the {kind}", "She"]
    assert first.response.stage[0].is_cast
    assert tale.read(f"The {kind} found a hat.").ids[0] == tale.read(f"{name} sang.").ids[0] == first[name].id


def test_a_nameless_cast_member_enters_with_an_article():
    tale = Tale(PIP, DRAGON)
    page = tale.read("Pip met a shy dragon. She gave him a cake.")
    assert [staged.is_cast for staged in page.response.stage] == [True, True, False]
    assert (page.mentions("dragon"), page.mentions("Pip")) == (["a shy dragon", "She"], ["Pip", "him"])
    assert tale.read("The dragon hugged another dragon.").kinds.count("dragon") == 2


def test_the_stage_keeps_what_is_held_or_sat_on_and_the_scenery():
    tale = Tale(PIP, DRAGON)
    tale.read("In the meadow, Pip sat on a bench by a tree and held a lamp. The dragon kicked a ball.")
    page = tale.read("Pip yawned.")
    assert page.kinds == ["bench", "dragon", "lamp", "owl", "tree"]
    assert page.edges == {"owl sit on bench", "owl hold lamp"}
    assert tale.read("The hours went by.").ids == page.ids
    assert tale.read("Pip flew to the beach.").kinds == ["beach", "lamp", "owl"]
    tale.read("He dropped the lamp.")
    assert tale.read("Pip slept.").kinds == ["beach", "owl"]


def test_a_look_changes_only_when_the_text_says_so():
    tale = Tale(seed=3)
    first = tale.read("A frog and a hare watched the moon from a scooter.")
    assert [first[kind].color for kind in ("frog", "hare", "moon")] == ["green", "brown", "yellow"]
    tale.seed = 4
    second = tale.read("The frog turned pink. The hare pushed the scooter.")
    assert second["scooter"].color_hex == first["scooter"].color_hex
    assert (second["frog"].id, second["frog"].color) == (first["frog"].id, "pink")


def test_the_seed_chooses_a_colour_where_none_is_usual():
    assert len({Tale(seed=seed).read("A scooter.")["scooter"].color for seed in range(8)}) > 2


def test_turning_into_makes_a_new_node_that_keeps_the_name():
    tale = Tale(("Finn", "prince", "he"))
    prince = tale.read("Finn sat down.")["Finn"]
    page = tale.read("A witch turned him into a frog.")
    assert page.kinds == ["frog", "witch"]
    assert (page["Finn"].kind, page["Finn"].turned_from) == ("frog", prince.id)
    assert tale.read("Finn croaked.").ids == [page["Finn"].id]
    back = tale.read("He turned back into a prince.")["Finn"]
    assert (back.id, back.color) == (prince.id, prince.color)


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("sailboat", "a boat"),
        ("canoe", "a boat"),
        ("hot air balloon", "a balloon"),
        ("teddy-bear", "a teddy bear"),
        ("The Eiffel Tower", "the Eiffel Tower"),
        ("grapes", "some grapes"),
        ("squiggle", "a squiggle"),
        ("blorp", "a blorp"),
    ],
)
def test_a_mention_of_a_drawing_is_that_drawing(kind, words):
    tale = Tale(PIP)
    tale.read("Pip sang.")
    assert tale.read(f"Pip saw {words}.", drawn={"d7": kind}).ids == ["n1", "d7"]
    assert tale.read("Pip slept.").ids[0] == "n1"
    assert tale.read(f"Pip looked at {words}.").ids == ["n1", "d7"]


def test_a_drawing_takes_the_place_of_the_tales_own_thing():
    tale = Tale(PIP)
    tale.read("Pip sat in a boat.")
    assert tale.read("Pip patted the boat.", drawn={"d1": "sailboat"}).ids == ["n1", "d1"]


def test_a_drawing_does_not_take_the_place_of_a_cast_member_that_it_resembles():
    page = Tale(("", "bear", "he")).read("The bear hugged a teddy bear.", drawn={"d1": "teddy-bear"})
    assert page.edges == {"bear hug teddy bear"}


def test_whoever_is_rubbed_out_stays_off_the_page_that_says_goodbye():
    tale = Tale(PIP, DRAGON)
    dragon = tale.read("Pip and the dragon sat in a boat by a tree.", drawn={"d1": "sailboat"})["dragon"]
    goodbye = tale.read("The dragon waved, and she sailed off in a boat. Pip was sad.", removed=[dragon.id, "d1"])
    assert goodbye.kinds == ["owl", "tree"]
    assert tale.read("Pip wrote to the dragon, because she was far away.").kinds == ["owl", "tree"]
    back = tale.read("Then the dragon came back in a boat.")
    assert back["dragon"].id == dragon.id
    assert back["boat"].id != "d1"


def test_what_is_rubbed_out_is_not_carried_over():
    tale = Tale(PIP)
    tree = tale.read("Pip sat in a tree.")["tree"]
    assert tale.read("Time passed.", removed=[tree.id]).kinds == tale.read("Time passed.").kinds == ["owl"]


def test_a_crowded_page_is_cut_to_twelve_with_the_cast_first():
    animals = "cat dog hen pig cow goat duck frog fox bear lion mouse rat crab".split()
    page = Tale(PIP).read(" ".join(f"A {animal} came." for animal in animals) + " Pip came last.")
    assert len(page.nodes) == 12
    assert page.nodes[0].name == "Pip"


def test_the_memory_is_bounded_and_ids_are_never_reused():
    tale = Tale(PIP)
    hero = tale.read("Pip woke.").ids
    ids = [id for _ in range(20) for id in tale.read("Seven ducks swam by.").ids if id not in hero]
    assert len(set(ids)) == len(ids) == 140
    assert len(tale.memory.entities) == ENTITIES_KEPT
    assert tale.read("Pip slept.").ids == hero


def test_one_of_a_group_is_picked_out():
    page = last_page("A king had three sons. / The youngest found a key.")
    assert (page["son"].id, page.edges) == ("n4", {"son find key"})


def test_the_page_does_not_follow_whoever_is_rubbed_out():
    tale = Tale(PIP, DRAGON)
    dragon = tale.read("Pip and the dragon played in the park.")["dragon"]
    page = tale.read("The dragon took her bag and flew home to the castle. Pip waved.", removed=[dragon.id])
    assert (page.kinds, page.setting.place) == (["owl"], "park")


def test_a_second_dragon_does_not_push_out_the_casts():
    tale = Tale(DRAGON)
    tale.read("A dragon woke.")
    assert tale.read("The dragon met another dragon.", drawn={"d1": "dragon"}).ids == ["n1", "d1"]


@pytest.mark.parametrize("who", [("Ada", "fox", "she"), DRAGON])
@pytest.mark.parametrize(
    "goodbye",
    [
        "Rub, rub, rub! With a wave goodbye, {} went right out of the story.",
        "Just then, {} took a bow, waved goodbye and left the story.",
    ],
)
def test_a_goodbye_draws_nothing_and_a_welcome_brings_them_back(who, goodbye):
    tale, called = Tale(PIP, who), who[0] or f"the {who[1]}"
    leaver = tale.read(f"Pip and {called} sang.")[who[1]]
    assert tale.read(goodbye.format(called), removed=[leaver.id]).kinds == ["owl"]
    assert leaver.id in tale.read(f"And look who was back! It was {called}, with a great big smile.").ids
