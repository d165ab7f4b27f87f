from itertools import combinations

import pytest
from layout_pages import arrange, centre, covered, height, hero, on_stage, thing

from taletorium.layout.geometry import miss
from taletorium.v1.page_pb2 import Stroke

SEEDS = pytest.mark.parametrize("seed", range(3))


@SEEDS
def test_things_stand_on_the_ground_and_the_sky_holds_its_own(seed):
    page = arrange([hero("owl"), *map(thing, ["house", "apple", "sun", "cloud", "star"])], seed=seed)
    assert all(page[name].box.y1 > 0.6 for name in ["owl", "house", "apple"])
    assert all(page[name].box.y1 < 0.5 for name in ["sun", "cloud", "star"])
    assert list(page).index("house") < list(page).index("owl")


@SEEDS
def test_a_page_without_edges_is_spread_out(seed):
    page = arrange([hero("owl"), hero("dog"), hero("person"), *map(thing, ["apple", "cake"])], seed=seed)
    assert max(covered(a.box, b.box) for a, b in combinations(page.values(), 2)) < 0.05
    assert min(p.box.x0 for p in page.values()) < 0.2 < 0.8 < max(p.box.x1 for p in page.values())


def test_the_cast_is_large_and_a_mouse_is_smaller_than_an_elephant():
    assert 0.3 <= height(arrange([hero("owl")])["owl"]) <= 0.42
    page = arrange([thing("mouse", is_character=True), thing("elephant", is_character=True)])
    assert 0.1 < height(page["mouse"]) < 0.6 * height(page["elephant"])


@SEEDS
def test_those_who_meet_face_each_other(seed):
    page = arrange([hero("dog"), hero("horse")], ("dog", "face", "horse"), seed=seed)
    assert [p.flipped for p in sorted(page.values(), key=centre)] == [False, True]


@SEEDS
def test_a_chaser_is_behind_the_one_who_runs(seed):
    page = arrange([hero("dog"), hero("cat")], ("dog", "follow", "cat"), seed=seed)
    assert page["dog"].flipped == page["cat"].flipped == (centre(page["cat"]) < centre(page["dog"]))


@pytest.mark.parametrize(
    ("relation", "support"), [("on", "bench"), ("ride", "horse"), ("above", "castle"), ("in", "tree"), ("on", "moon")]
)
def test_a_rider_is_over_its_support(relation, support):
    page = arrange([hero("owl"), thing(support)], ("owl", relation, support))
    (x, y), under = centre(page["owl"]), page[support]
    assert under.box.x0 < x < under.box.x1
    assert y < centre(under)[1]


@SEEDS
def test_left_and_right_hold(seed):
    items = [hero("owl"), thing("cake"), thing("house")]
    page = arrange(items, ("owl", "left of", "cake"), ("house", "right of", "cake"), seed=seed)
    assert centre(page["owl"])[0] < centre(page["cake"])[0] < centre(page["house"])[0]


def test_what_is_held_is_at_the_hand_and_what_is_worn_on_the_head():
    page = arrange([hero("person"), thing("key"), thing("hat")], ("person", "hold", "key"), ("person", "wear", "hat"))
    person, key, hat = page["person"], page["key"], page["hat"]
    assert covered(person.box, key.box) > 0
    assert key.box.y0 > person.box.y0 + height(person) / 3
    assert (centre(key) < centre(person)) == person.flipped
    assert hat.box.y0 < person.box.y0 < hat.box.y1 < person.box.y0 + height(person) / 4


def test_nobody_carries_a_castle():
    page = arrange([hero("person"), thing("castle")], ("person", "hold", "castle"))
    assert height(page["castle"]) > height(page["person"])


def test_a_boat_is_on_the_water():
    page = arrange([thing("sailboat"), thing("pond")])
    boat, pond = page["sailboat"], page["pond"].box
    assert 0.6 < pond.y0 < boat.box.y1 < pond.y1
    assert pond.x0 < centre(boat)[0] < pond.x1


