import numpy as np
import pytest
import shapely
import torch

from taletorium.render.colorist import train as training
from taletorium.render.colorist.art import clip_art, flattened
from taletorium.render.colorist.colorist import Colorist
from taletorium.render.colorist.evaluate import Verdict, judge, vote_scores
from taletorium.render.colorist.examples import from_parts, labelled_doodles
from taletorium.render.colorist.network import MEANING, load_generator, measure
from taletorium.render.colorist.palette import COMPLEXIONS, PAINTS, as_paint, crayon_paint, nearest_paint
from taletorium.render.colorist.people import Sketcher, drawn_people
from taletorium.render.colorist.regions import MOST_FACES, find_regions
from taletorium.render.colorist.sprite import Patch, Sprite, cell_size, true_lines
from taletorium.render.colorist.stated import in_stated_color
from taletorium.render.doodles import INK
from taletorium.shared import limits
from taletorium.shared.catalogue import FIGURE_CATEGORIES
from taletorium.shared.colors import COLORS
from taletorium.shared.errors import Refusal
from taletorium.shared.strokes import fit_to_grid
from taletorium.sketch import figures
from taletorium.sketch.doodler import Doodle
from taletorium.sketch.service import on_grid
from taletorium.v1.page_pb2 import Box, Node, PenStroke

SKINS = {skin for skin, _ in COMPLEXIONS}


def oval(x, y, width, height=None, share=1.0):
    angles = np.linspace(0, 2 * np.pi * share, 24)
    return np.column_stack([x + width * np.cos(angles), y + (height or width) * np.sin(angles)])


def box(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]


HOUSE = [box(10, 45, 90, 100), [(0, 45), (50, 0), (100, 45), (0, 45)], box(55, 70, 73, 100), box(20, 55, 38, 72)]
WALL, ROOF, DOOR, WINDOW = (82, 60), (50, 30), (64, 85), (29, 63)
CAR = [[(0, 45), (0, 22), (22, 20), (32, 0), (70, 0), (78, 20), (100, 24), (100, 45), (0, 45)]]
CAR += [box(38, 5, 62, 19), oval(22, 54, 9), oval(78, 54, 9)]
CROWN = [(40, 55), (18, 58), (0, 40), (10, 14), (34, 0), (66, 0), (90, 14), (100, 40), (82, 58), (60, 55)]
TREE = [[(36, 110), (41, 85), *CROWN, (59, 85), (64, 110)]]


class Drawing:
    """A child's node, and its paint at a point of the original lines."""

    def __init__(self, lines, kind, category=None, pens=None, color=INK):
        lines = [np.array(line, float) for line in lines]
        pens = pens or [""] * len(lines)
        strokes = [PenStroke(x=line[:, 0], y=line[:, 1], color_hex=pen) for line, pen in zip(lines, pens, strict=True)]
        strokes, aspect = fit_to_grid(strokes)
        self.node = Node(kind=kind, category=category or kind, strokes=strokes, aspect=aspect, color_hex=color)
        self.node.drawn_by_child = True
        points = np.concatenate(lines)
        self.corner, self.size = points.min(0), np.ptp(points, axis=0)

    def paint_at(self, colorist, *points):
        patches = colorist.sprite(self.node).patches
        places = [shapely.Point((np.array(point) - self.corner) / self.size * 255) for point in points]
        return [next((p.color for p in reversed(patches) if p.area.contains(place)), None) for place in places]


@pytest.fixture(scope="module")
def colorist():
    return Colorist()


def figure(name, color, seed=1):
    doodle = on_grid(Doodle(*figures.build_figure(name, seed)))
    return Node(kind=name, category="person", strokes=doodle.strokes, aspect=doodle.aspect, color_hex=COLORS[color])


def test_the_network_knows_parts(colorist):
    wall, *parts = Drawing(HOUSE, "house").paint_at(colorist, WALL, ROOF, DOOR, WINDOW)
    assert wall == PAINTS["cream"]
    assert parts == [PAINTS["red"], PAINTS["brown"], PAINTS["sky"]]
    parts = Drawing(CAR, "car").paint_at(colorist, (50, 12), (22, 54), (78, 54))
    assert parts == [PAINTS["sky"], PAINTS["dark"], PAINTS["dark"]]


def test_a_tree_in_one_open_outline_has_a_green_crown_and_a_brown_trunk(colorist):
    assert Drawing(TREE, "tree").paint_at(colorist, (50, 25), (50, 90)) == [PAINTS["green"], PAINTS["brown"]]