def test_one_who_is_behind_is_drawn_first():
    assert list(arrange([thing("tree"), hero("dog")], ("dog", "behind", "tree"))) == ["dog", "tree"]


@SEEDS
def test_nobody_moves_without_cause(seed):
    items = [hero("owl"), hero("dog"), *map(thing, ["hat", "tree", "moon"])]
    edges = [("owl", "in", "tree"), ("dog", "wear", "hat"), ("dog", "face", "owl")]
    first = arrange(items, *edges, seed=seed)
    assert arrange(on_stage(items, first, may_settle=True), *edges, seed=9) == first
    assert arrange(on_stage(items, first, may_settle=True), seed=9) == first
    with_cake = arrange([*on_stage(items, first), thing("cake")], *edges)
    assert all(with_cake[name].box == first[name].box for name in first)


def test_a_hat_goes_along_with_its_wearer():
    items = [hero("owl"), thing("hat"), thing("bench")]
    first = arrange(items, ("owl", "wear", "hat"))
    second = arrange(on_stage(items, first), ("owl", "on", "bench"))
    assert second["owl"].box != first["owl"].box
    assert second["hat"].box.y0 < second["owl"].box.y0 < second["hat"].box.y1


def test_the_first_in_the_pond_moves_along_for_the_second():
    items = [hero("duck"), thing("pond")]
    first = arrange(items, ("duck", "in", "pond"))
    second = arrange([*on_stage(items, first), hero("swan")], ("swan", "in", "pond"))
    assert covered(second["duck"].box, second["swan"].box) < 0.2


def test_what_loses_its_support_comes_down_but_a_childs_drawing_stays():
    sky = (0.1, 0.1, 0.25, 0.3)
    assert arrange([thing("apple", sky, may_settle=True)])["apple"].box.y1 > 0.6
    assert arrange([thing("apple", sky)])["apple"].box == thing("apple", sky).box


def test_a_pinned_item_stays_exactly_and_others_come_to_it():
    pinned = thing("bench", (0.612345, 0.7, 0.95, 0.9), pinned=True, flipped=True)
    page = arrange([hero("owl"), pinned, thing("tree")], ("owl", "on", "bench"), ("bench", "in", "tree"))
    assert (page["bench"].box, page["bench"].flipped) == (pinned.box, True)
    assert 0.62 < centre(page["owl"])[0] < 0.95


def test_a_full_stage_leaves_every_doodle_showing():
    names = ["apple", "dog", "cake", "cat", "star", "flower", "tree"]
    page = arrange([thing(f"{name}{number}") for name in names for number in range(6)])
    assert max(covered(a.box, b.box) for a, b in combinations(page.values(), 2) if "tree" not in a.id + b.id) < 0.4


@pytest.mark.parametrize("support", [thing("key"), thing("hinge", category="placeholder", size=2)])
def test_one_who_sits_on_something_small_does_not_shrink_to_fit_it(support):
    page = arrange([hero("person"), support], ("person", "on", support.id))
    assert page[support.id].box.y0 < page["person"].box.y1 < page[support.id].box.y1
    assert height(page["person"]) > 0.35


def test_an_ant_may_stand_on_an_apple():
    page = arrange([thing("ant", is_character=True), thing("apple")], ("ant", "on", "apple"))
    assert page["ant"].box.y1 < centre(page["apple"])[1]


@SEEDS
@pytest.mark.parametrize("left", [["owl", "dog"], ["owl", "dog", "pond"]])
def test_a_hero_grows_again_when_the_boat_has_gone(seed, left):
    items = [hero("owl"), hero("dog"), thing("sailboat"), thing("pond")]
    first = arrange(items, ("owl", "in", "sailboat"), seed=seed)
    second = arrange(on_stage([item for item in items if item.id in left], first, may_settle=True))
    assert height(first["owl"]) < 0.3 < 0.35 < height(second["owl"])


def test_the_view_turns_to_those_who_are_left_unless_a_child_drew_there():
    owl, dog = hero("owl", (0.04, 0.5, 0.2475, 0.895), may_settle=True), hero("dog", (0.25, 0.6, 0.565, 0.9))
    assert arrange([owl, dog])["owl"].box == owl.box
    dog.may_settle = True
    page = arrange([owl, dog])
    assert page["owl"].box.x0 == pytest.approx(1 - page["dog"].box.x1, abs=0.01)


def test_a_fables_small_hero_is_drawn_large():
    assert height(arrange([thing("mouse", is_character=True), thing("house")])["mouse"]) > 0.3


def test_two_on_a_hill_stand_on_its_slopes():
    peak = Stroke(x=[0, 128, 255], y=[255, 0, 255])
    items = [hero("owl"), hero("person"), thing("hill", category="mountain", aspect=2.4, strokes=[peak])]
    page = arrange(items, ("owl", "on", "hill"), ("person", "on", "hill"))
    assert all(page[name].box.y1 > centre(page["hill"])[1] for name in ("owl", "person"))


def holds(page, subject, relation, target):
    a, b = ((box.x0 * 4 / 3, box.y0, box.x1 * 4 / 3, box.y1) for box in (page[subject].box, page[target].box))
    return miss(a, relation, b) == 0


@SEEDS
@pytest.mark.parametrize(
    "edges",
    [
        [("cake", "on", "table"), ("cake", "in", "basket"), ("dog", "under", "table")],
        [("cloud", "above", "dog"), ("cloud", "above", "horse"), ("horse", "left of", "dog")],
        [("tree", "behind", "dog"), ("house", "behind", "tree"), ("cake", "in front of", "dog")],
        [(f"duck{number}", "on", "bridge") for number in range(6)],
    ],
    ids=["two supports", "one over two", "three deep", "a crowd on one thing"],
)
def test_relations_that_ask_much_of_each_other_all_hold(edges, seed):
    page = arrange([thing(name) for name in sorted({end for a, _, b in edges for end in (a, b)})], *edges, seed=seed)
    assert [edge for edge in edges if not holds(page, *edge)] == []


def test_of_contradictory_edges_one_holds_and_nobody_is_hidden():
    edges = [("owl", "left of", "dog"), ("dog", "left of", "owl")]
    page = arrange([hero("owl"), hero("dog")], *edges)
    assert any(holds(page, *edge) for edge in edges)
    assert covered(page["owl"].box, page["dog"].box) == 0


@SEEDS
def test_a_full_cast_shares_one_row_and_one_scale(seed):
    page = arrange([hero(f"person{number}") for number in range(5)], seed=seed).values()
    assert min(p.box.y1 for p in page) > 0.82
    assert min(map(height, page)) > 0.8 * max(map(height, page))


def test_a_hat_sits_on_the_head_that_the_strokes_show():
    body = Stroke(x=[0, 0, 150, 160, 255, 255, 0], y=[255, 150, 150, 0, 0, 255, 255])
    horse = hero("horse", strokes=[body, Stroke(x=[200, 220], y=[40, 60], feature="eye")])
    page = arrange([horse, thing("hat"), thing("cat")], ("horse", "wear", "hat"), ("cat", "ride", "horse"))
    assert (centre(page["hat"]) < centre(page["horse"])) == page["horse"].flipped
    assert page["hat"].box.y1 < page["horse"].box.y0 + height(page["horse"]) / 4
    assert page["cat"].box.y1 > centre(page["horse"])[1]


def test_nobody_stands_on_the_moon_in_the_sky_of_the_moon():
    page = arrange([hero("owl"), thing("moon")], ("owl", "on", "moon"), place="moon")
    assert page["owl"].box.y1 > 0.8


def test_a_window_goes_on_its_house():
    page = arrange([hero("owl"), thing("window"), thing("house")])
    assert covered(page["window"].box, page["house"].box) == pytest.approx(1)