@pytest.mark.parametrize("color", sorted(COLORS))
def test_the_nodes_colour_wins_on_the_body_and_the_roof_still_differs(colorist, color):
    wall, roof = Drawing(HOUSE, "house", color=COLORS[color]).paint_at(colorist, WALL, ROOF)
    assert wall == as_paint(COLORS[color]) != roof


def test_a_stated_colour_fills_a_childs_drawing_and_leaves_their_pens(colorist):
    drawing = Drawing(HOUSE, "house", pens=[COLORS["green"]] * 4)
    drawing.node.stated_color_hex = COLORS["purple"]
    assert drawing.paint_at(colorist, WALL) == [as_paint(COLORS["purple"])]
    assert in_stated_color(drawing.node) == drawing.node


def test_a_stated_colour_shows_on_every_figure_and_never_on_skin():
    skins = {complexion["skin"] for complexion in figures.COMPLEXIONS}
    for seed, name in enumerate(FIGURE_CATEGORIES):
        node = figure(name, "purple", seed)
        assert in_stated_color(node) == node
        node.stated_color_hex = node.color_hex
        shown = in_stated_color(node)
        pens = [(old.color_hex, new.color_hex) for old, new in zip(node.strokes, shown.strokes, strict=True)]
        assert any(nearest_paint(new or node.color_hex) == "purple" for _, new in pens), name
        assert all(new == old for old, new in pens if old in skins), name


def test_a_childs_crayons_colour_what_they_outline(colorist):
    blue, green = COLORS["blue"], COLORS["green"]
    wall, roof = Drawing(HOUSE, "house", pens=[blue] * 4).paint_at(colorist, WALL, ROOF)
    assert wall == crayon_paint(blue) != roof
    two_crayons = Drawing(HOUSE, "house", pens=[blue, green, INK, INK])
    assert two_crayons.paint_at(colorist, WALL, ROOF) == [crayon_paint(blue), crayon_paint(green)]


def test_a_childs_people_are_dressed_and_have_skin_of_many_tones_whatever_the_crayon(colorist):
    random, tones = np.random.default_rng(71), set()
    for number in range(24):
        person = Sketcher(random)
        pens = [["", COLORS["green"], COLORS["blue"]][number % 3]] * len(person.lines)
        clothes = [(x, y) for x, y, role in person.dabs if role == "main" and abs(x) < 0.1]
        face, *body = Drawing(person.lines, "mum", "person", pens).paint_at(colorist, (0, 0.15), *clothes)
        assert face in SKINS
        assert not SKINS & set(body)
        tones.add(face)
    assert len(tones) >= 5


def test_a_figure_keeps_its_parts_colours_and_leaves_its_face_to_the_mood(colorist):
    node = figure("princess", "pink")
    colors = {patch.color for patch in colorist.sprite(node).patches}
    closed = [s for s in node.strokes if (s.x[0], s.y[0]) == (s.x[-1], s.y[-1])]
    assert colors == {as_paint(s.color_hex or node.color_hex) for s in closed if not s.feature}


def test_a_sprite_is_the_same_on_every_page_and_in_every_process(colorist):
    for node in (figure("pirate", "red"), Drawing(HOUSE, "house").node):
        later = Node(id="n9", box=Box(x1=0.2, y1=0.9), flipped=True, mood="sad", expression=node.strokes[:1])
        later.MergeFrom(node)
        assert colorist.sprite(later) is colorist.sprite(node)
        assert Colorist().sprite(later) == colorist.sprite(node)


def test_shapes_with_small_gaps_are_filled_to_their_lines(colorist):
    random = np.random.default_rng(3)
    for _ in range(20):
        outline = oval(0, 0, 50, random.uniform(25, 80), share=random.uniform(0.93, 1.0))
        outline += random.normal(0, 0.7, outline.shape)
        node = Drawing([outline[:12], outline[12:]], "potato").node
        whole = shapely.Polygon([point for s in node.strokes for point in zip(s.x, s.y, strict=True)]).buffer(0)
        assert colorist.sprite(node).silhouette.symmetric_difference(whole).area < 0.02 * whole.area


@pytest.mark.parametrize(
    "lines",
    [[[(3, 3)]], [[(0, 0), (9, 9)]], [[(x, y), (x - 2, y + 12)] for x in range(0, 100, 20) for y in (0, 30, 60)]],
    ids=["dot", "line", "rain"],
)
def test_lines_that_enclose_nothing_get_no_paint(colorist, lines):
    sprite = colorist.sprite(Drawing(lines, "rain").node)
    assert not sprite.patches
    assert sprite.silhouette.is_empty