def test_a_character_steps_aside_from_a_drawing_that_it_would_hide():
    first = arrange([hero("owl")])
    box = first["owl"].box
    drawing = thing("cake", (box.x0, box.y0 + 0.05, box.x1, box.y1 - 0.05), pinned=True)
    page = arrange([*on_stage([hero("owl")], first, may_settle=True), drawing], ("cake", "beside", "owl"))
    assert covered(page["owl"].box, page["cake"].box) < 0.1


@pytest.mark.parametrize(("word", "top", "edge"), [("hat", -0.08, "wear"), ("sailboat", 0.4, "ride")])
def test_what_a_child_drew_on_a_character_is_left_as_they_drew_it(word, top, edge):
    first = arrange([hero("owl")])
    box = first["owl"].box
    drawing = thing(word, (box.x0, box.y0 + top, box.x1, min(box.y0 + top + 0.14, 1)), pinned=True)
    page = arrange([*on_stage([hero("owl")], first, may_settle=True), drawing], ("owl", edge, word))
    assert page["owl"].box == box
    assert list(page) == (["owl", "hat"] if word == "hat" else ["sailboat", "owl"])


@SEEDS
def test_a_second_hero_stands_beside_what_has_room_for_one(seed):
    edges = [(name, "on", "lantern") for name in ("person", "dragon")]
    page = arrange([hero("person"), hero("dragon"), thing("lantern")], *edges, seed=seed)
    assert holds(page, *edges[0])
    assert covered(page["dragon"].box, page["lantern"].box) < 0.1


def test_nobody_keeps_their_back_to_everyone():
    dog = hero("dog", (0.55, 0.6, 0.865, 0.9), may_settle=True)
    assert arrange([hero("owl", (0.15, 0.5, 0.36, 0.9), may_settle=True), dog])["dog"].flipped


@SEEDS
def test_nobody_stands_on_the_wall_of_a_building(seed):
    castle = thing("castle", (0.25, 0.2, 0.75, 0.83), aspect=1.06, pinned=True)
    page = arrange([castle, hero("owl"), hero("dog"), thing("bed", aspect=1.5), thing("table")], seed=seed)
    assert [name for name, at in page.items() if 0.25 < centre(at)[0] < 0.75 and at.box.y1 < 0.83] == []


@pytest.mark.parametrize(("animal", "is_carried"), [("cat", True), ("dog", False), ("swan", False)])
def test_only_a_small_animal_is_carried(animal, is_carried):
    man = hero("man", category="person", aspect=0.55)
    page = arrange([man, thing(animal, is_character=True)], ("man", "hold", animal))
    assert (covered(page["man"].box, page[animal].box) > 0.15) == is_carried


@SEEDS
def test_from_a_beach_the_sea_is_on_the_horizon(seed):
    page = arrange([hero("owl"), thing("sea", category="ocean", aspect=3.7)], place="beach", seed=seed)
    assert page["sea"].box.y1 < 0.65


def test_indoors_the_sky_is_in_the_window_unless_it_has_come_in():
    sky = [thing(name, may_settle=True) for name in ("moon", "star1", "star2")]
    page = arrange([hero("owl"), *sky], ("owl", "hold", "star2"), place="bedroom")
    assert {name for name, at in page.items() if at.box.x0 > 0.68 and at.box.x1 < 0.86 and at.box.y1 < 0.37} == {
        "moon",
        "star1",
    }
    outdoors = arrange(on_stage([hero("owl"), sky[0]], page), place="garden")
    assert height(outdoors["moon"]) > 1.4 * height(page["moon"])


@pytest.mark.parametrize("box", [(0.7, 0.5, 0.9, 0.9), (0.62, 0.45, 0.84, 0.9), (0.72, 0.48, 0.9, 0.84)])
def test_a_hero_is_not_left_hidden_by_a_drawing_that_is_only_near(box):
    owl, boat = hero("owl", box, may_settle=True), thing("sailboat", (0.68, 0.5, 0.96, 0.87), pinned=True)
    page = arrange([owl, boat], ("sailboat", "under", "owl"))
    assert list(page) == ["sailboat", "owl"] or covered(page["owl"].box, boat.box) < 0.3