def test_no_web_grows_between_stick_legs(colorist):
    legs = [[(x, 18), (x * 1.2, 55)] for x in (-28, -14, 14, 28)]
    drawing = Drawing([oval(0, 0, 42, 22), oval(52, -22, 17), *legs], "dog")
    body, *between = drawing.paint_at(colorist, (0, 0), (-23, 40), (0, 40), (23, 40))
    assert body
    assert between == [None] * 3


def test_any_scribble_up_to_the_limits_gives_valid_paint_on_the_grid(colorist):
    random = np.random.default_rng(5)
    sizes = [(1, limits.POINTS), (limits.STROKES, limits.POINTS // limits.STROKES), (limits.STROKES, 1), (110, 2)]
    for strokes, points in [*sizes, *random.integers(1, 14, (30, 2))]:
        lines = random.integers(0, random.choice([4, 300]), (strokes, points, 2))
        pens = list(random.choice(["", COLORS["red"], COLORS["blue"]], strokes))
        node = Drawing(lines, "thingummy", str(random.choice(["tree", "person", "placeholder"])), pens).node
        for patch in colorist.sprite(node).patches:
            assert patch.area.is_valid
            assert shapely.box(-2, -2, 257, 257).buffer(0.01 / cell_size(node).min()).contains(patch.area)


def test_a_scribble_of_few_points_and_thousands_of_crossings_is_not_traced_cell_by_cell(colorist):
    drawing = Drawing([np.random.default_rng(0).integers(256, size=(150, 2))], "cat")
    assert len(find_regions(true_lines(drawing.node))) < MOST_FACES
    assert drawing.paint_at(colorist, (128, 128))[0]


def test_the_judge_sees_blanks_and_spills(colorist):
    node = Drawing(HOUSE, "house").node
    sprite = colorist.sprite(node)
    assert judge(node, sprite) == Verdict(is_filled=True, is_tidy=True)
    assert not judge(node, Sprite((), sprite.silhouette - sprite.patches[-1].area)).is_filled
    everything = shapely.box(0, 0, 255, 255)
    assert not judge(node, Sprite((Patch(everything, INK),), everything)).is_tidy


def test_the_vote_beats_one_flat_colour_on_held_out_doodles(colorist):
    scores = vote_scores(colorist, labelled_doodles(only_held_out=True))
    assert scores["area_right"] > scores["area_right_if_flat"] + 0.05


FLAG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 20"><path fill="#2e9e44" d="M0 0h30v20H0z"/>
<circle cx="15" cy="10" r="5" fill="#e02020"/></svg>"""


def test_clip_art_becomes_regions_with_roles(tmp_path):
    (example,) = flattened(FLAG, ["flag"], held_out=False)
    assert (example.main, example.roles) == ("green", ["", "main", "red"])
    assert [example.picture.cells[at] for at in ((0, 0), (32, 10), (32, 32))] == [0, 1, 2]
    with pytest.raises(Refusal, match="npm install"):
        next(clip_art(tmp_path))


def test_a_figure_becomes_regions_with_roles():
    example = from_parts(figure("king", "red"), {complexion["skin"]: "skin" for complexion in figures.COMPLEXIONS})
    assert (example.words, example.main) == (["king"], "red")
    assert {"main", "skin", "yellow"} <= set(example.roles)


def test_padding_and_the_rest_of_a_batch_do_not_change_a_vote(colorist):
    pictures = [example.picture for example in drawn_people(2, seed=9)]
    openness = [np.pad(picture.openness, (0, 24 - len(picture.openness))) for picture in pictures]
    parts = ([one.cells for one in pictures], [one.ink for one in pictures], openness)
    generator = colorist._generator
    kinds = generator.kind(torch.tensor([generator.words["person"]] * 2))
    together = generator(measure(*(torch.from_numpy(np.stack(part)) for part in parts)), kinds, torch.zeros(2).long())
    alone = colorist.vote(pictures[0], "person", "white")
    assert np.allclose(together[0, : len(alone)].softmax(1), alone, atol=1e-4)


def test_training_writes_weights_that_paint(tmp_path, monkeypatch):
    people = list(drawn_people(3))
    prepared = [list(flattened(FLAG, ["flag"], False)), people, people, people], ["flag", "person", "placeholder"]
    monkeypatch.setattr(training, "_prepared", lambda *_: (*prepared, torch.randn(3, MEANING)))
    monkeypatch.setattr(training, "CRITIC_FROM", -1)
    training.train(tmp_path, tmp_path, tmp_path / "work", minutes=0.005, figures=[])
    assert load_generator(tmp_path).habits.any()
    assert None not in Drawing(HOUSE, "house").paint_at(Colorist(tmp_path), WALL, ROOF)
